#include "server/http/lane.h"

#include <glib.h>
#include <pthread.h>
#include <stdbool.h>

struct lane {
    void (*work)(void *item);
    pthread_mutex_t lock;
    pthread_cond_t changed;
    GQueue items;
    bool closed;
    size_t thread_count;
    pthread_t threads[];
};

/* NULL once the lane is closed and empty. */
static void *take(lane_t *lane)
{
    pthread_mutex_lock(&lane->lock);
    while (lane->items.length == 0 && !lane->closed) {
        pthread_cond_wait(&lane->changed, &lane->lock);
    }
    void *item = g_queue_pop_head(&lane->items);
    pthread_mutex_unlock(&lane->lock);
    return item;
}

static void *serve(void *argument)
{
    lane_t *lane = argument;
    for (void *item; (item = take(lane)) != NULL;) {
        lane->work(item);
    }
    return NULL;
}

lane_t *lane_new(size_t threads, void (*work)(void *item))
{
    lane_t *lane = g_malloc0(sizeof *lane + threads * sizeof(pthread_t));
    lane->work = work;
    lane->thread_count = threads;
    pthread_mutex_init(&lane->lock, NULL);
    pthread_cond_init(&lane->changed, NULL);
    for (size_t i = 0; i < threads; i++) {
        if (pthread_create(&lane->threads[i], NULL, serve, lane) != 0) {
            g_error("cannot start a thread");
        }
    }
    return lane;
}

void lane_add(lane_t *lane, void *item)
{
    pthread_mutex_lock(&lane->lock);
    g_queue_push_tail(&lane->items, item);
    pthread_cond_signal(&lane->changed);
    pthread_mutex_unlock(&lane->lock);
}

void lane_free(lane_t *lane)
{
    pthread_mutex_lock(&lane->lock);
    lane->closed = true;
    pthread_cond_broadcast(&lane->changed);
    pthread_mutex_unlock(&lane->lock);
    for (size_t i = 0; i < lane->thread_count; i++) {
        pthread_join(lane->threads[i], NULL);
    }
    pthread_cond_destroy(&lane->changed);
    pthread_mutex_destroy(&lane->lock);
    g_free(lane);
}

#include "server/daemon/waiting.h"

#include <pthread.h>

struct waiting {
    pthread_t timer;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    GQueue waiters; /* by rising deadline */
    uint64_t ticket;
    bool closed;
};

/* Under the lock. */
static void call_back(waiting_t *waiting, GList *link)
{
    const waiter_t *waiter = link->data;
    g_queue_delete_link(&waiting->waiters, link);
    waiter->call_back(waiter->listener);
}

static void *keep_time(void *argument)
{
    waiting_t *waiting = argument;
    pthread_mutex_lock(&waiting->lock);
    while (!waiting->closed || waiting->waiters.length > 0) {
        const waiter_t *first = g_queue_peek_head(&waiting->waiters);
        if (first == NULL) {
            pthread_cond_wait(&waiting->changed, &waiting->lock);
        } else if (waiting->closed || first->deadline <= g_get_monotonic_time()) {
            call_back(waiting, waiting->waiters.head);
        } else {
            const struct timespec until = {first->deadline / G_USEC_PER_SEC,
                                           first->deadline % G_USEC_PER_SEC * 1000};
            pthread_cond_timedwait(&waiting->changed, &waiting->lock, &until);
        }
    }
    pthread_mutex_unlock(&waiting->lock);
    return NULL;
}

waiting_t *waiting_new(void)
{
    waiting_t *waiting = g_new0(waiting_t, 1);
    pthread_mutex_init(&waiting->lock, NULL);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&waiting->changed, &monotonic);
    if (pthread_create(&waiting->timer, NULL, keep_time, waiting) != 0) {
        g_error("cannot start a thread");
    }
    return waiting;
}

uint64_t waiting_ticket(waiting_t *waiting)
{
    pthread_mutex_lock(&waiting->lock);
    const uint64_t ticket = waiting->ticket;
    pthread_mutex_unlock(&waiting->lock);
    return ticket;
}

static int by_deadline(const void *a, const void *b, void *unused)
{
    (void)unused;
    return ((const waiter_t *)a)->deadline <= ((const waiter_t *)b)->deadline ? -1 : 1;
}

void waiting_add(waiting_t *waiting, waiter_t *waiter)
{
    pthread_mutex_lock(&waiting->lock);
    if (waiting->closed || waiter->ticket != waiting->ticket) {
        waiter->call_back(waiter->listener);
    } else {
        g_queue_insert_sorted(&waiting->waiters, waiter, by_deadline, NULL);
        pthread_cond_signal(&waiting->changed);
    }
    pthread_mutex_unlock(&waiting->lock);
}

void waiting_announce(waiting_t *waiting, int64_t job)
{
    pthread_mutex_lock(&waiting->lock);
    waiting->ticket++;
    for (GList *link = waiting->waiters.head, *next; link != NULL; link = next) {
        next = link->next;
        if (((const waiter_t *)link->data)->job == job) {
            call_back(waiting, link);
        }
    }
    pthread_mutex_unlock(&waiting->lock);
}

void waiting_close(waiting_t *waiting)
{
    pthread_mutex_lock(&waiting->lock);
    waiting->closed = true;
    pthread_cond_signal(&waiting->changed);
    pthread_mutex_unlock(&waiting->lock);
}

void waiting_free(waiting_t *waiting)
{
    if (waiting != NULL) {
        waiting_close(waiting);
        pthread_join(waiting->timer, NULL);
        pthread_cond_destroy(&waiting->changed);
        pthread_mutex_destroy(&waiting->lock);
        g_free(waiting);
    }
}

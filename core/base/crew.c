/* One crew serves the process, so work within work never runs on more threads than the widest call
 * asked for. A thread with nothing to do takes a seat at any open call, as does one that waits for
 * the others at its own.
 *
 * Starting or waking a thread takes as long as many a loop. So an idle thread watches for the next
 * call, and ends only when none has come for a while. */
#include "core/base/crew.h"

#include <glib.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

enum {
    WATCH_MICROSECONDS = 2000
};

typedef struct {
    trnd_crew_fn *work;
    void *shared;
    size_t seats;
    size_t taken;
    size_t guests; /* other threads that are at it now */
} call_t;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint changes;
    GQueue calls; /* oldest first */
    size_t helpers;
} crew = {.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, .changed = PTHREAD_COND_INITIALIZER};

/* These three are entered and left with the lock held. */

static void announce_change(void)
{
    crew.changes++;
    pthread_cond_broadcast(&crew.changed);
}

static bool watch_for_change(void)
{
    const unsigned seen = crew.changes;
    const gint64 end = g_get_monotonic_time() + WATCH_MICROSECONDS;
    pthread_mutex_unlock(&crew.lock);
    while (crew.changes == seen && g_get_monotonic_time() < end) {
        sched_yield();
    }
    pthread_mutex_lock(&crew.lock);
    return crew.changes != seen;
}

static bool answer_a_call(void)
{
    for (const GList *link = crew.calls.head; link != NULL; link = link->next) {
        call_t *call = link->data;
        if (call->taken < call->seats) {
            const size_t seat = call->taken++;
            call->guests++;
            pthread_mutex_unlock(&crew.lock);
            call->work(call->shared, seat);
            pthread_mutex_lock(&crew.lock);
            if (--call->guests == 0) {
                announce_change();
            }
            return true;
        }
    }
    return false;
}

static void *help(void *unused)
{
    pthread_mutex_lock(&crew.lock);
    while (answer_a_call() || watch_for_change()) {
    }
    crew.helpers--;
    pthread_mutex_unlock(&crew.lock);
    return unused;
}

/* Linux often queues a new thread behind its creator, and moves it only a few milliseconds later,
 * when a short loop is already over. So the thread is first sent to the other processors. */
static bool start_helper(void)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    cpu_set_t allowed;
    const bool steered =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) > 1;
    if (steered) {
        cpu_set_t others = allowed;
        CPU_CLR((size_t)sched_getcpu(), &others);
        pthread_attr_setaffinity_np(&attributes, sizeof others, &others);
    }
    pthread_t thread;
    const bool started = pthread_create(&thread, &attributes, help, NULL) == 0;
    if (started && steered) {
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
    }
    if (started) {
        pthread_detach(thread);
    }
    pthread_attr_destroy(&attributes);
    return started;
}

void trnd_crew_share(size_t seats, trnd_crew_fn *work, void *shared)
{
    if (seats <= 1) {
        work(shared, 0);
        return;
    }
    call_t call = {work, shared, seats, .taken = 1};
    GList link = {.data = &call};
    pthread_mutex_lock(&crew.lock);
    /* A thread that cannot start costs only time: the others take its share. */
    while (crew.helpers + 1 < seats && start_helper()) {
        crew.helpers++;
    }
    g_queue_push_tail_link(&crew.calls, &link);
    announce_change();
    pthread_mutex_unlock(&crew.lock);

    work(shared, 0);

    pthread_mutex_lock(&crew.lock);
    g_queue_unlink(&crew.calls, &link);
    while (call.guests > 0) {
        if (!answer_a_call() && !watch_for_change()) {
            pthread_cond_wait(&crew.changed, &crew.lock);
        }
    }
    pthread_mutex_unlock(&crew.lock);
}

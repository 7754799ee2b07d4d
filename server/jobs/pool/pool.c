/* A worker is a thread that sees one job at a time through: it claims it, lays out its folder, has
 * the executor run it in another process, and stores what comes back.
 *
 * The store is the only truth. A job's state changes there first, and the pool is told after. All
 * that the pool has of its own, progress and folders, can be lost at any moment: the next daemon
 * puts running jobs back in the queue, and frees whatever no job refers to. So stopping is the same
 * as crashing, only tidier, and there is one way to recover.
 *
 * A cancellation cannot be missed. A worker shows which job it has before it reads the job's order,
 * and a user's request changes the store before it looks for the worker. Either the request finds
 * the worker, or the worker finds that the job is no longer running.
 *
 * Nothing polls: an idle worker sleeps until a job is queued, and a busy one until its child
 * speaks.
 */
#include "server/jobs/pool/pool.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "server/jobs/fields.h"
#include "server/jobs/pool/job_folder.h"
#include "server/store/instance.h"
#include "server/store/queue.h"
#include "server/system/log.h"

/* After the store has failed, as it does while the disk is full. */
enum {
    RETRY_MILLISECONDS = 2000
};

typedef struct {
    pool_t *pool;
    pthread_t thread;
    int stop; /* an eventfd */
    process_t standby;

    /* Under the pool's lock. */
    int64_t job; /* or 0 */
    char stage[64];
    double done;
    time_t updated;
} worker_t;

struct pool {
    pool_options_t options;
    char label[32]; /* trnd-INSTANCE */
    path_t folder;
    worker_t *workers;
    size_t started;
    atomic_bool stopping; /* set under the lock */

    pthread_mutex_t lock;
    pthread_cond_t woken;
    uint64_t wakings;
    GArray *inherited; /* the ids of jobs whose folders the last daemon left on a cluster */
};

/* One job */

static void note_progress(void *listener, const char *line)
{
    worker_t *worker = listener;
    char *stage;
    const double done = g_ascii_strtod(line, &stage);
    if (stage != line && *stage == ' ' && done >= 0 && done <= 1) {
        pthread_mutex_lock(&worker->pool->lock);
        g_strlcpy(worker->stage, stage + 1, sizeof worker->stage);
        worker->done = done;
        worker->updated = time(NULL);
        pthread_mutex_unlock(&worker->pool->lock);
    }
}

/* Shows which job the worker has, and forgets any call to stop the one before. */
static void hold(worker_t *worker, int64_t job)
{
    note_progress(worker, "0 starting");
    pthread_mutex_lock(&worker->pool->lock);
    worker->job = job;
    if (!worker->pool->stopping) {
        eventfd_read(worker->stop, &(eventfd_t){0});
    }
    pthread_mutex_unlock(&worker->pool->lock);
}

static int attempt(worker_t *worker, int64_t job, const assignment_t *assignment, json_t *order,
                   trnd_error_t *error)
{
    const pool_options_t *options = &worker->pool->options;
    json_object_set_new(order, "most_memory", json_integer((json_int_t)options->job_memory));
    json_object_set_new(order, "most_seconds", json_integer((json_int_t)options->job_seconds));
    int ret = job_folder_lay(options->store, assignment->folder, order, error);
    if (ret == TRND_OK) {
        ret = options->executor->run(assignment, error);
    }
    if (ret == TRND_OK) {
        note_progress(worker, "0 storing");
        ret = job_folder_collect(options->store, assignment->folder, job, options->quota, error);
    }
    return ret;
}

/* Returns whether the job is now marked as failed; if not, it was cancelled or the pool stopped. */
static bool record_failure(const worker_t *worker, int64_t job, const trnd_error_t *cause)
{
    for (;;) {
        trnd_error_t error;
        const int ret = queue_fail(worker->pool->options.store, job, cause, &error);
        if (ret == TRND_OK || ret == TRND_ERR_CONFLICT) {
            return ret == TRND_OK;
        }
        log_error("queue.failed", &error);
        if (stop_within(worker->stop, RETRY_MILLISECONDS)) {
            return false;
        }
    }
}

static void announce_end(const pool_t *pool, int64_t job, const char *kind, const char *state,
                         int64_t started)
{
    const double seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    metrics_count_job(pool->options.metrics, kind, state, seconds);
    log_event("job.ended", "{sI ss ss sf}", "job", (json_int_t)job, "kind", kind, "state", state,
              "seconds", seconds);
    pool->options.on_ended(pool->options.listener, job);
}

/* Clears up after a job that failed or was cancelled. Returns the state that it ended in. */
static const char *give_up(worker_t *worker, int64_t job, const assignment_t *assignment,
                           const trnd_error_t *cause)
{
    const executor_t *executor = worker->pool->options.executor;
    if (executor->abandon != NULL) {
        hold(worker, job);
        executor->abandon(assignment);
    }
    if (!worker->pool->stopping) {
        folder_remove(assignment->folder); /* first, since recording a failure may need the room */
    }
    return record_failure(worker, job, cause) ? "failed" : "cancelled";
}

static void see_through(worker_t *worker, int64_t job)
{
    const pool_t *pool = worker->pool;
    const int64_t started = g_get_monotonic_time();
    const path_t folder = path_in(pool->folder.text, "%" PRId64, job);
    char label[64];
    g_snprintf(label, sizeof label, "%s-%" PRId64, pool->label, job);

    hold(worker, job);
    trnd_error_t error;
    json_t *order;
    int ret = queue_read_order(pool->options.store, job, &order, &error);
    const assignment_t assignment = {
        .folder = folder.text,
        .label = label,
        .order = order,
        .slurm_options = pool->options.slurm_options,
        .stop = worker->stop,
        .on_progress = note_progress,
        .listener = worker,
        .standby = &worker->standby,
    };
    if (ret == TRND_OK) {
        log_event("job.started", "{sI}", "job", (json_int_t)job);
        ret = attempt(worker, job, &assignment, order, &error);
    }

    const char *kind = json_get_text(order, "kind");
    if (ret == TRND_OK) {
        announce_end(pool, job, kind, "succeeded", started);
        folder_remove(folder.text);
    } else if (!pool->stopping) {
        const char *state = give_up(worker, job, &assignment, &error);
        /* A job that had ended before it got here has been announced. */
        if (order != NULL || ret != TRND_ERR_CONFLICT) {
            announce_end(pool, job, kind, state, started);
        }
    }
    hold(worker, 0);
    json_decref(order);
}

/* The workers */

/* Returns the next job for this worker, or 0 after a wait for one. */
static int64_t take_job(worker_t *worker)
{
    pool_t *pool = worker->pool;
    pthread_mutex_lock(&pool->lock);
    const uint64_t wakings = pool->wakings;
    int64_t job = 0;
    if (pool->inherited->len > 0) {
        job = g_array_index(pool->inherited, int64_t, 0);
        g_array_remove_index(pool->inherited, 0);
    }
    pthread_mutex_unlock(&pool->lock);

    trnd_error_t error;
    if (job == 0 && queue_claim(pool->options.store, &job, &error) != TRND_OK) {
        if (!stop_within(worker->stop, RETRY_MILLISECONDS)) {
            log_error("queue.failed", &error);
        }
        return 0;
    }

    pthread_mutex_lock(&pool->lock);
    while (job == 0 && pool->wakings == wakings && !pool->stopping) {
        pthread_cond_wait(&pool->woken, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return job;
}

static void *work(void *argument)
{
    worker_t *worker = argument;
    while (!worker->pool->stopping) {
        if (worker->pool->options.executor->uses_standby) {
            standby_start(&worker->standby);
        }
        const int64_t job = take_job(worker);
        if (job != 0) {
            see_through(worker, job);
        }
    }
    standby_dismiss(&worker->standby);
    return NULL;
}

static void clear_folder(const pool_t *pool)
{
    if (pool->options.executor->abandon == NULL) {
        folder_remove(pool->folder.text);
    }
}

/* Jobs that a cluster may still be running stay marked as running, and the workers take them first.
 * The others go back in the queue. */
static int recover(pool_t *pool, trnd_error_t *error)
{
    json_t *instance;
    const int ret = instance_show(pool->options.store, &instance, error);
    if (ret != TRND_OK) {
        return ret;
    }
    g_snprintf(pool->label, sizeof pool->label, "trnd-%s", json_get_text(instance, "id"));
    pool->folder = path_in(pool->options.folder, "%s", pool->label);
    json_decref(instance);
    clear_folder(pool);

    json_t *kept = json_array();
    GDir *listing = g_dir_open(pool->folder.text, 0, NULL);
    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        const int64_t job = g_ascii_strtoll(name, NULL, 10);
        g_array_append_val(pool->inherited, job);
        json_array_append_new(kept, json_integer(job));
    }
    g_clear_pointer(&listing, g_dir_close);
    const int recovered = queue_recover(pool->options.store, kept, error);
    json_decref(kept);
    return recovered;
}

int pool_start(pool_t **pool, const pool_options_t *options, trnd_error_t *error)
{
    pool_t *self = *pool = g_new0(pool_t, 1);
    self->options = *options;
    self->workers = g_new0(worker_t, options->workers);
    self->inherited = g_array_new(FALSE, FALSE, sizeof(int64_t));
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->woken, NULL);

    int ret = recover(self, error);
    while (ret == TRND_OK && self->started < options->workers) {
        worker_t *worker = &self->workers[self->started];
        *worker = (worker_t){.pool = self, .stop = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
        if (worker->stop < 0 || pthread_create(&worker->thread, NULL, work, worker) != 0) {
            ret = TRND_FAIL_ERRNO(error, "cannot start a worker");
        } else {
            self->started++;
        }
    }
    return ret;
}

void pool_wake(pool_t *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->wakings++;
    pthread_cond_signal(&pool->woken);
    pthread_mutex_unlock(&pool->lock);
}

/* Under the lock. */
static const worker_t *worker_with(const pool_t *pool, int64_t job)
{
    for (size_t i = 0; i < pool->started; i++) {
        if (pool->workers[i].job == job) {
            return &pool->workers[i];
        }
    }
    return NULL;
}

void pool_drop(pool_t *pool, int64_t job)
{
    pthread_mutex_lock(&pool->lock);
    const worker_t *worker = worker_with(pool, job);
    if (worker != NULL) {
        eventfd_write(worker->stop, 1);
    }
    pthread_mutex_unlock(&pool->lock);
}

json_t *pool_progress(pool_t *pool, int64_t job)
{
    json_t *progress = NULL;
    pthread_mutex_lock(&pool->lock);
    const worker_t *worker = worker_with(pool, job);
    if (worker != NULL) {
        progress = json_pack("{ss sf ss}", "stage", worker->stage, "done", worker->done, "updated",
                             stamp_of(worker->updated).text);
    }
    pthread_mutex_unlock(&pool->lock);
    return progress;
}

void pool_stop(pool_t *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    for (size_t i = 0; i < pool->started; i++) {
        eventfd_write(pool->workers[i].stop, 1);
    }
    pthread_cond_broadcast(&pool->woken);
    pthread_mutex_unlock(&pool->lock);
}

void pool_free(pool_t *pool)
{
    if (pool == NULL) {
        return;
    }
    pool_stop(pool);
    for (size_t i = 0; i < pool->started; i++) {
        pthread_join(pool->workers[i].thread, NULL);
        close(pool->workers[i].stop);
    }
    clear_folder(pool);
    pthread_cond_destroy(&pool->woken);
    pthread_mutex_destroy(&pool->lock);
    g_array_unref(pool->inherited);
    g_free(pool->workers);
    g_free(pool);
}

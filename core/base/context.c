#include "core/base/context.h"

#include <cblas.h>
#include <glib.h>
#include <gsl/gsl_errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "core/base/arena.h"

int trnd_numerics_init(trnd_error_t *error)
{
    if (openblas_get_parallel() == OPENBLAS_SEQUENTIAL) {
        return TRND_FAIL(error, TRND_ERR_SYSTEM,
                         "the serial build of OpenBLAS gives wrong results under threads; "
                         "install libopenblas0-pthread");
    }
    /* BLAS's result bits change with its thread count, so all parallelism is ours. */
    openblas_set_num_threads(1);
    gsl_set_error_handler_off();
    return TRND_OK;
}

void trnd_context_stage(trnd_context_t *context, const char *stage)
{
    context->stage = stage;
    trnd_context_progress(context, 0, 1);
}

void trnd_context_progress(const trnd_context_t *context, size_t done, size_t total)
{
    if (context->progress != NULL && context->stage != NULL) {
        context->progress(context->listener, context->stage, (double)done / (double)total);
    }
}

/* Linux often queues a new thread behind its creator, and moves it only a few milliseconds later,
 * when a short loop is already over. So the thread is first sent to the other processors. */
static bool start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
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
    const bool started = pthread_create(thread, &attributes, run, argument) == 0;
    if (started && steered) {
        pthread_setaffinity_np(*thread, sizeof allowed, &allowed);
    }
    pthread_attr_destroy(&attributes);
    return started;
}

typedef struct {
    size_t count;
    size_t step;
    trnd_range_fn *task;
    void *shared;
    atomic_size_t next;
    atomic_bool failed;
} loop_t;

typedef struct {
    loop_t *loop;
    size_t number;
    const trnd_context_t *reporter; /* the caller's context, for the worker on its thread */
    trnd_context_t context;
    int ret;
    size_t failed_at;
    pthread_t thread;
} worker_t;

static void *work(void *argument)
{
    worker_t *worker = argument;
    loop_t *loop = worker->loop;
    while (!atomic_load(&loop->failed)) {
        const size_t first = atomic_fetch_add(&loop->next, loop->step);
        if (first >= loop->count) {
            break;
        }
        const size_t end = MIN(first + loop->step, loop->count);
        worker->ret = loop->task(loop->shared, first, end, worker->number, &worker->context);
        if (worker->ret != TRND_OK) {
            worker->failed_at = first;
            atomic_store(&loop->failed, true);
        } else if (worker->reporter != NULL) {
            trnd_context_progress(worker->reporter, end, loop->count);
        }
    }
    return NULL;
}

static int first_failure(const worker_t *workers, size_t count, trnd_error_t *error)
{
    const worker_t *first = NULL;
    for (const worker_t *worker = workers; worker < workers + count; worker++) {
        if (worker->ret != TRND_OK && (first == NULL || worker->failed_at < first->failed_at)) {
            first = worker;
        }
    }
    if (first == NULL) {
        return TRND_OK;
    }
    *error = first->context.error;
    return first->ret;
}

int trnd_parallel_ranges(size_t count, size_t step, trnd_range_fn *task, void *shared,
                         trnd_context_t *context)
{
    loop_t loop = {.count = count, .step = step, .task = task, .shared = shared};
    const size_t wanted = MAX(MIN((count + step - 1) / step, context->threads), 1);
    trnd_arena_t arena = {0};
    worker_t *workers = TRND_NEW(&arena, worker_t, wanted);
    int ret = trnd_arena_check(&arena, &context->error);
    if (ret != TRND_OK) {
        return ret;
    }

    for (size_t i = 0; i < wanted; i++) {
        workers[i].loop = &loop;
        workers[i].number = i;
        workers[i].context = (trnd_context_t){.threads = 1, .seed = context->seed};
    }
    workers[0].reporter = context;

    /* A thread that cannot start costs only time: the others take its share. */
    size_t started = 1;
    while (started < wanted && start_thread(&workers[started].thread, work, &workers[started])) {
        started++;
    }
    work(&workers[0]);
    for (size_t i = 1; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
    }

    ret = first_failure(workers, started, &context->error);
    trnd_arena_free(&arena);
    return ret;
}

typedef struct {
    trnd_task_fn *task;
    void *shared;
} single_t;

static int run_single(void *shared, size_t first, size_t end, size_t worker,
                      trnd_context_t *context)
{
    (void)end;
    const single_t *single = shared;
    return single->task(single->shared, first, worker, context);
}

int trnd_parallel_for(size_t count, trnd_task_fn *task, void *shared, trnd_context_t *context)
{
    return trnd_parallel_ranges(count, 1, run_single, &(single_t){task, shared}, context);
}

typedef struct {
    trnd_step_fn *step;
    void *shared;
    trnd_context_t context;
    int ret;
} aside_t;

static void *run_aside(void *argument)
{
    aside_t *aside = argument;
    aside->ret = aside->step(aside->shared, &aside->context);
    return NULL;
}

int trnd_parallel_pair(trnd_step_fn *first, trnd_step_fn *second, void *shared,
                       trnd_context_t *context)
{
    aside_t aside = {second, shared,
                     .context = {.threads = context->threads, .seed = context->seed}};
    pthread_t thread;
    const bool at_once = context->threads > 1 && start_thread(&thread, run_aside, &aside);
    const int ret = first(shared, context);
    if (!at_once) {
        return ret == TRND_OK ? second(shared, context) : ret;
    }
    pthread_join(thread, NULL);
    if (ret == TRND_OK && aside.ret != TRND_OK) {
        context->error = aside.context.error;
        return aside.ret;
    }
    return ret;
}

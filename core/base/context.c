#include "core/base/context.h"

#include <cblas.h>
#include <glib.h>
#include <gsl/gsl_errno.h>
#include <stdatomic.h>

#include "core/base/arena.h"
#include "core/base/crew.h"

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

typedef struct {
    trnd_context_t context;
    int ret;
    size_t failed_at;
} worker_t;

typedef struct {
    size_t count;
    size_t step;
    trnd_range_fn *task;
    void *shared;
    const trnd_context_t *caller;
    worker_t *workers;
    atomic_size_t next;
    atomic_bool failed;
} loop_t;

static void take_ranges(void *shared, size_t seat)
{
    loop_t *loop = shared;
    worker_t *worker = &loop->workers[seat];
    worker->context = (trnd_context_t){.threads = 1, .seed = loop->caller->seed};
    while (!atomic_load(&loop->failed)) {
        const size_t first = atomic_fetch_add(&loop->next, loop->step);
        if (first >= loop->count) {
            break;
        }
        const size_t end = MIN(first + loop->step, loop->count);
        worker->ret = loop->task(loop->shared, first, end, seat, &worker->context);
        if (worker->ret != TRND_OK) {
            worker->failed_at = first;
            atomic_store(&loop->failed, true);
        } else if (seat == 0) {
            trnd_context_progress(loop->caller, end, loop->count);
        }
    }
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
    const size_t seats = MAX(MIN((count + step - 1) / step, context->threads), 1);
    trnd_arena_t arena = {0};
    loop_t loop = {count,  step,    task,
                   shared, context, .workers = TRND_NEW(&arena, worker_t, seats)};
    int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK) {
        trnd_crew_share(seats, take_ranges, &loop);
        ret = first_failure(loop.workers, seats, &context->error);
    }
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
    trnd_step_fn *steps[2]; /* by seat */
    trnd_context_t *contexts[2];
    void *shared;
    int rets[2];
    bool second_done;
} pair_t;

static void take_step(void *shared, size_t seat)
{
    pair_t *pair = shared;
    pair->rets[seat] = pair->steps[seat](pair->shared, pair->contexts[seat]);
    if (seat == 1) {
        pair->second_done = true;
    }
}

int trnd_parallel_pair(trnd_step_fn *first, trnd_step_fn *second, void *shared,
                       trnd_context_t *context)
{
    trnd_context_t aside = {.threads = context->threads, .seed = context->seed};
    pair_t pair = {{first, second}, {context, &aside}, .shared = shared};
    trnd_crew_share(MIN(context->threads, 2), take_step, &pair);
    if (pair.rets[0] != TRND_OK) {
        return pair.rets[0];
    }
    if (!pair.second_done) {
        return second(shared, context);
    }
    if (pair.rets[1] != TRND_OK) {
        context->error = aside.error;
    }
    return pair.rets[1];
}

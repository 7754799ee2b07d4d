/* What a long computation carries with it: threads, seed, progress and a place for its error. */
#ifndef TRND_BASE_CONTEXT_H
#define TRND_BASE_CONTEXT_H

#include <stddef.h>
#include <stdint.h>

#include "core/base/error.h"

/* Told that `done` (0 to 1) of `stage` is finished. Called on the thread that owns the context. */
typedef void trnd_progress_fn(void *listener, const char *stage, double done);

typedef struct {
    size_t threads; /* at least 1 */
    uint64_t seed;
    trnd_progress_fn *progress; /* or NULL */
    void *listener;
    const char *stage;
    trnd_error_t error;
} trnd_context_t;

/* Makes BLAS and GSL safe for trnd's threads. Call it once, before anything else. */
TRND_MUST_USE int trnd_numerics_init(trnd_error_t *error);

/* Starts a stage, which ends the last one. `stage` is a literal such as "activities": users see it
 * beside the progress bar, and the summary gives seconds under that name. */
void trnd_context_stage(trnd_context_t *context, const char *stage);

/* For a long loop that does not go through trnd_parallel_for. Cheap enough for every round. */
void trnd_context_progress(const trnd_context_t *context, size_t done, size_t total);

/* One piece of a parallel loop. `worker` is below the loop's thread count, and picks scratch space.
 * `context` is the worker's own: it has one thread, so a loop within a loop runs in place. */
typedef int trnd_task_fn(void *shared, size_t index, size_t worker, trnd_context_t *context);

/* Runs task(shared, 0..count-1) on the context's threads and reports progress. After a failure no
 * further task starts, and the error is that of the lowest index that failed.
 *
 * Results must not depend on the thread count: cut work into pieces by its size alone, let each
 * write its own output, and seed random numbers by index (random.h).
 *
 * Short scratch rows are best taken by the task itself: side by side in one array, they would share
 * cache lines, which the cores then fight over. */
TRND_MUST_USE int trnd_parallel_for(size_t count, trnd_task_fn *task, void *shared,
                                    trnd_context_t *context);

/* Like a task, for the items from `first` up to but not including `end`. */
typedef int trnd_range_fn(void *shared, size_t first, size_t end, size_t worker,
                          trnd_context_t *context);

/* As trnd_parallel_for, in ranges of `step` items; the last may be shorter. */
TRND_MUST_USE int trnd_parallel_ranges(size_t count, size_t step, trnd_range_fn *task, void *shared,
                                       trnd_context_t *context);

typedef int trnd_step_fn(void *shared, trnd_context_t *context);

/* Does two independent steps: at once if there are threads for it, or else in this order. They
 * share the threads, so the second fills the gaps that the first leaves. Only the first is sure to
 * report its stages, and its error comes first. */
TRND_MUST_USE int trnd_parallel_pair(trnd_step_fn *first, trnd_step_fn *second, void *shared,
                                     trnd_context_t *context);

#endif

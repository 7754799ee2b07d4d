/* Normal equations in which most unknowns meet few others, as most regulators share targets with
 * few. The cost goes by those meetings, if the unknowns that have the most come first. */
#ifndef TRND_ACTIVITY_NORMAL_H
#define TRND_ACTIVITY_NORMAL_H

#include "core/base/context.h"
#include "core/base/matrix.h"

/* A view: an arena owns the arrays. */
typedef struct {
    trnd_matrix_t square; /* for the caller to fill: the lower triangle, positive definite */

    /* Once it is factored, the first `core` rows are dense. Each later row i is zero but for its
     * diagonal and columns[ends[i + 1]] up to columns[ends[i]]. */
    size_t core;
    size_t *ends;
    uint32_t *columns;
} trnd_normal_t;

/* Check the arena before use. */
trnd_normal_t trnd_normal_new(trnd_arena_t *arena, size_t unknowns);

/* Replaces `sides`, a row for each unknown, by the solutions. It uses up `square`. */
TRND_MUST_USE int trnd_normal_solve(trnd_normal_t *normal, trnd_matrix_t *sides,
                                    trnd_context_t *context);

#endif

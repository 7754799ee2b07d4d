/* Products of large matrices, on the context's threads. For a small one, see matrix.h. */
#ifndef TRND_BASE_PRODUCT_H
#define TRND_BASE_PRODUCT_H

#include "core/base/context.h"
#include "core/base/matrix.h"

/* A matrix or its transpose, without a copy. */
typedef struct {
    size_t rows;
    size_t columns;
    const float *values;
    bool turned;
} trnd_view_t;

static inline trnd_view_t trnd_view(const trnd_matrix_t *matrix)
{
    return (trnd_view_t){matrix->rows, matrix->columns, matrix->values, false};
}

static inline trnd_view_t trnd_view_turned(trnd_view_t view)
{
    return (trnd_view_t){view.columns, view.rows, view.values, !view.turned};
}

/* Makes `product` in the arena, and fills it with left * right. */
TRND_MUST_USE int trnd_product(trnd_view_t left, trnd_view_t right, trnd_arena_t *arena,
                               trnd_matrix_t *product, trnd_context_t *context);

/* Fills the lower triangle of `gram` with view * view': each row with each other. */
TRND_MUST_USE int trnd_product_gram(trnd_view_t view, trnd_matrix_t *gram, trnd_context_t *context);

#endif

/* Partial least squares of the expression on the known signs, a component at a time, with one fold
 * of the genes held out or none. */
#ifndef TRND_ACTIVITY_PLS_H
#define TRND_ACTIVITY_PLS_H

#include "core/activity/model.h"
#include "core/base/svd.h"

enum {
    TRND_PLS_FOLDS = 5,
    TRND_PLS_NO_FOLD = TRND_PLS_FOLDS,
};

/* Sums over some of the genes. */
typedef struct {
    float genes;
    float *x;         /* by regulator */
    float *y;         /* by sample */
    trnd_matrix_t xy; /* regulators by samples */
} trnd_pls_sums_t;

/* What all fits share. The model's arena owns the arrays. */
typedef struct {
    const trnd_nca_t *model;
    const trnd_matrix_t *expression; /* of all the study's genes */
    trnd_pls_sums_t folds[TRND_PLS_FOLDS];
} trnd_pls_data_t;

/* The model's strengths are still the signs. */
TRND_MUST_USE int trnd_pls_data_init(trnd_pls_data_t *data, trnd_nca_t *model,
                                     const trnd_matrix_t *expression, trnd_context_t *context);

typedef struct {
    const trnd_pls_data_t *data;
    size_t held_out;
    trnd_pls_sums_t trained; /* x and y are means, and xy is taken about them */
    trnd_svd_t svd;          /* of that xy; the rest is in terms of its right vectors */

    size_t components;
    trnd_matrix_t remaining; /* X'Y without what the components account for */
    trnd_matrix_t gram;      /* remaining' * remaining */
    float gram_scale;        /* its largest eigenvalue when it was last made afresh */
    trnd_matrix_t loadings;  /* of X, made orthonormal: a row for each component */
    trnd_matrix_t residual;  /* X'(Y - XB), over the held-out genes */

    /* Of the last component, whose part of the coefficients B is weights * y_loading. */
    float *weights; /* by regulator */
    float *y_loading;
    float *held_product; /* X'X * weights, over the held-out genes */
    float held_error;    /* what it added to their squared error */

    float *scratch;
    trnd_arena_t arena;
} trnd_pls_t;

/* Free pls->arena whatever the outcome. */
TRND_MUST_USE int trnd_pls_init(trnd_pls_t *pls, const trnd_pls_data_t *data, size_t held_out,
                                trnd_context_t *context);

/* False if there is none left. There are no more than the regulators, or the samples. */
bool trnd_pls_add_component(trnd_pls_t *pls);

#endif

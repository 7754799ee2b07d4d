/* The joint fit of all regulators' activities to the operons' mean values. For footprint_fit.c. */
#ifndef TRND_ACTIVITY_MIXED_MODEL_H
#define TRND_ACTIVITY_MIXED_MODEL_H

#include "core/activity/footprints.h"
#include "core/measure/significance.h"

enum {
    TRND_MIXED_TASK_COLUMNS = 240
};

/* No penalty is smaller, which keeps the equations regular on data with no noise. */
#define TRND_MIXED_LEAST_PENALTY 1e-4

#define TRND_MIXED_FAIL(error) \
    TRND_FAIL(error, TRND_ERR_NUMERIC, "the regulators' footprints cannot be fitted")

/* A view: an arena owns the arrays. */
typedef struct {
    const trnd_footprints_t *footprints;
    size_t side; /* the footprints' rows, and one for the shift */
    size_t columns;

    trnd_matrix_t means;    /* by operon; one that is missing stands at its column's mean */
    trnd_matrix_t observed; /* by operon: how many of its genes have a value */
    trnd_variance_t within; /* of genes about their operon's mean */

    double correlation;
    double *weights;   /* by operon */
    double *penalties; /* by row: the noise over the activity's prior variance */

    double *factor;  /* side by side: Cholesky's, of the footprints' products plus the penalties */
    double *inverse; /* of the same */
    double *sums;    /* side by columns: of the footprints times the means */
    double *shrunk;  /* side by columns: the activities */
    trnd_variance_t noise;
    double kurtosis;

    /* Scratch, by column */
    double *line;
    struct trnd_scatter *scatters;
} trnd_mixed_model_t;

/* `values` has a row for each gene, and NAN where one is missing. */
TRND_MUST_USE int trnd_mixed_model_fit(trnd_mixed_model_t *model,
                                       const trnd_footprints_t *footprints,
                                       const trnd_matrix_t *values, trnd_arena_t *arena,
                                       trnd_context_t *context);

/* Fills some columns of `result`, side by columns, with mixes * sums. `mixes` is side by side. */
void trnd_mixed_model_mix(const trnd_mixed_model_t *model, const double *mixes, size_t first,
                          size_t end, double *result);

#endif

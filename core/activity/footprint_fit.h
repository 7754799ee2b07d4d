/* Regulators' activities, read from their footprints in one joint fit. */
#ifndef TRND_ACTIVITY_FOOTPRINT_FIT_H
#define TRND_ACTIVITY_FOOTPRINT_FIT_H

#include "core/activity/footprints.h"

/* A view: an arena owns the arrays, which go by the footprints' rows. */
typedef struct {
    /* How far the regulator moves a typical target, beside all other genes, in the units of the
     * values. NAN where too few of its targets have a value to tell. */
    trnd_matrix_t activities;
    /* The standard error of one activity, judged by how operons scatter about the fit. NAN, as are
     * the activities, if the footprint's signs cancel or it covers all genes alike. */
    double *errors;
    double *kurtosis; /* of that error, in excess of a normal one's */
    double freedom;   /* of that scatter */
} trnd_footprint_fit_t;

/* `values` has a row for each gene, any number of columns, and NAN where a value is missing. The
 * weights of the fit depend on no column's place or meaning. */
TRND_MUST_USE int trnd_footprint_fit(const trnd_footprints_t *footprints,
                                     const trnd_matrix_t *values, trnd_arena_t *arena,
                                     trnd_footprint_fit_t *fit, trnd_context_t *context);

/* The bytes that a fit needs at its peak. */
size_t trnd_footprint_fit_memory(size_t regulators, size_t genes, size_t columns);

#endif

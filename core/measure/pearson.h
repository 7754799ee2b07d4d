/* Pearson's correlation between the rows of matrices. */
#ifndef TRND_MEASURE_PEARSON_H
#define TRND_MEASURE_PEARSON_H

#include "core/base/context.h"
#include "core/base/matrix.h"

/* Makes `unit`: the rows centred and of length 1, so that the product of two is their correlation.
 * A constant row becomes zeros. */
TRND_MUST_USE int trnd_pearson_prepare(const trnd_matrix_t *values, trnd_arena_t *arena,
                                       trnd_matrix_t *unit, trnd_context_t *context);

/* Fills `correlations`, left's rows by right's rows. Both are prepared. */
TRND_MUST_USE int trnd_pearson_matrix(const trnd_matrix_t *left, const trnd_matrix_t *right,
                                      trnd_matrix_t *correlations, trnd_context_t *context);

/* For one pair of rows that are not prepared; 0 if either is constant. */
double trnd_pearson(const float *x, const float *y, size_t count);

/* The chance of a correlation at least this far from zero, if one of the rows is normal noise. */
double trnd_pearson_p(double correlation, size_t count);

#endif

/* Kendall's rank correlation. */
#ifndef TRND_MEASURE_KENDALL_H
#define TRND_MEASURE_KENDALL_H

#include "core/base/context.h"
#include "core/base/matrix.h"
#include "core/measure/pair.h"

enum {
    TRND_KENDALL_MOST_SAMPLES = 65535
};

/* Sets tau[i] to tau-b, the form that allows for ties, of the rows pairs[i]; to 0 if either is
 * constant. Every row is prepared, so select those that are used. A pair of n samples costs at most
 * O(n log n). */
TRND_MUST_USE int trnd_kendall(const trnd_matrix_t *rows, const trnd_pair_t *pairs, size_t count,
                               float *tau, trnd_context_t *context);

/* The most bytes that trnd_kendall takes. */
size_t trnd_kendall_memory(size_t rows, size_t samples);

#endif

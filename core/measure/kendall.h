/* Kendall's rank correlation. */
#ifndef TRND_MEASURE_KENDALL_H
#define TRND_MEASURE_KENDALL_H

#include "core/measure/pair.h"

enum {
    TRND_KENDALL_MOST_SAMPLES = 65535
};

/* Fills tau-b, the form that allows for ties, for each pair; 0 if a row is constant. A pair of n
 * samples costs at most O(n log n). */
TRND_MUST_USE int trnd_kendall(const trnd_selection_t *selection, float *tau,
                               trnd_context_t *context);

/* The most bytes that trnd_kendall takes. */
size_t trnd_kendall_memory(size_t rows, size_t samples);

#endif

/* Mutual information by adaptive partitioning (Darbellay and Vajda 1999), in bits.
 *
 * The samples are points in the plane of two variables' ranks. A cell of that plane, the whole
 * included, is split at the middle of each side if a chi-square test at 5% finds its four quarters
 * unevenly filled. The information is that of the cells that are left: 0 if there was no split.
 */
#ifndef TRND_MEASURE_APMI_H
#define TRND_MEASURE_APMI_H

#include <stdint.h>

#include "core/base/context.h"
#include "core/base/cpu.h"
#include "core/base/matrix.h"

enum {
    TRND_APMI_FEWEST_SAMPLES = 8, /* with fewer the whole plane is never split */
    TRND_APMI_MOST_SAMPLES = 32767,
};

/* Variables, ranked and ready: about a byte for each value. Read-only once prepared. */
typedef struct {
    size_t rows;
    size_t samples;
    size_t depths;    /* how often a side can be halved */
    size_t words;     /* in one mask over the samples */
    uint64_t *planes; /* for each row and depth, the mask of the samples that go to an upper half */
    uint64_t *all;    /* the mask of every sample */
    int64_t *log_count; /* in fixed point, for 0..samples */
    int64_t *log_width; /* likewise, for each interval of ranks */
    trnd_cpu_t cpu;
} trnd_apmi_rows_t;

/* Ranks each row. Ties are broken at random by the context's seed, `stream` and the row's number:
 * give two matrices different streams. */
TRND_MUST_USE int trnd_apmi_prepare(const trnd_matrix_t *values, uint64_t stream,
                                    trnd_arena_t *arena, trnd_apmi_rows_t *rows,
                                    trnd_context_t *context);

/* Between row `i` of `left` and row `j` of `right`, which have the same samples and may be one. */
float trnd_apmi_pair(const trnd_apmi_rows_t *left, size_t i, const trnd_apmi_rows_t *right,
                     size_t j);

/* Fills `information`, left's rows by right's rows. */
TRND_MUST_USE int trnd_apmi_matrix(const trnd_apmi_rows_t *left, const trnd_apmi_rows_t *right,
                                   trnd_matrix_t *information, trnd_context_t *context);

#endif

/* Counting a graph's motifs, and those of random graphs with the same degrees. */
#ifndef TRND_MOTIF_CENSUS_H
#define TRND_MOTIF_CENSUS_H

#include "core/base/context.h"
#include "core/base/network.h"

/* An induced motif has no further link among its nodes. */
typedef enum {
    TRND_CENSUS_FEED_FORWARD,
    TRND_CENSUS_BI_FAN,
    TRND_CENSUS_FEED_FORWARD_INDUCED,
    TRND_CENSUS_BI_FAN_INDUCED,
    TRND_CENSUS_ROWS,
} trnd_census_row_t;

extern const char *const trnd_census_names[TRND_CENSUS_ROWS];

typedef struct {
    uint64_t counts[TRND_CENSUS_ROWS];
} trnd_census_t;

/* Fills censuses[0] for `network`, which is a graph's, and `random_count` more for random graphs.
 * No motif is stored or even visited. */
TRND_MUST_USE int trnd_census_take(const trnd_network_t *network, size_t random_count,
                                   trnd_census_t *censuses, trnd_context_t *context);

/* The bytes that each thread of trnd_census_take needs. */
size_t trnd_census_memory(size_t regulators, size_t nodes, size_t links);

/* What too few random graphs leave undefined is NAN. */
typedef struct {
    double mean;
    double deviation;
    double z;
    double p; /* of a count at least as high; never 0, as the real graph counts among the draws */
} trnd_significance_t;

/* From the censuses of trnd_census_take. */
trnd_significance_t trnd_census_significance(const trnd_census_t *censuses, size_t random_count,
                                             trnd_census_row_t row);

#endif

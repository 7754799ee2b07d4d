/* How well a classifier did on examples that it had not seen. */
#ifndef TRND_MOTIF_PERFORMANCE_H
#define TRND_MOTIF_PERFORMANCE_H

#include <stdbool.h>

#include "core/base/context.h"

/* An output below 0 calls a motif. */
typedef enum {
    TRND_PRECISION,
    TRND_RECALL,
    TRND_AUROC,
    TRND_F_MEASURE,
    TRND_ERROR_RATE,
    TRND_FALSE_PER_MOTIF, /* what Veiga et al. (2008) call the error */
    TRND_METRICS,
} trnd_metric_t;

extern const char *const trnd_metric_names[TRND_METRICS];

/* With its 95% interval. */
typedef struct {
    double value;
    double low;
    double high;
} trnd_estimate_t;

typedef struct {
    float output;
    bool is_motif;
    uint32_t targets[2]; /* of the real motif behind the example; the second may be TRND_NONE */
} trnd_verdict_t;

/* Every target of a verdict is below `target_count`. */
TRND_MUST_USE int trnd_performance_measure(const trnd_verdict_t *verdicts, size_t count,
                                           size_t target_count,
                                           trnd_estimate_t performance[TRND_METRICS],
                                           trnd_context_t *context);

#endif

/* Which kinds of regulator a scan's accepted links come from. */
#ifndef TRND_MOTIF_BREAKDOWN_H
#define TRND_MOTIF_BREAKDOWN_H

#include "core/motif/scan.h"

typedef struct {
    size_t regulators; /* that took part and have the label */
    uint64_t links;    /* of those regulators, once for each accepted candidate */
    double share;
    /* The share after dividing each label's links by its regulators: the weight of 1 / p(label)
     * that keeps a common label from winning by its numbers alone. */
    double weighted_share;
} trnd_slice_t;

/* An arena owns the slices. */
typedef struct {
    trnd_names_t labels;
    trnd_slice_t *slices; /* by label: for each target, then for all together */
} trnd_breakdown_t;

/* By the regulators' conditions, or else by their categories. Those with none are "other"; if no
 * regulator has any, there are no labels. Free `labels` whatever the outcome. */
TRND_MUST_USE int trnd_scan_break_down(const trnd_scan_t *scan, size_t target_count,
                                       const trnd_study_t *study, bool by_condition,
                                       trnd_arena_t *arena, trnd_breakdown_t *breakdown,
                                       trnd_error_t *error);

#endif

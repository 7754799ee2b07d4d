/* Asking a model about every pair of regulators: with each chosen target for a feed-forward loop,
 * with every two of them for a bi-fan. Only the best candidates are kept, and counts of the rest.
 */
#ifndef TRND_MOTIF_SCAN_H
#define TRND_MOTIF_SCAN_H

#include "core/motif/leaders.h"
#include "core/motif/plan.h"

typedef struct {
    uint64_t tested;
    uint64_t accepted;
    float best; /* the lowest output that was accepted, or INFINITY */
} trnd_tally_t;

typedef struct {
    float output;
    uint64_t better;            /* candidates with a lower output */
    uint64_t better_for_target; /* of those, with the named motif's first target */
} trnd_standing_t;

/* A view: an arena owns the arrays. */
typedef struct {
    trnd_plan_t plan;
    trnd_tally_t all;
    trnd_tally_t random;
    trnd_tally_t *by_target;
    trnd_tally_t *by_link;      /* targets by the plan's regulators */
    trnd_leaders_t kept;        /* of those accepted; closed */
    trnd_standing_t *standings; /* of the named motifs */
} trnd_scan_t;

/* The most bytes that a scan needs. The study need only be matched. */
size_t trnd_scan_memory(const trnd_study_t *study, const trnd_scan_options_t *options,
                        size_t threads);

/* After trnd_scan_check. No candidate has an operon twice among its nodes. */
TRND_MUST_USE int trnd_scan_run(trnd_scan_t *scan, const trnd_study_t *study,
                                const trnd_scan_options_t *options, trnd_arena_t *arena,
                                trnd_context_t *context);

#endif

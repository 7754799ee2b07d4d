/* Asking a model about every pair of regulators: with each chosen target for a feed-forward loop,
 * with every two of them for a bi-fan. Only the best candidates are kept, and counts of the rest.
 */
#ifndef TRND_MOTIF_SCAN_H
#define TRND_MOTIF_SCAN_H

#include "core/motif/leaders.h"
#include "core/motif/model.h"

/* Regulators and operons are the study's throughout. */
typedef struct {
    const trnd_model_t *model;
    const uint32_t *targets; /* rising */
    size_t target_count;
    const trnd_motif_t *named; /* motifs to classify and rank, whether scanned or not */
    size_t named_count;
    size_t random_count; /* of other operons to try in a target's place */
    size_t most_kept;
    float cutoff; /* the highest output that is accepted */
} trnd_scan_options_t;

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
    trnd_network_t known; /* from regulators to operons */
    size_t regulator_count;
    uint32_t *regulators; /* those that took part */
    trnd_tally_t all;
    trnd_tally_t random;
    trnd_tally_t *by_target;
    trnd_tally_t *by_link;      /* targets by `regulators` */
    trnd_leaders_t kept;        /* of those accepted; closed */
    trnd_standing_t *standings; /* of the named motifs */
} trnd_scan_t;

/* Why a model cannot judge a regulator, in words for the user; NULL if it can. */
const char *trnd_scan_why_left_out(const trnd_model_t *model, const trnd_study_t *study,
                                   size_t regulator);

/* Refuses a scan that cannot work or is too large. The study need only be matched. */
TRND_MUST_USE int trnd_scan_check(const trnd_study_t *study, const trnd_scan_options_t *options,
                                  trnd_error_t *error);

/* The most bytes that a scan needs. The study need only be matched. */
size_t trnd_scan_memory(const trnd_study_t *study, const trnd_scan_options_t *options,
                        size_t threads);

/* After trnd_scan_check. No candidate has an operon twice among its nodes. */
TRND_MUST_USE int trnd_scan_run(trnd_scan_t *scan, const trnd_study_t *study,
                                const trnd_scan_options_t *options, trnd_arena_t *arena,
                                trnd_context_t *context);

#endif

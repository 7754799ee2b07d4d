/* Evidence that an operon belongs to a regulon, from how like its profile is to those of the
 * regulon's other operons. It never draws on the operon's own links, nor on those of the targets
 * that it is judged with. */
#ifndef TRND_MOTIF_REGULON_H
#define TRND_MOTIF_REGULON_H

#include "core/infer/smoother.h"
#include "core/motif/features.h"

/* A view: an arena owns the arrays. Read-only once made. */
typedef struct {
    const trnd_network_t *network;
    trnd_smoother_t smoothers[TRND_REGULON_SMOOTHERS];
    float *labels[TRND_REGULON_SMOOTHERS];      /* by link */
    trnd_matrix_t sums[TRND_REGULON_SMOOTHERS]; /* regulators by operons */
    float *spreads; /* by operon: the share of operons whose expression varies less */
} trnd_regulons_t;

/* The targets of `network`, which must outlive the result, are the rows of `means`. */
TRND_MUST_USE int trnd_regulons_init(trnd_regulons_t *regulons, const trnd_network_t *network,
                                     const trnd_matrix_t *means, trnd_arena_t *arena,
                                     trnd_context_t *context);

/* A target, and up to two operons whose links are taken to be unknown. If the target has a link to
 * a regulator that is asked about, it must be one of them. */
typedef struct {
    uint32_t target;
    uint32_t hidden[2]; /* or TRND_NONE */
    float weights[2][TRND_REGULON_SMOOTHERS];
} trnd_viewpoint_t;

trnd_viewpoint_t trnd_regulons_viewpoint(const trnd_regulons_t *regulons, uint32_t target,
                                         const uint32_t hidden[2]);

/* Each value lies between -1 and 1, and is higher for a likelier link. */
void trnd_regulons_evidence(const trnd_regulons_t *regulons, const trnd_viewpoint_t *viewpoint,
                            size_t regulator, float evidence[TRND_REGULON_SMOOTHERS]);

#endif

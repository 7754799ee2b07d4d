/* The network as motifs see it: a node is an operon, and a regulator is the operon of its gene. */
#ifndef TRND_MOTIF_GRAPH_H
#define TRND_MOTIF_GRAPH_H

#include "core/read/study.h"

typedef enum {
    TRND_FEED_FORWARD,
    TRND_BI_FAN,
} trnd_motif_kind_t;

/* "feed_forward" and "bi_fan", ending with NULL. */
extern const char *const trnd_motif_names[];

/* Two regulators, each linked to every target. In a feed-forward loop the first also regulates the
 * second, and the second target is TRND_NONE. */
typedef struct {
    uint32_t regulators[2];
    uint32_t targets[2];
} trnd_motif_t;

static inline size_t trnd_motif_target_count(trnd_motif_kind_t kind)
{
    return kind == TRND_BI_FAN ? 2 : 1;
}

/* A view: an arena owns the arrays. The nodes that regulate come first, so regulator r of `network`
 * is also its target r. */
typedef struct {
    trnd_network_t network; /* from nodes to nodes, without self-links */
    trnd_network_t self_links;
    uint32_t *operon_of; /* by node; TRND_NONE for a regulator whose gene the study lacks */
    const char **regulator_names; /* by node; those of one operon are joined by a slash */
} trnd_graph_t;

/* With `only_operons`, regulators whose gene the study lacks are left out. */
TRND_MUST_USE int trnd_graph_init(trnd_graph_t *graph, const trnd_study_t *study, bool only_operons,
                                  trnd_arena_t *arena, trnd_error_t *error);

#endif

/* Naming a graph's motifs. There may be billions, so they are numbered, and only those that are
 * asked for are visited: the order is by first regulator, second regulator, then targets. */
#ifndef TRND_MOTIF_LIST_H
#define TRND_MOTIF_LIST_H

#include "core/motif/graph.h"

/* A view: an arena owns the arrays. */
typedef struct {
    const trnd_network_t *network;
    trnd_motif_kind_t kind;
    uint64_t motif_count;

    trnd_network_t reversed;
    uint64_t *firsts; /* by regulator: the number of the first motif that it leads */

    /* The last two regulators that were asked about, or TRND_NONE. */
    uint32_t open[2];
    bool *is_target;       /* by node: of the first */
    uint64_t *pair_firsts; /* as `firsts`, by its partner, and counted from its own first */
    uint32_t *shared;      /* the targets of both */
} trnd_motif_list_t;

/* `network` is a graph's, and must outlive the list. */
TRND_MUST_USE int trnd_motif_list_init(trnd_motif_list_t *list, const trnd_network_t *network,
                                       trnd_motif_kind_t kind, trnd_arena_t *arena,
                                       trnd_error_t *error);

/* The bytes that a list takes. */
size_t trnd_motif_list_memory(size_t nodes, size_t links);

/* The motif with this number, over nodes. Asking in rising order is fastest. */
trnd_motif_t trnd_motif_list_get(trnd_motif_list_t *list, uint64_t number);

#endif

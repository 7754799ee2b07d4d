/* Naming a graph's motifs. There may be billions, so they are numbered, and only those that are
 * asked for are visited: the order is by first regulator, second regulator, then targets. */
#ifndef TRND_MOTIF_LIST_H
#define TRND_MOTIF_LIST_H

#include "core/motif/graph.h"

/* Two regulators with at least one motif. */
typedef struct {
    uint32_t regulators[2];
    uint32_t shared;      /* targets */
    uint64_t first_motif; /* its number */
} trnd_motif_group_t;

/* A target of both. */
typedef struct {
    uint32_t target;
    int8_t signs[2];
} trnd_shared_t;

/* A view: an arena owns the arrays. */
typedef struct {
    const trnd_network_t *network;
    trnd_motif_kind_t kind;
    uint64_t motif_count;
    size_t group_count;
    trnd_motif_group_t *groups;
    const trnd_motif_group_t *open; /* the group that was last asked about, or NULL */
    trnd_shared_t *shared;          /* its targets */
} trnd_motif_list_t;

/* `network` is a graph's, and must outlive the list. */
TRND_MUST_USE int trnd_motif_list_init(trnd_motif_list_t *list, const trnd_network_t *network,
                                       trnd_motif_kind_t kind, trnd_arena_t *arena,
                                       trnd_error_t *error);

/* The most bytes that a list takes. */
size_t trnd_motif_list_memory(size_t regulators, size_t nodes, size_t links);

/* The motif with this number, over nodes. Asking in rising order is fastest. */
trnd_motif_t trnd_motif_list_get(trnd_motif_list_t *list, uint64_t number);

/* A feed-forward loop is coherent if its direct link has the sign of the path through the second
 * regulator. The types are those of Mangan and Alon (2003). */
enum {
    TRND_LOOP_UNSIGNED = 8, /* a link is dual or has no known sign */
    TRND_LOOP_TYPES,
};

/* "coherent_1" to "coherent_4", "incoherent_1" to "incoherent_4", and "unsigned". */
extern const char *const trnd_loop_type_names[TRND_LOOP_TYPES];

size_t trnd_loop_type(const trnd_network_t *network, const trnd_motif_t *loop);

/* Counts all the loops of a list of them by type. */
void trnd_loop_count_types(trnd_motif_list_t *list, uint64_t counts[TRND_LOOP_TYPES]);

#endif

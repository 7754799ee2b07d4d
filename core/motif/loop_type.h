/* Feed-forward loops by the signs of their links. */
#ifndef TRND_MOTIF_LOOP_TYPE_H
#define TRND_MOTIF_LOOP_TYPE_H

#include "core/motif/graph.h"

/* A feed-forward loop is coherent if its direct link has the sign of the path through the second
 * regulator. The types are those of Mangan and Alon (2003). */
enum {
    TRND_LOOP_UNSIGNED = 8, /* a link is dual or has no known sign */
    TRND_LOOP_TYPES,
};

/* "coherent_1" to "coherent_4", "incoherent_1" to "incoherent_4", and "unsigned". */
extern const char *const trnd_loop_type_names[TRND_LOOP_TYPES];

size_t trnd_loop_type(const trnd_network_t *network, const trnd_motif_t *loop);

/* Counts all the loops of a graph's network by type. */
TRND_MUST_USE int trnd_loop_count_types(const trnd_network_t *network,
                                        uint64_t counts[TRND_LOOP_TYPES], trnd_error_t *error);

#endif

/* A regulatory network over numbered regulators and genes. */
#ifndef TRND_BASE_NETWORK_H
#define TRND_BASE_NETWORK_H

#include <stdbool.h>
#include <stdint.h>

#include "core/base/arena.h"

/* These numbers are stored. */
typedef enum {
    TRND_EVIDENCE_UNKNOWN = 0,
    TRND_EVIDENCE_WEAK = 1,
    TRND_EVIDENCE_STRONG = 2,
    TRND_EVIDENCE_CONFIRMED = 3,
} trnd_evidence_t;

typedef struct {
    uint32_t regulator;
    uint32_t target;
    int8_t sign;      /* 1 activates, -1 represses, 0 dual, conflicting or unknown */
    uint8_t evidence; /* a trnd_evidence_t */
} trnd_link_t;

/* A view: an arena owns the arrays. */
typedef struct {
    size_t regulator_count; /* a regulator may have no link */
    size_t target_count;    /* of all that could be targets: genes, or operons */
    size_t link_count;
    trnd_link_t *links; /* by regulator, then by target; no pair stands twice */
    size_t *first;      /* regulator r has links[first[r]] up to links[first[r + 1]] */
} trnd_network_t;

/* Makes a network of `links`, which it sorts in place and goes on pointing to. A repeated pair
 * becomes one link, with the strongest evidence, and with no sign if the signs are opposed. */
TRND_MUST_USE int trnd_network_init(trnd_network_t *network, size_t regulator_count,
                                    size_t target_count, trnd_link_t *links, size_t link_count,
                                    trnd_arena_t *arena, trnd_error_t *error);

/* The network whose targets are groups, such as operons: target t becomes group_of[t]. */
TRND_MUST_USE int trnd_network_group(const trnd_network_t *network, const uint32_t *group_of,
                                     size_t group_count, trnd_arena_t *arena,
                                     trnd_network_t *grouped, trnd_error_t *error);

/* The network with every link turned round, to look up the regulators of a target. */
TRND_MUST_USE int trnd_network_reverse(const trnd_network_t *network, trnd_arena_t *arena,
                                       trnd_network_t *reversed, trnd_error_t *error);

static inline const trnd_link_t *trnd_regulon(const trnd_network_t *network, size_t regulator)
{
    return network->links + network->first[regulator];
}

static inline size_t trnd_regulon_size(const trnd_network_t *network, size_t regulator)
{
    return network->first[regulator + 1] - network->first[regulator];
}

/* The link between the two, or NULL. */
const trnd_link_t *trnd_network_find(const trnd_network_t *network, size_t regulator,
                                     size_t target);

/* "+", "-" or "?". */
static inline const char *trnd_sign_text(double sign)
{
    return sign > 0 ? "+" : sign < 0 ? "-" : "?";
}

#endif

/* Which regulators' activities a network can tell apart (Liao and others 2003).
 *
 * The matrix of strengths must have full column rank, and must keep it when any one regulator is
 * taken away with all its targets. The third criterion, that the activities be independent, cannot
 * hold with fewer samples than regulators, and nothing is removed for it.
 */
#ifndef TRND_ACTIVITY_IDENTIFIABLE_H
#define TRND_ACTIVITY_IDENTIFIABLE_H

#include "core/base/names.h"
#include "core/base/network.h"

typedef struct {
    uint32_t rival; /* a kept regulator that it cannot be told from; TRND_NONE if not removed */
    bool nested;    /* whether all its targets are the rival's too */
} trnd_removal_t;

/* Makes `kept`: the network without the links of the regulators that must go. Larger regulons have
 * precedence, and no removed regulator could be put back. Fills `removals`, by regulator. */
TRND_MUST_USE int trnd_identifiable(const trnd_network_t *network, trnd_arena_t *arena,
                                    trnd_network_t *kept, trnd_removal_t *removals,
                                    trnd_error_t *error);

#endif

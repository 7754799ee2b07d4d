/* Strengths are free numbers, so the rank in question is that of the pattern: regulators have full
 * column rank if each can be given a target of its own, which is a matching. Taking a regulator's
 * targets away unseats only the few that were matched there, so one matching, mended each time,
 * answers for all regulators.
 *
 * Any part of a set that meets the criteria meets them too. Regulators are therefore admitted from
 * the largest regulon down, and whole runs of them at once wherever that succeeds. */
#include "core/activity/identifiable.h"

#include <string.h>

#include "core/base/order.h"

/* A regulator in the search for a free target. */
typedef struct {
    uint32_t regulator;
    uint32_t from; /* the step whose regulator wants this one's seat */
} step_t;

typedef struct {
    const trnd_network_t *network;
    trnd_removal_t *removals;
    uint32_t *admitted; /* followed by those on trial */
    size_t admitted_count;

    uint32_t *seat;     /* by regulator: its own target, or TRND_NONE */
    uint32_t *occupant; /* by target: the reverse */
    bool *barred;       /* by target */
    uint32_t *unseated;
    step_t *steps;
    size_t *seen; /* by regulator: the last search that reached it */
    size_t search;
} matching_t;

static void unseat(matching_t *matching, uint32_t regulator)
{
    if (matching->seat[regulator] != TRND_NONE) {
        matching->occupant[matching->seat[regulator]] = TRND_NONE;
        matching->seat[regulator] = TRND_NONE;
    }
}

/* Moves the regulator of `step` to `target`, and each one before it to the seat just left. */
static void shift_seats(matching_t *matching, uint32_t step, uint32_t target)
{
    for (; step != TRND_NONE; step = matching->steps[step].from) {
        const uint32_t regulator = matching->steps[step].regulator;
        const uint32_t left = matching->seat[regulator];
        matching->seat[regulator] = target;
        matching->occupant[target] = regulator;
        target = left;
    }
}

/* Finds a regulator a seat, by a breadth-first search for others that can move. */
static bool seat(matching_t *matching, uint32_t regulator)
{
    if (matching->seat[regulator] != TRND_NONE) {
        return true;
    }
    matching->search++;
    matching->steps[0] = (step_t){regulator, TRND_NONE};
    for (uint32_t step = 0, count = 1; step < count; step++) {
        const uint32_t mover = matching->steps[step].regulator;
        const trnd_link_t *links = trnd_regulon(matching->network, mover);
        for (size_t i = 0; i < trnd_regulon_size(matching->network, mover); i++) {
            const uint32_t occupant = matching->occupant[links[i].target];
            if (matching->barred[links[i].target]) {
                continue;
            }
            if (occupant == TRND_NONE) {
                shift_seats(matching, step, links[i].target);
                return true;
            }
            if (matching->seen[occupant] != matching->search) {
                matching->seen[occupant] = matching->search;
                matching->steps[count++] = (step_t){occupant, step};
            }
        }
    }
    return false;
}

/* Who is left with no seat when `absent` and its targets are taken away; TRND_NONE if nobody. */
static uint32_t stranded_without(matching_t *matching, uint32_t absent)
{
    const trnd_link_t *links = trnd_regulon(matching->network, absent);
    const size_t size = trnd_regulon_size(matching->network, absent);
    size_t count = 0;
    unseat(matching, absent);
    for (size_t i = 0; i < size; i++) {
        const uint32_t occupant = matching->occupant[links[i].target];
        matching->barred[links[i].target] = true;
        if (occupant != TRND_NONE) {
            matching->unseated[count++] = occupant;
            unseat(matching, occupant);
        }
    }
    while (count > 0 && seat(matching, matching->unseated[count - 1])) {
        count--;
    }
    for (size_t i = 0; i < size; i++) {
        matching->barred[links[i].target] = false;
    }
    seat(matching, absent);
    return count > 0 ? matching->unseated[count - 1] : TRND_NONE;
}

/* TRND_NONE if the first `count` of `admitted` meet both criteria. Otherwise a regulator that is
 * caught up in the failure, and not the last of them. */
static uint32_t find_conflict(matching_t *matching, size_t count)
{
    const uint32_t last = matching->admitted[count - 1];
    for (size_t i = 0; i < count; i++) {
        const uint32_t regulator = matching->admitted[i];
        if (!seat(matching, regulator)) {
            return matching->occupant[trnd_regulon(matching->network, regulator)->target];
        }
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t stranded = stranded_without(matching, matching->admitted[i]);
        if (stranded != TRND_NONE) {
            return matching->admitted[i] == last ? stranded : matching->admitted[i];
        }
    }
    return TRND_NONE;
}

static bool is_nested(const trnd_network_t *network, uint32_t inner, uint32_t outer)
{
    const trnd_link_t *links = trnd_regulon(network, inner);
    for (size_t i = 0; i < trnd_regulon_size(network, inner); i++) {
        if (trnd_network_find(network, outer, links[i].target) == NULL) {
            return false;
        }
    }
    return true;
}

/* The plainest reason there is: a regulon that holds this one, if any does. */
static trnd_removal_t explain(const matching_t *matching, uint32_t removed, uint32_t conflict)
{
    for (size_t i = matching->admitted_count; i-- > 0;) {
        if (is_nested(matching->network, removed, matching->admitted[i])) {
            return (trnd_removal_t){matching->admitted[i], true};
        }
    }
    return (trnd_removal_t){conflict, false};
}

static void admit(matching_t *matching, const uint32_t *candidates, size_t count)
{
    memcpy(matching->admitted + matching->admitted_count, candidates, count * sizeof *candidates);
    const uint32_t conflict = find_conflict(matching, matching->admitted_count + count);
    if (conflict == TRND_NONE) {
        matching->admitted_count += count;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        unseat(matching, candidates[i]);
    }
    if (count == 1) {
        matching->removals[*candidates] = explain(matching, *candidates, conflict);
    } else {
        admit(matching, candidates, count / 2);
        admit(matching, candidates + count / 2, count - count / 2);
    }
}

static int find_removals(const trnd_network_t *network, trnd_removal_t *removals,
                         trnd_error_t *error)
{
    trnd_arena_t arena = {0};
    const size_t count = network->regulator_count;
    matching_t matching = {
        .network = network,
        .removals = removals,
        .admitted = TRND_NEW(&arena, uint32_t, count),
        .seat = TRND_NEW(&arena, uint32_t, count),
        .occupant = TRND_NEW(&arena, uint32_t, network->target_count),
        .barred = TRND_NEW(&arena, bool, network->target_count),
        .unseated = TRND_NEW(&arena, uint32_t, count),
        .steps = TRND_NEW(&arena, step_t, count),
        .seen = TRND_NEW(&arena, size_t, count),
    };
    float *sizes = TRND_NEW(&arena, float, count);
    uint32_t *by_size = TRND_NEW(&arena, uint32_t, count);
    int ret = trnd_arena_check(&arena, error);
    if (ret != TRND_OK) {
        goto out;
    }

    size_t linked = 0;
    for (size_t r = 0; r < count; r++) {
        sizes[r] = (float)trnd_regulon_size(network, r);
        linked += sizes[r] > 0;
        removals[r] = (trnd_removal_t){.rival = TRND_NONE};
        matching.seat[r] = TRND_NONE;
    }
    for (size_t target = 0; target < network->target_count; target++) {
        matching.occupant[target] = TRND_NONE;
    }
    ret = trnd_order_best(sizes, count, linked, by_size, error);
    if (ret == TRND_OK && linked > 0) {
        admit(&matching, by_size, linked);
    }
out:
    trnd_arena_free(&arena);
    return ret;
}

int trnd_identifiable(const trnd_network_t *network, trnd_arena_t *arena, trnd_network_t *kept,
                      trnd_removal_t *removals, trnd_error_t *error)
{
    trnd_link_t *links = TRND_NEW(arena, trnd_link_t, network->link_count);
    int ret = trnd_arena_check(arena, error);
    if (ret == TRND_OK) {
        ret = find_removals(network, removals, error);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    size_t count = 0;
    for (size_t i = 0; i < network->link_count; i++) {
        if (removals[network->links[i].regulator].rival == TRND_NONE) {
            links[count++] = network->links[i];
        }
    }
    return trnd_network_init(kept, network->regulator_count, network->target_count, links, count,
                             arena, error);
}

#include "core/base/network.h"

#include <glib.h>
#include <stdlib.h>

static int compare_links(const void *left, const void *right)
{
    const trnd_link_t *a = left;
    const trnd_link_t *b = right;
    if (a->regulator != b->regulator) {
        return a->regulator < b->regulator ? -1 : 1;
    }
    return (a->target > b->target) - (a->target < b->target);
}

static bool are_in_order(const trnd_link_t *links, size_t count)
{
    size_t i = 1;
    while (i < count && compare_links(&links[i - 1], &links[i]) <= 0) {
        i++;
    }
    return i >= count;
}

/* A stable counting sort, by target or by regulator. `next` has a zero for each key, and one more.
 */
static void sort_by(bool target, const trnd_link_t *from, size_t count, size_t keys, size_t *next,
                    trnd_link_t *into)
{
    for (size_t i = 0; i < count; i++) {
        next[(target ? from[i].target : from[i].regulator) + 1]++;
    }
    for (size_t key = 0; key < keys; key++) {
        next[key + 1] += next[key];
    }
    for (size_t i = 0; i < count; i++) {
        into[next[target ? from[i].target : from[i].regulator]++] = from[i];
    }
}

static int sort_links(trnd_link_t *links, size_t count, size_t regulators, size_t targets,
                      trnd_error_t *error)
{
    trnd_arena_t arena = {0};
    trnd_link_t *by_target = TRND_NEW(&arena, trnd_link_t, count);
    size_t *next_of_target = TRND_NEW(&arena, size_t, targets + 1);
    size_t *next_of_regulator = TRND_NEW(&arena, size_t, regulators + 1);
    const int ret = trnd_arena_check(&arena, error);
    if (ret == TRND_OK) {
        sort_by(true, links, count, targets, next_of_target, by_target);
        sort_by(false, by_target, count, regulators, next_of_regulator, links);
    }
    trnd_arena_free(&arena);
    return ret;
}

/* Merges each run of equal pairs into one link, and returns how many links are left. */
static size_t merge_repeats(trnd_link_t *links, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count;) {
        trnd_link_t merged = links[i];
        bool activates = false;
        bool represses = false;
        for (; i < count && compare_links(&links[i], &merged) == 0; i++) {
            activates |= links[i].sign > 0;
            represses |= links[i].sign < 0;
            merged.evidence = MAX(merged.evidence, links[i].evidence);
        }
        merged.sign = (int8_t)(activates - represses);
        links[kept++] = merged;
    }
    return kept;
}

int trnd_network_init(trnd_network_t *network, size_t regulator_count, size_t target_count,
                      trnd_link_t *links, size_t link_count, trnd_arena_t *arena,
                      trnd_error_t *error)
{
    size_t *first = TRND_NEW(arena, size_t, regulator_count + 1);
    int ret = trnd_arena_check(arena, error);
    if (ret == TRND_OK && !are_in_order(links, link_count)) {
        ret = sort_links(links, link_count, regulator_count, target_count, error);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    link_count = merge_repeats(links, link_count);
    for (size_t i = 0; i < link_count; i++) {
        first[links[i].regulator + 1]++;
    }
    for (size_t regulator = 0; regulator < regulator_count; regulator++) {
        first[regulator + 1] += first[regulator];
    }
    *network = (trnd_network_t){regulator_count, target_count, link_count, links, first};
    return TRND_OK;
}

int trnd_network_group(const trnd_network_t *network, const uint32_t *group_of, size_t group_count,
                       trnd_arena_t *arena, trnd_network_t *grouped, trnd_error_t *error)
{
    trnd_link_t *links = TRND_NEW(arena, trnd_link_t, network->link_count);
    for (size_t i = 0; links != NULL && i < network->link_count; i++) {
        links[i] = network->links[i];
        links[i].target = group_of[links[i].target];
    }
    return trnd_network_init(grouped, network->regulator_count, group_count, links,
                             network->link_count, arena, error);
}

int trnd_network_reverse(const trnd_network_t *network, trnd_arena_t *arena,
                         trnd_network_t *reversed, trnd_error_t *error)
{
    trnd_link_t *links = TRND_NEW(arena, trnd_link_t, network->link_count);
    for (size_t i = 0; links != NULL && i < network->link_count; i++) {
        links[i] = network->links[i];
        links[i].regulator = network->links[i].target;
        links[i].target = network->links[i].regulator;
    }
    return trnd_network_init(reversed, network->target_count, network->regulator_count, links,
                             network->link_count, arena, error);
}

const trnd_link_t *trnd_network_find(const trnd_network_t *network, size_t regulator, size_t target)
{
    const trnd_link_t wanted = {.regulator = (uint32_t)regulator, .target = (uint32_t)target};
    const size_t size = trnd_regulon_size(network, regulator);
    if (size == 0) {
        return NULL;
    }
    return bsearch(&wanted, trnd_regulon(network, regulator), size, sizeof wanted, compare_links);
}

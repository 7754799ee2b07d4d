#include "core/motif/list.h"

#include <math.h>
#include <string.h>

#include "core/measure/pair.h"

static void mark_targets(const trnd_motif_list_t *list, uint32_t regulator, bool linked)
{
    const trnd_network_t *network = list->network;
    for (size_t i = network->first[regulator]; i < network->first[regulator + 1]; i++) {
        list->is_target[network->links[i].target] = linked;
    }
}

static void open_second(trnd_motif_list_t *list, uint32_t b)
{
    const trnd_link_t *links = trnd_regulon(list->network, b);
    const size_t size = trnd_regulon_size(list->network, b);
    size_t count = 0;
    for (size_t i = 0; i < size; i++) {
        list->shared[count] = links[i].target;
        count += list->is_target[links[i].target];
    }
    list->open[1] = b;
}

/* Returns how many motifs `a` leads. */
static uint64_t open_first(trnd_motif_list_t *list, uint32_t a)
{
    if (list->open[0] != TRND_NONE) {
        mark_targets(list, list->open[0], false);
    }
    mark_targets(list, a, true);
    list->open[0] = a;
    list->open[1] = TRND_NONE;

    const trnd_network_t *network = list->network;
    uint64_t *counts = list->pair_firsts;
    memset(counts, 0, network->regulator_count * sizeof *counts);
    for (size_t i = network->first[a]; i < network->first[a + 1]; i++) {
        const trnd_link_t *others = trnd_regulon(&list->reversed, network->links[i].target);
        const size_t size = trnd_regulon_size(&list->reversed, network->links[i].target);
        for (size_t j = 0; j < size; j++) {
            counts[others[j].target]++;
        }
    }
    uint64_t total = 0;
    for (size_t b = 0; b < network->regulator_count; b++) {
        const uint64_t shared = counts[b];
        counts[b] = total;
        total += list->kind == TRND_BI_FAN ? trnd_pairs_among(shared) * (b > a)
                                           : shared * list->is_target[b];
    }
    return total;
}

int trnd_motif_list_init(trnd_motif_list_t *list, const trnd_network_t *network,
                         trnd_motif_kind_t kind, trnd_arena_t *arena, trnd_error_t *error)
{
    *list = (trnd_motif_list_t){
        .network = network,
        .kind = kind,
        .firsts = TRND_NEW(arena, uint64_t, network->regulator_count),
        .open = {TRND_NONE, TRND_NONE},
        .is_target = TRND_NEW(arena, bool, network->target_count),
        .pair_firsts = TRND_NEW(arena, uint64_t, network->regulator_count),
        .shared = TRND_NEW(arena, uint32_t, network->target_count),
    };
    const int ret = trnd_network_reverse(network, arena, &list->reversed, error);
    for (uint32_t a = 0; ret == TRND_OK && a < network->regulator_count; a++) {
        list->firsts[a] = list->motif_count;
        list->motif_count += open_first(list, a);
    }
    return ret;
}

size_t trnd_motif_list_memory(size_t nodes, size_t links)
{
    return nodes * 5 * sizeof(uint64_t) + links * sizeof(trnd_link_t);
}

/* The last of `count` rising numbers that is at most `number`; the first is. */
static uint32_t find_last(const uint64_t *firsts, size_t count, uint64_t number)
{
    size_t low = 0;
    for (size_t end = count; end - low > 1;) {
        const size_t middle = (low + end) / 2;
        *(firsts[middle] <= number ? &low : &end) = middle;
    }
    return (uint32_t)low;
}

trnd_motif_t trnd_motif_list_get(trnd_motif_list_t *list, uint64_t number)
{
    const size_t regulators = list->network->regulator_count;
    const uint32_t a = find_last(list->firsts, regulators, number);
    if (a != list->open[0]) {
        open_first(list, a);
    }
    const uint32_t b = find_last(list->pair_firsts, regulators, number - list->firsts[a]);
    if (b != list->open[1]) {
        open_second(list, b);
    }
    const uint64_t within = number - list->firsts[a] - list->pair_firsts[b];
    if (list->kind == TRND_FEED_FORWARD) {
        return (trnd_motif_t){{a, b}, {list->shared[within], TRND_NONE}};
    }
    /* The inverse of within = later (later - 1) / 2 + earlier. */
    const uint64_t later = (uint64_t)((1 + sqrt(1 + 8 * (double)within)) / 2);
    return (trnd_motif_t){{a, b},
                          {list->shared[within - trnd_pairs_among(later)], list->shared[later]}};
}

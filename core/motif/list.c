#include "core/motif/list.h"

#include <math.h>
#include <string.h>

#include "core/motif/wiring.h"

const char *const trnd_loop_type_names[] = {
    "coherent_1",   "coherent_2",   "coherent_3",   "coherent_4", "incoherent_1",
    "incoherent_2", "incoherent_3", "incoherent_4", "unsigned",
};

/* Counts the groups and motifs, and fills in the groups if the list has room for them. */
static void find_groups(trnd_motif_list_t *list, const trnd_wiring_t *wiring, uint32_t *shared)
{
    const trnd_network_t *network = list->network;
    const bool fans = list->kind == TRND_BI_FAN;
    list->group_count = list->motif_count = 0;
    for (uint32_t a = 0; a < network->regulator_count; a++) {
        memset(shared, 0, network->regulator_count * sizeof *shared);
        for (size_t i = network->first[a]; i < network->first[a + 1]; i++) {
            trnd_set_tally(trnd_wiring_regulators(wiring, wiring->targets[i]), wiring->words,
                           fans ? a + 1 : 0, shared);
        }
        for (uint32_t b = 0; b < network->regulator_count; b++) {
            const uint64_t motifs =
                fans ? trnd_pairs_among(shared[b]) : shared[b] * trnd_wiring_has(wiring, a, b);
            if (motifs > 0 && list->groups != NULL) {
                list->groups[list->group_count] =
                    (trnd_motif_group_t){{a, b}, shared[b], list->motif_count};
            }
            list->group_count += motifs > 0;
            list->motif_count += motifs;
        }
    }
}

int trnd_motif_list_init(trnd_motif_list_t *list, const trnd_network_t *network,
                         trnd_motif_kind_t kind, trnd_arena_t *arena, trnd_error_t *error)
{
    *list = (trnd_motif_list_t){.network = network, .kind = kind};
    trnd_arena_t work = {0};
    const trnd_wiring_t wiring = trnd_wiring_new(&work, network);
    uint32_t *shared = TRND_NEW(&work, uint32_t, network->regulator_count);
    int ret = trnd_arena_check(&work, error);
    if (ret == TRND_OK) {
        find_groups(list, &wiring, shared);
        list->groups = TRND_NEW(arena, trnd_motif_group_t, list->group_count);
        list->shared = TRND_NEW(arena, trnd_shared_t, network->target_count);
        ret = trnd_arena_check(arena, error);
    }
    if (ret == TRND_OK) {
        find_groups(list, &wiring, shared);
    }
    trnd_arena_free(&work);
    return ret;
}

size_t trnd_motif_list_memory(size_t regulators, size_t nodes, size_t links)
{
    return trnd_wiring_memory(regulators, nodes, links) +
           (trnd_pairs_among(regulators) + links) * sizeof(trnd_motif_group_t);
}

static void open_group(trnd_motif_list_t *list, const trnd_motif_group_t *group)
{
    const trnd_link_t *a = trnd_regulon(list->network, group->regulators[0]);
    const trnd_link_t *b = trnd_regulon(list->network, group->regulators[1]);
    for (size_t found = 0; found < group->shared;) {
        const uint32_t of_a = a->target;
        const uint32_t of_b = b->target;
        list->shared[found] = (trnd_shared_t){of_a, {a->sign, b->sign}};
        found += of_a == of_b;
        a += of_a <= of_b;
        b += of_b <= of_a;
    }
    list->open = group;
}

static const trnd_motif_group_t *group_of(const trnd_motif_list_t *list, uint64_t number)
{
    size_t low = 0;
    for (size_t end = list->group_count; end - low > 1;) {
        const size_t middle = (low + end) / 2;
        *(list->groups[middle].first_motif <= number ? &low : &end) = middle;
    }
    return &list->groups[low];
}

trnd_motif_t trnd_motif_list_get(trnd_motif_list_t *list, uint64_t number)
{
    const trnd_motif_group_t *group = group_of(list, number);
    if (group != list->open) {
        open_group(list, group);
    }
    const uint64_t within = number - group->first_motif;
    trnd_motif_t motif = {.regulators = {group->regulators[0], group->regulators[1]}};
    if (list->kind == TRND_BI_FAN) {
        /* The inverse of within = later (later - 1) / 2 + earlier. */
        const uint64_t later = (uint64_t)((1 + sqrt(1 + 8 * (double)within)) / 2);
        motif.targets[0] = list->shared[within - trnd_pairs_among(later)].target;
        motif.targets[1] = list->shared[later].target;
    } else {
        motif.targets[0] = list->shared[within].target;
        motif.targets[1] = TRND_NONE;
    }
    return motif;
}

static size_t type_of(int between, int direct, int onward)
{
    /* By which of the three links repress. */
    static const uint8_t types[2][2][2] = {{{0, 4}, {6, 2}}, {{7, 3}, {1, 5}}};
    return between * direct * onward == 0 ? TRND_LOOP_UNSIGNED
                                          : types[between < 0][direct < 0][onward < 0];
}

size_t trnd_loop_type(const trnd_network_t *network, const trnd_motif_t *loop)
{
    const uint32_t *regulators = loop->regulators;
    return type_of(trnd_network_find(network, regulators[0], regulators[1])->sign,
                   trnd_network_find(network, regulators[0], loop->targets[0])->sign,
                   trnd_network_find(network, regulators[1], loop->targets[0])->sign);
}

void trnd_loop_count_types(trnd_motif_list_t *list, uint64_t counts[TRND_LOOP_TYPES])
{
    memset(counts, 0, TRND_LOOP_TYPES * sizeof *counts);
    for (size_t i = 0; i < list->group_count; i++) {
        const trnd_motif_group_t *group = &list->groups[i];
        const trnd_link_t *between =
            trnd_network_find(list->network, group->regulators[0], group->regulators[1]);
        open_group(list, group);
        for (const trnd_shared_t *each = list->shared; each < list->shared + group->shared;
             each++) {
            counts[type_of(between->sign, each->signs[0], each->signs[1])]++;
        }
    }
}

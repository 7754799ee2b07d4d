#include "core/motif/loop_type.h"

#include <string.h>

const char *const trnd_loop_type_names[] = {
    "coherent_1",   "coherent_2",   "coherent_3",   "coherent_4", "incoherent_1",
    "incoherent_2", "incoherent_3", "incoherent_4", "unsigned",
};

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

/* A link's sign plus 1, or this for no link. */
enum {
    NO_LINK = 3
};

/* Adds the loops that regulator `a` leads. `direct` has its link to each node. */
static void count_from(const trnd_network_t *network, size_t a, const uint8_t *direct,
                       uint64_t by_signs[NO_LINK][NO_LINK + 1][NO_LINK])
{
    for (size_t i = network->first[a]; i < network->first[a + 1]; i++) {
        const trnd_link_t between = network->links[i];
        if (between.target >= network->regulator_count) {
            return;
        }
        const trnd_link_t *onward = trnd_regulon(network, between.target);
        for (size_t left = trnd_regulon_size(network, between.target); left > 0; left--, onward++) {
            by_signs[between.sign + 1][direct[onward->target]][onward->sign + 1]++;
        }
    }
}

int trnd_loop_count_types(const trnd_network_t *network, uint64_t counts[TRND_LOOP_TYPES],
                          trnd_error_t *error)
{
    trnd_arena_t arena = {0};
    uint8_t *direct = TRND_NEW(&arena, uint8_t, network->target_count);
    const int ret = trnd_arena_check(&arena, error);
    uint64_t by_signs[NO_LINK][NO_LINK + 1][NO_LINK] = {0};
    for (size_t a = 0; ret == TRND_OK && a < network->regulator_count; a++) {
        memset(direct, NO_LINK, network->target_count);
        for (size_t i = network->first[a]; i < network->first[a + 1]; i++) {
            direct[network->links[i].target] = (uint8_t)(network->links[i].sign + 1);
        }
        count_from(network, a, direct, by_signs);
    }
    memset(counts, 0, TRND_LOOP_TYPES * sizeof *counts);
    for (int x = 0; x < NO_LINK; x++) {
        for (int y = 0; y < NO_LINK; y++) {
            for (int z = 0; z < NO_LINK; z++) {
                counts[type_of(x - 1, y - 1, z - 1)] += by_signs[x][y][z];
            }
        }
    }
    trnd_arena_free(&arena);
    return ret;
}

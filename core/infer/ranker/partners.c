/* As a ratio, the lift does not grow with an operon's number of regulators, which would tell mostly
 * how well it has been studied. */
#include "core/infer/ranker/partners.h"

#include "core/infer/ranker/curves.h"

/* Added to both sides of the ratio, so that a few targets cannot make it extreme. */
static const float CAUTION = 0.05F;

/* Each partner has about one vote, spread over its targets. */
static float weight_of(const trnd_network_t *network, size_t regulator)
{
    return 1 / ((float)trnd_regulon_size(network, regulator) + 1);
}

static float reach_of(const trnd_network_t *network, size_t regulator)
{
    return weight_of(network, regulator) * ((float)trnd_regulon_size(network, regulator) - 1);
}

int trnd_partners_init(trnd_partners_t *partners, const trnd_network_t *network,
                       trnd_arena_t *arena, trnd_error_t *error)
{
    *partners = (trnd_partners_t){
        .network = network,
        .weights = TRND_NEW(arena, float, network->target_count),
        .reaches = TRND_NEW(arena, float, network->target_count),
    };
    const int ret = trnd_arena_check(arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (const trnd_link_t *link = network->links; link < network->links + network->link_count;
         link++) {
        partners->regulated += partners->weights[link->target] == 0;
        partners->weights[link->target] += weight_of(network, link->regulator);
        partners->reaches[link->target] += reach_of(network, link->regulator);
    }
    return trnd_network_reverse(network, arena, &partners->reversed, error);
}

/* For each operon, the weighted sum of the targets that its other regulators share with this one.
 */
static void count_shared(const trnd_partners_t *partners, size_t regulator, float *overlaps,
                         float *shared)
{
    const trnd_network_t *network = partners->network;
    memset(overlaps, 0, network->regulator_count * sizeof(float));
    for (size_t i = 0; i < trnd_regulon_size(network, regulator); i++) {
        const uint32_t operon = trnd_regulon(network, regulator)[i].target;
        for (size_t j = 0; j < trnd_regulon_size(&partners->reversed, operon); j++) {
            overlaps[trnd_regulon(&partners->reversed, operon)[j].target] += 1;
        }
    }
    overlaps[regulator] = 0;

    memset(shared, 0, network->target_count * sizeof(float));
    for (size_t partner = 0; partner < network->regulator_count; partner++) {
        const float vote = weight_of(network, partner) * overlaps[partner];
        const size_t size = vote > 0 ? trnd_regulon_size(network, partner) : 0;
        for (size_t i = 0; i < size; i++) {
            shared[trnd_regulon(network, partner)[i].target] += vote;
        }
    }
}

void trnd_partners_lift(const trnd_partners_t *partners, size_t regulator, float *scratch,
                        float *lifts)
{
    const trnd_network_t *network = partners->network;
    const size_t size = trnd_regulon_size(network, regulator);
    const float share = (float)size / (float)partners->regulated;
    const float share_of_others = (float)(size - 1) / (float)partners->regulated;
    count_shared(partners, regulator, scratch, lifts);

    float *expected = scratch;
    for (size_t operon = 0; operon < network->target_count; operon++) {
        expected[operon] = partners->reaches[operon] * share;
    }
    /* A known target must not count its own link. */
    for (size_t i = 0; i < size; i++) {
        const uint32_t operon = trnd_regulon(network, regulator)[i].target;
        lifts[operon] -= partners->weights[operon] - weight_of(network, regulator);
        expected[operon] =
            (partners->reaches[operon] - reach_of(network, regulator)) * share_of_others;
    }
#pragma omp simd
    for (size_t operon = 0; operon < network->target_count; operon++) {
        lifts[operon] = trnd_quick_log((lifts[operon] + CAUTION) / (expected[operon] + CAUTION));
    }
}

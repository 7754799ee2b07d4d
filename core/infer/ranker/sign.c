/* A logistic model with fixed weights, typical of bacteria. The known targets vote with their
 * signs, as far as the operon follows or opposes them; where they say little, the regulator does
 * what it mostly does. */
#include "core/infer/ranker/sign.h"

/* Log odds of activation. */
static const float PER_LINEAR_Z = 0.6F;
static const float PER_KERNEL_Z = 0.3F;
static const float HABIT = 1; /* of a regulator that only ever activates */

/* Most regulators repress their own gene, above all where it is alone in its operon, and yet that
 * gene rises with their activity. A target that faces that gene is mostly activated.
 */
static const float OWN_OPERON = -1;
static const float OWN_GENE_ALONE = -2.7F;
static const float FACING_OWN = 1.4F;

int trnd_signs_init(trnd_signs_t *signs, const trnd_features_t *features, trnd_arena_t *arena,
                    trnd_context_t *context)
{
    const trnd_network_t *network = &features->network;
    *signs = (trnd_signs_t){
        .features = features,
        .kernel = trnd_matrix_new(arena, network->regulator_count, network->target_count),
        .known = TRND_NEW(arena, float, network->regulator_count),
        .balances = TRND_NEW(arena, float, network->regulator_count),
    };
    const int ret = trnd_arena_check(arena, &context->error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (size_t i = 0; i < network->link_count; i++) {
        const float sign = network->links[i].sign;
        signs->known[network->links[i].regulator] += fabsf(sign);
        signs->balances[network->links[i].regulator] += sign;
    }
    return trnd_smoother_apply(&features->ranker->smoothers.kernel, network, features->signs,
                               &signs->kernel, context);
}

/* `others` is how many known targets the regulator has besides the operon. */
static float from_expression(const trnd_signs_t *signs, size_t regulator, size_t operon,
                             size_t others)
{
    const trnd_features_t *features = signs->features;
    const trnd_smoothers_t *smoothers = &features->ranker->smoothers;
    const float share = (float)others / (float)features->network.target_count;
    const float kernel = trnd_matrix_row(&signs->kernel, regulator)[operon];
    const float linear = trnd_matrix_row(&features->linear, regulator)[operon];
    return PER_KERNEL_Z * trnd_regression_z(kernel, smoothers->kernel.lengths[operon], share) +
           PER_LINEAR_Z * trnd_regression_z(linear, smoothers->linear.lengths[operon], share);
}

static float from_place(const trnd_ranker_t *ranker, size_t regulator, size_t operon)
{
    if (trnd_network_find(&ranker->coding, regulator, operon) != NULL) {
        return ranker->study->operons[operon].gene_count == 1 ? OWN_GENE_ALONE : OWN_OPERON;
    }
    const uint32_t facing = ranker->layout.facing[operon];
    return facing != TRND_NONE && trnd_network_find(&ranker->coding, regulator, facing) != NULL
               ? FACING_OWN
               : 0;
}

int8_t trnd_signs_predict(const trnd_signs_t *signs, size_t regulator, size_t operon)
{
    const trnd_network_t *network = &signs->features->network;
    const trnd_link_t *link = trnd_network_find(network, regulator, operon);
    if (link != NULL && link->sign != 0) {
        return link->sign;
    }
    if (signs->known[regulator] == 0) {
        return 0;
    }
    const size_t others = trnd_regulon_size(network, regulator) - (link != NULL);
    const float log_odds = from_expression(signs, regulator, operon, others) +
                           HABIT * signs->balances[regulator] / (signs->known[regulator] + 1) +
                           from_place(signs->features->ranker, regulator, operon);
    return log_odds < 0 ? -1 : 1;
}

/* A smoother's sum over a regulon of n random operons is about sqrt(n) typical weights. Evidence is
 * the sum in that unit, so that it means the same for any regulon and any expression table, and is
 * then bounded, so that a few very strong links do not set the perceptron's scale. */
#include "core/motif/regulon.h"

#include <math.h>

#include "core/measure/rank.h"

/* The number of units at which evidence is half its bound. */
static const float HALF_WAY = 8;

/* The near neighbours' smoother asks only who is in a regulon. The linear one can tell that a
 * repressed target mirrors an activated one, so it takes the links' signs and ignores its own. */
static bool is_signed(size_t smoother)
{
    return smoother > 0;
}

/* GSL's works in long doubles, at a twentieth of the speed. */
static float variance(const float *values, size_t count)
{
    double sum = 0;
    double squares = 0;
#pragma omp simd reduction(+ : sum, squares)
    for (size_t i = 0; i < count; i++) {
        const double offset = (double)values[i] - values[0];
        sum += offset;
        squares += offset * offset;
    }
    return (float)((squares - sum * sum / (double)count) / (double)(count - 1));
}

static int rank_spreads(const trnd_matrix_t *means, float *spreads, trnd_error_t *error)
{
    trnd_arena_t arena = {0};
    float *variances = TRND_NEW(&arena, float, means->rows);
    uint64_t *scratch = TRND_NEW(&arena, uint64_t, 2 * means->rows);
    uint32_t *order = TRND_NEW(&arena, uint32_t, means->rows);
    int ret = trnd_arena_check(&arena, error);
    if (ret == TRND_OK) {
        for (size_t row = 0; row < means->rows; row++) {
            variances[row] = variance(trnd_matrix_row(means, row), means->columns);
        }
        trnd_rank_order(variances, means->rows, 0, scratch, order);
        trnd_rank_means(variances, order, means->rows, spreads);
        for (size_t row = 0; row < means->rows; row++) {
            spreads[row] /= (float)means->rows;
        }
    }
    trnd_arena_free(&arena);
    return ret;
}

int trnd_regulons_init(trnd_regulons_t *regulons, const trnd_network_t *network,
                       const trnd_matrix_t *means, trnd_arena_t *arena, trnd_context_t *context)
{
    trnd_smoothers_t all;
    int ret = trnd_smoothers_init(&all, means, arena, context);
    if (ret != TRND_OK) {
        return ret;
    }
    *regulons = (trnd_regulons_t){
        .network = network,
        .smoothers = {all.kernel, all.linear},
        .spreads = TRND_NEW(arena, float, means->rows),
    };
    for (size_t k = 0; ret == TRND_OK && k < TRND_REGULON_SMOOTHERS; k++) {
        regulons->sums[k] = trnd_matrix_new(arena, network->regulator_count, means->rows);
        regulons->labels[k] = TRND_NEW(arena, float, network->link_count);
        ret = trnd_arena_check(arena, &context->error);
        for (size_t i = 0; ret == TRND_OK && i < network->link_count; i++) {
            regulons->labels[k][i] = is_signed(k) && network->links[i].sign < 0 ? -1 : 1;
        }
        if (ret == TRND_OK) {
            ret = trnd_smoother_apply(&regulons->smoothers[k], network, regulons->labels[k],
                                      &regulons->sums[k], context);
        }
    }
    return ret == TRND_OK ? rank_spreads(means, regulons->spreads, &context->error) : ret;
}

trnd_viewpoint_t trnd_regulons_viewpoint(const trnd_regulons_t *regulons, uint32_t target,
                                         const uint32_t hidden[2])
{
    trnd_viewpoint_t viewpoint = {.target = target, .hidden = {hidden[0], hidden[1]}};
    for (size_t i = 0; i < 2 && hidden[i] != TRND_NONE; i++) {
        for (size_t k = 0; k < TRND_REGULON_SMOOTHERS; k++) {
            viewpoint.weights[i][k] =
                trnd_smoother_weight(&regulons->smoothers[k], target, hidden[i]);
        }
    }
    return viewpoint;
}

void trnd_regulons_evidence(const trnd_regulons_t *regulons, const trnd_viewpoint_t *viewpoint,
                            size_t regulator, float evidence[TRND_REGULON_SMOOTHERS])
{
    const trnd_network_t *network = regulons->network;
    size_t size = trnd_regulon_size(network, regulator);
    for (size_t k = 0; k < TRND_REGULON_SMOOTHERS; k++) {
        evidence[k] = trnd_matrix_row(&regulons->sums[k], regulator)[viewpoint->target];
    }
    for (size_t i = 0; i < 2 && viewpoint->hidden[i] != TRND_NONE; i++) {
        const trnd_link_t *link = trnd_network_find(network, regulator, viewpoint->hidden[i]);
        for (size_t k = 0; link != NULL && k < TRND_REGULON_SMOOTHERS; k++) {
            evidence[k] -= viewpoint->weights[i][k] * regulons->labels[k][link - network->links];
        }
        size -= link != NULL;
    }
    const float reach = sqrtf((float)size / (float)network->target_count);
    for (size_t k = 0; k < TRND_REGULON_SMOOTHERS; k++) {
        const float half = HALF_WAY * reach * regulons->smoothers[k].lengths[viewpoint->target];
        const float sum = is_signed(k) ? fabsf(evidence[k]) : evidence[k];
        evidence[k] = half > 0 ? sum / (half + fabsf(sum)) : 0;
    }
}

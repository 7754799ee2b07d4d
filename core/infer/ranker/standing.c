#include "core/infer/ranker/standing.h"

#include <math.h>
#include <string.h>

enum {
    STEADY_COUNT = 20, /* known links that a ratio should rest on */
    DROPPED_BITS = 13,
    STEPS = 1 << (31 - DROPPED_BITS),
};

/* The bits of a positive float rise with it. */
static uint32_t step_of(float score)
{
    uint32_t bits;
    memcpy(&bits, &score, sizeof(bits));
    return (bits >> DROPPED_BITS) % STEPS;
}

static void count_regulator(trnd_standing_t *standing, const trnd_ranking_t *ranking,
                            size_t regulator)
{
    const trnd_study_t *study = ranking->features.ranker->study;
    const trnd_network_t *grouped = &ranking->features.network;
    const float *scores = trnd_matrix_row(&ranking->scores, regulator);
    const size_t size = trnd_regulon_size(grouped, regulator);
    for (size_t gene = 0; size > 0 && gene < study->gene_count; gene++) {
        standing->unknown[step_of(scores[gene])]++;
    }
    for (size_t i = 0; i < size; i++) {
        const trnd_operon_t *operon = &study->operons[trnd_regulon(grouped, regulator)[i].target];
        for (size_t j = 0; j < operon->gene_count; j++) {
            standing->unknown[step_of(scores[operon->genes[j]])]--;
        }
    }
    for (size_t i = 0; size > 1 && i < trnd_regulon_size(ranking->network, regulator); i++) {
        standing->known[step_of(scores[trnd_regulon(ranking->network, regulator)[i].target])]++;
    }
}

int trnd_standing_init(trnd_standing_t *standing, const trnd_ranking_t *ranking,
                       trnd_arena_t *arena, trnd_error_t *error)
{
    *standing =
        (trnd_standing_t){TRND_NEW(arena, uint64_t, STEPS), TRND_NEW(arena, uint64_t, STEPS)};
    const int ret = trnd_arena_check(arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (size_t regulator = 0; regulator < ranking->scores.rows; regulator++) {
        count_regulator(standing, ranking, regulator);
    }
    for (size_t step = STEPS - 1; step > 0; step--) {
        standing->known[step - 1] += standing->known[step];
        standing->unknown[step - 1] += standing->unknown[step];
    }
    return TRND_OK;
}

double trnd_standing_recall(const trnd_standing_t *standing, float score)
{
    if (standing->known[0] == 0) {
        return NAN;
    }
    return (double)standing->known[step_of(score)] / (double)standing->known[0];
}

double trnd_standing_enrichment(const trnd_standing_t *standing, float score)
{
    const uint64_t *known = standing->known;
    const uint64_t *unknown = standing->unknown;
    if (known[0] == 0) {
        return NAN;
    }
    const uint64_t fewest = MIN(known[0] / 4 + 1, STEADY_COUNT);
    uint32_t step = step_of(score);
    while (known[step] < fewest) {
        step--;
    }
    return (double)known[step] / (double)known[0] * (double)unknown[0] /
           (double)MAX(unknown[step], 1);
}

/* A gene is a target if its operon is one and the link reaches it. With odds `a` against the first
 * and `b` against the second, the odds against both are a + b + a * b. */
#include "core/infer/ranker/ranking.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A pair passes at 32 times the average odds or, in a network too dense for that, at 1 to 4. */
static const float PASSING_BITS = 5;
static const float PASSING_ODDS = 0.25F;
static const float LEAST_EVIDENCE_BITS = 3;

/* By which a known target raises the odds for its mates. It is finite, as operons can be wrong. */
static const float KNOWN_MATE_FACTOR = 2000;

static float odds_against(float log_odds)
{
    return expf(-CLAMP(log_odds, -60, 60));
}

/* 2 to the power of a pair's bits. */
static float lift(float base_against, float operon_against, float gene_against)
{
    return base_against / (operon_against + gene_against + operon_against * gene_against + FLT_MIN);
}

static float score_of(float lift)
{
    return lift < 2 ? MAX(lift / 2, FLT_MIN) : log2f(lift);
}

const trnd_link_t *trnd_ranking_operon_link(const trnd_ranking_t *ranking, size_t regulator,
                                            size_t gene)
{
    const trnd_features_t *features = &ranking->features;
    return trnd_network_find(&features->network, regulator,
                             features->ranker->study->operon_of[gene]);
}

static float pair_lift(const trnd_ranking_t *ranking, const trnd_sheet_t *sheet, size_t regulator,
                       size_t gene)
{
    const trnd_link_t *link = trnd_ranking_operon_link(ranking, regulator, gene);
    const bool mate = link != NULL && trnd_network_find(ranking->network, regulator, gene) == NULL;
    const uint32_t operon = ranking->features.ranker->study->operon_of[gene];
    return lift(odds_against(ranking->base_log_odds),
                odds_against(sheet->log_odds[operon]) / (mate ? KNOWN_MATE_FACTOR : 1),
                trnd_share_odds(&ranking->share, regulator, gene));
}

float trnd_ranking_bits(const trnd_ranking_t *ranking, const trnd_sheet_t *sheet, size_t regulator,
                        size_t gene)
{
    return log2f(pair_lift(ranking, sheet, regulator, gene));
}

bool trnd_ranking_passes(const trnd_ranking_t *ranking, size_t regulator, float score)
{
    return score >= ranking->cutoff &&
           score >= ranking->typical_scores[regulator] + LEAST_EVIDENCE_BITS;
}

static int score_regulator(void *shared, size_t regulator, size_t worker, trnd_context_t *context)
{
    (void)context;
    const trnd_ranking_t *ranking = shared;
    const trnd_study_t *study = ranking->features.ranker->study;
    trnd_sheet_t *sheet = &ranking->sheets[worker];
    float *scores = trnd_matrix_row(&ranking->scores, regulator);
    const size_t size = trnd_regulon_size(&ranking->features.network, regulator);
    if (size == 0) {
        memset(scores, 0, study->gene_count * sizeof(float));
        return TRND_OK;
    }
    trnd_model_apply(&ranking->model, &ranking->features, regulator, sheet);

    const float base_against = odds_against(ranking->base_log_odds);
    const float regulator_odds = trnd_share_regulator_odds(&ranking->share, regulator);
    double sum = 0;
    for (size_t index = 0; index < study->operon_count; index++) {
        const trnd_operon_t *operon = &study->operons[index];
        const bool known = sheet->others[index] < (float)size;
        const float against = odds_against(sheet->log_odds[index]);
        for (size_t i = 0; i < operon->gene_count; i++) {
            const uint32_t gene = operon->genes[i];
            scores[gene] = score_of(known ? pair_lift(ranking, sheet, regulator, gene)
                                          : lift(base_against, against,
                                                 regulator_odds * ranking->share.gene_odds[gene]));
        }
        sum += sheet->log_odds[index];
    }
    ranking->typical_scores[regulator] =
        (float)((sum / (double)study->operon_count - ranking->base_log_odds) / G_LN2);
    return TRND_OK;
}

static float base_log_odds(const trnd_network_t *network)
{
    size_t pairs = 0;
    for (size_t regulator = 0; regulator < network->regulator_count; regulator++) {
        pairs += trnd_regulon_size(network, regulator) > 0 ? network->target_count : 0;
    }
    return logf(((float)network->link_count + 1) / ((float)(pairs - network->link_count) + 1));
}

int trnd_ranking_init(trnd_ranking_t *ranking, const trnd_ranker_t *ranker,
                      const trnd_network_t *network, const trnd_matrix_t *scores,
                      trnd_arena_t *arena, trnd_context_t *context)
{
    *ranking = (trnd_ranking_t){.network = network, .scores = *scores};
    int ret = trnd_features_init(&ranking->features, ranker, network, arena, context);
    if (ret == TRND_OK) {
        ranking->base_log_odds = base_log_odds(&ranking->features.network);
        ranking->cutoff =
            MIN(score_of(PASSING_ODDS * odds_against(ranking->base_log_odds)), PASSING_BITS);
        ranking->sheets = trnd_sheets_new(&ranking->features, context->threads, arena);
        ranking->typical_scores = TRND_NEW(arena, float, network->regulator_count);
        ret = trnd_arena_check(arena, &context->error);
    }
    if (ret == TRND_OK) {
        ret = trnd_model_fit(&ranking->model, &ranking->features, ranking->sheets, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_share_fit(&ranking->share, &ranking->features, network, arena, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_for(network->regulator_count, score_regulator, ranking, context);
    }
    return ret;
}

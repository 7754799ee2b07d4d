/* A logistic model, fitted to the genes of the operons that are known targets. */
#include "core/infer/ranker/share.h"

#include <string.h>

#include "core/infer/ranker/logistic.h"

enum {
    CONSTANT,
    LENGTH,
    COHESION,
    COVERAGE, /* of the regulator's other operons */
};

static const float PRESETS[TRND_SHARE_TERMS] = {2.0F, -0.3F, 0.5F, 0.5F};
static const float STIFFNESS[TRND_SHARE_TERMS] = {1, 10, 10, 10};

/* A regulator starts as if it had this many operons of typical coverage. */
static const float TYPICAL_OPERONS = 3;
static const float TYPICAL_COVERAGE = 0.85F;

static float coverage_term(const trnd_share_t *share, size_t regulator, const trnd_link_t *hidden)
{
    float sum = share->covered_sums[regulator];
    float count = share->operons[regulator];
    if (hidden != NULL && share->features->ranker->study->operons[hidden->target].gene_count > 1) {
        sum -= share->covered[hidden - share->features->network.links];
        count -= 1;
    }
    return 5 * (sum - count * TYPICAL_COVERAGE) / (count + TYPICAL_OPERONS);
}

static void fill_gene_terms(const trnd_ranker_t *ranker, size_t gene, float *terms)
{
    terms[CONSTANT] = 1;
    terms[LENGTH] = ranker->log_lengths[ranker->study->operon_of[gene]] - 1;
    terms[COHESION] = 3 * (ranker->cohesion[gene] - 0.7F);
}

float trnd_share_regulator_odds(const trnd_share_t *share, size_t regulator,
                                const trnd_link_t *hidden)
{
    return expf(-share->weights[COVERAGE] * coverage_term(share, regulator, hidden));
}

/* Returns how many genes the links to operons of several genes have in all. */
static size_t measure_coverage(trnd_share_t *share, const trnd_network_t *network)
{
    const trnd_study_t *study = share->features->ranker->study;
    const trnd_network_t *grouped = &share->features->network;
    size_t genes = 0;
    for (size_t i = 0; i < grouped->link_count; i++) {
        const trnd_link_t *link = &grouped->links[i];
        const trnd_operon_t *operon = &study->operons[link->target];
        if (operon->gene_count == 1) {
            continue;
        }
        for (size_t j = 0; j < operon->gene_count; j++) {
            const bool known = trnd_network_find(network, link->regulator, operon->genes[j]);
            share->covered[i] += known ? 1 / (float)operon->gene_count : 0;
        }
        share->covered_sums[link->regulator] += share->covered[i];
        share->operons[link->regulator] += 1;
        genes += operon->gene_count;
    }
    return genes;
}

static void fill_examples(const trnd_share_t *share, const trnd_network_t *network,
                          trnd_examples_t *examples)
{
    const trnd_ranker_t *ranker = share->features->ranker;
    const trnd_network_t *grouped = &share->features->network;
    size_t row = 0;
    for (size_t i = 0; i < grouped->link_count; i++) {
        const trnd_link_t *link = &grouped->links[i];
        const trnd_operon_t *operon = &ranker->study->operons[link->target];
        for (size_t j = 0; operon->gene_count > 1 && j < operon->gene_count; j++, row++) {
            float *terms = trnd_matrix_row(&examples->terms, row);
            fill_gene_terms(ranker, operon->genes[j], terms);
            terms[COVERAGE] = coverage_term(share, link->regulator, link);
            examples->positive[row] = trnd_network_find(network, link->regulator, operon->genes[j]);
            examples->counts[row] = 1 / sqrtf((float)operon->gene_count);
        }
    }
}

static void fill_gene_odds(trnd_share_t *share)
{
    const trnd_ranker_t *ranker = share->features->ranker;
    const trnd_study_t *study = ranker->study;
    for (size_t gene = 0; gene < study->gene_count; gene++) {
        float terms[TRND_SHARE_TERMS];
        fill_gene_terms(ranker, gene, terms);
        float log_odds = 0;
        for (size_t term = 0; term < COVERAGE; term++) {
            log_odds += share->weights[term] * terms[term];
        }
        const bool alone = study->operons[study->operon_of[gene]].gene_count == 1;
        share->gene_odds[gene] = alone ? 0 : expf(-log_odds);
    }
}

int trnd_share_fit(trnd_share_t *share, const trnd_features_t *features,
                   const trnd_network_t *network, trnd_arena_t *arena, trnd_error_t *error)
{
    *share = (trnd_share_t){
        .features = features,
        .covered = TRND_NEW(arena, float, features->network.link_count),
        .covered_sums = TRND_NEW(arena, float, network->regulator_count),
        .operons = TRND_NEW(arena, float, network->regulator_count),
        .gene_odds = TRND_NEW(arena, float, network->target_count),
    };
    int ret = trnd_arena_check(arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    memcpy(share->weights, PRESETS, sizeof(PRESETS));

    trnd_arena_t scratch = {0};
    trnd_examples_t examples =
        trnd_examples_new(&scratch, measure_coverage(share, network), TRND_SHARE_TERMS);
    ret = trnd_arena_check(&scratch, error);
    if (ret == TRND_OK) {
        fill_examples(share, network, &examples);
        ret = trnd_logistic_fit(&examples, STIFFNESS, share->weights, error);
    }
    if (ret == TRND_OK) {
        fill_gene_odds(share);
    }
    trnd_arena_free(&scratch);
    return ret;
}

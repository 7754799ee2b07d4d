/* A logistic model, fitted to the genes of the operons that are known targets. */
#include "core/infer/ranker/share.h"

#include <cblas.h>
#include <string.h>

#include "core/infer/ranker/logistic.h"

enum {
    CONSTANT,
    LENGTH,
    COHESION,
    REACHED,  /* by the operon's other regulators */
    COVERAGE, /* of the regulator's other operons */
};

static const float PRESETS[TRND_SHARE_TERMS] = {2.0F, -0.3F, 0.5F, 0.8F, 0.5F};
static const float STIFFNESS[TRND_SHARE_TERMS] = {1, 10, 10, 10, 10};

/* A regulator starts as if it had this many operons of typical coverage. */
static const float TYPICAL_OPERONS = 3;
static const float TYPICAL_COVERAGE = 0.85F;

static float coverage_term(const trnd_share_t *share, size_t regulator, const trnd_link_t *hidden)
{
    float sum = share->covered_sums[regulator];
    float count = share->operons[regulator];
    if (hidden != NULL) {
        sum -= share->features->coverage[hidden - share->features->network.links];
        count -= 1;
    }
    return 5 * (sum - count * TYPICAL_COVERAGE) / (count + TYPICAL_OPERONS);
}

/* `linked` and `reached` say whether the regulator in question is one of the operon's, and one of
 * the gene's. */
static void fill_gene_terms(const trnd_share_t *share, size_t gene, bool linked, bool reached,
                            float *terms)
{
    const trnd_ranker_t *ranker = share->features->ranker;
    const uint32_t operon = ranker->study->operon_of[gene];
    const float others =
        (float)(trnd_regulon_size(&share->features->partners.reversed, operon) - linked);
    terms[CONSTANT] = 1;
    terms[LENGTH] = ranker->log_lengths[operon] - 1;
    terms[COHESION] = 3 * (ranker->cohesion[gene] - 0.7F);
    terms[REACHED] =
        3 * (share->regulators[gene] - (float)reached - others * TYPICAL_COVERAGE) / (others + 1);
}

/* Returns whether the pair is known. */
static bool fill_terms(const trnd_share_t *share, size_t regulator, size_t gene, float *terms)
{
    const trnd_features_t *features = share->features;
    const trnd_link_t *link =
        trnd_network_find(&features->network, regulator, features->ranker->study->operon_of[gene]);
    const bool reached = trnd_network_find(share->network, regulator, gene) != NULL;
    fill_gene_terms(share, gene, link != NULL, reached, terms);
    terms[COVERAGE] = coverage_term(share, regulator, link);
    return reached;
}

static bool is_alone(const trnd_study_t *study, size_t gene)
{
    return study->operons[study->operon_of[gene]].gene_count == 1;
}

float trnd_share_odds(const trnd_share_t *share, size_t regulator, size_t gene)
{
    if (is_alone(share->features->ranker->study, gene)) {
        return 0;
    }
    float terms[TRND_SHARE_TERMS];
    fill_terms(share, regulator, gene, terms);
    return expf(-cblas_sdot(TRND_SHARE_TERMS, share->weights, 1, terms, 1));
}

float trnd_share_regulator_odds(const trnd_share_t *share, size_t regulator)
{
    return expf(-share->weights[COVERAGE] * coverage_term(share, regulator, NULL));
}

/* Returns how many genes the links to operons of several genes have in all. */
static size_t sum_coverage(trnd_share_t *share)
{
    const trnd_study_t *study = share->features->ranker->study;
    const trnd_network_t *grouped = &share->features->network;
    size_t genes = 0;
    for (size_t i = 0; i < grouped->link_count; i++) {
        const trnd_link_t *link = &grouped->links[i];
        const trnd_operon_t *operon = &study->operons[link->target];
        if (operon->gene_count > 1) {
            share->covered_sums[link->regulator] += share->features->coverage[i];
            share->operons[link->regulator] += 1;
            genes += operon->gene_count;
        }
    }
    return genes;
}

static void fill_examples(const trnd_share_t *share, trnd_examples_t *examples)
{
    const trnd_ranker_t *ranker = share->features->ranker;
    const trnd_network_t *grouped = &share->features->network;
    size_t row = 0;
    for (size_t i = 0; i < grouped->link_count; i++) {
        const trnd_link_t *link = &grouped->links[i];
        const trnd_operon_t *operon = &ranker->study->operons[link->target];
        for (size_t j = 0; operon->gene_count > 1 && j < operon->gene_count; j++, row++) {
            float *terms = trnd_matrix_row(&examples->terms, row);
            examples->positive[row] = fill_terms(share, link->regulator, operon->genes[j], terms);
            examples->counts[row] = 1 / sqrtf((float)operon->gene_count);
        }
    }
}

static void fill_gene_odds(trnd_share_t *share)
{
    const trnd_study_t *study = share->features->ranker->study;
    for (size_t gene = 0; gene < study->gene_count; gene++) {
        float terms[TRND_SHARE_TERMS];
        fill_gene_terms(share, gene, false, false, terms);
        const float log_odds = cblas_sdot(COVERAGE, share->weights, 1, terms, 1);
        share->gene_odds[gene] = is_alone(study, gene) ? 0 : expf(-log_odds);
    }
}

int trnd_share_fit(trnd_share_t *share, const trnd_features_t *features,
                   const trnd_network_t *network, trnd_arena_t *arena, trnd_context_t *context)
{
    *share = (trnd_share_t){
        .features = features,
        .network = network,
        .covered_sums = TRND_NEW(arena, float, network->regulator_count),
        .operons = TRND_NEW(arena, float, network->regulator_count),
        .regulators = TRND_NEW(arena, float, network->target_count),
        .gene_odds = TRND_NEW(arena, float, network->target_count),
    };
    int ret = trnd_arena_check(arena, &context->error);
    if (ret != TRND_OK) {
        return ret;
    }
    memcpy(share->weights, PRESETS, sizeof(PRESETS));
    for (size_t i = 0; i < network->link_count; i++) {
        share->regulators[network->links[i].target] += 1;
    }

    trnd_arena_t scratch = {0};
    trnd_examples_t examples = trnd_examples_new(&scratch, sum_coverage(share), TRND_SHARE_TERMS);
    ret = trnd_arena_check(&scratch, &context->error);
    if (ret == TRND_OK) {
        fill_examples(share, &examples);
        ret = trnd_logistic_fit(&examples, STIFFNESS, share->weights, context);
    }
    if (ret == TRND_OK) {
        fill_gene_odds(share);
    }
    trnd_arena_free(&scratch);
    return ret;
}

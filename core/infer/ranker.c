/* The ranker joins two ideas: that a regulator's known targets reveal its activity (Fu, Jarboe and
 * Dickerson 2011), and that the known network can train a classifier (Veiga and others 2008).
 *
 * It works on operons, since genes that share a transcript are one observation. In ranker/:
 * features.h gathers the evidence for each pair, model.h weighs it, share.h goes from operons back
 * to genes, and ranking.h puts these together. */
#include "core/infer/ranker.h"

#include "core/infer/own_genes.h"
#include "core/infer/ranker/ranking.h"
#include "core/measure/pearson.h"
#include "core/sequence/runs.h"

/* Finds the operons of each regulator's own genes, and how alike every operon is to those. */
static int find_own_operons(trnd_ranker_t *ranker, trnd_arena_t *arena, trnd_context_t *context)
{
    const trnd_study_t *study = ranker->study;
    trnd_network_t genes;
    ranker->own_likeness = trnd_matrix_new(arena, study->regulator_count, study->operon_count);
    int ret = trnd_own_genes(study, arena, &genes, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_network_group(&genes, study->operon_of, study->operon_count, arena,
                                 &ranker->coding, &context->error);
    }
    if (ret == TRND_OK) {
        ret = trnd_smoother_apply(&ranker->smoothers.likeness, &ranker->coding, NULL,
                                  &ranker->own_likeness, context);
    }
    return ret;
}

/* `rest` has room for a value for each sample. */
static void measure_cohesion(trnd_ranker_t *ranker, float *rest)
{
    const trnd_study_t *study = ranker->study;
    for (size_t gene = 0; gene < study->gene_count; gene++) {
        const size_t genes = study->operons[study->operon_of[gene]].gene_count;
        const float *mean = trnd_matrix_row(&ranker->means, study->operon_of[gene]);
        const float *own = trnd_matrix_row(&study->expression, gene);
        if (genes > 1) {
            for (size_t sample = 0; sample < study->sample_count; sample++) {
                rest[sample] = mean[sample] - own[sample] / (float)genes;
            }
            ranker->cohesion[gene] = (float)trnd_pearson(own, rest, study->sample_count);
        }
    }
}

static int prepare(const trnd_study_t *study, trnd_arena_t *arena, const trnd_ranker_t **ranker,
                   trnd_report_t *report, trnd_context_t *context)
{
    trnd_ranker_t made = {
        .study = study,
        .means = trnd_study_operon_means(study, arena),
        .log_lengths = TRND_NEW(arena, float, study->operon_count),
        .cohesion = TRND_NEW(arena, float, study->gene_count),
    };
    float *rest = TRND_NEW(arena, float, study->sample_count);
    trnd_ranker_t *kept = TRND_NEW(arena, trnd_ranker_t, 1);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        for (size_t operon = 0; operon < study->operon_count; operon++) {
            made.log_lengths[operon] = logf((float)study->operons[operon].gene_count);
        }
        measure_cohesion(&made, rest);
        ret = trnd_layout_init(&made.layout, study, arena, &context->error);
    }
    if (ret == TRND_OK) {
        ret = trnd_smoothers_init(&made.smoothers, &made.means, arena, context);
    }
    if (ret == TRND_OK) {
        ret = find_own_operons(&made, arena, context);
    }
    if (ret == TRND_OK && study->inputs.genome != NULL) {
        ret = trnd_promoter_index_new(study, arena, &made.promoters, report, context);
    }
    if (ret == TRND_OK) {
        *kept = made;
        *ranker = kept;
    }
    return ret;
}

int trnd_ranker_new(const trnd_study_t *study, trnd_arena_t *arena, const trnd_ranker_t **ranker,
                    trnd_report_t *report, trnd_context_t *context)
{
    if (study->inputs.operons != NULL) {
        return prepare(study, arena, ranker, report, context);
    }
    trnd_study_t *grouped = TRND_NEW(arena, trnd_study_t, 1);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_study_group_runs(study, arena, grouped, &context->error);
    }
    return ret == TRND_OK ? prepare(grouped, arena, ranker, report, context) : ret;
}

int trnd_ranker_score(const trnd_ranker_t *ranker, const trnd_network_t *network,
                      trnd_matrix_t *scores, trnd_context_t *context)
{
    trnd_arena_t arena = {0};
    trnd_ranking_t ranking;
    const int ret = trnd_ranking_init(&ranking, ranker, network, scores, &arena, context);
    trnd_arena_free(&arena);
    return ret;
}

size_t trnd_ranker_memory(const trnd_study_t *study)
{
    const size_t promoter_bytes = study->inputs.genome != NULL ? 5000 : 0;
    return study->operon_count *
               ((study->sample_count + study->regulator_count) * sizeof(float) + promoter_bytes) +
           trnd_smoothers_memory(study->operon_count, study->sample_count);
}

size_t trnd_ranker_score_memory(const trnd_study_t *study)
{
    const size_t matrices = 2 + (study->inputs.genome != NULL ? 2 : 0);
    const size_t examples = 32 << 20;
    return matrices * study->regulator_count * study->operon_count * sizeof(float) +
           study->network.link_count * 128 + examples;
}

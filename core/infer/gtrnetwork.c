#include "core/infer/gtrnetwork.h"

#include "core/infer/own_genes.h"
#include "core/measure/clr.h"
#include "core/measure/pearson.h"

/* Of random numbers, for breaking ties. */
enum {
    GENE_STREAM,
    ACTIVITY_STREAM,
};

int trnd_gtr_prepare(trnd_gtr_t *gtr, trnd_gtr_relevance_t relevance, trnd_arena_t *arena,
                     trnd_context_t *context)
{
    const trnd_matrix_t *expression = &gtr->study->expression;
    if (relevance == TRND_GTR_APMI) {
        return trnd_apmi_prepare(expression, GENE_STREAM, arena, &gtr->ranked, context);
    }
    return trnd_pearson_prepare(expression, arena, &gtr->unit, context);
}

int trnd_gtr_activities(const trnd_gtr_t *gtr, trnd_gtr_activity_t method,
                        const trnd_network_t *network, trnd_arena_t *arena, trnd_gtr_fit_t *fit,
                        trnd_context_t *context)
{
    static trnd_activity_fn *const estimates[TRND_GTR_ACTIVITIES] = {
        [TRND_GTR_GNCA] = trnd_gnca,
        [TRND_GTR_SIMPLS] = trnd_simpls,
        [TRND_GTR_FASTNCA] = trnd_fastnca,
        [TRND_GTR_OWN_EXPRESSION] = trnd_own_expression,
    };
    *fit = (trnd_gtr_fit_t){.method = method};
    trnd_network_t used = *network;
    int ret = TRND_OK;
    if (method == TRND_GTR_OWN_EXPRESSION) {
        ret = trnd_own_genes(gtr->study, arena, &used, &context->error);
    } else if (method != TRND_GTR_SIMPLS) {
        fit->removals = TRND_NEW(arena, trnd_removal_t, network->regulator_count);
        ret = trnd_identifiable(network, arena, &used, fit->removals, &context->error);
    }
    if (ret == TRND_OK) {
        ret = estimates[method](&gtr->study->expression, &used, arena, &fit->activities, context);
    }
    return ret;
}

static int measure_information(const trnd_gtr_t *gtr, const trnd_matrix_t *activities,
                               trnd_arena_t *arena, trnd_matrix_t *scores, trnd_context_t *context)
{
    trnd_apmi_rows_t ranked;
    int ret = trnd_apmi_prepare(activities, ACTIVITY_STREAM, arena, &ranked, context);
    if (ret == TRND_OK) {
        ret = trnd_apmi_matrix(&ranked, &gtr->ranked, scores, context);
    }
    return ret;
}

static int measure_correlation(const trnd_gtr_t *gtr, const trnd_matrix_t *activities,
                               trnd_arena_t *arena, trnd_matrix_t *scores, trnd_context_t *context)
{
    trnd_matrix_t unit;
    int ret = trnd_pearson_prepare(activities, arena, &unit, context);
    if (ret == TRND_OK) {
        ret = trnd_pearson_matrix(&unit, &gtr->unit, scores, context);
    }
    for (size_t i = 0; ret == TRND_OK && i < scores->rows * scores->columns; i++) {
        scores->values[i] *= scores->values[i];
    }
    return ret;
}

/* Where a regulator's expression is its activity, its likeness to its own genes says nothing, and
 * would swamp the background of its row. */
static void set_own_genes(const trnd_gtr_t *gtr, const trnd_gtr_fit_t *fit, float score,
                          trnd_matrix_t *scores)
{
    for (size_t row = 0; fit->method == TRND_GTR_OWN_EXPRESSION && row < scores->rows; row++) {
        const trnd_regulator_t *regulator =
            &gtr->study->regulators[fit->activities.regulator_of[row]];
        for (size_t i = 0; i < regulator->gene_count; i++) {
            trnd_matrix_row(scores, row)[regulator->genes[i]] = score;
        }
    }
}

int trnd_gtr_relevance(const trnd_gtr_t *gtr, trnd_gtr_relevance_t relevance,
                       const trnd_gtr_fit_t *fit, trnd_arena_t *arena, trnd_matrix_t *scores,
                       trnd_context_t *context)
{
    const trnd_activities_t *activities = &fit->activities;
    *scores = trnd_matrix_new(arena, activities->values.rows, gtr->study->gene_count);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = (relevance == TRND_GTR_APMI ? measure_information : measure_correlation)(
            gtr, &activities->values, arena, scores, context);
    }
    if (ret == TRND_OK) {
        set_own_genes(gtr, fit, 0, scores);
    }
    return ret;
}

int trnd_gtr_finish(const trnd_gtr_t *gtr, bool corrected, const trnd_gtr_fit_t *fit,
                    trnd_matrix_t *scores, trnd_context_t *context)
{
    const int ret = corrected ? trnd_clr(scores, context) : TRND_OK;
    set_own_genes(gtr, fit, TRND_UNSCORED, scores);
    return ret;
}

size_t trnd_gtr_memory(const trnd_study_t *study)
{
    const size_t least_masks = 512; /* bytes for a gene, however few the samples */
    return study->gene_count * (study->sample_count * (sizeof(float) + 2) + least_masks);
}

size_t trnd_gtr_fit_memory(const trnd_study_t *study)
{
    const size_t regulators = study->regulator_count;
    const size_t samples = study->sample_count;
    const size_t linked = MIN(study->gene_count, study->network.link_count);
    const size_t fitted = MIN(regulators, study->network.link_count);
    const size_t side = MIN(MIN(linked, samples), MAX(3 * fitted, 1000));
    const size_t fastnca = linked * samples + 3 * side * side + 4 * (linked + samples) * side;
    const size_t rank = MIN(fitted, samples);
    const size_t simpls = 17 * fitted * samples + 6 * rank * (3 * fitted + samples + rank);
    const size_t floats =
        regulators * (study->gene_count + 3 * samples) + 2 * fitted * fitted + fastnca + simpls;
    return floats * sizeof(float) + study->network.link_count * 4 * sizeof(trnd_link_t);
}

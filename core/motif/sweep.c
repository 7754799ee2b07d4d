/* A sweep goes through the first regulator slowly and the second quickly. So a block is made of a
 * few runs, in each of which a source is either constant or a slice of an array, and no value is
 * looked up singly. */
#include "core/motif/sweep.h"

#include <string.h>

enum {
    OPERONS_AT_ONCE =
        512 /* few enough for Kendall's faster way, which takes much memory for each */
};

static size_t count_pairs(const trnd_sweeps_t *sweeps)
{
    return trnd_pairs_among(sweeps->plan->regulator_count);
}

static size_t first_profile(const trnd_sweeps_t *sweeps, size_t operon)
{
    return count_pairs(sweeps) + operon * sweeps->plan->regulator_count;
}

static void list_pairs(const trnd_plan_t *plan, trnd_pair_t *next)
{
    const uint32_t *operon_of = plan->cast.operon_of;
    for (size_t a = 0; a < plan->regulator_count; a++) {
        for (size_t b = a + 1; b < plan->regulator_count; b++) {
            *next++ = (trnd_pair_t){operon_of[plan->regulators[a]], operon_of[plan->regulators[b]]};
        }
    }
    for (size_t i = 0; i < plan->operon_count; i++) {
        for (size_t a = 0; a < plan->regulator_count; a++) {
            *next++ = (trnd_pair_t){plan->operons[i], operon_of[plan->regulators[a]]};
        }
    }
    for (size_t i = 0; i < plan->sweep_count; i++) {
        const trnd_pair_t sweep = plan->sweeps[i];
        *next++ = (trnd_pair_t){plan->operons[sweep.first], plan->operons[sweep.second]};
    }
}

int trnd_sweeps_measure(trnd_sweeps_t *sweeps, trnd_arena_t *arena, trnd_context_t *context)
{
    if (!trnd_sources_need_genes(sweeps->sources->wanted)) {
        return TRND_OK;
    }
    const size_t count =
        first_profile(sweeps, sweeps->plan->operon_count) + sweeps->plan->sweep_count;
    trnd_arena_t work = {0};
    trnd_pair_t *pairs = TRND_NEW(&work, trnd_pair_t, count);
    int ret = trnd_arena_check(&work, &context->error);
    if (ret == TRND_OK) {
        list_pairs(sweeps->plan, pairs);
        ret = trnd_sources_measure(sweeps->sources, pairs, count,
                                   OPERONS_AT_ONCE * sweeps->plan->regulator_count, arena,
                                   sweeps->measures, context);
    }
    trnd_arena_free(&work);
    return ret;
}

trnd_sweeper_t *trnd_sweeper_new(trnd_arena_t *arena, const trnd_sweeps_t *sweeps)
{
    trnd_sweeper_t *sweeper = TRND_NEW(arena, trnd_sweeper_t, 1);
    if (sweeper != NULL) {
        sweeper->sweeps = sweeps;
        sweeper->level = trnd_cpu_level();
        sweeper->perceptron = trnd_classifier_flatten(&sweeps->model->classifier);
        sweeper->evidence =
            trnd_matrix_new(arena, 2 * TRND_REGULON_SMOOTHERS, sweeps->plan->regulator_count);
    }
    return sweeper;
}

TRND_INLINE void fill(float *values, size_t count, float value)
{
    for (size_t i = 0; i < count; i++) {
        values[i] = value;
    }
}

static void weigh_evidence(trnd_sweeper_t *sweeper, const uint32_t targets[2], size_t which)
{
    const trnd_sweeps_t *sweeps = sweeper->sweeps;
    const trnd_regulons_t *regulons = &sweeps->sources->regulons;
    const trnd_viewpoint_t viewpoint = trnd_regulons_viewpoint(regulons, targets[which], targets);
    fill(sweeper->block.spreads[which], TRND_BLOCK, regulons->spreads[targets[which]]);
    for (size_t i = 0; i < sweeps->plan->regulator_count; i++) {
        float evidence[TRND_REGULON_SMOOTHERS];
        trnd_regulons_evidence(regulons, &viewpoint, sweeps->plan->regulators[i], evidence);
        for (size_t k = 0; k < TRND_REGULON_SMOOTHERS; k++) {
            float *profile = trnd_matrix_row(&sweeper->evidence, 2 * k + which);
            profile[i] = evidence[k];
            sweeper->profiles[TRND_EVIDENCE + k][which] = profile;
        }
    }
}

void trnd_sweeper_start(trnd_sweeper_t *sweeper, size_t sweep)
{
    const trnd_sweeps_t *sweeps = sweeper->sweeps;
    const size_t count = trnd_motif_target_count(sweeps->model->motif);
    const uint32_t places[] = {sweeps->plan->sweeps[sweep].first,
                               sweeps->plan->sweeps[sweep].second};
    const uint32_t targets[] = {sweeps->plan->operons[places[0]],
                                count == 2 ? sweeps->plan->operons[places[1]] : TRND_NONE};
    sweeper->next = (trnd_pair_t){0, 1};
    sweeper->done = 0;
    for (size_t measure = 0; measure < TRND_MEASURES; measure++) {
        const float *values = sweeps->measures[measure];
        if (values != NULL) {
            sweeper->profiles[measure][0] = values + first_profile(sweeps, places[0]);
            sweeper->profiles[measure][1] = values + first_profile(sweeps, places[1]);
            fill(sweeper->block.values[measure][trnd_edge(2, 3)], TRND_BLOCK,
                 values[first_profile(sweeps, sweeps->plan->operon_count) + sweep]);
        }
    }
    if (trnd_sources_have(sweeps->sources, TRND_EVIDENCE)) {
        weigh_evidence(sweeper, targets, 0);
        if (count == 2) {
            weigh_evidence(sweeper, targets, 1);
        }
    }
}

/* Puts as many pairs as it can with the next first regulator in the block, from `lane` on. Returns
 * how many. */
TRND_INLINE size_t add_run(trnd_sweeper_t *sweeper, size_t lane)
{
    const trnd_sweeps_t *sweeps = sweeper->sweeps;
    const size_t targets = trnd_motif_target_count(sweeps->model->motif);
    const uint32_t a = sweeper->next.first;
    const uint32_t b = sweeper->next.second;
    const uint32_t length = (uint32_t)MIN(sweeps->plan->regulator_count - b, TRND_BLOCK - lane);
    for (size_t source = 0; source < TRND_SOURCES; source++) {
        for (size_t which = 0; which < targets && sweeper->profiles[source][0] != NULL; which++) {
            const float *profile = sweeper->profiles[source][which];
            float(*edges)[TRND_BLOCK] = sweeper->block.values[source];
            fill(edges[trnd_edge(0, 2 + which)] + lane, length, profile[a]);
            memcpy(edges[trnd_edge(1, 2 + which)] + lane, profile + b, length * sizeof(float));
        }
    }
    for (uint32_t i = 0; i < length; i++) {
        sweeper->pairs[lane + i] = (trnd_pair_t){a, b + i};
    }
    sweeper->next = b + length < sweeps->plan->regulator_count ? (trnd_pair_t){a, b + length}
                                                               : (trnd_pair_t){a + 1, a + 2};
    return length;
}

TRND_INLINE void fill_block(trnd_sweeper_t *sweeper, size_t count)
{
    for (size_t lane = 0; lane < count;) {
        lane += add_run(sweeper, lane);
    }
    for (size_t measure = 0; measure < TRND_MEASURES; measure++) {
        const float *values = sweeper->sweeps->measures[measure];
        if (values != NULL) {
            memcpy(sweeper->block.values[measure][trnd_edge(0, 1)], values + sweeper->done,
                   TRND_BLOCK * sizeof(float));
        }
    }
}

TRND_AVX512 static void fill_block_avx512(trnd_sweeper_t *sweeper, size_t count)
{
    fill_block(sweeper, count);
}

static void classify_block(const trnd_model_t *model, const trnd_perceptron_t *perceptron,
                           const trnd_block_t *block, trnd_cpu_t level, float *features,
                           float *outputs)
{
    trnd_features_make(model->features, model->motif, block, level, features);
    trnd_perceptron_run(perceptron, &(trnd_matrix_t){perceptron->inputs, TRND_BLOCK, features},
                        level, outputs);
}

size_t trnd_sweeper_next(trnd_sweeper_t *sweeper)
{
    const trnd_sweeps_t *sweeps = sweeper->sweeps;
    const size_t count = MIN(count_pairs(sweeps) - sweeper->done, TRND_BLOCK);
    if (count == 0) {
        return 0;
    }
    if (sweeper->level == TRND_CPU_AVX512) {
        fill_block_avx512(sweeper, count);
    } else {
        fill_block(sweeper, count);
    }
    classify_block(sweeps->model, &sweeper->perceptron, &sweeper->block, sweeper->level,
                   sweeper->features, sweeper->outputs);
    sweeper->done += count;
    return count;
}

int trnd_classify(const trnd_model_t *model, const trnd_sources_t *sources,
                  const trnd_question_t *questions, size_t count, float *outputs,
                  trnd_context_t *context)
{
    const trnd_perceptron_t perceptron = trnd_classifier_flatten(&model->classifier);
    const trnd_cpu_t level = trnd_cpu_level();
    trnd_arena_t arena = {0};
    trnd_block_t *blocks;
    int ret =
        trnd_sources_gather(sources, model->motif, questions, count, &arena, &blocks, context);
    for (size_t first = 0; ret == TRND_OK && first < count; first += TRND_BLOCK) {
        float features[TRND_MOST_INPUTS * TRND_BLOCK];
        float some[TRND_BLOCK];
        classify_block(model, &perceptron, &blocks[first / TRND_BLOCK], level, features, some);
        memcpy(outputs + first, some, MIN(count - first, TRND_BLOCK) * sizeof *outputs);
    }
    trnd_arena_free(&arena);
    return ret;
}

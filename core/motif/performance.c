/* Repeats of a cross-validation see the same motifs, and motifs share targets, so the spread
 * between repeats says little of how far a figure can be trusted. The intervals come instead from
 * drawing the targets again with replacement: an example counts as often as its target was drawn,
 * or the product of its two. */
#include "core/motif/performance.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "core/base/names.h"
#include "core/base/order.h"
#include "core/base/random.h"

const char *const trnd_metric_names[] = {"precision", "recall", "auroc",
                                         "f",         "error",  "false_per_motif"};

enum {
    RESAMPLES = 400
};

/* The verdicts by rising output, with their targets numbered from 1; 0 stands for none. */
typedef struct {
    size_t count;
    trnd_verdict_t *verdicts;
    uint32_t target_count;
} sample_t;

static double share(uint64_t part, uint64_t whole)
{
    return whole > 0 ? (double)part / (double)whole : 0;
}

static void measure(const sample_t *sample, const uint32_t *draws, double metrics[TRND_METRICS])
{
    /* Weights, by whether the example is a motif. */
    uint64_t seen[2] = {0};
    uint64_t before_tie[2] = {0};
    uint64_t called[2] = {0};
    uint64_t twice_in_order = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const trnd_verdict_t *verdict = &sample->verdicts[i];
        const uint64_t weight = (uint64_t)draws[verdict->targets[0]] * draws[verdict->targets[1]];
        seen[true] += weight * verdict->is_motif;
        seen[false] += weight * !verdict->is_motif;
        if (i + 1 == sample->count || verdict[1].output != verdict->output) {
            twice_in_order += (seen[false] - before_tie[false]) * (seen[true] + before_tie[true]);
            for (size_t is_motif = 0; is_motif < 2; is_motif++) {
                before_tie[is_motif] = seen[is_motif];
                called[is_motif] = verdict->output < 0 ? seen[is_motif] : called[is_motif];
            }
        }
    }
    const uint64_t all_called = called[true] + called[false];
    metrics[TRND_PRECISION] = share(called[true], all_called);
    metrics[TRND_RECALL] = share(called[true], seen[true]);
    metrics[TRND_AUROC] = share(twice_in_order, 2 * seen[true] * seen[false]);
    metrics[TRND_F_MEASURE] = share(2 * called[true], all_called + seen[true]);
    metrics[TRND_ERROR_RATE] =
        share(called[false] + seen[true] - called[true], seen[true] + seen[false]);
    metrics[TRND_FALSE_PER_MOTIF] = share(called[false], seen[true]);
}

/* Check the arena before use. */
static sample_t sort_verdicts(const trnd_verdict_t *verdicts, size_t count, size_t target_count,
                              trnd_arena_t *arena)
{
    sample_t sample = {.count = count, .verdicts = TRND_NEW(arena, trnd_verdict_t, count)};
    float *outputs = TRND_NEW(arena, float, count);
    uint64_t *scratch = TRND_NEW(arena, uint64_t, 2 * count);
    uint32_t *order = TRND_NEW(arena, uint32_t, count);
    uint32_t *numbers = TRND_NEW(arena, uint32_t, target_count);
    if (arena->failed) {
        return sample;
    }
    for (size_t i = 0; i < count; i++) {
        outputs[i] = verdicts[i].output;
    }
    trnd_order_rising(outputs, count, scratch, order);
    for (size_t i = 0; i < count; i++) {
        sample.verdicts[i] = verdicts[order[i]];
        for (size_t which = 0; which < 2; which++) {
            uint32_t *target = &sample.verdicts[i].targets[which];
            if (*target != TRND_NONE && numbers[*target] == 0) {
                numbers[*target] = ++sample.target_count;
            }
            *target = *target != TRND_NONE ? numbers[*target] : 0;
        }
    }
    return sample;
}

typedef struct {
    sample_t sample;
    double (*metrics)[TRND_METRICS]; /* as they are, then for each resample */
} bootstrap_t;

static int resample(void *shared, size_t round, size_t worker, trnd_context_t *context)
{
    (void)worker;
    const bootstrap_t *bootstrap = shared;
    const uint32_t targets = bootstrap->sample.target_count;
    trnd_arena_t arena = {0};
    uint32_t *draws = TRND_NEW(&arena, uint32_t, 1 + targets);
    gsl_rng *random = trnd_random_new(&arena, context->seed, round);
    const int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK) {
        draws[0] = 1;
        for (size_t i = 0; i < targets; i++) {
            draws[1 + (round == 0 ? i : gsl_rng_uniform_int(random, targets))]++;
        }
        measure(&bootstrap->sample, draws, bootstrap->metrics[round]);
    }
    trnd_arena_free(&arena);
    return ret;
}

int trnd_performance_measure(const trnd_verdict_t *verdicts, size_t count, size_t target_count,
                             trnd_estimate_t performance[TRND_METRICS], trnd_context_t *context)
{
    trnd_arena_t arena = {0};
    double metrics[1 + RESAMPLES][TRND_METRICS];
    bootstrap_t bootstrap = {sort_verdicts(verdicts, count, target_count, &arena), metrics};
    int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_for(1 + RESAMPLES, resample, &bootstrap, context);
    }
    for (size_t metric = 0; ret == TRND_OK && metric < TRND_METRICS; metric++) {
        double *values = &metrics[1][metric];
        gsl_sort(values, TRND_METRICS, RESAMPLES);
        performance[metric] = (trnd_estimate_t){
            .value = metrics[0][metric],
            .low = gsl_stats_quantile_from_sorted_data(values, TRND_METRICS, RESAMPLES, 0.025),
            .high = gsl_stats_quantile_from_sorted_data(values, TRND_METRICS, RESAMPLES, 0.975),
        };
    }
    trnd_arena_free(&arena);
    return ret;
}

#include "core/motif/plan.h"

#include <gsl/gsl_randist.h>
#include <stdlib.h>

#include "core/base/random.h"

static const double MOST_CANDIDATES = 1e10;

const char *trnd_scan_why_left_out(const trnd_model_t *model, const trnd_study_t *study,
                                   size_t regulator)
{
    const char *why = trnd_study_why_unlinked(study, regulator);
    if (why == NULL && trnd_sources_need_genes(trnd_feature_sources(model->features)) &&
        study->regulators[regulator].gene_count == 0) {
        why = "the model needs the expression of its own gene, which is unknown or not measured";
    }
    return why;
}

size_t trnd_scan_own_sweeps(const trnd_scan_options_t *options)
{
    const size_t count = options->target_count;
    return options->model->motif == TRND_BI_FAN ? trnd_pairs_among(count) : count;
}

int trnd_scan_check(const trnd_study_t *study, const trnd_scan_options_t *options,
                    trnd_error_t *error)
{
    size_t regulators = 0;
    for (size_t regulator = 0; regulator < study->regulator_count; regulator++) {
        regulators += trnd_scan_why_left_out(options->model, study, regulator) == NULL;
    }
    if (regulators < 2) {
        return TRND_FAIL_FIELD(error, "model",
                               "a motif has two regulators, and this model can judge %zu of the "
                               "network's: each needs a measured target and, unless the features "
                               "are `regulon`, its own gene, which a `regulators` table can name",
                               regulators);
    }
    if (trnd_scan_own_sweeps(options) == 0) {
        return TRND_FAIL_FIELD(error, "targets", "a bi-fan needs two targets in different operons");
    }
    const double candidates = (double)trnd_pairs_among(regulators) *
                              (double)(trnd_scan_own_sweeps(options) + options->random_count);
    if (candidates > MOST_CANDIDATES) {
        return TRND_FAIL(error, TRND_ERR_LIMIT,
                         "%zu regulators and %zu targets make %.2g candidates, past the limit of "
                         "%.2g for a scan; give fewer targets",
                         regulators, options->target_count, candidates, MOST_CANDIDATES);
    }
    return TRND_OK;
}

static int compare_regulators(const void *a, const void *b, void *cast)
{
    return trnd_cast_precedes(cast, *(const uint32_t *)b, *(const uint32_t *)a) -
           trnd_cast_precedes(cast, *(const uint32_t *)a, *(const uint32_t *)b);
}

static int choose_regulators(trnd_plan_t *plan, const trnd_study_t *study,
                             const trnd_model_t *model, trnd_arena_t *arena, trnd_error_t *error)
{
    uint32_t *operon_of = TRND_NEW(arena, uint32_t, study->regulator_count);
    plan->cast.operon_of = operon_of;
    plan->regulators = TRND_NEW(arena, uint32_t, study->regulator_count);
    const int ret = trnd_network_group(&study->network, study->operon_of, study->operon_count,
                                       arena, &plan->cast.network, error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (uint32_t regulator = 0; regulator < study->regulator_count; regulator++) {
        operon_of[regulator] = trnd_regulator_operon(study, regulator);
        if (trnd_scan_why_left_out(model, study, regulator) == NULL) {
            plan->regulators[plan->regulator_count++] = regulator;
        }
    }
    qsort_r(plan->regulators, plan->regulator_count, sizeof(uint32_t), compare_regulators,
            &plan->cast);
    return TRND_OK;
}

/* Lists the targets, then the other operons in random order. */
static void order_operons(const trnd_scan_options_t *options, size_t count, gsl_rng *random,
                          uint32_t *operons)
{
    for (uint32_t operon = 0, listed = 0; operon < count; operon++) {
        const bool chosen = listed < options->target_count && options->targets[listed] == operon;
        operons[chosen ? listed : options->target_count + operon - listed] = operon;
        listed += chosen;
    }
    if (count > options->target_count) {
        gsl_ran_shuffle(random, operons + options->target_count, count - options->target_count,
                        sizeof *operons);
    }
}

static int choose_sweeps(trnd_plan_t *plan, const trnd_study_t *study,
                         const trnd_scan_options_t *options, trnd_arena_t *arena,
                         trnd_context_t *context)
{
    const size_t targets = options->target_count;
    const size_t used = MIN(targets + options->random_count, study->operon_count);
    uint32_t *operons = TRND_NEW(arena, uint32_t, study->operon_count);
    trnd_pair_t *sweeps = TRND_NEW(arena, trnd_pair_t, trnd_scan_own_sweeps(options) + used);
    gsl_rng *random = trnd_random_new(arena, context->seed, 0);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret != TRND_OK) {
        return ret;
    }
    order_operons(options, study->operon_count, random, operons);
    size_t count = 0;
    for (uint32_t i = 0, partner = 0; i < used; i++) {
        if (options->model->motif == TRND_FEED_FORWARD) {
            sweeps[count++] = (trnd_pair_t){i, i};
        } else if (i < targets) {
            for (uint32_t earlier = 0; earlier < i; earlier++) {
                sweeps[count++] = (trnd_pair_t){earlier, i};
            }
        } else {
            sweeps[count++] = operons[partner] < operons[i] ? (trnd_pair_t){partner, i}
                                                            : (trnd_pair_t){i, partner};
            partner = partner + 1 < targets ? partner + 1 : 0;
        }
    }
    plan->operons = operons;
    plan->operon_count = used;
    plan->sweeps = sweeps;
    plan->sweep_count = count;
    return TRND_OK;
}

int trnd_plan_init(trnd_plan_t *plan, const trnd_study_t *study, const trnd_scan_options_t *options,
                   trnd_arena_t *arena, trnd_context_t *context)
{
    *plan = (trnd_plan_t){0};
    const int ret = choose_regulators(plan, study, options->model, arena, &context->error);
    return ret == TRND_OK ? choose_sweeps(plan, study, options, arena, context) : ret;
}

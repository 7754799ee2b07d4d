/* The study of Fu, Jarboe and Dickerson (2011). No stage is computed twice: what depends on
 * expression alone is prepared once for all trials, which takes in the whole of the N variants, and
 * within a trial the variants share their activities and their relevance. */
#include "core/infer/evaluate.h"

#include <math.h>
#include <string.h>

#include "core/base/random.h"
#include "core/infer/ranker.h"

/* Methods that share their work, and so make one task: the variants of each kind of activity, and
 * then these. */
enum {
    FAMILY_LEARNED = TRND_GTR_ACTIVITIES,
    FAMILY_BASELINES,
    FAMILIES,
};

typedef struct {
    const trnd_evaluation_t *evaluation;
    size_t families[FAMILIES]; /* those that have a method to try */
    size_t family_count;
    size_t first;
    size_t count;
    trnd_trial_t *trials;

    trnd_study_t blind; /* all that methods see of the study: it has no link */
    trnd_gtr_t gtr;
    const trnd_ranker_t *ranker;
    trnd_scores_t fixed[TRND_METHODS]; /* those that no known link changes */
} run_t;

static size_t family_of(size_t method)
{
    if (method < TRND_GTR_METHODS) {
        return trnd_gtr_method(method).activity;
    }
    return method == TRND_METHOD_LEARNED ? FAMILY_LEARNED : FAMILY_BASELINES;
}

static bool tries_family(const trnd_evaluation_t *evaluation, size_t family)
{
    bool tries = false;
    for (size_t method = 0; method < TRND_METHODS; method++) {
        tries |= evaluation->methods[method] && family_of(method) == family;
    }
    return tries;
}

static bool tries_relevance(const trnd_evaluation_t *evaluation, trnd_gtr_relevance_t relevance)
{
    bool tries = false;
    for (size_t method = 0; method < TRND_GTR_METHODS; method++) {
        tries |= evaluation->methods[method] && trnd_gtr_method(method).relevance == relevance;
    }
    return tries;
}

int trnd_evaluation_holdout(const trnd_evaluation_t *evaluation, size_t trial, trnd_arena_t *arena,
                            trnd_holdout_t *holdout, trnd_error_t *error)
{
    const trnd_study_t *study = evaluation->study;
    if (evaluation->truth != NULL) {
        return trnd_holdout_init(holdout, study, evaluation->whole_operons, &study->network,
                                 evaluation->truth, arena, error);
    }
    const double share = evaluation->shares[trial / evaluation->repeats];
    const uint64_t seed = trnd_random_mix(evaluation->seed, (uint64_t)llround(share * 1e6));
    return trnd_holdout_draw(holdout, study, evaluation->whole_operons, share,
                             trnd_random_mix(seed, trial % evaluation->repeats), arena, error);
}

/* Ranks by each chosen variant that has this kind of activity, into its place in `ranked`. */
static int rank_variants(const run_t *run, trnd_gtr_activity_t activity,
                         const trnd_network_t *known, trnd_arena_t *arena, trnd_scores_t *ranked,
                         trnd_context_t *context)
{
    trnd_gtr_fit_t fit;
    trnd_matrix_t relevances[TRND_GTR_RELEVANCES] = {0};
    int ret = trnd_gtr_activities(&run->gtr, activity, known, arena, &fit, context);
    for (size_t method = 0; ret == TRND_OK && method < TRND_GTR_METHODS; method++) {
        const trnd_gtr_method_t variant = trnd_gtr_method(method);
        trnd_matrix_t *relevance = &relevances[variant.relevance];
        if (!run->evaluation->methods[method] || variant.activity != activity) {
            continue;
        }
        if (relevance->columns == 0) {
            ret = trnd_gtr_relevance(&run->gtr, variant.relevance, &fit, arena, relevance, context);
        }
        ranked[method] = (trnd_scores_t){*relevance, fit.activities.row_of};
        /* The corrected variant comes first, and must leave the relevance to the plain one. */
        if (ret == TRND_OK && variant.corrected) {
            ranked[method].values = trnd_matrix_copy(arena, relevance);
            ret = trnd_arena_check(arena, &context->error);
        }
        if (ret == TRND_OK) {
            ret = trnd_gtr_finish(&run->gtr, variant.corrected, &fit, &ranked[method].values,
                                  context);
        }
    }
    return ret;
}

static int rank_learned(const run_t *run, const trnd_network_t *known, trnd_arena_t *arena,
                        trnd_scores_t *ranked, trnd_context_t *context)
{
    trnd_matrix_t *scores = &ranked[TRND_METHOD_LEARNED].values;
    *scores = trnd_matrix_new(arena, known->regulator_count, known->target_count);
    int ret = trnd_arena_check(arena, &context->error);
    return ret == TRND_OK ? trnd_ranker_score(run->ranker, known, scores, context) : ret;
}

/* Chance needs nothing: with no rows, all its pairs tie. */
static int rank_baselines(const run_t *run, const trnd_network_t *known, trnd_arena_t *arena,
                          trnd_scores_t *ranked, trnd_error_t *error)
{
    const trnd_study_t *study = &run->blind;
    trnd_matrix_t *sizes = &ranked[TRND_METHOD_REGULON_SIZE].values;
    trnd_matrix_t *mates = &ranked[TRND_METHOD_OPERON_MATES].values;
    *sizes = trnd_matrix_new(arena, study->regulator_count, study->gene_count);
    if (run->evaluation->methods[TRND_METHOD_OPERON_MATES]) {
        *mates = trnd_matrix_new(arena, study->regulator_count, study->gene_count);
    }
    int ret = trnd_arena_check(arena, error);
    for (size_t regulator = 0; ret == TRND_OK && regulator < sizes->rows; regulator++) {
        for (size_t gene = 0; gene < sizes->columns; gene++) {
            trnd_matrix_row(sizes, regulator)[gene] = (float)trnd_regulon_size(known, regulator);
        }
    }
    for (size_t i = 0; ret == TRND_OK && mates->rows > 0 && i < known->link_count; i++) {
        const trnd_operon_t *operon = &study->operons[study->operon_of[known->links[i].target]];
        for (size_t j = 0; j < operon->gene_count; j++) {
            trnd_matrix_row(mates, known->links[i].regulator)[operon->genes[j]] = 1;
        }
    }
    return ret;
}

static int rank_family(const run_t *run, size_t family, const trnd_network_t *known,
                       trnd_arena_t *arena, trnd_scores_t *ranked, trnd_context_t *context)
{
    switch (family) {
    case TRND_GTR_OWN_EXPRESSION:
        memcpy(ranked, run->fixed, sizeof run->fixed);
        return TRND_OK;
    case FAMILY_LEARNED:
        return rank_learned(run, known, arena, ranked, context);
    case FAMILY_BASELINES:
        return rank_baselines(run, known, arena, ranked, &context->error);
    default:
        return rank_variants(run, (trnd_gtr_activity_t)family, known, arena, ranked, context);
    }
}

/* One family in one trial. */
static int try_family(void *shared, size_t index, size_t worker, trnd_context_t *context)
{
    (void)worker;
    const run_t *run = shared;
    const size_t trial = index % run->count;
    const size_t family = run->families[index / run->count];
    trnd_arena_t arena = {0};
    trnd_holdout_t holdout;
    trnd_scores_t ranked[TRND_METHODS] = {0};
    int ret = trnd_evaluation_holdout(run->evaluation, run->first + trial, &arena, &holdout,
                                      &context->error);
    if (ret == TRND_OK && holdout.hidden.link_count > 0) {
        ret = rank_family(run, family, &holdout.known, &arena, ranked, context);
    }
    for (size_t method = 0; ret == TRND_OK && method < TRND_METHODS; method++) {
        if (run->evaluation->methods[method] && family_of(method) == family) {
            ret = trnd_accuracy(&holdout, &ranked[method], &run->trials[trial].of[method],
                                &context->error);
        }
    }
    trnd_arena_free(&arena);
    return ret;
}

static int prepare(run_t *run, trnd_arena_t *arena, trnd_context_t *context)
{
    const trnd_evaluation_t *evaluation = run->evaluation;
    trnd_study_t *blind = &run->blind;
    *blind = *evaluation->study;
    blind->inputs.network = blind->inputs.more_links = NULL;
    blind->unmeasured = (trnd_table_t){0};
    int ret = trnd_network_init(&blind->network, blind->regulator_count, blind->gene_count, NULL, 0,
                                arena, &context->error);
    run->gtr.study = blind;
    for (trnd_gtr_relevance_t relevance = 0; relevance < TRND_GTR_RELEVANCES; relevance++) {
        if (ret == TRND_OK && tries_relevance(evaluation, relevance)) {
            ret = trnd_gtr_prepare(&run->gtr, relevance, arena, context);
        }
    }
    if (ret == TRND_OK && tries_family(evaluation, TRND_GTR_OWN_EXPRESSION)) {
        ret = rank_variants(run, TRND_GTR_OWN_EXPRESSION, &blind->network, arena, run->fixed,
                            context);
    }
    if (ret == TRND_OK && tries_family(evaluation, FAMILY_LEARNED)) {
        trnd_report_t unread = {0};
        ret = trnd_ranker_new(blind, arena, &run->ranker, &unread, context);
        trnd_report_free(&unread);
    }
    return ret;
}

/* With few trials, the threads do better within each method than each on a trial of its own. */
static bool are_few(size_t trials, size_t threads)
{
    return trials < 2 * threads;
}

static int try_in_turn(run_t *run, size_t tasks, trnd_context_t *context)
{
    /* The methods' own stages would only confuse the progress. */
    trnd_context_t quiet = {.threads = context->threads, .seed = context->seed};
    for (size_t task = 0; task < tasks; task++) {
        const int ret = try_family(run, task, 0, &quiet);
        if (ret != TRND_OK) {
            context->error = quiet.error;
            return ret;
        }
        trnd_context_progress(context, task + 1, tasks);
    }
    return TRND_OK;
}

int trnd_evaluation_run(const trnd_evaluation_t *evaluation, size_t first, size_t end,
                        trnd_trial_t *trials, trnd_context_t *context)
{
    run_t run = {.evaluation = evaluation, .first = first, .count = end - first, .trials = trials};
    for (size_t family = 0; family < FAMILIES; family++) {
        if (tries_family(evaluation, family)) {
            run.families[run.family_count++] = family;
        }
    }
    trnd_arena_t arena = {0};
    trnd_context_stage(context, "preparing");
    int ret = prepare(&run, &arena, context);
    if (ret == TRND_OK) {
        const size_t tasks = run.count * run.family_count;
        trnd_context_stage(context, "trials");
        ret = are_few(run.count, context->threads)
                  ? try_in_turn(&run, tasks, context)
                  : trnd_parallel_for(tasks, try_family, &run, context);
    }
    trnd_arena_free(&arena);
    return ret;
}

size_t trnd_evaluation_memory(const trnd_evaluation_t *evaluation, size_t threads)
{
    const trnd_study_t *study = evaluation->study;
    const size_t scores = study->regulator_count * study->gene_count * sizeof(float);
    const size_t trials = trnd_evaluation_trials(evaluation);
    const size_t workers = are_few(trials, threads) ? 1 : threads;
    const size_t family = 4 * scores; /* one matrix for each variant */
    size_t once = trnd_gtr_memory(study) + family;
    size_t task = trnd_gtr_fit_memory(study) + family;
    if (evaluation->methods[TRND_METHOD_LEARNED]) {
        once += trnd_ranker_memory(study);
        task = MAX(task, scores + trnd_ranker_score_memory(study));
    }
    return once + task * workers + 3 * trials * sizeof(trnd_trial_t);
}

#include <math.h>

#include "core/infer/ranker.h"
#include "server/jobs/job.h"
#include "server/jobs/tables/evaluation.h"

enum {
    MOST_SHARES = 20,
    FEW_HIDDEN = 20, /* links to find in a trial, below which the result carries a warning */
};

/* The choices of `methods` that stand for several. */
enum {
    CHOICE_GTRNETWORK = TRND_METHODS,
    CHOICE_ALL,
};

enum {
    UNIT_OPERONS,
    UNIT_LINKS,
};

static const char *const unit_names[] = {"operons", "links", NULL};

static const param_t params[] = {
    {"methods", PARAM_TEXT,
     "The methods to try, where `gtrnetwork` is all 16 of its variants; the baselines are always "
     "added.",
     .preset = "learned,E-A-C,N-A-C", .choices = evaluation_method_names, .list = true},
    {"hide", PARAM_NUMBER,
     "The shares of the known network to hide, such as 0.3, or the same in whole per cent: 30.",
     .preset = "0.1,0.3,0.5,0.7", .least = 0.01, .most = 99, .list = true},
    {"repeats", PARAM_INTEGER, "How many times to draw each share.", .preset = "5", .least = 1,
     .most = 100},
    {"unit", PARAM_TEXT,
     "Whether to hide a regulator's links to a whole operon at once, or single links, which their "
     "operon mates give away.",
     .preset = "operons", .choices = unit_names, .advanced = true},
    {"truth", PARAM_INPUT,
     "A second network, such as a later release: hide nothing, and look for the links that it "
     "adds.",
     .input = TRND_INPUT_NETWORK},
    {"list_hidden", PARAM_BOOLEAN,
     "List the links that each repeat hid, so that another tool can take the same test.",
     .advanced = true},
    {0},
};

/* Between the parts and `run`: the measures of each trial's methods, one after another. */
static const trnd_column_t part_columns[] = {{"value", TRND_REAL, "One measure of one method."}};

/* An evaluation, and what it points to. */
typedef struct {
    trnd_evaluation_t evaluation;
    double shares[MOST_SHARES];
    trnd_network_t truth;
    trnd_arena_t arena;
} plan_t;

static double hidden_share(const job_t *job, size_t index)
{
    const double number = job_list_number(job, "hide", index);
    return number > 1 ? number / 100 : number;
}

static void choose_methods(const job_t *job, trnd_evaluation_t *evaluation)
{
    for (size_t i = 0; i < job_list_size(job, "methods"); i++) {
        const size_t choice = job_list_choice(job, "methods", i);
        for (size_t method = 0; method < TRND_METHODS; method++) {
            evaluation->methods[method] |=
                choice == method || (choice == CHOICE_GTRNETWORK && method < TRND_GTR_METHODS) ||
                (choice == CHOICE_ALL && method <= TRND_METHOD_LEARNED);
        }
    }
    evaluation->methods[TRND_METHOD_CHANCE] = true;
    evaluation->methods[TRND_METHOD_REGULON_SIZE] = true;
    evaluation->methods[TRND_METHOD_OPERON_MATES] |=
        !evaluation->whole_operons && job->study.inputs.operons != NULL;
}

/* All but the second network. Free the plan's arena afterwards. */
static void outline(const job_t *job, plan_t *plan)
{
    const bool hides = job_input(job, "truth") == NULL;
    *plan = (plan_t){0};
    plan->evaluation = (trnd_evaluation_t){
        .study = &job->study,
        .whole_operons = job_choice(job, "unit") == UNIT_OPERONS,
        .seed = job->context.seed,
        .shares = plan->shares,
        .share_count = hides ? MIN(job_list_size(job, "hide"), MOST_SHARES) : 1,
        .repeats = hides ? job_count(job, "repeats") : 1,
    };
    for (size_t i = 0; hides && i < plan->evaluation.share_count; i++) {
        plan->shares[i] = hidden_share(job, i);
    }
    choose_methods(job, &plan->evaluation);
}

static int make_plan(job_t *job, plan_t *plan)
{
    outline(job, plan);
    if (job_input(job, "truth") == NULL) {
        return TRND_OK;
    }
    plan->evaluation.truth = &plan->truth;
    return trnd_study_match_network(&job->study, job_input(job, "truth"), &plan->arena,
                                    &plan->truth, &job->context.error);
}

static int check_shares(job_t *job)
{
    const size_t count = job_list_size(job, "hide");
    if (count == 0 || count > MOST_SHARES) {
        return TRND_FAIL_FIELD(&job->context.error, "hide", "give from 1 to %d shares to hide",
                               MOST_SHARES);
    }
    for (size_t i = 0; i < count; i++) {
        const double number = job_list_number(job, "hide", i);
        if (number == 1 || (number > 1 && number != round(number))) {
            return TRND_FAIL_FIELD(
                &job->context.error, "hide",
                "each of `hide` must be a share below 1 or a whole percentage from 2 to 99, not %g",
                number);
        }
        for (size_t j = 0; j < i; j++) {
            if (hidden_share(job, i) == hidden_share(job, j)) {
                return TRND_FAIL_FIELD(&job->context.error, "hide", "the share %g is given twice",
                                       hidden_share(job, i));
            }
        }
    }
    return TRND_OK;
}

static int refuse_nothing_hidden(job_t *job)
{
    if (job_input(job, "truth") != NULL) {
        return TRND_FAIL_FIELD(&job->context.error, "truth",
                               "the second network adds nothing to find: no link from a regulator "
                               "of the first to a measured gene that is new to it");
    }
    return TRND_FAIL_FIELD(&job->context.error, "network",
                           "the network is too small: no regulator kept one link and lost another, "
                           "so there was nothing to find");
}

static int check_truth(job_t *job)
{
    plan_t plan;
    trnd_holdout_t holdout;
    int ret = make_plan(job, &plan);
    if (ret == TRND_OK) {
        ret = trnd_evaluation_holdout(&plan.evaluation, 0, &plan.arena, &holdout,
                                      &job->context.error);
    }
    if (ret == TRND_OK && holdout.hidden.link_count == 0) {
        ret = refuse_nothing_hidden(job);
    }
    trnd_arena_free(&plan.arena);
    return ret;
}

static int check(job_t *job)
{
    return job_input(job, "truth") != NULL ? check_truth(job) : check_shares(job);
}

static size_t memory(const job_t *job)
{
    plan_t plan;
    outline(job, &plan);
    const size_t row_bytes = 80; /* in a table that doubles */
    const size_t rows = trnd_evaluation_trials(&plan.evaluation) * job->study.network.link_count;
    return trnd_evaluation_memory(&plan.evaluation, job->context.threads) +
           (job_boolean(job, "list_hidden") ? rows * row_bytes : 0);
}

static size_t count_parts(const job_t *job)
{
    plan_t plan;
    outline(job, &plan);
    return trnd_evaluation_trials(&plan.evaluation);
}

static int run_parts(job_t *job, size_t first, size_t end, trnd_table_t *parts)
{
    plan_t plan;
    int ret = make_plan(job, &plan);
    trnd_trial_t *trials = TRND_NEW(&plan.arena, trnd_trial_t, end - first);
    if (ret == TRND_OK) {
        ret = trnd_arena_check(&plan.arena, &job->context.error);
    }
    if (ret == TRND_OK) {
        ret = trnd_evaluation_run(&plan.evaluation, first, end, trials, &job->context);
    }
    trnd_table_init(parts, part_columns, G_N_ELEMENTS(part_columns));
    for (size_t i = 0; ret == TRND_OK && i < (end - first) * TRND_METHODS; i++) {
        const float *measures = trials[i / TRND_METHODS].of[i % TRND_METHODS].measures;
        for (size_t j = 0; plan.evaluation.methods[i % TRND_METHODS] && j < TRND_MEASURES; j++) {
            TRND_TABLE_ADD(parts, {.real = measures[j]});
        }
    }
    trnd_arena_free(&plan.arena);
    return ret == TRND_OK ? trnd_table_check(parts, &job->context.error) : ret;
}

static int read_parts(job_t *job, plan_t *plan, trnd_trial_t **trials)
{
    const size_t count = trnd_evaluation_trials(&plan->evaluation);
    *trials = TRND_NEW(&plan->arena, trnd_trial_t, count);
    int ret = trnd_arena_check(&plan->arena, &job->context.error);
    for (size_t i = 0, row = 0; ret == TRND_OK && i < count * TRND_METHODS; i++) {
        if (!plan->evaluation.methods[i % TRND_METHODS]) {
            continue;
        }
        if (row + TRND_MEASURES > job->parts.row_count) {
            return TRND_FAIL(&job->context.error, TRND_ERR_SYSTEM, "a part of the job is missing");
        }
        float *measures = (*trials)[i / TRND_METHODS].of[i % TRND_METHODS].measures;
        for (size_t j = 0; j < TRND_MEASURES; j++) {
            measures[j] = (float)trnd_table_real(&job->parts, row++, 0);
        }
    }
    return ret;
}

/* Fails if no trial had a link to find, and warns of whatever weakens the result. */
static int judge_trials(job_t *job, const trnd_evaluation_t *evaluation, const trnd_trial_t *trials)
{
    float least = INFINITY;
    float most = 0;
    float coverage[TRND_METHODS] = {0};
    for (size_t i = 0; i < trnd_evaluation_trials(evaluation); i++) {
        const float hidden = fmaxf(trials[i].of[TRND_METHOD_CHANCE].measures[TRND_HIDDEN_LINKS], 0);
        least = fminf(least, hidden);
        most = fmaxf(most, hidden);
        for (size_t method = 0; method < TRND_METHODS; method++) {
            coverage[method] =
                fmaxf(coverage[method], trials[i].of[method].measures[TRND_COVERAGE]);
        }
    }
    if (most == 0) {
        return refuse_nothing_hidden(job);
    }
    if (least < FEW_HIDDEN) {
        trnd_report_warning(
            &job->report, "A trial had only %.0f links to find, so its figures are rough.", least);
    }
    for (size_t method = 0; method < TRND_GTR_METHODS; method++) {
        if (evaluation->methods[method] && coverage[method] == 0) {
            const bool own = trnd_gtr_method(method).activity == TRND_GTR_OWN_EXPRESSION;
            trnd_report_warning(&job->report, "%s could rank no regulator, and so equals chance%s.",
                                evaluation_method_names[method],
                                own ? ": give `regulators` or `genes` to name their genes" : "");
        }
    }
    return TRND_OK;
}

static int run(job_t *job)
{
    plan_t plan;
    trnd_trial_t *trials = NULL;
    trnd_context_stage(&job->context, "tables");
    if (job->study.inputs.operons == NULL) {
        trnd_report_warning(
            &job->report,
            "No operons were given, so the operon mates of known targets are among the links to "
            "find. If the organism has operons, that flatters every method.");
    }
    int ret = make_plan(job, &plan);
    if (ret == TRND_OK) {
        ret = read_parts(job, &plan, &trials);
    }
    if (ret == TRND_OK) {
        ret = judge_trials(job, &plan.evaluation, trials);
    }
    if (ret == TRND_OK) {
        ret = evaluation_add_tables(job, &plan.evaluation, trials);
    }
    if (ret == TRND_OK && job_boolean(job, "list_hidden")) {
        ret = evaluation_add_hidden(job, &plan.evaluation);
    }
    trnd_arena_free(&plan.arena);
    return ret;
}

const job_kind_t job_kind_evaluate = {
    .name = "evaluate",
    .question = "Which method works best on my data?",
    .help = "Hides part of the known network, and measures how well each method of reconstruction "
            "finds it again, beside baselines that use no expression. It needs at least 8 samples.",
    .needs = JOB_EXPRESSION | JOB_NETWORK,
    .takes = JOB_OPERONS | JOB_GENES | JOB_GENOME,
    .fewest_samples = MAX((int)TRND_GTR_FEWEST_SAMPLES, (int)TRND_RANKER_FEWEST_SAMPLES),
    .params = params,
    .check = check,
    .memory = memory,
    .run = run,
    .count_parts = count_parts,
    .run_parts = run_parts,
};

#include "core/infer/ranker.h"
#include "server/jobs/job.h"
#include "server/jobs/tables/gtrnetwork.h"
#include "server/jobs/tables/learned.h"
#include "server/jobs/tables/question.h"

static const char *const methods[] = {"learned", TRND_GTR_METHOD_NAMES, NULL};

static const param_t params[] = {
    {"method", PARAM_TEXT,
     "`learned` learns from the known links and is the most accurate; the others are GTRNetwork's "
     "variants, such as its usual E-A-C, and those that start with N need no network.",
     .preset = "learned", .choices = methods},
    {"of_regulators", PARAM_TEXT, "List only the links of these regulators, such as Fur.",
     .list = true},
    {"of_targets", PARAM_TEXT, "List only the links to these genes or operons, such as acrEF.",
     .list = true},
    {"size", PARAM_INTEGER,
     "How many of the best links to list, known ones included; by default the list stops where the "
     "evidence does.",
     .least = 1, .most = 1e8},
    {"all_pairs", PARAM_BOOLEAN, "Also give the score of every regulator with every gene.",
     .advanced = true},
    {0},
};

static bool is_learned(const job_t *job)
{
    return job_choice(job, "method") == 0;
}

static trnd_gtr_method_t variant(const job_t *job)
{
    return trnd_gtr_method(job_choice(job, "method") - 1);
}

static int check_own_genes(job_t *job)
{
    const trnd_study_t *study = &job->study;
    for (size_t r = 0; r < study->regulator_count; r++) {
        if (study->regulators[r].gene_count > 0) {
            return TRND_OK;
        }
    }
    if (study->regulator_count == 0) {
        return TRND_FAIL_FIELD(&job->context.error, "regulators",
                               "the method %s needs a list of `regulators`, or a `network`",
                               job_text(job, "method"));
    }
    return TRND_FAIL_FIELD(&job->context.error, "regulators",
                           "the method %s needs the regulators' own expression, but no regulator "
                           "(such as %.60s) fits a gene (such as %.60s); give an annotation as "
                           "`genes`, or name each one's genes in `regulators`",
                           job_text(job, "method"), study->regulators[0].name, study->genes[0].id);
}

static int check(job_t *job)
{
    const trnd_study_t *study = &job->study;
    trnd_error_t *error = &job->context.error;
    if (study->regulator_count * study->gene_count > UINT32_MAX) {
        return TRND_FAIL(error, TRND_ERR_LIMIT,
                         "%zu regulators by %zu genes is past the limit of %u pairs",
                         study->regulator_count, study->gene_count, UINT32_MAX);
    }
    int ret = TRND_OK;
    if (!is_learned(job) && variant(job).activity == TRND_GTR_OWN_EXPRESSION) {
        ret = check_own_genes(job);
    } else if (study->inputs.network == NULL) {
        ret = TRND_FAIL_FIELD(error, "network",
                              "the method %s needs a `network` of known links; without one, give "
                              "a list of `regulators` and the method N-A-C",
                              job_text(job, "method"));
    }
    return ret == TRND_OK ? question_check(job) : ret;
}

static size_t memory(const job_t *job)
{
    return is_learned(job) ? learned_memory(job) : gtrnetwork_memory(job);
}

static int run(job_t *job)
{
    return is_learned(job) ? learned_run(job) : gtrnetwork_run(job, variant(job));
}

const job_kind_t job_kind_reconstruct = {
    .name = "reconstruct",
    .question = "What else do my regulators control?",
    .help = "Ranks links from regulators to genes by the expression data and the links that are "
            "already known, and gives each regulator's activity in each sample. It takes at least "
            "8 samples, and does best with a hundred or more.",
    .needs = JOB_EXPRESSION,
    .takes = JOB_NETWORK | JOB_OPERONS | JOB_GENES | JOB_GENOME,
    .fewest_samples = MAX((int)TRND_GTR_FEWEST_SAMPLES, (int)TRND_RANKER_FEWEST_SAMPLES),
    .params = params,
    .check = check,
    .memory = memory,
    .run = run,
};

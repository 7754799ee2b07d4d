#include "server/jobs/tables/question.h"

/* Marks the regulators of `of_regulators`, or all if there are none. */
static int mark_regulators(job_t *job, bool *asked)
{
    const size_t count = job_list_size(job, "of_regulators");
    memset(asked, count == 0, job->study.regulator_count);
    for (size_t i = 0; i < count; i++) {
        const char *name = job_list_text(job, "of_regulators", i);
        const uint32_t regulator = trnd_study_find_regulator(&job->study, name);
        if (regulator == TRND_NONE) {
            return TRND_FAIL_FIELD(&job->context.error, "of_regulators",
                                   "\"%.60s\" in `of_regulators` is not the name of one regulator "
                                   "in the network or in `regulators`",
                                   name);
        }
        asked[regulator] = true;
    }
    return TRND_OK;
}

/* Likewise for the genes of `of_targets`. */
static int mark_genes(job_t *job, bool *asked)
{
    const trnd_study_t *study = &job->study;
    const size_t count = job_list_size(job, "of_targets");
    memset(asked, count == 0, study->gene_count);
    for (size_t i = 0; i < count; i++) {
        const char *name = job_list_text(job, "of_targets", i);
        const uint32_t gene = trnd_study_find_gene(study, name);
        const uint32_t operon = trnd_study_find_operon(study, name);
        if (gene != TRND_NONE) {
            asked[gene] = true;
        } else if (operon != TRND_NONE) {
            for (size_t j = 0; j < study->operons[operon].gene_count; j++) {
                asked[study->operons[operon].genes[j]] = true;
            }
        } else {
            return TRND_FAIL_FIELD(&job->context.error, "of_targets",
                                   "\"%.60s\" in `of_targets` is not the name of one measured gene "
                                   "or operon; `genes` and `operons` bring further names",
                                   name);
        }
    }
    return TRND_OK;
}

static int mark_asked(job_t *job, trnd_arena_t *arena, bool **regulators, bool **genes)
{
    *regulators = TRND_NEW(arena, bool, job->study.regulator_count);
    *genes = TRND_NEW(arena, bool, job->study.gene_count);
    int ret = trnd_arena_check(arena, &job->context.error);
    if (ret == TRND_OK) {
        ret = mark_regulators(job, *regulators);
    }
    return ret == TRND_OK ? mark_genes(job, *genes) : ret;
}

int question_check(job_t *job)
{
    trnd_arena_t arena = {0};
    bool *regulators, *genes;
    const int ret = mark_asked(job, &arena, &regulators, &genes);
    trnd_arena_free(&arena);
    return ret;
}

int question_narrow(job_t *job, trnd_scores_t *scores)
{
    if (!job_has(job, "of_regulators") && !job_has(job, "of_targets")) {
        return TRND_OK;
    }
    trnd_arena_t arena = {0};
    bool *regulators, *genes;
    const int ret = mark_asked(job, &arena, &regulators, &genes);
    for (size_t r = 0; ret == TRND_OK && r < job->study.regulator_count; r++) {
        if (scores->row_of[r] != TRND_NONE) {
            float *row = trnd_matrix_row(&scores->values, scores->row_of[r]);
            for (size_t gene = 0; gene < scores->values.columns; gene++) {
                row[gene] = regulators[r] && genes[gene] ? row[gene] : TRND_UNSCORED;
            }
        }
    }
    trnd_arena_free(&arena);
    return ret;
}

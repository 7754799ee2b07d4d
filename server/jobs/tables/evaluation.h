/* The result tables of `evaluate`. `trials` has every trial of the evaluation. */
#ifndef TRND_JOBS_TABLES_EVALUATION_H
#define TRND_JOBS_TABLES_EVALUATION_H

#include "core/infer/evaluate.h"
#include "server/jobs/job.h"

/* By method; then the names that stand for several, and NULL. */
extern const char *const evaluation_method_names[];

/* Adds `performance`, `curves`, `comparisons` and `trials`, and names the best method. */
TRND_MUST_USE int evaluation_add_tables(job_t *job, const trnd_evaluation_t *evaluation,
                                        const trnd_trial_t *trials);

/* Adds `hidden`. */
TRND_MUST_USE int evaluation_add_hidden(job_t *job, const trnd_evaluation_t *evaluation);

#endif

/* The parameters `of_regulators` and `of_targets` of `reconstruct`: what else does Fur control, and
 * what controls acrEF? */
#ifndef TRND_JOBS_TABLES_QUESTION_H
#define TRND_JOBS_TABLES_QUESTION_H

#include "core/infer/shortlist.h"
#include "server/jobs/job.h"

/* Refuses a name that the study does not have. */
TRND_MUST_USE int question_check(job_t *job);

/* Overwrites with TRND_UNSCORED the pairs that were not asked about. */
TRND_MUST_USE int question_narrow(job_t *job, trnd_scores_t *scores);

#endif

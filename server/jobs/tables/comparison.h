/* The samples that an `activity` job compares, from its parameters. */
#ifndef TRND_JOBS_TABLES_COMPARISON_H
#define TRND_JOBS_TABLES_COMPARISON_H

#include "core/activity/contrast.h"
#include "server/jobs/job.h"

/* Refuses a comparison that cannot be made. The study need only be matched. */
TRND_MUST_USE int comparison_from_job(job_t *job, trnd_arena_t *arena,
                                      trnd_comparison_t *comparison);

#endif

/* The result tables of `activity`. */
#ifndef TRND_JOBS_TABLES_CONTRAST_H
#define TRND_JOBS_TABLES_CONTRAST_H

#include "core/activity/contrast.h"
#include "server/jobs/job.h"

/* Adds `contrast` if there was a comparison, then `activities`, `targets` and `regulators`, and
 * counts what they hold for the summary. */
TRND_MUST_USE int contrast_add_tables(job_t *job, const trnd_comparison_t *comparison,
                                      const trnd_contrast_t *contrast);

#endif

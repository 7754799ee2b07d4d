/* The table `activities`, which several kinds have: a row for a regulator, a column for a sample.
 */
#ifndef TRND_JOBS_TABLES_ACTIVITIES_H
#define TRND_JOBS_TABLES_ACTIVITIES_H

#include "server/jobs/job.h"

/* Adds it, with no rows, for `count` of the study's samples: those in `samples`, or the first if
 * that is NULL. `help` is a literal. */
trnd_table_t *activities_add_table(job_t *job, const char *help, const uint32_t *samples,
                                   size_t count);

void activities_add_row(trnd_table_t *table, const char *regulator, const float *values);

/* A list of the names of the genes that code for a regulator, from g_malloc. */
char *activities_own_genes(const trnd_study_t *study, size_t regulator);

#endif

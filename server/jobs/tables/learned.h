/* What `reconstruct` does for the method `learned`. */
#ifndef TRND_JOBS_TABLES_LEARNED_H
#define TRND_JOBS_TABLES_LEARNED_H

#include "server/jobs/job.h"

/* The bytes that learned_run needs beyond the study. */
size_t learned_memory(const job_t *job);

/* Ranks the links, and adds all the job's tables and facts. */
TRND_MUST_USE int learned_run(job_t *job);

#endif

/* How many samples it takes to find links, which is the same for `reconstruct` and `evaluate`. */
#ifndef TRND_JOBS_TABLES_SAMPLE_SIZE_H
#define TRND_JOBS_TABLES_SAMPLE_SIZE_H

#include "server/jobs/job.h"

/* Refuses too few samples for some method, and warns of nearly so few. */
TRND_MUST_USE int sample_size_check(job_t *job);

#endif

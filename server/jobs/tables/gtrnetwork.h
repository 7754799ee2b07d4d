/* What `reconstruct` does for the sixteen variants of GTRNetwork. */
#ifndef TRND_JOBS_TABLES_GTRNETWORK_H
#define TRND_JOBS_TABLES_GTRNETWORK_H

#include "core/infer/gtrnetwork.h"
#include "server/jobs/job.h"

/* The bytes that gtrnetwork_run needs beyond the study. */
size_t gtrnetwork_memory(const job_t *job);

/* Ranks the links, and adds all the job's tables and facts. */
TRND_MUST_USE int gtrnetwork_run(job_t *job, trnd_gtr_method_t method);

#endif

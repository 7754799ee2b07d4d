/* The tables of the kind `motif-scan`. */
#ifndef TRND_JOBS_TABLES_SCAN_H
#define TRND_JOBS_TABLES_SCAN_H

#include "core/motif/scan.h"
#include "server/jobs/job.h"

/* Adds candidates, targets, links, categories, named and regulators. */
TRND_MUST_USE int scan_add_tables(job_t *job, const trnd_scan_options_t *options,
                                  const trnd_scan_t *scan);

#endif

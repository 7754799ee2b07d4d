/* What the three motif kinds say alike. */
#ifndef TRND_JOBS_TABLES_MOTIFS_H
#define TRND_JOBS_TABLES_MOTIFS_H

#include "core/motif/model.h"
#include "server/jobs/job.h"

/* An operon as the operon table spells it, or its one gene as the expression does; "" for
 * TRND_NONE. */
const char *motif_operon(const trnd_study_t *study, uint32_t operon);

/* Likewise, but with a gene's readable name. */
const char *motif_operon_name(const trnd_study_t *study, uint32_t operon);

/* Reports the graph's size, and the regulators that have no operon in it. */
void motif_report_graph(job_t *job, const trnd_graph_t *graph);

/* Warns if the model was not clearly better than chance. */
void motif_warn_of_chance(job_t *job, const trnd_model_t *model);

#endif

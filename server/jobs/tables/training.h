/* The tables of the kind `motif-train`. */
#ifndef TRND_JOBS_TABLES_TRAINING_H
#define TRND_JOBS_TABLES_TRAINING_H

#include "core/motif/model.h"
#include "core/motif/train.h"
#include "server/jobs/job.h"

/* Adds performance and outputs for all the validations, and examples for the best. */
void training_add_tables(job_t *job, const trnd_lesson_t *lesson,
                         const trnd_validation_t *validations, size_t count,
                         const trnd_validation_t *best);

/* Adds the table model, with where it came from. */
void training_add_model(job_t *job, const trnd_lesson_t *lesson, const trnd_model_t *model);

#endif

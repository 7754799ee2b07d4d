/* A trained motif classifier, and the table of fields and values that it is stored as. */
#ifndef TRND_MOTIF_MODEL_H
#define TRND_MOTIF_MODEL_H

#include "core/motif/classifier.h"
#include "core/motif/features.h"
#include "core/motif/performance.h"

enum {
    TRND_MODEL_MOST_REGULATORS = 20
};

/* Its strings belong to whatever it was made from. */
typedef struct {
    trnd_motif_kind_t motif;
    trnd_feature_set_t features;
    trnd_classifier_t classifier;
    const char *folds; /* by which `performance` was measured */
    trnd_estimate_t performance[TRND_METRICS];
    size_t samples; /* that it was trained on */
    bool by_operon; /* whether it was trained with a table of operons; set on reading */
    size_t regulator_count;
    const char *regulators[TRND_MODEL_MOST_REGULATORS]; /* the largest, which mark the organism */
} trnd_model_t;

/* The columns of the table. */
extern const trnd_column_t trnd_model_columns[2];

/* Adds the model's rows to a table with those columns. Every number reads back exactly. */
void trnd_model_write(const trnd_model_t *model, trnd_table_t *table);

/* Adds a row for the reader alone, such as the hash of an input, under "origin.FIELD". */
void trnd_model_add_origin(trnd_table_t *table, const char *field, const char *value);

/* An error names the field at fault. The table must outlive the model. */
TRND_MUST_USE int trnd_model_read(trnd_model_t *model, const trnd_table_t *table,
                                  trnd_error_t *error);

/* Refuses a table that is not a sound model; else reports its motif, features, performance and
 * origin. */
TRND_MUST_USE int trnd_model_check(const trnd_table_t *table, trnd_report_t *report,
                                   trnd_error_t *error);

/* Records the study that a model is trained on. */
void trnd_model_set_study(trnd_model_t *model, const trnd_study_t *study);

/* Refuses a study, matched but perhaps not loaded, on which the model's outputs would mislead. */
TRND_MUST_USE int trnd_model_suits(const trnd_model_t *model, const trnd_study_t *study,
                                   trnd_error_t *error);

#endif

/* What the activity methods share: the model expression = strengths * activities on the known
 * links, and the least-squares fit of either factor given the other. Within core/activity only. */
#ifndef TRND_ACTIVITY_MODEL_H
#define TRND_ACTIVITY_MODEL_H

#include "core/activity/activities.h"
#include "core/activity/normal.h"

/* The model has only the regulators and genes that have a link, and numbers them in its own way. */
typedef struct {
    trnd_activities_t *fit;
    trnd_network_t regulons;  /* the regulators that share the most targets come first */
    uint32_t *regulator_of;   /* the study's number for each regulator */
    uint32_t *gene_of;        /* and for each gene, rising */
    trnd_matrix_t expression; /* centred */
    double total_squares;

    float *strengths; /* by link */
    trnd_matrix_t activities;

    /* A term is a link, seen from its gene. Terms go by gene, then by regulator. */
    size_t *first_term; /* by gene, and one more */
    uint32_t *term_regulators;
    uint32_t *term_of;  /* by link */
    uint32_t *by_terms; /* the genes, by falling number of terms */

    /* Scratch */
    trnd_normal_t normal; /* of the activities; its square also serves the other fit */
    float *term_values;
    trnd_arena_t arena;
} trnd_nca_t;

/* Makes activities of zero, with a row for each regulator that has a link. */
TRND_MUST_USE int trnd_activities_init(trnd_activities_t *activities, const trnd_network_t *network,
                                       size_t samples, trnd_arena_t *arena, trnd_error_t *error);

/* Makes `fit` in `arena`. The strengths start as the known signs, and 1 where there is none. Free
 * `model` whatever the outcome. */
TRND_MUST_USE int trnd_nca_init(trnd_nca_t *model, const trnd_matrix_t *expression,
                                const trnd_network_t *network, trnd_arena_t *arena,
                                trnd_activities_t *fit, trnd_error_t *error);

static inline size_t trnd_nca_terms(const trnd_nca_t *model, size_t gene)
{
    return model->first_term[gene + 1] - model->first_term[gene];
}

/* Copies a value for each link to `term_values`. */
void trnd_nca_fill_terms(trnd_nca_t *model, const float *by_link);

/* Scales each regulator's strengths to a mean square of 1, and fits the activities to them with a
 * penalty of `ridge` times their squares. */
TRND_MUST_USE int trnd_nca_fit_activities(trnd_nca_t *model, float ridge, trnd_context_t *context);

/* Fits the strengths to the activities, and sets the share of the variance that is explained. */
TRND_MUST_USE int trnd_nca_fit_strengths(trnd_nca_t *model, trnd_context_t *context);

/* Copies both factors to `fit`, with each activity given its scale and direction (activities.h),
 * which leaves their product as it is. */
void trnd_nca_settle(const trnd_nca_t *model);

void trnd_nca_free(trnd_nca_t *model);

#endif

/* What the activity methods share: the model expression = strengths * activities on the known
 * links, and the least-squares fit of either factor given the other. Within core/activity only. */
#ifndef TRND_ACTIVITY_MODEL_H
#define TRND_ACTIVITY_MODEL_H

#include "core/activity/activities.h"

/* A link, seen from its gene. */
typedef struct {
    uint32_t link;
    uint32_t place; /* of its regulator, in the order of elimination */
    float strength; /* a copy, close at hand */
} trnd_nca_term_t;

typedef struct {
    trnd_activities_t *fit;

    /* The network without its unlinked regulators and genes. Its regulators are the rows of the
     * activities, its targets are the rows of `expression`, and its links keep their order. */
    trnd_network_t regulons;
    trnd_matrix_t expression; /* centred */
    double total_squares;

    uint32_t *order;        /* of elimination: the regulators by rising number of targets */
    trnd_nca_term_t *terms; /* by gene, then by place */
    size_t *first_term;     /* by gene, and one more */
    size_t most_terms;      /* of one gene */
    bool *overlap;          /* places by places: whether they share a target */

    /* Scratch */
    trnd_matrix_t square;  /* places by places */
    float *explained;      /* by gene */
    trnd_matrix_t systems; /* one gene's equations, for each worker */
    trnd_arena_t arena;
} trnd_nca_t;

/* Makes activities of zero, with a row for each regulator that has a link. */
TRND_MUST_USE int trnd_activities_init(trnd_activities_t *activities, const trnd_network_t *network,
                                       size_t samples, trnd_arena_t *arena, trnd_error_t *error);

/* Makes `fit` in `arena`, with the known signs as its strengths, and 1 where there is none. Free
 * `model` whatever the outcome. */
TRND_MUST_USE int trnd_nca_init(trnd_nca_t *model, const trnd_matrix_t *expression,
                                const trnd_network_t *network, trnd_arena_t *arena,
                                trnd_activities_t *fit, trnd_context_t *context);

/* Scales each regulator's strengths to a mean square of 1, and fits the activities to them with a
 * penalty of `ridge` times their squares. */
TRND_MUST_USE int trnd_nca_fit_activities(trnd_nca_t *model, float ridge, trnd_context_t *context);

/* Fits the strengths to the activities, and sets the share of the variance that is explained. */
TRND_MUST_USE int trnd_nca_fit_strengths(trnd_nca_t *model, trnd_context_t *context);

/* Gives each activity its scale and direction (activities.h), which leaves the product as it is. */
void trnd_nca_settle(trnd_nca_t *model);

void trnd_nca_free(trnd_nca_t *model);

#endif

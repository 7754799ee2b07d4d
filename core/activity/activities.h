/* What every estimate of regulators' activities returns.
 *
 * The model is expression = strengths * activities, in log2 units about each gene's mean, where a
 * strength is zero unless the link is known. It leaves each activity's scale and direction open.
 * The scale is set so that a regulator's strengths have a mean size of 1: an activity is then the
 * log2 change that it causes in a typical target. The direction is set by the known signs.
 */
#ifndef TRND_ACTIVITY_ACTIVITIES_H
#define TRND_ACTIVITY_ACTIVITIES_H

#include "core/base/context.h"
#include "core/base/matrix.h"
#include "core/base/names.h"
#include "core/base/network.h"

/* A view: an arena owns the arrays. */
typedef struct {
    trnd_matrix_t values;   /* a centred row for each regulator that has an activity, by samples */
    uint32_t *regulator_of; /* by row, rising */
    uint32_t *row_of;       /* by regulator; TRND_NONE if it has no activity */
    bool *directed;         /* by row; if not, no known sign tells the activity from its negative */

    trnd_network_t network; /* the links that were fitted */
    float *strengths;       /* for each of those */

    double explained;  /* gNCA-r and SIMPLS: the share of the linked genes' variance */
    size_t rounds;     /* gNCA-r: how many it took */
    size_t components; /* FastNCA and SIMPLS: how many were kept */
} trnd_activities_t;

/* Each method estimates an activity for every regulator that has a link. `expression` has a row for
 * each of the network's possible targets, and need not be centred. The network must outlive the
 * result. Any number of samples and regulators will do, but see identifiable.h. */
typedef int trnd_activity_fn(const trnd_matrix_t *expression, const trnd_network_t *network,
                             trnd_arena_t *arena, trnd_activities_t *activities,
                             trnd_context_t *context);

/* gNCA-r: alternating least squares. */
TRND_MUST_USE trnd_activity_fn trnd_gnca;

/* The bytes that it needs at its peak. */
size_t trnd_gnca_memory(const trnd_network_t *network, size_t samples);

/* FastNCA: one SVD, and a projection for each regulator. */
TRND_MUST_USE trnd_activity_fn trnd_fastnca;

/* SIMPLS: partial least squares on the known signs, with the components chosen by cross-validation.
 */
TRND_MUST_USE trnd_activity_fn trnd_simpls;

/* No estimate: the mean expression of the genes that code for each regulator, which are its targets
 * in `network`. The result has no fitted links. */
TRND_MUST_USE trnd_activity_fn trnd_own_expression;

#endif

/* Whether the data support a listed link beyond chance. */
#ifndef TRND_INFER_SUPPORT_H
#define TRND_INFER_SUPPORT_H

#include "core/base/context.h"
#include "core/infer/shortlist.h"

/* The false discovery rate up to which a link passes. */
#define TRND_SUPPORT_CUTOFF 0.05

/* Empty when zeroed. It keeps what it has prepared of each gene from one list to the next. */
typedef struct {
    /* For each link of the last list; NAN where there was no witness. */
    double *q;         /* against the null that the gene's values fall on the samples at random */
    double *stability; /* the chance that it would pass in a resample of the samples */

    trnd_matrix_t draws;  /* sorted normal values */
    trnd_matrix_t normal; /* each gene's values, replaced by a row of those */
    bool *prepared;       /* by gene */
} trnd_support_t;

/* Tests each link's target against witnesses[i], a centred row (witness.h) or NULL. The list was
 * picked from `pairs` pairs. Known and new links have their own false discovery rates. */
TRND_MUST_USE int trnd_support_links(trnd_support_t *support, const trnd_study_t *study,
                                     const trnd_shortlist_t *list, const float *const *witnesses,
                                     size_t pairs, trnd_arena_t *arena, trnd_context_t *context);

#endif

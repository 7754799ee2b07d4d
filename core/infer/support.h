/* Whether the data support a listed link beyond chance. */
#ifndef TRND_INFER_SUPPORT_H
#define TRND_INFER_SUPPORT_H

#include "core/base/context.h"
#include "core/infer/shortlist.h"

/* The false discovery rate up to which a link passes. */
#define TRND_SUPPORT_CUTOFF 0.05

/* NAN where there is no witness. */
typedef struct {
    double q;         /* against the null that the gene's values fall on the samples at random */
    double stability; /* the chance that the link would pass in a resample of the samples */
} trnd_support_t;

/* Fills support[i] by testing each link's target against witnesses[i], a centred row (witness.h) or
 * NULL. The list was picked from `pairs` pairs. Known and new links are judged apart. */
TRND_MUST_USE int trnd_support_links(const trnd_study_t *study, const trnd_shortlist_t *list,
                                     const float *const *witnesses, size_t pairs,
                                     trnd_support_t *support, trnd_context_t *context);

#endif

/* Which regulators changed between two conditions? */
#ifndef TRND_ACTIVITY_CONTRAST_H
#define TRND_ACTIVITY_CONTRAST_H

#include "core/activity/footprint_fit.h"
#include "core/base/context.h"

/* What to compare. With no controls and no ratios there is no comparison, only activities. */
typedef struct {
    const uint32_t *samples; /* of the study: the controls, then the tests */
    size_t controls;
    size_t tests;
    bool ratios;    /* there are no controls, and each value is a log ratio of test to control */
    size_t batches; /* how many batches the samples were centred in; 0 if they were not */
    size_t fewest_targets;
} trnd_comparison_t;

static inline bool trnd_comparison_tests(const trnd_comparison_t *comparison)
{
    return comparison->controls > 0 || comparison->ratios;
}

/* All but `score` are NAN where there was nothing to test. */
typedef struct {
    double change;       /* of the activity: log2, test less control */
    double error;        /* of the change, from the replicates */
    double p_replicates; /* that the activity differs no more than replicates do */
    double p_targets;    /* that the targets changed no more than other operons */
    double score;        /* the change in standard errors, by the stricter test; NAN if untested */
    double q;
} trnd_verdict_t;

/* A view: an arena owns the arrays. */
typedef struct {
    trnd_footprints_t footprints;
    /* Genes by the comparison's samples, NAN where missing; less each gene's mean unless ratios. */
    trnd_matrix_t values;
    /* Of those values. With controls, their mean activity is 0. */
    trnd_footprint_fit_t by_sample;

    /* NULL without a comparison. */
    float *changes;           /* by gene: log2, or NAN */
    trnd_verdict_t *verdicts; /* by the footprints' rows */

    /* NULL with one. By link, for regulators with a footprint: of the target on the activity. */
    double *slopes;
} trnd_contrast_t;

/* The study is loaded. */
TRND_MUST_USE int trnd_contrast(const trnd_study_t *study, const trnd_comparison_t *comparison,
                                trnd_arena_t *arena, trnd_contrast_t *contrast,
                                trnd_context_t *context);

#endif

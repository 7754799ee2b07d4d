/* GTRNetwork (Fu, Jarboe and Dickerson 2011): scores each regulator with each gene, in three
 * stages.
 *
 *     trnd_gtr_prepare      once for a study
 *     trnd_gtr_activities   from any network over the study
 *     trnd_gtr_relevance    of each activity to each gene
 *     trnd_gtr_finish       with the correction for background, if the method has it
 *
 * The stages only read the preparation, so threads may share it.
 */
#ifndef TRND_INFER_GTRNETWORK_H
#define TRND_INFER_GTRNETWORK_H

#include "core/activity/activities.h"
#include "core/activity/identifiable.h"
#include "core/infer/scores.h"
#include "core/measure/apmi.h"
#include "core/read/study.h"

typedef enum {
    TRND_GTR_GNCA,           /* E */
    TRND_GTR_SIMPLS,         /* P */
    TRND_GTR_FASTNCA,        /* S */
    TRND_GTR_OWN_EXPRESSION, /* N */
    TRND_GTR_ACTIVITIES,
} trnd_gtr_activity_t;

typedef enum {
    TRND_GTR_APMI,    /* A */
    TRND_GTR_PEARSON, /* C: the squared coefficient */
    TRND_GTR_RELEVANCES,
} trnd_gtr_relevance_t;

typedef struct {
    trnd_gtr_activity_t activity;
    trnd_gtr_relevance_t relevance;
    bool corrected; /* C or N */
} trnd_gtr_method_t;

/* For a list of choices. */
#define TRND_GTR_METHOD_NAMES                                                                 \
    "E-A-C", "E-A-N", "E-C-C", "E-C-N", "P-A-C", "P-A-N", "P-C-C", "P-C-N", "S-A-C", "S-A-N", \
        "S-C-C", "S-C-N", "N-A-C", "N-A-N", "N-C-C", "N-C-N"

enum {
    TRND_GTR_METHODS = 16,
    TRND_GTR_FEWEST_SAMPLES = TRND_APMI_FEWEST_SAMPLES,
};

/* The method at this place in that list. */
static inline trnd_gtr_method_t trnd_gtr_method(size_t index)
{
    return (trnd_gtr_method_t){(trnd_gtr_activity_t)(index / 4),
                               (trnd_gtr_relevance_t)(index / 2 % 2), index % 2 == 0};
}

/* What depends on expression alone. Start with {.study = study}, which is loaded. */
typedef struct {
    const trnd_study_t *study;
    trnd_apmi_rows_t ranked;
    trnd_matrix_t unit;
} trnd_gtr_t;

/* Prepares the genes for one measure of relevance; call it for each that will be used. */
TRND_MUST_USE int trnd_gtr_prepare(trnd_gtr_t *gtr, trnd_gtr_relevance_t relevance,
                                   trnd_arena_t *arena, trnd_context_t *context);

typedef struct {
    trnd_gtr_activity_t method;
    trnd_activities_t activities; /* they may have no row at all */
    trnd_removal_t *removals;     /* by regulator; NULL unless the method is gNCA-r or FastNCA */
} trnd_gtr_fit_t;

/* A regulator's own expression takes nothing from `network`. */
TRND_MUST_USE int trnd_gtr_activities(const trnd_gtr_t *gtr, trnd_gtr_activity_t method,
                                      const trnd_network_t *network, trnd_arena_t *arena,
                                      trnd_gtr_fit_t *fit, trnd_context_t *context);

/* Makes `scores`, with the rows of the fit's activities and a column for each gene. None is below
 * 0. A regulator's own expression scores 0 with its own genes. */
TRND_MUST_USE int trnd_gtr_relevance(const trnd_gtr_t *gtr, trnd_gtr_relevance_t relevance,
                                     const trnd_gtr_fit_t *fit, trnd_arena_t *arena,
                                     trnd_matrix_t *scores, trnd_context_t *context);

/* Turns that relevance into the method's scores, in place. A regulator's own expression leaves its
 * own genes TRND_UNSCORED. */
TRND_MUST_USE int trnd_gtr_finish(const trnd_gtr_t *gtr, bool corrected, const trnd_gtr_fit_t *fit,
                                  trnd_matrix_t *scores, trnd_context_t *context);

/* The bytes that a preparation for both measures needs, and that the stages after it need for one
 * method. The study need only be matched. */
size_t trnd_gtr_memory(const trnd_study_t *study);
size_t trnd_gtr_fit_memory(const trnd_study_t *study);

#endif

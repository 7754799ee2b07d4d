/* How features add up to the log odds that a regulator controls an operon. */
#ifndef TRND_INFER_RANKER_MODEL_H
#define TRND_INFER_RANKER_MODEL_H

#include "core/infer/ranker/features.h"

/* The kinds of evidence that a user is shown. */
typedef enum {
    TRND_SOURCE_REGULON_SIZE,
    TRND_SOURCE_EXPRESSION,
    TRND_SOURCE_OWN_EXPRESSION,
    TRND_SOURCE_POSITION,
    TRND_SOURCE_PARTNERS,
    TRND_SOURCE_OPERON,
    TRND_SOURCE_PROMOTER,
    TRND_SOURCES,
} trnd_source_t;

enum {
    TRND_MODEL_FEWEST_EXAMPLES = 30,
};

/* Evidence counts differently for a local regulator and a global one, so each feature's weight is a
 * straight line in trnd_regulon_scale. */
typedef struct {
    float weights[TRND_FEATURES];
    float slopes[TRND_FEATURES];
    size_t examples; /* known pairs whose regulator has another */
    bool learned;    /* if not, there were too few, and all but the constant's weight are fixed */
} trnd_model_t;

/* Fits the model to tell the network's pairs from the rest. `sheets` has one for each thread. */
TRND_MUST_USE int trnd_model_fit(trnd_model_t *model, const trnd_features_t *features,
                                 trnd_sheet_t *sheets, trnd_context_t *context);

/* Fills the sheet for a regulator that has a link: its features, and their log odds. */
void trnd_model_apply(const trnd_model_t *model, const trnd_features_t *features, size_t regulator,
                      trnd_sheet_t *sheet);

/* Fills `parts` with each source's share in one operon's log odds, from a filled sheet. `typical`
 * is the mean of each feature over the sheet: what that scores is put down to the regulon's size.
 */
void trnd_model_explain(const trnd_model_t *model, const trnd_sheet_t *sheet,
                        const float typical[TRND_FEATURES], size_t operon,
                        float parts[TRND_SOURCES]);

#endif

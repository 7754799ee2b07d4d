/* The evidence about each pair of a regulator and an operon.
 *
 * No feature sees whether its own pair is in the network. A known pair thus looks just as it would
 * if it alone were hidden, and the known pairs can teach a model what a missing link looks like.
 */
#ifndef TRND_INFER_RANKER_FEATURES_H
#define TRND_INFER_RANKER_FEATURES_H

#include "core/base/cpu.h"
#include "core/infer/ranker/curves.h"
#include "core/infer/ranker/partners.h"
#include "core/infer/ranker/prepared.h"

/* Each is scaled so that a weight of 1 would be a large one. */
typedef enum {
    TRND_FEATURE_CONSTANT,
    TRND_FEATURE_REGULON_SHARE, /* of all operons, in logs */
    TRND_FEATURE_REGULON_UNITY, /* how alike its members are: a tight regulon grows less */

    TRND_FEATURE_KERNEL,   /* the kernel regression's prediction */
    TRND_FEATURE_KERNEL_Z, /* that, in units of its spread over random regulons of this size */
    TRND_FEATURE_LINEAR_Z, /* the same for the size of the signed linear regression's */
    TRND_FEATURE_OPPOSED,  /* the linear regression finds it where the kernel rules it out */

    TRND_FEATURE_OWN_LIKENESS, /* to the operon of the regulator's own gene */

    TRND_FEATURE_OWN_OPERON,
    TRND_FEATURE_OWN_OPERON_Z, /* times the kernel's z: either reason alone is nearly enough */
    TRND_FEATURE_BESIDE_OWN,
    TRND_FEATURE_NEAR_OWN,
    TRND_FEATURE_FACING_OWN,
    TRND_FEATURE_NEAR_TARGETS,
    TRND_FEATURE_FACING_TARGET,

    TRND_FEATURE_PARTNERS, /* how often the operon's other regulators work with this one */

    TRND_FEATURE_OPERON_LENGTH,
    TRND_FEATURE_SEVERAL_GENES,

    TRND_FEATURE_PROMOTER, /* the first of them */
    TRND_FEATURES = TRND_FEATURE_PROMOTER + TRND_PROMOTER_FEATURES,
} trnd_feature_t;

/* What the features of one network are made from. It points into itself, so it must not be moved;
 * an arena owns the arrays. */
typedef struct {
    const trnd_ranker_t *ranker;
    size_t count; /* of the features: without a genome, they stop short of the promoter's */
    trnd_cpu_t level;
    trnd_network_t network; /* over operons */
    trnd_partners_t partners;
    float *coverage; /* by link: the share of the operon's genes that are known targets */
    float *signs;    /* by link: its sign, or a weaker guess from its regulator's others */

    /* Regulators by operons. */
    trnd_matrix_t kernel;
    trnd_matrix_t linear;
    trnd_promoter_evidence_t promoters; /* if the ranker has them */
} trnd_features_t;

/* `network` is over the study's genes. */
TRND_MUST_USE int trnd_features_init(trnd_features_t *features, const trnd_ranker_t *ranker,
                                     const trnd_network_t *network, trnd_arena_t *arena,
                                     trnd_context_t *context);

/* The features of one regulator with every operon, and a thread's room to work on them. */
typedef struct {
    trnd_matrix_t values; /* features by operons */
    float *others;        /* by operon: how many known targets the regulator has besides it */
    float *log_odds;      /* by operon: for the model to fill */
    float *scratch;
} trnd_sheet_t;

/* One for each of `count` threads. Check the arena before use. */
trnd_sheet_t *trnd_sheets_new(const trnd_features_t *features, size_t count, trnd_arena_t *arena);

/* The regulator has a link. */
void trnd_features_fill(const trnd_features_t *features, size_t regulator, trnd_sheet_t *sheet);

/* A regulon's size on the features' scale: 0 for a dozen operons. */
float trnd_regulon_scale(float targets);

/* A smoother's prediction in units of its spread over random regulons that have `share` of the
 * operons, squashed. `length` is the smoother's for that operon. */
static inline float trnd_regression_z(float prediction, float length, float share)
{
    return trnd_squash(prediction / (sqrtf(share + 1e-6F) * length + 1e-6F));
}

#endif

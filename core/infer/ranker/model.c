/* The fit is by pseudo-likelihood (Besag 1975): each pair's label is predicted from all the others,
 * which needs no folds. Unknown pairs far outnumber known ones, and nearly all are easy, so they
 * are sampled, the hard ones densely, and weighted back. */
#include "core/infer/ranker/model.h"

#include <cblas.h>

#include "core/base/random.h"
#include "core/infer/ranker/logistic.h"

enum {
    MOST_TERMS = 2 * TRND_FEATURES, /* each feature has a weight, and then a slope */
    MOST_KNOWN_EXAMPLES = 5000,
    UNKNOWN_PER_KNOWN = 16,
    FEWEST_UNKNOWN = 24, /* for each regulator */
};

/* What it costs to move away from the fixed weights. */
static const float LOOSE = 0.1F;
static const float GUESS_STIFFNESS = 15;
static const float WEIGHT_STIFFNESS = 200;
static const float SLOPE_STIFFNESS = 600;
static const float RIGID = 1e9F;

typedef struct {
    trnd_source_t source;
    float weight;
    float slope;
} preset_t;

/* Where each fit starts: typical values for bacteria, rounded. A fit takes every link not yet
 * found for a false one, so partners start lower than fits put them and a trusted match higher:
 * that finds more hidden links. */
#define PROMOTER(name) (TRND_FEATURE_PROMOTER + TRND_PROMOTER_##name)
static const preset_t presets[TRND_FEATURES] = {
    [TRND_FEATURE_CONSTANT] = {TRND_SOURCE_REGULON_SIZE, -7.1F, 0.4F},
    [TRND_FEATURE_REGULON_SHARE] = {TRND_SOURCE_REGULON_SIZE, 1.1F, -0.1F},
    [TRND_FEATURE_REGULON_UNITY] = {TRND_SOURCE_REGULON_SIZE, -0.3F, -0.1F},
    [TRND_FEATURE_KERNEL] = {TRND_SOURCE_EXPRESSION, 0.4F, 0},
    [TRND_FEATURE_KERNEL_Z] = {TRND_SOURCE_EXPRESSION, 1.0F, -0.1F},
    [TRND_FEATURE_LINEAR_Z] = {TRND_SOURCE_EXPRESSION, 0.3F, 0},
    [TRND_FEATURE_OPPOSED] = {TRND_SOURCE_EXPRESSION, 0.9F, 0},
    [TRND_FEATURE_OWN_LIKENESS] = {TRND_SOURCE_OWN_EXPRESSION, 0.1F, 0},
    [TRND_FEATURE_OWN_OPERON] = {TRND_SOURCE_POSITION, 1.1F, -0.3F},
    [TRND_FEATURE_OWN_OPERON_Z] = {TRND_SOURCE_POSITION, -0.2F, 0},
    [TRND_FEATURE_BESIDE_OWN] = {TRND_SOURCE_POSITION, 0.4F, -0.2F},
    [TRND_FEATURE_NEAR_OWN] = {TRND_SOURCE_POSITION, 0.2F, -0.1F},
    [TRND_FEATURE_FACING_OWN] = {TRND_SOURCE_POSITION, 0.4F, -0.1F},
    [TRND_FEATURE_NEAR_TARGETS] = {TRND_SOURCE_POSITION, 0.4F, -0.1F},
    [TRND_FEATURE_FACING_TARGET] = {TRND_SOURCE_POSITION, 0.1F, 0},
    [TRND_FEATURE_PARTNERS] = {TRND_SOURCE_PARTNERS, 0.5F, -0.2F},
    [TRND_FEATURE_OPERON_LENGTH] = {TRND_SOURCE_OPERON, 0.4F, 0},
    [TRND_FEATURE_SEVERAL_GENES] = {TRND_SOURCE_OPERON, 0.3F, 0.1F},
    [PROMOTER(MATCH)] = {TRND_SOURCE_PROMOTER, 0.7F, -0.1F},
    [PROMOTER(TRUSTED_MATCH)] = {TRND_SOURCE_PROMOTER, 0.9F, -0.1F},
    [PROMOTER(STRONG_MATCH)] = {TRND_SOURCE_PROMOTER, -0.3F, -0.1F},
    [PROMOTER(WORDS)] = {TRND_SOURCE_PROMOTER, 0.1F, 0},
    [PROMOTER(TRUSTED_WORDS)] = {TRND_SOURCE_PROMOTER, 0.1F, 0},
    [PROMOTER(AT_SHARE)] = {TRND_SOURCE_PROMOTER, 0, 0},
    [PROMOTER(SHARED)] = {TRND_SOURCE_PROMOTER, 0.4F, -0.1F},
};

static float value(const trnd_sheet_t *sheet, size_t feature, size_t operon)
{
    return trnd_matrix_row(&sheet->values, feature)[operon];
}

static void weights_for(const trnd_model_t *model, float targets, float weights[TRND_FEATURES])
{
    const float scale = trnd_regulon_scale(targets);
    for (size_t feature = 0; feature < TRND_FEATURES; feature++) {
        weights[feature] = model->weights[feature] + scale * model->slopes[feature];
    }
}

void trnd_model_apply(const trnd_model_t *model, const trnd_features_t *features, size_t regulator,
                      trnd_sheet_t *sheet)
{
    const size_t size = trnd_regulon_size(&features->network, regulator);
    const int count = (int)features->count;
    const int operons = (int)sheet->values.columns;
    float weights[TRND_FEATURES];
    trnd_features_fill(features, regulator, sheet);
    weights_for(model, (float)size, weights);
    cblas_sgemv(CblasRowMajor, CblasTrans, count, operons, 1.0F, sheet->values.values, operons,
                weights, 1, 0.0F, sheet->log_odds, 1);

    weights_for(model, (float)size - 1, weights);
    for (size_t i = 0; i < size; i++) {
        const uint32_t operon = trnd_regulon(&features->network, regulator)[i].target;
        sheet->log_odds[operon] =
            cblas_sdot(count, weights, 1, sheet->values.values + operon, operons);
    }
}

void trnd_model_explain(const trnd_model_t *model, const trnd_sheet_t *sheet,
                        const float typical[TRND_FEATURES], size_t operon,
                        float parts[TRND_SOURCES])
{
    float weights[TRND_FEATURES];
    weights_for(model, sheet->others[operon], weights);
    for (size_t source = 0; source < TRND_SOURCES; source++) {
        parts[source] = 0;
    }
    for (size_t feature = 0; feature < sheet->values.rows; feature++) {
        parts[TRND_SOURCE_REGULON_SIZE] += weights[feature] * typical[feature];
        parts[presets[feature].source] +=
            weights[feature] * (value(sheet, feature, operon) - typical[feature]);
    }
}

/* Drawing the examples */

typedef struct {
    const trnd_model_t *model; /* with the fixed weights, which tell hard pairs from easy ones */
    const trnd_features_t *features;
    trnd_sheet_t *sheets;
    double density; /* the share of known pairs to take */
    size_t *first;  /* by regulator: where its examples start */
    trnd_examples_t examples;
} sampling_t;

static double unknown_quota(const sampling_t *sampling, size_t size)
{
    return FEWEST_UNKNOWN + UNKNOWN_PER_KNOWN * sampling->density * (double)size;
}

static void add_example(const sampling_t *sampling, size_t row, const trnd_sheet_t *sheet,
                        size_t operon, bool known, double chance)
{
    const float scale = trnd_regulon_scale(sheet->others[operon]);
    float *terms = trnd_matrix_row(&sampling->examples.terms, row);
    for (size_t feature = 0; feature < sheet->values.rows; feature++) {
        terms[2 * feature] = value(sheet, feature, operon);
        terms[2 * feature + 1] = scale * terms[2 * feature];
    }
    sampling->examples.positive[row] = known;
    sampling->examples.counts[row] = (float)(1 / chance);
}

/* Systematic sampling: a pair is taken whenever the running sum of chances passes a whole number.
 */
static int sample_regulator(void *shared, size_t regulator, size_t worker, trnd_context_t *context)
{
    const sampling_t *sampling = shared;
    trnd_sheet_t *sheet = &sampling->sheets[worker];
    const size_t size = trnd_regulon_size(&sampling->features->network, regulator);
    const size_t operons = sheet->values.columns;
    if (size == 0) {
        return TRND_OK;
    }
    trnd_model_apply(sampling->model, sampling->features, regulator, sheet);
    float *hardness = sheet->log_odds;
    double total = 1e-30;
    for (size_t operon = 0; operon < operons; operon++) {
        hardness[operon] = trnd_logistic(hardness[operon]);
        total += sheet->others[operon] < (float)size ? 0 : hardness[operon];
    }

    const double quota = unknown_quota(sampling, size);
    const double start = ldexp((double)(trnd_random_mix(context->seed, regulator) >> 11), -53);
    double sums[2] = {start, start};
    size_t row = sampling->first[regulator];
    for (size_t operon = 0; operon < operons; operon++) {
        const bool known = sheet->others[operon] < (float)size;
        const double share = 0.75 * hardness[operon] / total + 0.25 / (double)operons;
        const double chance = known ? sampling->density : MIN(quota * share, 1);
        sums[known] += chance;
        /* Without its only link, a regulator would not have been ranked at all. */
        if (sums[known] >= 1 && sheet->others[operon] > 0) {
            sums[known] -= 1;
            add_example(sampling, row++, sheet, operon, known, chance);
        }
    }
    return TRND_OK;
}

static int draw_examples(sampling_t *sampling, trnd_arena_t *arena, trnd_context_t *context)
{
    const trnd_network_t *network = &sampling->features->network;
    sampling->density = MIN(MOST_KNOWN_EXAMPLES / (double)network->link_count, 1);
    sampling->first = TRND_NEW(arena, size_t, network->regulator_count);
    int ret = trnd_arena_check(arena, &context->error);
    size_t rows = 0;
    for (size_t regulator = 0; ret == TRND_OK && regulator < network->regulator_count;
         regulator++) {
        const size_t size = trnd_regulon_size(network, regulator);
        const double expected = sampling->density * (double)size + unknown_quota(sampling, size);
        sampling->first[regulator] = rows;
        rows += size > 0 ? (size_t)expected + 3 : 0;
    }
    sampling->examples = trnd_examples_new(arena, rows, 2 * sampling->features->count);
    ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_for(network->regulator_count, sample_regulator, sampling, context);
    }
    return ret;
}

/* Fitting */

/* The fixed weights do not hold for an order of genes that is only guessed. */
static bool is_guess(const trnd_features_t *features, size_t feature)
{
    return presets[feature].source == TRND_SOURCE_POSITION && features->ranker->layout.guessed;
}

static void start_model(trnd_model_t *model, const trnd_features_t *features)
{
    *model = (trnd_model_t){0};
    for (size_t feature = 0; feature < TRND_FEATURES; feature++) {
        if (!is_guess(features, feature)) {
            model->weights[feature] = presets[feature].weight;
            model->slopes[feature] = presets[feature].slope;
        }
    }
    for (size_t regulator = 0; regulator < features->network.regulator_count; regulator++) {
        const size_t size = trnd_regulon_size(&features->network, regulator);
        model->examples += size > 1 ? size : 0;
    }
    model->learned = model->examples >= TRND_MODEL_FEWEST_EXAMPLES;
}

static int fit_examples(trnd_model_t *model, const trnd_features_t *features,
                        const trnd_examples_t *examples, trnd_context_t *context)
{
    float weights[MOST_TERMS];
    float stiffness[MOST_TERMS];
    for (size_t feature = 0; feature < TRND_FEATURES; feature++) {
        weights[2 * feature] = model->weights[feature];
        weights[2 * feature + 1] = model->slopes[feature];
        const float firmness = is_guess(features, feature) ? GUESS_STIFFNESS : WEIGHT_STIFFNESS;
        stiffness[2 * feature] = model->learned ? firmness : RIGID;
        stiffness[2 * feature + 1] = model->learned ? SLOPE_STIFFNESS : RIGID;
    }
    stiffness[2 * (size_t)TRND_FEATURE_CONSTANT] = LOOSE;
    const int ret = trnd_logistic_fit(examples, stiffness, weights, context);
    for (size_t feature = 0; feature < TRND_FEATURES; feature++) {
        model->weights[feature] = weights[2 * feature];
        model->slopes[feature] = weights[2 * feature + 1];
    }
    return ret;
}

int trnd_model_fit(trnd_model_t *model, const trnd_features_t *features, trnd_sheet_t *sheets,
                   trnd_context_t *context)
{
    start_model(model, features);
    if (model->examples == 0) {
        return TRND_OK;
    }
    trnd_arena_t scratch = {0};
    sampling_t sampling = {.model = model, .features = features, .sheets = sheets};
    int ret = draw_examples(&sampling, &scratch, context);
    if (ret == TRND_OK) {
        ret = fit_examples(model, features, &sampling.examples, context);
    }
    trnd_arena_free(&scratch);
    return ret;
}

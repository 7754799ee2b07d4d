#include "core/motif/classifier.h"

#include <cblas.h>
#include <glib.h>
#include <string.h>

#include "core/base/svd.h"

static const double KEPT_VARIANCE = 0.999;

/* A copy of the batch's features less their means, with the padding left at 0. */
static trnd_matrix_t centre(const trnd_classifier_t *classifier, const trnd_batch_t *batch,
                            trnd_arena_t *arena)
{
    trnd_matrix_t centred = trnd_matrix_new(arena, batch->inputs.rows, batch->inputs.columns);
    for (size_t feature = 0; !arena->failed && feature < centred.rows; feature++) {
        const float *from = trnd_matrix_row(&batch->inputs, feature);
        float *into = trnd_matrix_row(&centred, feature);
        for (size_t i = 0; i < batch->count; i++) {
            into[i] = from[i] - classifier->means[feature];
        }
    }
    return centred;
}

static void find_means(trnd_classifier_t *classifier, const trnd_batch_t *train)
{
    for (size_t feature = 0; feature < classifier->features; feature++) {
        const float *values = trnd_matrix_row(&train->inputs, feature);
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t i = 0; i < train->count; i++) {
            sum += values[i];
        }
        classifier->means[feature] = (float)(sum / (double)train->count);
    }
}

static int find_components(trnd_classifier_t *classifier, const trnd_matrix_t *centred,
                           trnd_error_t *error)
{
    const size_t features = classifier->features;
    float vectors[TRND_MOST_INPUTS * TRND_MOST_INPUTS];
    float variances[TRND_MOST_INPUTS];
    trnd_matrix_t scatter = {features, features, vectors};
    trnd_matrix_multiply_rows(centred, centred, &scatter);
    int ret = trnd_eigen(&scatter, variances, error);
    if (ret != TRND_OK) {
        return ret;
    }
    const double wanted = KEPT_VARIANCE * cblas_sasum((int)features, variances, 1);
    size_t count = 0;
    for (double kept = 0; count == 0 || (count < features && kept < wanted); count++) {
        memcpy(classifier->components[count], vectors + count * features, features * sizeof(float));
        kept += variances[count];
    }
    classifier->perceptron.inputs = count;
    return TRND_OK;
}

static trnd_batch_t project(const trnd_classifier_t *classifier, const trnd_batch_t *batch,
                            const trnd_matrix_t *centred, trnd_arena_t *arena)
{
    trnd_batch_t scores = *batch;
    scores.inputs = trnd_matrix_new(arena, classifier->perceptron.inputs, centred->columns);
    if (!arena->failed && batch->count > 0) {
        const int columns = (int)centred->columns;
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)scores.inputs.rows, columns,
                    (int)centred->rows, 1, classifier->components[0], TRND_MOST_INPUTS,
                    centred->values, columns, 0, scores.inputs.values, columns);
    }
    return scores;
}

static void find_ranges(trnd_classifier_t *classifier, const trnd_batch_t *scores)
{
    for (size_t component = 0; component < scores->inputs.rows; component++) {
        const float *values = trnd_matrix_row(&scores->inputs, component);
        float low = values[0];
        float high = values[0];
#pragma omp simd reduction(min : low) reduction(max : high)
        for (size_t i = 0; i < scores->count; i++) {
            low = MIN(low, values[i]);
            high = MAX(high, values[i]);
        }
        classifier->lows[component] = low;
        classifier->highs[component] = high;
    }
}

/* A component's score s becomes the input (s - middle) * gain. */
typedef struct {
    float middle;
    float gain;
} scale_t;

static scale_t scale_of(const trnd_classifier_t *classifier, size_t component)
{
    const float low = classifier->lows[component];
    const float high = classifier->highs[component];
    return (scale_t){(low + high) / 2, high > low ? 2 / (high - low) : 0};
}

static void rescale(const trnd_classifier_t *classifier, trnd_batch_t *scores)
{
    for (size_t component = 0; component < scores->inputs.rows; component++) {
        const scale_t scale = scale_of(classifier, component);
        float *values = trnd_matrix_row(&scores->inputs, component);
        for (size_t i = 0; i < scores->count; i++) {
            values[i] = (values[i] - scale.middle) * scale.gain;
        }
    }
}

/* Fits the components and their scales, and replaces both batches by the perceptron's inputs. */
static int reduce(trnd_classifier_t *classifier, trnd_batch_t *train, trnd_batch_t *stop,
                  trnd_arena_t *arena, trnd_error_t *error)
{
    find_means(classifier, train);
    const trnd_matrix_t train_centred = centre(classifier, train, arena);
    const trnd_matrix_t stop_centred = centre(classifier, stop, arena);
    int ret = trnd_arena_check(arena, error);
    if (ret == TRND_OK) {
        ret = find_components(classifier, &train_centred, error);
    }
    if (ret == TRND_OK) {
        *train = project(classifier, train, &train_centred, arena);
        *stop = project(classifier, stop, &stop_centred, arena);
        ret = trnd_arena_check(arena, error);
    }
    if (ret == TRND_OK) {
        find_ranges(classifier, train);
        rescale(classifier, train);
        rescale(classifier, stop);
    }
    return ret;
}

int trnd_classifier_fit(trnd_classifier_t *classifier, const trnd_batch_t *train,
                        const trnd_batch_t *stop, gsl_rng *random, trnd_error_t *error)
{
    *classifier = (trnd_classifier_t){.features = train->inputs.rows};
    trnd_arena_t arena = {0};
    trnd_batch_t train_inputs = *train;
    trnd_batch_t stop_inputs = *stop;
    int ret = reduce(classifier, &train_inputs, &stop_inputs, &arena, error);
    if (ret == TRND_OK) {
        ret = trnd_perceptron_train(&classifier->perceptron, &train_inputs, &stop_inputs, random,
                                    error);
    }
    trnd_arena_free(&arena);
    return ret;
}

trnd_perceptron_t trnd_classifier_flatten(const trnd_classifier_t *classifier)
{
    const size_t components = classifier->perceptron.inputs;
    const size_t features = classifier->features;
    trnd_perceptron_t flat = {.inputs = features};
    const float *from = classifier->perceptron.weights;
    float *into = flat.weights;
    for (size_t unit = 0; unit < TRND_HIDDEN_UNITS; unit++) {
        double weights[TRND_MOST_INPUTS] = {0};
        double bias = from[components];
        for (size_t component = 0; component < components; component++) {
            const scale_t scale = scale_of(classifier, component);
            const double weight = (double)from[component] * scale.gain;
            bias -= weight * scale.middle;
            for (size_t feature = 0; feature < features; feature++) {
                weights[feature] += weight * classifier->components[component][feature];
            }
        }
        for (size_t feature = 0; feature < features; feature++) {
            into[feature] = (float)weights[feature];
            bias -= weights[feature] * classifier->means[feature];
        }
        into[features] = (float)bias;
        from += components + 1;
        into += features + 1;
    }
    memcpy(into, from, (TRND_HIDDEN_UNITS + 1) * sizeof *into);
    return flat;
}

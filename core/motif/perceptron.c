/* Training is Levenberg-Marquardt on the sum of squared errors (Hagan and Menhaj 1994). GSL's
 * driver is not used because it works in doubles, at half the speed.
 *
 * The loss has a slight penalty on the weights. It hardly moves a cross-validation, but the top of
 * a scan is made of extreme inputs, where an unpenalised fit says something else for every seed.
 *
 * The loops run across examples and never sum over them, so they vectorise without changing a bit
 * of the result.
 */
#include "core/motif/perceptron.h"

#include <cblas.h>
#include <glib.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "core/motif/gram.h"

enum {
    MOST_STEPS = 100,
    PATIENCE = 6, /* steps without a new best on the examples for stopping */
};

static const float SATURATED = 9; /* where tanh is 1 in floats */
static const float DECAY_PER_EXAMPLE = 1e-3F;
static const float FIRST_DAMPING = 1;
static const float MOST_DAMPING = 1e9F;
static const double LEAST_GAIN = 1e-4; /* that counts as a new best, as a share of the loss */

trnd_batch_t trnd_batch_new(trnd_arena_t *arena, size_t inputs, size_t count)
{
    const size_t padded = (count + TRND_LANES - 1) / TRND_LANES * TRND_LANES;
    const trnd_matrix_t values = trnd_matrix_new(arena, inputs, padded);
    return (trnd_batch_t){count, values, TRND_NEW(arena, float, padded)};
}

/* The lesser of |x| and `most`. Integers order as positive floats do, and unlike a comparison of
 * floats, which may trap, theirs does not keep a loop from vectorising. */
TRND_INLINE float size_up_to(float x, float most)
{
    union {
        float real;
        int32_t bits;
    } size = {fabsf(x)}, limit = {most};
    size.bits = MIN(size.bits, limit.bits);
    return size.real;
}

/* tanh to float precision: Lambert's continued fraction gives p / q for half the argument, and the
 * doubling formula the rest. */
TRND_INLINE void squash(float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const float half = size_up_to(values[i], SATURATED) / 2;
        const float s = half * half;
        const float p = half * (135135 + s * (17325 + s * (378 + s)));
        const float q = 135135 + s * (62370 + s * (3150 + s * 28));
        values[i] = copysignf(1 - (q - p) * (q - p) / (p * p + q * q), values[i]);
    }
}

/* Fills the hidden units' sums, biases included, for TRND_LANES examples from `inputs` on. */
typedef void weigh_fn(const float *weights, size_t count, const float *inputs, size_t stride,
                      float *hidden);

/* Sums stay in registers only if they are vectors of the processor's own width, `parts` at a time.
 * A macro, as C has no other way to vary the vector's type. */
#define DEFINE_WEIGH(target, name, width, parts)                                                  \
    target TRND_INLINE void name(const float *weights, size_t count, const float *inputs,         \
                                 size_t stride, float *hidden)                                    \
    {                                                                                             \
        typedef float vector_t __attribute__((vector_size((width) * sizeof(float)), aligned(4))); \
        for (size_t lane = 0; lane < TRND_LANES; lane += (width) * (parts)) {                     \
            vector_t sums[TRND_HIDDEN_UNITS][parts] = {0};                                        \
            for (size_t i = 0; i < count; i++) {                                                  \
                const vector_t *input = (const vector_t *)(inputs + i * stride + lane);           \
                for (size_t unit = 0; unit < TRND_HIDDEN_UNITS; unit++) {                         \
                    for (size_t part = 0; part < (parts); part++) {                               \
                        sums[unit][part] += weights[unit * (count + 1) + i] * input[part];        \
                    }                                                                             \
                }                                                                                 \
            }                                                                                     \
            for (size_t unit = 0; unit < TRND_HIDDEN_UNITS; unit++) {                             \
                vector_t *output = (vector_t *)(hidden + unit * TRND_LANES + lane);               \
                for (size_t part = 0; part < (parts); part++) {                                   \
                    output[part] = sums[unit][part] + weights[unit * (count + 1) + count];        \
                }                                                                                 \
            }                                                                                     \
        }                                                                                         \
    }

DEFINE_WEIGH(, weigh_portable, 4, 4)
DEFINE_WEIGH(TRND_AVX2, weigh_avx2, 8, 4)
DEFINE_WEIGH(TRND_AVX512, weigh_avx512, 16, 2)

TRND_INLINE void fire_output(const float *restrict weights, const float *restrict hidden,
                             float *restrict outputs)
{
    for (size_t lane = 0; lane < TRND_LANES; lane++) {
        float sum = 0;
        for (size_t unit = 0; unit < TRND_HIDDEN_UNITS; unit++) {
            sum += weights[unit] * hidden[unit * TRND_LANES + lane];
        }
        outputs[lane] = sum + weights[TRND_HIDDEN_UNITS];
    }
    squash(outputs, TRND_LANES);
}

/* The slopes of one unit's weights, given the slope `by_sum` of its weighted sum. */
TRND_INLINE void spread_slope(const float *restrict by_sum, size_t count,
                              const float *restrict inputs, size_t stride, float *restrict slopes,
                              size_t slope_stride)
{
    for (size_t i = 0; i < count; i++) {
#pragma omp simd
        for (size_t lane = 0; lane < TRND_LANES; lane++) {
            slopes[i * slope_stride + lane] = by_sum[lane] * inputs[i * stride + lane];
        }
    }
    memcpy(slopes + count * slope_stride, by_sum, TRND_LANES * sizeof *by_sum);
}

/* `slopes` may be NULL. */
TRND_INLINE void run(weigh_fn *weigh, const trnd_perceptron_t *perceptron,
                     const trnd_matrix_t *inputs, float *outputs, float *slopes)
{
    const size_t count = perceptron->inputs;
    const size_t stride = inputs->columns;
    const size_t last = TRND_HIDDEN_UNITS * (count + 1);
    for (size_t first = 0; first < stride; first += TRND_LANES) {
        float hidden[TRND_HIDDEN_UNITS * TRND_LANES];
        weigh(perceptron->weights, count, inputs->values + first, stride, hidden);
        squash(hidden, G_N_ELEMENTS(hidden));
        fire_output(perceptron->weights + last, hidden, outputs + first);
        if (slopes == NULL) {
            continue;
        }

        float by_output[TRND_LANES];
        for (size_t lane = 0; lane < TRND_LANES; lane++) {
            by_output[lane] = 1 - outputs[first + lane] * outputs[first + lane];
        }
        spread_slope(by_output, TRND_HIDDEN_UNITS, hidden, TRND_LANES,
                     slopes + last * stride + first, stride);
        for (size_t unit = 0; unit < TRND_HIDDEN_UNITS; unit++) {
            const float *own = hidden + unit * TRND_LANES;
            float by_unit[TRND_LANES];
            for (size_t lane = 0; lane < TRND_LANES; lane++) {
                by_unit[lane] = by_output[lane] * perceptron->weights[last + unit] *
                                (1 - own[lane] * own[lane]);
            }
            spread_slope(by_unit, count, inputs->values + first, stride,
                         slopes + unit * (count + 1) * stride + first, stride);
        }
    }
}

typedef void run_fn(const trnd_perceptron_t *, const trnd_matrix_t *, float *, float *);

static void run_portable(const trnd_perceptron_t *perceptron, const trnd_matrix_t *inputs,
                         float *outputs, float *slopes)
{
    run(weigh_portable, perceptron, inputs, outputs, slopes);
}

TRND_AVX2 static void run_avx2(const trnd_perceptron_t *perceptron, const trnd_matrix_t *inputs,
                               float *outputs, float *slopes)
{
    run(weigh_avx2, perceptron, inputs, outputs, slopes);
}

TRND_AVX512 static void run_avx512(const trnd_perceptron_t *perceptron, const trnd_matrix_t *inputs,
                                   float *outputs, float *slopes)
{
    run(weigh_avx512, perceptron, inputs, outputs, slopes);
}

static run_fn *const runners[TRND_CPU_LEVELS] = {run_portable, run_avx2, run_avx512};

void trnd_perceptron_run(const trnd_perceptron_t *perceptron, const trnd_matrix_t *inputs,
                         trnd_cpu_t level, float *outputs)
{
    runners[level](perceptron, inputs, outputs, NULL);
}

void trnd_perceptron_slopes(const trnd_perceptron_t *perceptron, const trnd_matrix_t *inputs,
                            trnd_cpu_t level, float *outputs, trnd_matrix_t *slopes)
{
    runners[level](perceptron, inputs, outputs, slopes->values);
}

typedef struct {
    const trnd_batch_t *train;
    trnd_cpu_t level;
    trnd_perceptron_t now;
    float decay;
    float damping;
    float *errors;
    trnd_matrix_t slopes; /* J */
    float *curvature;     /* J J' */
    float *factor;
} trainer_t;

/* Turns the outputs in `errors` into errors, and returns the sum of their squares. */
static double sum_errors(const trnd_batch_t *batch, float *errors)
{
    cblas_saxpy((int)batch->count, -1, batch->wanted, 1, errors, 1);
    return cblas_dsdot((int)batch->count, errors, 1, errors, 1);
}

double trnd_perceptron_loss(const trnd_perceptron_t *perceptron, const trnd_batch_t *batch,
                            trnd_cpu_t level, float *errors)
{
    trnd_perceptron_run(perceptron, &batch->inputs, level, errors);
    return sum_errors(batch, errors);
}

static double penalty(const trainer_t *trainer, const trnd_perceptron_t *perceptron)
{
    const int size = (int)trnd_perceptron_size(perceptron);
    return trainer->decay * cblas_dsdot(size, perceptron->weights, 1, perceptron->weights, 1);
}

/* Takes one step, with as much damping as it needs to lower the loss; false if none does. */
static bool step(trainer_t *trainer)
{
    const trnd_matrix_t *slopes = &trainer->slopes;
    const int size = (int)slopes->rows;
    const int count = (int)trainer->train->count;
    trnd_perceptron_slopes(&trainer->now, &trainer->train->inputs, trainer->level, trainer->errors,
                           &trainer->slopes);
    const double loss =
        sum_errors(trainer->train, trainer->errors) + penalty(trainer, &trainer->now);
    float gradient[TRND_MOST_WEIGHTS];
    memcpy(gradient, trainer->now.weights, sizeof gradient);
    cblas_sgemv(CblasRowMajor, CblasNoTrans, size, count, 1, slopes->values, (int)slopes->columns,
                trainer->errors, 1, trainer->decay, gradient, 1);
    /* The padding must add nothing. */
    for (size_t row = 0; row < slopes->rows; row++) {
        memset(trnd_matrix_row(slopes, row) + count, 0,
               (slopes->columns - (size_t)count) * sizeof(float));
    }
    trnd_gram(slopes, trainer->level, trainer->curvature);

    while (trainer->damping < MOST_DAMPING) {
        float change[TRND_MOST_WEIGHTS];
        memcpy(change, gradient, slopes->rows * sizeof *change);
        memcpy(trainer->factor, trainer->curvature, slopes->rows * slopes->rows * sizeof(float));
        for (size_t i = 0; i < slopes->rows; i++) {
            trainer->factor[i * slopes->rows + i] += trainer->decay + trainer->damping;
        }
        if (LAPACKE_sposv_work(LAPACK_COL_MAJOR, 'L', size, 1, trainer->factor, size, change,
                               size) == 0) {
            trnd_perceptron_t next = trainer->now;
            cblas_saxpy(size, -1, change, 1, next.weights, 1);
            const double errors =
                trnd_perceptron_loss(&next, trainer->train, trainer->level, trainer->errors);
            if (errors + penalty(trainer, &next) < loss) {
                trainer->now = next;
                trainer->damping = MAX(trainer->damping / 10, trainer->decay / 10);
                return true;
            }
        }
        trainer->damping *= 10;
    }
    return false;
}

int trnd_perceptron_train(trnd_perceptron_t *perceptron, const trnd_batch_t *train,
                          const trnd_batch_t *stop, gsl_rng *random, trnd_error_t *error)
{
    trnd_arena_t arena = {0};
    trainer_t trainer = {.train = train, .level = trnd_cpu_level(), .damping = FIRST_DAMPING};
    trainer.decay = DECAY_PER_EXAMPLE * (float)train->count;
    trainer.now.inputs = train->inputs.rows;
    const size_t size = trnd_perceptron_size(&trainer.now);
    trainer.errors = TRND_NEW(&arena, float, MAX(train->inputs.columns, stop->inputs.columns));
    trainer.slopes = trnd_matrix_new(&arena, size, train->inputs.columns);
    trainer.curvature = TRND_NEW(&arena, float, size *size);
    trainer.factor = TRND_NEW(&arena, float, size *size);
    int ret = trnd_arena_check(&arena, error);
    if (ret == TRND_OK) {
        for (size_t i = 0; i < size; i++) {
            trainer.now.weights[i] = (float)(gsl_rng_uniform(random) - 0.5);
        }
        const trnd_batch_t *judge = stop->count > 0 ? stop : train;
        *perceptron = trainer.now;
        double least = INFINITY;
        for (size_t steps = 0, idle = 0; steps < MOST_STEPS && idle < PATIENCE && step(&trainer);
             steps++) {
            const double now =
                trnd_perceptron_loss(&trainer.now, judge, trainer.level, trainer.errors);
            idle = now < least * (1 - LEAST_GAIN) ? 0 : idle + 1;
            if (idle == 0) {
                *perceptron = trainer.now;
                least = now;
            }
        }
    }
    trnd_arena_free(&arena);
    return ret;
}

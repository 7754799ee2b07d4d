/* Samples are brought to one depth by the median of ratios (Anders and Huber 2010, Genome Biology
 * 11:R106). A missing value takes no part in its gene's mean or in its sample's median. */
#include "core/read/expression/normalise.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/base/cpu.h"

/* Logarithms are summed in these units, as integers, so that their order cannot matter. */
static const float LOG_UNIT = 0x1p-23F;

enum {
    FEWEST_REFERENCES = 10, /* genes, and percent of the genes */
    SAMPLE_BLOCK = 32,      /* two cache lines of floats */
    WIDE_BLOCK = 256,       /* of genes, or of samples to be summed */
    FRACTION_BITS = FLT_MANT_DIG - 1,
};

/* Positive floats sort as their bits do, and NAN comes after them. */
typedef union {
    float value;
    int32_t bits;
} number_t;

typedef enum {
    FIND_REFERENCES,
    FIND_MEDIANS,
    FIND_MEANS,
    FIND_TOTALS,
    TAKE_LOGS,
} step_t;

/* What the threads share. */
typedef struct {
    trnd_matrix_t *values;
    float offset;
    float *references; /* by gene: its geometric mean, or for totals its plain one */
    float *depths;     /* by sample */
    int32_t *ratios;   /* for each worker and gene, the bits of SAMPLE_BLOCK ratios */
    step_t step;
} job_t;

/* Unlike log2f it is vectorised, with the same bits on any processor. It sums the series of artanh
 * for a fraction within a factor of the root of 2 from 1. A value is first made positive and
 * finite.
 */
TRND_INLINE float plain_log2(float value)
{
    int32_t bits = (number_t){value}.bits;
    bits = MAX(bits, (number_t){FLT_MIN}.bits);
    bits = MIN(bits, (number_t){FLT_MAX}.bits);
    const int32_t exponent = (bits - (number_t){(float)M_SQRT1_2}.bits) >> FRACTION_BITS;
    const float fraction = (number_t){.bits = bits - exponent * (1 << FRACTION_BITS)}.value;
    const float x = (fraction - 1) / (fraction + 1);
    const float square = x * x;
    const float tail = square * (1.0F / 3 + square * (1.0F / 5 + square * (1.0F / 7 + square / 9)));
    return (float)exponent + (float)(2 * M_LOG2E) * (x + x * tail);
}

/* The value if it is positive, and otherwise 0. Its bits are masked, since the compiler would
 * branch on a choice between floats. */
TRND_INLINE float positive_part(float value)
{
    return (number_t){.bits = (number_t){value}.bits & -(int32_t)(value > 0)}.value;
}

TRND_INLINE int32_t count_present(const float *row, size_t samples)
{
    int32_t present = 0;
    for (size_t sample = 0; sample < samples; sample++) {
        present += isnan(row[sample]) ? 0 : 1;
    }
    return present;
}

/* A gene's geometric mean, or 0 if it has a zero. */
TRND_INLINE float find_reference(const float *row, size_t samples)
{
    int32_t zeros = 0;
    for (size_t sample = 0; sample < samples; sample++) {
        zeros += row[sample] <= 0;
    }
    if (zeros > 0) {
        return 0;
    }
    int64_t logs = 0;
    for (size_t sample = 0; sample < samples; sample++) {
        logs += (int32_t)(plain_log2(row[sample]) / LOG_UNIT) & -(int32_t)(row[sample] > 0);
    }
    return (float)exp2((double)logs * LOG_UNIT / count_present(row, samples));
}

/* Finds the lower middle ratio of each sample of a block, a bit at a time from the top. Counting is
 * vectorised over the samples, which makes it several times faster than a selection by swaps. */
TRND_INLINE void find_lower(const int32_t *ratios, size_t genes, const int32_t *counts,
                            int32_t *lower)
{
    for (int32_t bit = 1 << 30; bit > 0; bit /= 2) {
        int32_t below[SAMPLE_BLOCK] = {0};
        for (size_t gene = 0; gene < genes; gene++) {
#pragma omp simd
            for (size_t i = 0; i < SAMPLE_BLOCK; i++) {
                below[i] += ratios[gene * SAMPLE_BLOCK + i] < (lower[i] | bit);
            }
        }
        for (size_t i = 0; i < SAMPLE_BLOCK; i++) {
            lower[i] |= below[i] <= (counts[i] - 1) / 2 ? bit : 0;
        }
    }
}

/* The upper middle is the lower one again, or else the next larger ratio. */
TRND_INLINE void find_upper(const int32_t *ratios, size_t genes, const int32_t *counts,
                            const int32_t *lower, int32_t *upper)
{
    int32_t reached[SAMPLE_BLOCK] = {0};
    uint32_t gaps[SAMPLE_BLOCK];
    memset(gaps, UINT8_MAX, sizeof gaps);
    for (size_t gene = 0; gene < genes; gene++) {
#pragma omp simd
        for (size_t i = 0; i < SAMPLE_BLOCK; i++) {
            const int32_t ratio = ratios[gene * SAMPLE_BLOCK + i];
            const uint32_t gap = (uint32_t)(ratio - lower[i] - 1); /* wraps round unless larger */
            reached[i] += ratio <= lower[i];
            gaps[i] = gap < gaps[i] ? gap : gaps[i];
        }
    }
    for (size_t i = 0; i < SAMPLE_BLOCK; i++) {
        upper[i] =
            reached[i] > counts[i] / 2 ? lower[i] : (int32_t)((uint32_t)lower[i] + gaps[i] + 1);
    }
}

TRND_INLINE void depths_by_median(const job_t *job, size_t first, size_t samples, size_t worker)
{
    const trnd_matrix_t *values = job->values;
    int32_t *ratios = job->ratios + worker * values->rows * SAMPLE_BLOCK;
    int32_t counts[SAMPLE_BLOCK] = {0};
    size_t genes = 0;
    for (size_t gene = 0; gene < values->rows; gene++) {
        const float reference = job->references[gene];
        if (reference > 0) {
            const float *row = trnd_matrix_row(values, gene) + first;
#pragma omp simd
            for (size_t i = 0; i < samples; i++) {
                ratios[genes * SAMPLE_BLOCK + i] = (number_t){fabsf(row[i] / reference)}.bits;
                counts[i] += isnan(row[i]) ? 0 : 1;
            }
            genes++;
        }
    }
    int32_t lower[SAMPLE_BLOCK] = {0};
    int32_t upper[SAMPLE_BLOCK];
    find_lower(ratios, genes, counts, lower);
    find_upper(ratios, genes, counts, lower, upper);
    for (size_t i = 0; i < samples; i++) {
        job->depths[first + i] =
            ((number_t){.bits = lower[i]}.value + (number_t){.bits = upper[i]}.value) / 2;
    }
}

/* The sum is taken in a fixed number of lanes, so that it is the same on any processor. */
TRND_INLINE float find_mean(const float *row, size_t samples)
{
    float sums[SAMPLE_BLOCK] = {0};
    size_t sample = 0;
    for (; sample + SAMPLE_BLOCK <= samples; sample += SAMPLE_BLOCK) {
#pragma omp simd
        for (size_t i = 0; i < SAMPLE_BLOCK; i++) {
            sums[i] += positive_part(row[sample + i]);
        }
    }
    float sum = 0;
    for (size_t i = 0; i < SAMPLE_BLOCK; i++) {
        sum += sums[i] + (sample + i < samples ? positive_part(row[sample + i]) : 0);
    }
    return sum / (float)count_present(row, samples);
}

/* For sparse counts: a sample's total, over that of the means of the genes that it has. */
TRND_INLINE void depths_by_total(const job_t *job, size_t first, size_t samples)
{
    double totals[WIDE_BLOCK] = {0};
    double expected[WIDE_BLOCK] = {0};
    for (size_t gene = 0; gene < job->values->rows; gene++) {
        const float *row = trnd_matrix_row(job->values, gene) + first;
        const float mean = job->references[gene];
        for (size_t i = 0; i < samples; i++) {
            totals[i] += positive_part(row[i]);
            expected[i] += positive_part(mean + 0 * row[i]);
        }
    }
    for (size_t i = 0; i < samples; i++) {
        job->depths[first + i] = (float)(totals[i] / expected[i]);
    }
}

TRND_INLINE void take_logs(float *row, const float *depths, size_t samples, float offset)
{
    for (size_t sample = 0; sample < samples; sample++) {
        /* Arithmetic in place of branches: a negative value becomes 0, and NAN stays NAN. */
        const float raised = row[sample] / 2 + fabsf(row[sample]) / 2;
        row[sample] = plain_log2(raised / depths[sample] + offset) + 0 * raised;
    }
}

/* The range is of samples for the depths, and otherwise of genes. */
TRND_INLINE int run_step(const job_t *job, size_t first, size_t end, size_t worker)
{
    if (job->step == FIND_MEDIANS) {
        depths_by_median(job, first, end - first, worker);
        return TRND_OK;
    }
    if (job->step == FIND_TOTALS) {
        depths_by_total(job, first, end - first);
        return TRND_OK;
    }
    const size_t samples = job->values->columns;
    for (size_t gene = first; gene < end; gene++) {
        float *row = trnd_matrix_row(job->values, gene);
        if (job->step == TAKE_LOGS) {
            take_logs(row, job->depths, samples, job->offset);
        } else {
            job->references[gene] =
                job->step == FIND_MEANS ? find_mean(row, samples) : find_reference(row, samples);
        }
    }
    return TRND_OK;
}

static int run_portable(void *job, size_t first, size_t end, size_t worker, trnd_context_t *context)
{
    (void)context;
    return run_step(job, first, end, worker);
}

TRND_AVX2 static int run_avx2(void *job, size_t first, size_t end, size_t worker,
                              trnd_context_t *context)
{
    (void)context;
    return run_step(job, first, end, worker);
}

TRND_AVX512 static int run_avx512(void *job, size_t first, size_t end, size_t worker,
                                  trnd_context_t *context)
{
    (void)context;
    return run_step(job, first, end, worker);
}

static int run(job_t *job, step_t step, trnd_context_t *context)
{
    static trnd_range_fn *const runs[TRND_CPU_LEVELS] = {run_portable, run_avx2, run_avx512};
    const bool by_samples = step == FIND_MEDIANS || step == FIND_TOTALS;
    job->step = step;
    return trnd_parallel_ranges(by_samples ? job->values->columns : job->values->rows,
                                step == FIND_MEDIANS ? SAMPLE_BLOCK : WIDE_BLOCK,
                                runs[trnd_cpu_level()], job, context);
}

static int normalise(job_t *job, const char **method, trnd_context_t *context)
{
    const trnd_matrix_t *values = job->values;
    int ret = run(job, FIND_REFERENCES, context);
    size_t references = 0;
    for (size_t gene = 0; gene < values->rows; gene++) {
        references += job->references[gene] > 0;
    }
    if (references >= FEWEST_REFERENCES && 100 * references >= FEWEST_REFERENCES * values->rows) {
        *method = "median ratio";
        ret = ret == TRND_OK ? run(job, FIND_MEDIANS, context) : ret;
    } else {
        *method = "total";
        ret = ret == TRND_OK ? run(job, FIND_MEANS, context) : ret;
        ret = ret == TRND_OK ? run(job, FIND_TOTALS, context) : ret;
    }
    /* A sample with nothing to go by is left as deep as it is. */
    for (size_t sample = 0; sample < values->columns; sample++) {
        job->depths[sample] = isnormal(job->depths[sample]) ? job->depths[sample] : 1;
    }
    return ret == TRND_OK ? run(job, TAKE_LOGS, context) : ret;
}

int trnd_normalise(trnd_scale_t scale, const trnd_reader_t *reader)
{
    trnd_matrix_t *values = &reader->input->values;
    trnd_context_t context = trnd_reader_context(reader);
    trnd_arena_t arena = {0};
    job_t job = {
        .values = values,
        .offset = scale.offset,
        .references = TRND_NEW(&arena, float, values->rows),
        .depths = TRND_NEW(&arena, float, values->columns),
        .ratios = TRND_NEW(&arena, int32_t, context.threads * SAMPLE_BLOCK * values->rows),
    };
    const char *method;
    int ret = trnd_arena_check(&arena, &context.error);
    if (ret == TRND_OK) {
        ret = normalise(&job, &method, &context);
    }
    if (ret == TRND_OK) {
        trnd_report_note(reader->report,
                         "The values were read as %s, normalised by each sample's %s, and turned "
                         "into log2(x + %g).",
                         trnd_scale_names[scale.kind], method, scale.offset);
    } else {
        *reader->error = context.error;
    }
    trnd_arena_free(&arena);
    return ret;
}

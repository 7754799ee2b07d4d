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
    SAMPLE_BLOCK = 16,      /* a cache line of floats */
    GENE_BLOCK = 256,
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
    TAKE_LOGS,
} step_t;

/* What the threads share. */
typedef struct {
    trnd_matrix_t *values;
    float offset;
    float *references; /* by gene */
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

/* A gene's geometric mean, or 0 if it has a zero. */
TRND_INLINE float find_reference(const float *row, size_t samples)
{
    int64_t logs = 0;
    int32_t present = 0;
    int32_t positive = 0;
    for (size_t sample = 0; sample < samples; sample++) {
        const int32_t counts = row[sample] > 0;
        logs += (int32_t)(plain_log2(row[sample]) / LOG_UNIT) * counts;
        positive += counts;
        present += isnan(row[sample]) ? 0 : 1;
    }
    return positive == present ? (float)exp2((double)logs * LOG_UNIT / present) : 0;
}

/* Finds the two middle ratios of each sample of a block, a bit at a time from the top. Counting is
 * vectorised over the samples, which makes it several times faster than a selection by swaps. */
TRND_INLINE void find_middles(const int32_t *ratios, size_t genes, const int32_t *counts,
                              int32_t *lower, int32_t *upper)
{
    for (int32_t bit = 1 << 30; bit > 0; bit /= 2) {
        int32_t below_lower[SAMPLE_BLOCK] = {0};
        int32_t below_upper[SAMPLE_BLOCK] = {0};
        for (size_t gene = 0; gene < genes; gene++) {
#pragma omp simd
            for (size_t i = 0; i < SAMPLE_BLOCK; i++) {
                below_lower[i] += ratios[gene * SAMPLE_BLOCK + i] < (lower[i] | bit);
                below_upper[i] += ratios[gene * SAMPLE_BLOCK + i] < (upper[i] | bit);
            }
        }
        for (size_t i = 0; i < SAMPLE_BLOCK; i++) {
            lower[i] |= below_lower[i] <= (counts[i] - 1) / 2 ? bit : 0;
            upper[i] |= below_upper[i] <= counts[i] / 2 ? bit : 0;
        }
    }
}

TRND_INLINE void depths_by_median(const job_t *job, size_t first, size_t samples, size_t worker)
{
    int32_t *ratios = job->ratios + worker * job->values->rows * SAMPLE_BLOCK;
    int32_t counts[SAMPLE_BLOCK] = {0};
    size_t genes = 0;
    for (size_t gene = 0; gene < job->values->rows; gene++) {
        const float *row = trnd_matrix_row(job->values, gene) + first;
        const float reference = job->references[gene];
        for (size_t i = 0; reference > 0 && i < samples; i++) {
            ratios[genes * SAMPLE_BLOCK + i] = (number_t){fabsf(row[i] / reference)}.bits;
            counts[i] += isnan(row[i]) ? 0 : 1;
        }
        genes += reference > 0;
    }
    int32_t lower[SAMPLE_BLOCK] = {0};
    int32_t upper[SAMPLE_BLOCK] = {0};
    find_middles(ratios, genes, counts, lower, upper);
    for (size_t i = 0; i < samples; i++) {
        job->depths[first + i] =
            ((number_t){.bits = lower[i]}.value + (number_t){.bits = upper[i]}.value) / 2;
    }
}

/* For sparse counts: a sample's total, over that of the means of the genes that it has. */
static void depths_by_total(const trnd_matrix_t *values, double *totals, double *expected,
                            float *depths)
{
    for (size_t gene = 0; gene < values->rows; gene++) {
        const float *row = trnd_matrix_row(values, gene);
        float sum = 0;
        int32_t present = 0;
#pragma omp simd reduction(+ : sum, present)
        for (size_t sample = 0; sample < values->columns; sample++) {
            const float count = row[sample] > 0 ? row[sample] : 0;
            totals[sample] += count;
            sum += count;
            present += isnan(row[sample]) ? 0 : 1;
        }
        const float mean = sum / (float)present;
        for (size_t sample = 0; sample < values->columns; sample++) {
            expected[sample] += isnan(row[sample]) ? 0 : mean;
        }
    }
    for (size_t sample = 0; sample < values->columns; sample++) {
        depths[sample] = (float)(totals[sample] / expected[sample]);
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

/* The range is of samples for the medians, and otherwise of genes. */
TRND_INLINE int run_step(const job_t *job, size_t first, size_t end, size_t worker)
{
    const trnd_matrix_t *values = job->values;
    if (job->step == FIND_MEDIANS) {
        depths_by_median(job, first, end - first, worker);
        return TRND_OK;
    }
    for (size_t gene = first; gene < end; gene++) {
        if (job->step == FIND_REFERENCES) {
            job->references[gene] = find_reference(trnd_matrix_row(values, gene), values->columns);
        } else {
            take_logs(trnd_matrix_row(values, gene), job->depths, values->columns, job->offset);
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
    const bool by_samples = step == FIND_MEDIANS;
    job->step = step;
    return trnd_parallel_ranges(by_samples ? job->values->columns : job->values->rows,
                                by_samples ? SAMPLE_BLOCK : GENE_BLOCK, runs[trnd_cpu_level()], job,
                                context);
}

/* `sums` has room for two for each sample. */
static int normalise(job_t *job, double *sums, const char **method, trnd_context_t *context)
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
        depths_by_total(values, sums, sums + values->columns, job->depths);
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
    double *sums = TRND_NEW(&arena, double, 2 * values->columns);
    const char *method;
    int ret = trnd_arena_check(&arena, &context.error);
    if (ret == TRND_OK) {
        ret = normalise(&job, sums, &method, &context);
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

/* Samples are brought to one depth by the median of ratios (Anders and Huber 2010, Genome Biology
 * 11:R106). A missing value takes no part in its gene's mean or in its sample's median. */
#include "core/read/expression/normalise.h"

#include <float.h>
#include <math.h>

#include "core/base/order.h"

/* A double this far from 1 can still be multiplied by any float. */
static const double SAFE_PRODUCT = 1e250;

enum {
    FEWEST_REFERENCES = 10, /* genes, and percent of the genes */
    SAMPLE_BLOCK = 16,      /* a cache line of floats */
    GENE_BLOCK = 256,
};

/* Sets each gene's geometric mean, or 0 if it has a zero; returns how many have one. */
static size_t find_references(const trnd_matrix_t *values, float *references)
{
    size_t count = 0;
    for (size_t gene = 0; gene < values->rows; gene++) {
        const float *row = trnd_matrix_row(values, gene);
        double logs = 0;
        double product = 1; /* of the values since the last logarithm, which is slow */
        size_t present = 0;
        for (size_t sample = 0; sample < values->columns && isfinite(logs); sample++) {
            if (!isnan(row[sample])) {
                product *= row[sample] > 0 ? row[sample] : 0;
                present++;
            }
            if (product > SAFE_PRODUCT || product < 1 / SAFE_PRODUCT) {
                logs += log2(product);
                product = 1;
            }
        }
        references[gene] = (float)exp2((logs + log2(product)) / (double)present);
        count += references[gene] > 0;
    }
    return count;
}

/* What the threads share. */
typedef struct {
    trnd_matrix_t *values;
    float offset;
    float *references; /* by gene */
    double *depths;    /* by sample */
    /* For each worker: SAMPLE_BLOCK rows of ratios, and room to sort one. */
    trnd_matrix_t ratios;
    uint64_t *scratch;
    uint32_t *order;
} job_t;

static double median(const job_t *job, size_t worker, const float *ratios, size_t count)
{
    uint32_t *order = job->order + worker * job->values->rows;
    trnd_order_rising(ratios, count, job->scratch + 2 * worker * job->values->rows, order);
    return count > 0 ? (ratios[order[(count - 1) / 2]] + ratios[order[count / 2]]) / 2 : 1;
}

static int depths_by_median(void *shared, size_t first, size_t end, size_t worker,
                            trnd_context_t *context)
{
    (void)context;
    const job_t *job = shared;
    const trnd_matrix_t ratios = trnd_matrix_rows(&job->ratios, worker * SAMPLE_BLOCK, end - first);
    size_t counts[SAMPLE_BLOCK] = {0};
    for (size_t gene = 0; gene < job->values->rows; gene++) {
        const float *row = trnd_matrix_row(job->values, gene) + first;
        const float reference = job->references[gene];
        for (size_t i = 0; reference > 0 && i < ratios.rows; i++) {
            trnd_matrix_row(&ratios, i)[counts[i]] = row[i] / reference;
            counts[i] += isnan(row[i]) ? 0 : 1;
        }
    }
    for (size_t i = 0; i < ratios.rows; i++) {
        job->depths[first + i] = median(job, worker, trnd_matrix_row(&ratios, i), counts[i]);
    }
    return TRND_OK;
}

/* For sparse counts: a sample's total, over that of the means of the genes that it has. */
static void depths_by_total(const trnd_matrix_t *values, double *expected, double *depths)
{
    for (size_t gene = 0; gene < values->rows; gene++) {
        const float *row = trnd_matrix_row(values, gene);
        double sum = 0;
        size_t present = 0;
        for (size_t sample = 0; sample < values->columns; sample++) {
            sum += row[sample] > 0 ? row[sample] : 0;
            present += isnan(row[sample]) ? 0 : 1;
        }
        const double mean = sum / (double)present;
        for (size_t sample = 0; sample < values->columns; sample++) {
            depths[sample] += row[sample] > 0 ? row[sample] : 0;
            expected[sample] += isnan(row[sample]) ? 0 : mean;
        }
    }
    for (size_t sample = 0; sample < values->columns; sample++) {
        depths[sample] /= expected[sample];
    }
}

static int take_logs(void *shared, size_t first, size_t end, size_t worker, trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const job_t *job = shared;
    for (size_t gene = first; gene < end; gene++) {
        float *row = trnd_matrix_row(job->values, gene);
        for (size_t sample = 0; sample < job->values->columns; sample++) {
            const float depth = job->depths[sample] > FLT_MIN ? (float)job->depths[sample] : 1;
            const float level = (row[sample] < 0 ? 0 : row[sample]) / depth + job->offset;
            row[sample] = log2f(CLAMP(level, FLT_MIN, FLT_MAX));
        }
    }
    return TRND_OK;
}

static int normalise(job_t *job, double *expected, const char **method, trnd_context_t *context)
{
    const size_t genes = job->values->rows;
    const size_t references = find_references(job->values, job->references);
    int ret = TRND_OK;
    if (references >= FEWEST_REFERENCES && 100 * references >= FEWEST_REFERENCES * genes) {
        *method = "median ratio";
        ret = trnd_parallel_ranges(job->values->columns, SAMPLE_BLOCK, depths_by_median, job,
                                   context);
    } else {
        *method = "total";
        depths_by_total(job->values, expected, job->depths);
    }
    return ret == TRND_OK ? trnd_parallel_ranges(genes, GENE_BLOCK, take_logs, job, context) : ret;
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
        .depths = TRND_NEW(&arena, double, values->columns),
        .ratios = trnd_matrix_new(&arena, context.threads * SAMPLE_BLOCK, values->rows),
        .scratch = TRND_NEW(&arena, uint64_t, context.threads * 2 * values->rows),
        .order = TRND_NEW(&arena, uint32_t, context.threads * values->rows),
    };
    double *expected = TRND_NEW(&arena, double, values->columns);
    const char *method;
    int ret = trnd_arena_check(&arena, &context.error);
    if (ret == TRND_OK) {
        ret = normalise(&job, expected, &method, &context);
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

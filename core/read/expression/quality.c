#include "core/read/expression/quality.h"

#include <gsl/gsl_statistics_float.h>
#include <math.h>
#include <string.h>

enum {
    LISTED_CELLS = 100,
    LISTED_TWINS = 20,
    MOST_TWINS = 1000, /* a report shows no more */
    MOST_NAMED = 3,
    FEWEST_SAMPLES = 6, /* among which one can stand out */
    FEWEST_GENES = 20,
    MOST_SUSPECTS = 20,
};

/* An outlier is this many times further from the average sample than most are. */
static const float FAR = 3;

/* Sums over the genes, for each sample, of its deviations from the genes' means. */
typedef struct {
    float *sums;
    float *squares;
    uint32_t *missing;
    uint32_t *hashes;
    float *filled; /* room for one gene */
} profile_t;

static const char *sample_name(const trnd_input_t *input, size_t sample)
{
    return trnd_table_text(&input->samples, sample, 0);
}

static void add_complete(const profile_t *profile, const float *row, size_t samples, float mean)
{
    float *restrict sums = profile->sums;
    float *restrict squares = profile->squares;
    uint32_t *restrict hashes = profile->hashes;
    for (size_t i = 0; i < samples; i++) {
        const float deviation = row[i] - mean;
        sums[i] += deviation;
        squares[i] += deviation * deviation;
        uint32_t bits;
        memcpy(&bits, &row[i], sizeof bits);
        hashes[i] = (hashes[i] << 5 | hashes[i] >> 27) + bits;
    }
}

/* Returns how many of the gene's values are missing. */
static size_t add_gene(const profile_t *profile, const float *row, size_t samples)
{
    const float sum = trnd_sum(row, samples);
    if (!isnan(sum)) {
        add_complete(profile, row, samples, sum / (float)samples);
        return 0;
    }
    size_t missing = 0;
    for (size_t i = 0; i < samples; i++) {
        const bool absent = isnan(row[i]);
        profile->filled[i] = absent ? 0 : row[i];
        profile->missing[i] += absent;
        missing += absent;
    }
    const float mean = trnd_sum(profile->filled, samples) / (float)(samples - missing);
    for (size_t i = 0; i < samples; i++) {
        profile->filled[i] = isnan(row[i]) ? mean : row[i];
    }
    add_complete(profile, profile->filled, samples, mean);
    return missing;
}

static void list_missing(trnd_input_t *input, size_t gene, size_t *listed)
{
    const float *row = trnd_matrix_row(&input->values, gene);
    for (size_t sample = 0; sample < input->values.columns && *listed < LISTED_CELLS; sample++) {
        if (isnan(row[sample])) {
            g_autofree char *cell =
                g_strconcat(trnd_table_text(&input->table, gene, TRND_EXPRESSION_GENE), " in ",
                            sample_name(input, sample), NULL);
            trnd_report_item(&input->report, "missing.cells", cell);
            ++*listed;
        }
    }
}

static void profile_samples(trnd_input_t *input, const profile_t *profile)
{
    const trnd_matrix_t *values = &input->values;
    size_t cells = 0;
    size_t genes = 0;
    size_t listed = 0;
    for (size_t gene = 0; gene < values->rows; gene++) {
        const size_t missing = add_gene(profile, trnd_matrix_row(values, gene), values->columns);
        if (missing > 0) {
            cells += missing;
            genes++;
            list_missing(input, gene, &listed);
        }
    }
    trnd_report_count(&input->report, "missing.values", cells);
    trnd_report_count(&input->report, "missing.genes", genes);
    if (cells > 0) {
        trnd_report_note(&input->report,
                         "Missing or infinite values: %zu (%.2g%%), in %zu of the genes. In a job "
                         "each stands at its gene's mean, never at zero.",
                         cells, 100.0 * (double)cells / (double)(values->rows * values->columns),
                         genes);
    }
}

static bool are_identical(const trnd_matrix_t *values, size_t a, size_t b)
{
    for (size_t gene = 0; gene < values->rows; gene++) {
        const float *row = trnd_matrix_row(values, gene);
        if (row[a] != row[b] && !(isnan(row[a]) && isnan(row[b]))) {
            return false;
        }
    }
    return true;
}

static void report_identical(trnd_input_t *input, const uint32_t *hashes)
{
    g_autoptr(GHashTable) first_with = g_hash_table_new(g_int_hash, g_int_equal);
    size_t twins = 0;
    for (size_t sample = 0; sample < input->values.columns && twins < MOST_TWINS; sample++) {
        const uint32_t *first = g_hash_table_lookup(first_with, &hashes[sample]);
        if (first == NULL) {
            g_hash_table_add(first_with, (void *)&hashes[sample]);
        } else if (are_identical(&input->values, (size_t)(first - hashes), sample)) {
            trnd_report_item(&input->report, "identical_samples", sample_name(input, sample));
            if (twins++ < LISTED_TWINS) {
                trnd_report_warning(&input->report, "The samples %s and %s are identical.",
                                    sample_name(input, (size_t)(first - hashes)),
                                    sample_name(input, sample));
            }
        }
    }
}

/* Whether another sample's differences from this one have a standard deviation below `reach`. Only
 * those that are themselves far from the average can be. */
static bool has_neighbour(const trnd_matrix_t *values, const float *distances, size_t sample,
                          float reach)
{
    for (size_t other = 0; other < values->columns; other++) {
        if (other == sample || !(fabsf(distances[other] - distances[sample]) < reach)) {
            continue;
        }
        double sum = 0;
        double squares = 0;
        double count = 0;
        for (size_t gene = 0; gene < values->rows; gene++) {
            const float *row = trnd_matrix_row(values, gene);
            const double difference = row[sample] - row[other];
            if (!isnan(difference)) {
                sum += difference;
                squares += difference * difference;
                count++;
            }
        }
        if ((squares - sum * sum / count) / count < reach * reach) {
            return true;
        }
    }
    return false;
}

/* A sample's distance is the standard deviation of its deviations, so its depth does not count. */
static void report_outliers(trnd_input_t *input, const profile_t *profile)
{
    const size_t samples = input->values.columns;
    float *distances = profile->squares;
    for (size_t i = 0; i < samples; i++) {
        const float count = (float)(input->values.rows - profile->missing[i]);
        const float mean = profile->sums[i] / count;
        const float variance = profile->squares[i] / count - mean * mean;
        distances[i] = profile->sums[i] = variance > 0 && isfinite(variance) ? sqrtf(variance) : 0;
    }
    const float usual = (float)gsl_stats_float_median(profile->sums, 1, samples);
    GString *names = g_string_new(NULL);
    size_t found = 0;
    for (size_t i = 0, suspects = 0; i < samples && suspects < MOST_SUSPECTS; i++) {
        const bool is_far = usual > 0 && distances[i] > FAR * usual;
        suspects += is_far;
        if (is_far && !has_neighbour(&input->values, distances, i, 2 * distances[i] / FAR)) {
            trnd_report_item(&input->report, "outlying_samples", sample_name(input, i));
            if (found++ < MOST_NAMED) {
                g_string_append_printf(names, "%s%s", found > 1 ? ", " : "", sample_name(input, i));
            }
        }
    }
    if (found > 0) {
        trnd_report_warning(&input->report,
                            "Samples unlike all others, over %g times as far from the average as "
                            "most are: %zu (%s%s).",
                            (double)FAR, found, names->str, found > MOST_NAMED ? ", ..." : "");
    }
    g_string_free(names, TRUE);
}

int trnd_quality_report(trnd_input_t *input, trnd_error_t *error)
{
    const size_t samples = input->values.columns;
    trnd_arena_t arena = {0};
    const profile_t profile = {
        .sums = TRND_NEW(&arena, float, samples),
        .squares = TRND_NEW(&arena, float, samples),
        .missing = TRND_NEW(&arena, uint32_t, samples),
        .filled = TRND_NEW(&arena, float, samples),
        .hashes = TRND_NEW(&arena, uint32_t, samples),
    };
    const int ret = trnd_arena_check(&arena, error);
    if (ret == TRND_OK) {
        profile_samples(input, &profile);
        report_identical(input, profile.hashes);
        if (samples >= FEWEST_SAMPLES && input->values.rows >= FEWEST_GENES) {
            report_outliers(input, &profile);
        }
    }
    trnd_arena_free(&arena);
    return ret;
}

/* Samples are brought to one depth by the median of ratios (Anders and Huber 2010, Genome Biology
 * 11:R106). A missing value takes no part in its gene's mean or in its sample's median. */
#include "core/read/expression/scale.h"

#include <math.h>

#include "core/base/order.h"

/* No logarithm of a measurement comes near this: 2 to its power is four billion. */
static const float LARGEST_LOG = 32;
/* A float this large has no fraction. */
static const float ALL_WHOLE = 0x1p23F;

/* A double this far from 1 can still be multiplied by any float. */
static const double SAFE_PRODUCT = 1e250;

enum {
    FEWEST_REFERENCES = 10, /* genes, and percent of the genes */
    SAMPLE_BLOCK = 16,      /* a cache line of floats */
};

/* How many values are of each sort. */
typedef struct {
    size_t present;
    size_t negative;
    size_t zero;
    size_t fractional;
    size_t below_one;
    size_t above_one;
    size_t near_one; /* within a factor of two */
    size_t large;
} census_t;

static void add_to_census(census_t *census, const float *values, size_t count)
{
    /* Narrow sums, so that the loop is vectorised. A comparison with NAN is false. */
    uint32_t present = 0, negative = 0, zero = 0, fractional = 0;
    uint32_t below_one = 0, above_one = 0, near_one = 0, large = 0;
    for (size_t i = 0; i < count; i++) {
        const float value = values[i];
        const float size = fabsf(value);
        present += isnan(value) ? 0 : 1;
        negative += value < 0;
        zero += value == 0;
        fractional += (size < ALL_WHOLE) & (size + ALL_WHOLE - ALL_WHOLE != size);
        below_one += value < 1;
        above_one += size > 1;
        near_one += (value > 0.5F) & (value < 2);
        large += size > LARGEST_LOG;
    }
    *census = (census_t){
        census->present + present,     census->negative + negative,
        census->zero + zero,           census->fractional + fractional,
        census->below_one + below_one, census->above_one + above_one,
        census->near_one + near_one,   census->large + large,
    };
}

static double share(const census_t *census, size_t count)
{
    return (double)count / (double)(census->present - census->zero);
}

static bool is_large(const census_t *census)
{
    return share(census, census->large) > 0.01;
}

/* Arrays with the background taken off have a few negative values; differences have many. */
static bool is_centred(const census_t *census)
{
    return share(census, census->negative) > 0.3;
}

/* Fold changes are positive, mostly near 1, and as often below it as above. */
static bool is_ratios(const census_t *census)
{
    return census->negative + census->zero == 0 && share(census, census->near_one) > 0.6 &&
           share(census, census->below_one) > 0.3 && share(census, census->above_one) > 0.3;
}

static trnd_scale_kind_t judge(const census_t *census)
{
    if (census->negative + census->fractional == 0) {
        return TRND_SCALE_COUNTS;
    }
    return (is_large(census) && !is_centred(census)) || is_ratios(census) ? TRND_SCALE_LINEAR
                                                                          : TRND_SCALE_LOG;
}

static int check(const census_t *census, trnd_scale_kind_t kind, bool asked,
                 const trnd_reader_t *reader)
{
    if (!asked && census->fractional + census->above_one == 0) {
        return TRND_FAIL_FIELD(reader->error, "scale",
                               "every value is 0, 1 or -1, as in a network's matrix: if this is "
                               "expression, set `scale`");
    }
    if (kind != TRND_SCALE_LOG && is_centred(census)) {
        return TRND_FAIL_FIELD(reader->error, "scale",
                               "%zu values are negative, so they cannot be %s: set `scale` to log",
                               census->negative, trnd_scale_names[kind]);
    }
    if (kind == TRND_SCALE_LOG && census->large > 0) {
        trnd_report_warning(reader->report,
                            "%zu values are beyond %g, which is too large for logarithms. Check "
                            "them, and `scale`.",
                            census->large, LARGEST_LOG);
    } else if (kind != TRND_SCALE_LOG && judge(census) == TRND_SCALE_LOG) {
        trnd_report_warning(reader->report,
                            "The values look like logarithms already, but were logged as `scale` "
                            "asks.");
    }
    if (kind != TRND_SCALE_LOG && census->negative > 0) {
        trnd_report_note(reader->report, "Negative values were raised to 0: %zu.",
                         census->negative);
    }
    if (kind == TRND_SCALE_LOG && !asked) {
        trnd_report_note(reader->report, "The values %s, and were left as they are.",
                         census->negative + census->above_one == 0 ? "lie between 0 and 1"
                         : is_centred(census) ? "look like log ratios or z-scores"
                                              : "look like logarithms");
    }
    return TRND_OK;
}

static float least_positive(const trnd_grid_t *grid)
{
    float least = 1;
    for (size_t row = 0; row < grid->row_count; row++) {
        for (size_t column = 0; column < grid->column_count; column++) {
            const float value = grid->rows[row].values[column];
            least = value > 0 && value < least ? value : least;
        }
    }
    return least;
}

int trnd_scale_find(trnd_scale_t *scale, const trnd_grid_t *grid, const trnd_reader_t *reader)
{
    census_t census = {0};
    for (size_t row = 0; row < grid->row_count; row++) {
        add_to_census(&census, grid->rows[row].values, grid->column_count);
    }
    trnd_scale_kind_t asked = TRND_SCALE_COUNTS;
    while (asked > TRND_SCALE_AUTO &&
           g_strcmp0(reader->options->scale, trnd_scale_names[asked]) != 0) {
        asked--;
    }
    *scale = (trnd_scale_t){asked != TRND_SCALE_AUTO ? asked : judge(&census), 1};
    /* Adding 1 would flatten ratios and fractions. */
    if (scale->kind == TRND_SCALE_LINEAR && !is_large(&census)) {
        scale->offset = census.negative + census.zero > 0 ? least_positive(grid) : 0;
    }
    trnd_report_text(reader->report, "scale", trnd_scale_names[scale->kind]);
    return check(&census, scale->kind, asked != TRND_SCALE_AUTO, reader);
}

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

typedef struct {
    float *references;    /* by gene */
    trnd_matrix_t ratios; /* SAMPLE_BLOCK samples by genes */
    uint64_t *scratch;
    uint32_t *order;
} medians_t;

static double median(const medians_t *room, const float *values, size_t count)
{
    trnd_order_rising(values, count, room->scratch, room->order);
    return count > 0 ? (values[room->order[(count - 1) / 2]] + values[room->order[count / 2]]) / 2
                     : 1;
}

static void depths_by_median(const trnd_matrix_t *values, const medians_t *room, double *depths)
{
    for (size_t first = 0; first < values->columns; first += SAMPLE_BLOCK) {
        const size_t width = MIN(SAMPLE_BLOCK, values->columns - first);
        size_t counts[SAMPLE_BLOCK] = {0};
        for (size_t gene = 0; gene < values->rows; gene++) {
            const float *row = trnd_matrix_row(values, gene) + first;
            const float reference = room->references[gene];
            for (size_t i = 0; reference > 0 && i < width; i++) {
                trnd_matrix_row(&room->ratios, i)[counts[i]] = row[i] / reference;
                counts[i] += isnan(row[i]) ? 0 : 1;
            }
        }
        for (size_t i = 0; i < width; i++) {
            depths[first + i] = median(room, trnd_matrix_row(&room->ratios, i), counts[i]);
        }
    }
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

static void take_logs(trnd_matrix_t *values, const double *depths, float offset)
{
    for (size_t gene = 0; gene < values->rows; gene++) {
        float *row = trnd_matrix_row(values, gene);
        for (size_t sample = 0; sample < values->columns; sample++) {
            const float depth = depths[sample] > FLT_MIN ? (float)depths[sample] : 1;
            const float level = (row[sample] < 0 ? 0 : row[sample]) / depth + offset;
            row[sample] = log2f(CLAMP(level, FLT_MIN, FLT_MAX));
        }
    }
}

int trnd_scale_apply(trnd_scale_t scale, const trnd_reader_t *reader)
{
    if (scale.kind == TRND_SCALE_LOG) {
        return TRND_OK;
    }
    trnd_matrix_t *values = &reader->input->values;
    trnd_arena_t arena = {0};
    const medians_t room = {
        .references = TRND_NEW(&arena, float, values->rows),
        .ratios = trnd_matrix_new(&arena, SAMPLE_BLOCK, values->rows),
        .scratch = TRND_NEW(&arena, uint64_t, 2 * values->rows),
        .order = TRND_NEW(&arena, uint32_t, values->rows),
    };
    double *depths = TRND_NEW(&arena, double, values->columns);
    double *expected = TRND_NEW(&arena, double, values->columns);
    const int ret = trnd_arena_check(&arena, reader->error);
    if (ret == TRND_OK) {
        const size_t count = find_references(values, room.references);
        const bool by_median =
            count >= FEWEST_REFERENCES && 100 * count >= FEWEST_REFERENCES * values->rows;
        if (by_median) {
            depths_by_median(values, &room, depths);
        } else {
            depths_by_total(values, expected, depths);
        }
        take_logs(values, depths, scale.offset);
        trnd_report_note(reader->report,
                         "The values were read as %s, normalised by each sample's %s, and turned "
                         "into log2(x + %g).",
                         trnd_scale_names[scale.kind], by_median ? "median ratio" : "total",
                         scale.offset);
    }
    trnd_arena_free(&arena);
    return ret;
}

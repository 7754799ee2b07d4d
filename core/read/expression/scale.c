#include "core/read/expression/scale.h"

#include <math.h>

#include "core/base/cpu.h"

/* No logarithm of a measurement comes near this: 2 to its power is four billion. */
static const float LARGEST_LOG = 32;
/* A float this large has no fraction. */
static const float ALL_WHOLE = 0x1p23F;

enum {
    FEWEST_IN_TAIL = 10,
    ROW_BLOCK = 256,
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
    size_t just_large; /* by less than a factor of two */
    size_t very_negative;
} census_t;

static void add_census(census_t *sum, census_t part)
{
    sum->present += part.present;
    sum->negative += part.negative;
    sum->zero += part.zero;
    sum->fractional += part.fractional;
    sum->below_one += part.below_one;
    sum->above_one += part.above_one;
    sum->near_one += part.near_one;
    sum->large += part.large;
    sum->just_large += part.just_large;
    sum->very_negative += part.very_negative;
}

TRND_INLINE census_t count_row(const float *values, size_t count)
{
    /* Narrow sums, so that the loop is vectorised. A comparison with NAN is false. */
    uint32_t present = 0, negative = 0, zero = 0, fractional = 0;
    uint32_t below_one = 0, above_one = 0, near_one = 0, large = 0, just_large = 0;
    uint32_t very_negative = 0;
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
        large += value > LARGEST_LOG;
        just_large += (value > LARGEST_LOG) & (value < 2 * LARGEST_LOG);
        very_negative += value < -LARGEST_LOG;
    }
    return (census_t){present,   negative, zero,  fractional, below_one,
                      above_one, near_one, large, just_large, very_negative};
}

/* What the threads share. */
typedef struct {
    const trnd_grid_t *grid;
    census_t *by_worker;
} count_t;

TRND_INLINE int count_rows(const count_t *count, size_t first, size_t end, size_t worker)
{
    const trnd_grid_t *grid = count->grid;
    census_t census = {0};
    for (size_t row = first; row < end; row++) {
        add_census(&census, count_row(trnd_grid_values(grid, row), grid->column_count));
    }
    add_census(&count->by_worker[worker], census);
    return TRND_OK;
}

static int count_portable(void *count, size_t first, size_t end, size_t worker,
                          trnd_context_t *context)
{
    (void)context;
    return count_rows(count, first, end, worker);
}

TRND_AVX2 static int count_avx2(void *count, size_t first, size_t end, size_t worker,
                                trnd_context_t *context)
{
    (void)context;
    return count_rows(count, first, end, worker);
}

TRND_AVX512 static int count_avx512(void *count, size_t first, size_t end, size_t worker,
                                    trnd_context_t *context)
{
    (void)context;
    return count_rows(count, first, end, worker);
}

static int take_census(const trnd_grid_t *grid, const trnd_reader_t *reader, census_t *census)
{
    static trnd_range_fn *const counters[TRND_CPU_LEVELS] = {count_portable, count_avx2,
                                                             count_avx512};
    trnd_context_t context = trnd_reader_context(reader);
    count_t count = {grid, g_new0(census_t, context.threads)};
    const int ret = trnd_parallel_ranges(grid->row_count, ROW_BLOCK, counters[trnd_cpu_level()],
                                         &count, &context);
    for (size_t worker = 0; worker < context.threads; worker++) {
        add_census(census, count.by_worker[worker]);
    }
    g_free(count.by_worker);
    if (ret != TRND_OK) {
        *reader->error = context.error;
    }
    return ret;
}

static double share(const census_t *census, size_t count)
{
    return (double)count / (double)(census->present - census->zero);
}

/* FPKM of a large genome has few large values, but they tail off smoothly, unlike codes such as 999
 * among logarithms. */
static bool is_large(const census_t *census)
{
    return share(census, census->large) > 0.01 ||
           (census->just_large >= FEWEST_IN_TAIL && census->negative == 0 &&
            share(census, census->just_large) > 0.0005);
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
    if (kind == TRND_SCALE_LOG && census->large + census->very_negative > 0) {
        trnd_report_warning(reader->report,
                            "Values beyond \u00b1%g, which is too large for logarithms: %zu. Check "
                            "them, and `scale`.",
                            LARGEST_LOG, census->large + census->very_negative);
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
        const float *values = trnd_grid_values(grid, row);
        for (size_t column = 0; column < grid->column_count; column++) {
            least = values[column] > 0 ? MIN(least, values[column]) : least;
        }
    }
    return least;
}

int trnd_scale_find(trnd_scale_t *scale, const trnd_grid_t *grid, const trnd_reader_t *reader)
{
    census_t census = {0};
    const int ret = take_census(grid, reader, &census);
    if (ret != TRND_OK) {
        return ret;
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

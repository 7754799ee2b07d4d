/* A regulator has changed only if it passes two tests, since each alone is fooled.
 *
 * Its targets must have changed more than other operons. That alone takes for a change the noise
 * that a regulon shares, as when one culture is a little shorter of iron than the next.
 *
 * Its activity must differ between the conditions more than between replicates. That alone finds
 * nearly every regulator once anything large has happened. The activities come from a fit that is
 * not told the conditions, so Student's test holds for them (Laeuter 1996).
 *
 * The larger of the two p-values is valid whenever either is (Berger 1982). A little of each kind
 * of error can still pass both tests, so the change must also stand out from their summed
 * variances.
 */
#include "core/activity/contrast.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "core/measure/significance.h"

enum {
    FEWEST_OPERONS = 4
};

/* How many median variances are added to a gene's own. Few replicates estimate that poorly, and
 * most of what blurs a regulon is other real changes, which do not scale with it. */
static const double moderation = 3;
/* What other regulators' variances may count for. With more, the few regulators that vary between
 * replicates are held to the standard of the many that do not. */
static const double most_borrowed_freedom = 4;
/* Of a table of log ratios, at least this share lies on each side of zero. */
static const double least_share_of_sign = 0.02;

static size_t count_samples(const trnd_comparison_t *comparison)
{
    return comparison->controls + comparison->tests;
}

static trnd_difference_t compare_row(const trnd_comparison_t *comparison,
                                     const trnd_matrix_t *matrix, size_t row)
{
    return trnd_difference(trnd_matrix_row(matrix, row), comparison->controls, comparison->tests);
}

static void subtract_mean(float *values, size_t count, size_t mean_of)
{
    size_t observed;
    const double mean = trnd_observed_mean(values, mean_of, &observed);
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)(values[i] - mean);
    }
}

/* Fills the gene's row of `values`, and returns whether it can say anything. */
static bool take_gene(const trnd_study_t *study, const trnd_comparison_t *comparison, size_t gene,
                      trnd_matrix_t *values)
{
    float *row = trnd_matrix_row(values, gene);
    float least = INFINITY;
    float most = -INFINITY;
    for (size_t i = 0; i < values->columns; i++) {
        const size_t cell = gene * study->sample_count + comparison->samples[i];
        const bool missing = study->missing != NULL && study->missing[cell];
        row[i] = missing ? NAN : study->expression.values[cell];
        least = row[i] < least ? row[i] : least;
        most = row[i] > most ? row[i] : most;
    }
    if (comparison->ratios) {
        return least <= most;
    }
    subtract_mean(row, values->columns, values->columns);
    return least < most &&
           (comparison->controls == 0 || !isnan(compare_row(comparison, values, gene).value));
}

static int check_ratios(const trnd_matrix_t *values, trnd_error_t *error)
{
    double above = 0;
    double below = 0;
    for (size_t i = 0; i < values->rows * values->columns; i++) {
        above += values->values[i] > 0;
        below += values->values[i] < 0;
    }
    if (fmin(above, below) <= least_share_of_sign * (above + below)) {
        return TRND_FAIL_FIELD(error, "ratios",
                               "these are not log ratios, which lie on both sides of zero: %.0f "
                               "values are above it and %.0f below; name test and control samples",
                               above, below);
    }
    return TRND_OK;
}

static int find_footprints(const trnd_study_t *study, const trnd_comparison_t *comparison,
                           trnd_arena_t *arena, trnd_contrast_t *contrast, trnd_context_t *context)
{
    trnd_error_t *error = &context->error;
    contrast->values = trnd_matrix_new(arena, study->gene_count, count_samples(comparison));
    bool *usable = TRND_NEW(arena, bool, study->gene_count);
    int ret = trnd_arena_check(arena, error);
    for (size_t gene = 0; ret == TRND_OK && gene < study->gene_count; gene++) {
        usable[gene] = take_gene(study, comparison, gene, &contrast->values);
    }
    if (ret == TRND_OK && comparison->ratios) {
        ret = check_ratios(&contrast->values, error);
    }
    if (ret == TRND_OK) {
        ret = trnd_footprints_init(&contrast->footprints, study, usable, comparison->fewest_targets,
                                   arena, context);
    }
    if (ret == TRND_OK && contrast->footprints.row_count == 0) {
        return TRND_FAIL_FIELD(error, "min_targets",
                               "no regulator has %zu targets whose values vary in these samples",
                               comparison->fewest_targets);
    }
    if (ret == TRND_OK && contrast->footprints.operon_count < FEWEST_OPERONS) {
        return TRND_FAIL_FIELD(error, "expression",
                               "only %zu operons have values that vary in these samples, and at "
                               "least %d must; give all genes, not only the regulators' targets",
                               contrast->footprints.operon_count, FEWEST_OPERONS);
    }
    return ret;
}

/* Fills in the genes' changes, and makes `moderated`: each over its moderated standard error. */
static int compare_genes(const trnd_comparison_t *comparison, trnd_arena_t *arena,
                         trnd_contrast_t *contrast, trnd_matrix_t *moderated, trnd_error_t *error)
{
    const size_t genes = contrast->values.rows;
    contrast->changes = TRND_NEW(arena, float, genes);
    *moderated = trnd_matrix_new(arena, genes, 1);
    trnd_difference_t *differences = TRND_NEW(arena, trnd_difference_t, genes);
    double *variances = TRND_NEW(arena, double, genes);
    int ret = trnd_arena_check(arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    size_t varying = 0;
    for (size_t gene = 0; gene < genes; gene++) {
        differences[gene] = compare_row(comparison, &contrast->values, gene);
        if (differences[gene].variance.value > 0) {
            variances[varying++] = differences[gene].variance.value;
        }
    }
    if (varying == 0 && count_samples(comparison) > 1) {
        return TRND_FAIL_FIELD(error, "test",
                               "the replicates are copies of each other, so they cannot show how "
                               "much samples vary by chance");
    }
    const double median = varying > 0 ? gsl_stats_median(variances, 1, varying) : 1;
    for (size_t gene = 0; gene < genes; gene++) {
        const trnd_difference_t *difference = &differences[gene];
        const double own = difference->variance.freedom > 0 ? difference->variance.value : median;
        contrast->changes[gene] = (float)difference->value;
        moderated->values[gene] =
            (float)(difference->value / sqrt((own + moderation * median) * difference->factor));
    }
    return TRND_OK;
}

/* Centring a batch takes a degree of freedom, and its share of the squares, from the replicates. */
static trnd_variance_t allow_for_batches(trnd_variance_t variance, size_t batches)
{
    const double freedom = variance.freedom - (batches > 0 ? (double)batches - 1 : 0);
    return freedom > 0 ? (trnd_variance_t){variance.value * variance.freedom / freedom, freedom}
                       : (trnd_variance_t){0};
}

/* Fills in each verdict's change, error and p_replicates. Variances are shared in units of each
 * activity's own error, since a small regulon gives a noisier activity than a large one. */
static void test_replicates(const trnd_comparison_t *comparison, trnd_variance_t *variances,
                            trnd_contrast_t *contrast)
{
    const trnd_footprint_fit_t *fit = &contrast->by_sample;
    double own_freedom = 0;
    for (size_t row = 0; row < fit->activities.rows; row++) {
        const trnd_difference_t difference = compare_row(comparison, &fit->activities, row);
        variances[row] = allow_for_batches(difference.variance, comparison->batches);
        variances[row].value /= fit->errors[row] * fit->errors[row];
        own_freedom = fmax(own_freedom, variances[row].freedom);
    }
    const trnd_variance_t prior = trnd_variance_prior(variances, fit->activities.rows,
                                                      fmin(own_freedom, most_borrowed_freedom));
    for (size_t row = 0; row < fit->activities.rows; row++) {
        const trnd_difference_t difference = compare_row(comparison, &fit->activities, row);
        const trnd_variance_t variance = trnd_variance_pool(variances[row], prior);
        trnd_verdict_t *verdict = &contrast->verdicts[row];
        verdict->change = difference.value;
        verdict->error = variances[row].freedom > 0
                             ? fit->errors[row] * sqrt(variance.value * difference.factor)
                             : NAN;
        verdict->p_replicates = trnd_student_p(verdict->change / verdict->error, variance.freedom);
    }
}

/* Completes a verdict, but for its q, and returns its p-value. */
static double join_tests(const trnd_comparison_t *comparison, const trnd_footprint_fit_t *targets,
                         size_t row, trnd_verdict_t *verdict)
{
    const double z = targets->activities.values[row] / targets->errors[row];
    const bool replicated = count_samples(comparison) > 1;
    const double t = replicated ? verdict->change / verdict->error : z;
    /* Operons' changes have heavy tails, which a sum over few of them keeps. */
    verdict->p_targets = trnd_heavy_tailed_p(z, targets->kurtosis[row], targets->freedom);
    if (isnan(z) || isnan(t)) {
        verdict->score = NAN;
        return NAN;
    }
    if (z * t <= 0) {
        return 1;
    }
    verdict->score = copysign(fmin(fabs(z), fabs(t)), z);
    const double share = replicated ? t * t / (z * z + t * t) : 1; /* of the summed variances */
    const double p_both = trnd_heavy_tailed_p(
        z * sqrt(share), targets->kurtosis[row] * share * share, targets->freedom);
    return fmax(p_both, fmax(verdict->p_targets, verdict->p_replicates));
}

static int judge(const trnd_comparison_t *comparison, const trnd_footprint_fit_t *targets,
                 trnd_arena_t *arena, trnd_contrast_t *contrast, trnd_error_t *error)
{
    const size_t rows = contrast->footprints.row_count;
    contrast->verdicts = TRND_NEW(arena, trnd_verdict_t, rows);
    trnd_variance_t *variances = TRND_NEW(arena, trnd_variance_t, rows);
    double *p = TRND_NEW(arena, double, rows);
    double *q = TRND_NEW(arena, double, rows);
    int ret = trnd_arena_check(arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    test_replicates(comparison, variances, contrast);
    for (size_t row = 0; row < rows; row++) {
        p[row] = join_tests(comparison, targets, row, &contrast->verdicts[row]);
    }
    ret = trnd_false_discovery_rates(p, rows, q, error);
    for (size_t row = 0; row < rows; row++) {
        contrast->verdicts[row].q = q[row];
        if (comparison->controls > 0) {
            subtract_mean(trnd_matrix_row(&contrast->by_sample.activities, row),
                          count_samples(comparison), comparison->controls);
        }
    }
    return ret;
}

typedef struct {
    const trnd_network_t *network;
    trnd_contrast_t *contrast;
    trnd_arena_t *arena;

    /* For the test of the targets, whose fit runs beside that of the samples. */
    trnd_matrix_t moderated;
    trnd_footprint_fit_t targets;
    trnd_arena_t scratch;
} fitting_t;

static int fit_samples(void *shared, trnd_context_t *context)
{
    const fitting_t *work = shared;
    trnd_contrast_t *contrast = work->contrast;
    return trnd_footprint_fit(&contrast->footprints, &contrast->values, work->arena,
                              &contrast->by_sample, context);
}

static int fit_targets(void *shared, trnd_context_t *context)
{
    fitting_t *work = shared;
    return trnd_footprint_fit(&work->contrast->footprints, &work->moderated, &work->scratch,
                              &work->targets, context);
}

static int compare(fitting_t *work, const trnd_comparison_t *comparison, trnd_context_t *context)
{
    trnd_contrast_t *contrast = work->contrast;
    int ret = compare_genes(comparison, work->arena, contrast, &work->moderated, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_pair(fit_samples, fit_targets, work, context);
    }
    if (ret == TRND_OK) {
        ret = judge(comparison, &work->targets, work->arena, contrast, &context->error);
    }
    return ret;
}

/* The slope of `y` on `x`, over the samples in which both have a value. */
static double slope(const float *x, const float *y, size_t count)
{
    double products = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(x[i]) && !isnan(y[i])) {
            products += (double)x[i] * y[i];
            squares += (double)x[i] * x[i];
        }
    }
    return products / squares;
}

static int find_slopes(void *shared, size_t row, size_t worker, trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const fitting_t *work = shared;
    const trnd_contrast_t *contrast = work->contrast;
    const size_t *first = work->network->first + contrast->footprints.regulator_of[row];
    for (size_t link = first[0]; link < first[1]; link++) {
        contrast->slopes[link] =
            slope(trnd_matrix_row(&contrast->by_sample.activities, row),
                  trnd_matrix_row(&contrast->values, work->network->links[link].target),
                  contrast->values.columns);
    }
    return TRND_OK;
}

static int describe(fitting_t *work, trnd_context_t *context)
{
    work->contrast->slopes = TRND_NEW(work->arena, double, work->network->link_count);
    int ret = fit_samples(work, context);
    if (ret == TRND_OK) {
        ret = trnd_parallel_for(work->contrast->footprints.row_count, find_slopes, work, context);
    }
    return ret;
}

int trnd_contrast(const trnd_study_t *study, const trnd_comparison_t *comparison,
                  trnd_arena_t *arena, trnd_contrast_t *contrast, trnd_context_t *context)
{
    *contrast = (trnd_contrast_t){0};
    fitting_t work = {&study->network, contrast, .arena = arena};
    int ret = find_footprints(study, comparison, arena, contrast, context);
    if (ret == TRND_OK) {
        /* Progress through the many short loops would only jump about. */
        trnd_context_t quiet = {.threads = context->threads, .seed = context->seed};
        ret = trnd_comparison_tests(comparison) ? compare(&work, comparison, &quiet)
                                                : describe(&work, &quiet);
        context->error = quiet.error;
    }
    trnd_arena_free(&work.scratch);
    return ret;
}

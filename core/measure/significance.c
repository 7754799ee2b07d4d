#include "core/measure/significance.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_psi.h>
#include <math.h>

#include "core/base/arena.h"
#include "core/base/order.h"

enum {
    BISECTIONS = 50,
    AS_GOOD_AS_INFINITE = 1000, /* degrees of freedom */
};

double trnd_observed_mean(const float *values, size_t count, size_t *observed)
{
    double sum = 0;
    *observed = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(values[i])) {
            sum += values[i];
            ++*observed;
        }
    }
    return *observed > 0 ? sum / (double)*observed : NAN;
}

/* The mean of one group, as a difference from zero. */
static trnd_difference_t group_mean(const float *values, size_t count)
{
    size_t observed;
    const double mean = trnd_observed_mean(values, count, &observed);
    if (observed < 2) {
        return (trnd_difference_t){.value = mean, .factor = 1};
    }
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        squares += isnan(values[i]) ? 0 : (values[i] - mean) * (values[i] - mean);
    }
    const double freedom = (double)observed - 1;
    return (trnd_difference_t){mean, 1 / (double)observed, {squares / freedom, freedom}};
}

trnd_difference_t trnd_difference(const float *values, size_t controls, size_t tests)
{
    const trnd_difference_t test = group_mean(values + controls, tests);
    if (controls == 0) {
        return test;
    }
    const trnd_difference_t control = group_mean(values, controls);
    return (trnd_difference_t){test.value - control.value, test.factor + control.factor,
                               trnd_variance_pool(test.variance, control.variance)};
}

double trnd_student_p(double t, double freedom)
{
    return 2 * gsl_cdf_tdist_Q(fabs(t), freedom);
}

double trnd_heavy_tailed_p(double t, double kurtosis, double freedom)
{
    const double tails = 4 + 6 / kurtosis;
    return trnd_student_p(t / sqrt(1 - 2 / tails), fmin(tails, freedom));
}

/* The logarithm of an estimated variance is off by this much on average... */
static double log_bias(double freedom)
{
    return gsl_sf_psi(freedom / 2) - log(freedom / 2);
}

/* ...and varies by this much, which falls as the freedom rises. */
static double log_variance(double freedom)
{
    return gsl_sf_psi_1(freedom / 2);
}

static double freedom_of_log_variance(double variance)
{
    double least = 0;
    double most = AS_GOOD_AS_INFINITE;
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = (least + most) / 2;
        if (log_variance(middle) > variance) {
            least = middle;
        } else {
            most = middle;
        }
    }
    return most;
}

trnd_variance_t trnd_variance_prior(const trnd_variance_t *variances, size_t count,
                                    double most_freedom)
{
    double used = 0;
    double sum = 0;
    double squares = 0;
    double by_chance = 0;
    for (const trnd_variance_t *variance = variances; variance < variances + count; variance++) {
        if (variance->value > 0) {
            const double logarithm = log(variance->value) - log_bias(variance->freedom);
            used++;
            sum += logarithm;
            squares += logarithm * logarithm;
            by_chance += log_variance(variance->freedom);
        }
    }
    if (used < 2 || most_freedom <= 0) {
        return (trnd_variance_t){0};
    }
    const double excess = (squares - sum * sum / used) / (used - 1) - by_chance / used;
    const double typical = exp(sum / used + log_bias(freedom_of_log_variance(excess)));
    const double spread = fmax(excess, log_variance(most_freedom));
    /* The typical value is itself an estimate, which matters when there are few variances. */
    const double doubt = (spread + by_chance / used) / (used - 1);
    return (trnd_variance_t){typical, freedom_of_log_variance(spread + doubt)};
}

trnd_variance_t trnd_variance_pool(trnd_variance_t a, trnd_variance_t b)
{
    const double freedom = a.freedom + b.freedom;
    const double squares = a.value * a.freedom + b.value * b.freedom;
    return (trnd_variance_t){freedom > 0 ? squares / freedom : 0, freedom};
}

int trnd_false_discovery_rates(const double *p, size_t count, double *q, trnd_error_t *error)
{
    trnd_arena_t arena = {0};
    uint64_t *scratch = TRND_NEW(&arena, uint64_t, 2 * count);
    uint32_t *order = TRND_NEW(&arena, uint32_t, count);
    int ret = trnd_arena_check(&arena, error);
    if (ret == TRND_OK) {
        trnd_order_rising_wide(p, count, scratch, order);
        while (count > 0 && isnan(p[order[count - 1]])) {
            q[order[--count]] = NAN;
        }
        double least = 1;
        for (size_t rank = count; rank > 0; rank--) {
            least = fmin(least, p[order[rank - 1]] * (double)count / (double)rank);
            q[order[rank - 1]] = least;
        }
    }
    trnd_arena_free(&arena);
    return ret;
}

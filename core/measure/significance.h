/* Student's test, with variances that borrow from each other, and false discovery rates. */
#ifndef TRND_MEASURE_SIGNIFICANCE_H
#define TRND_MEASURE_SIGNIFICANCE_H

#include <stddef.h>

#include "core/base/error.h"

/* An estimate of a variance. With no degree of freedom it says nothing, and `value` is 0. */
typedef struct {
    double value;
    double freedom;
} trnd_variance_t;

/* The difference of two groups' means. Its variance is `factor` times that of one value. */
typedef struct {
    double value; /* NAN if a group has no value */
    double factor;
    trnd_variance_t variance; /* of one value, pooled within the groups */
} trnd_difference_t;

/* The mean of the values that are not NAN, and how many those are; NAN if there is none. */
double trnd_observed_mean(const float *values, size_t count, size_t *observed);

/* The last `tests` values less the `controls` before them, or less zero if there are no controls.
 * NAN is a missing value. */
trnd_difference_t trnd_difference(const float *values, size_t controls, size_t tests);

/* The chance of a Student's t at least this far from zero, on either side. */
double trnd_student_p(double t, double freedom);

/* The same for an error whose tails are heavier than a normal one's by the excess `kurtosis`: it is
 * taken as the Student's t with that kurtosis and a variance of 1. */
double trnd_heavy_tailed_p(double t, double kurtosis, double freedom);

/* What a set of variances has in common (Smyth 2004): their typical value, and the degrees of
 * freedom that it is worth, which are few if they differ much and at most `most_freedom`. */
trnd_variance_t trnd_variance_prior(const trnd_variance_t *variances, size_t count,
                                    double most_freedom);

trnd_variance_t trnd_variance_pool(trnd_variance_t a, trnd_variance_t b);

/* Fills `q` with the false discovery rate at each p-value (Benjamini and Hochberg 1995). A NAN is
 * no test, and stays NAN. */
TRND_MUST_USE int trnd_false_discovery_rates(const double *p, size_t count, double *q,
                                             trnd_error_t *error);

#endif

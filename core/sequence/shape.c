/* Each position's bases follow a mixture of Dirichlet distributions (Sjolander et al. 1996): one
 * close to the background, one loose around it, and one for each base that may be conserved. The
 * gamma functions of its marginal likelihood are tabulated, for counts rounded to a sixteenth.
 */
#include "core/sequence/shape.h"

#include <gsl/gsl_sf_gamma.h>
#include <math.h>

const char *const trnd_shape_names[TRND_SHAPES] = {"asymmetric", "palindrome", "palindrome",
                                                   "direct repeat", "direct repeat"};

enum {
    STEPS_PER_COUNT = 16,
    MOST_COUNTS = 128, /* more are scaled down to this: by then the prior hardly matters */
    STEPS = STEPS_PER_COUNT * MOST_COUNTS + TRND_BASES,
};

/* The ways in which a component may treat a base. */
enum {
    FREE,
    LOOSE,
    RARE, /* where another base is conserved */
    CONSERVED,
    ROLES,
};

/* A base's pseudocount is its share of `spread`, and `extra`. */
static const struct {
    double spread, extra, chance;
} roles[ROLES] = {
    [FREE] = {15, 0, 0.3},
    [LOOSE] = {3, 0, 0.2},
    [RARE] = {1.4, 0, 0},
    [CONSERVED] = {1.4, 7, 0.5},
};

struct trnd_shape_prior {
    float background[TRND_BASES];
    float background_bits[TRND_BASES];
    float pseudocounts[TRND_BASES][ROLES];
    float totals[ROLES];
    /* In bits: the terms of the marginal likelihood for one base's count, and for their sum. */
    float base_terms[TRND_BASES][STEPS][ROLES];
    float total_terms[STEPS][ROLES];
};

static float rising_bits(double pseudocount, size_t step)
{
    return (float)(gsl_sf_lnpoch(pseudocount, (double)step / STEPS_PER_COUNT) / M_LN2);
}

const trnd_shape_prior_t *trnd_shape_prior_new(trnd_arena_t *arena, const double *background)
{
    trnd_shape_prior_t *prior = TRND_NEW(arena, trnd_shape_prior_t, 1);
    for (size_t role = 0; role < ROLES && prior != NULL; role++) {
        prior->totals[role] = (float)(roles[role].spread + roles[role].extra);
        for (size_t step = 0; step < STEPS; step++) {
            prior->total_terms[step][role] =
                log2f((float)roles[role].chance) - rising_bits(prior->totals[role], step);
        }
        for (size_t base = 0; base < TRND_BASES; base++) {
            const double pseudocount = roles[role].spread * background[base] + roles[role].extra;
            prior->background[base] = (float)background[base];
            prior->background_bits[base] = (float)log2(background[base]);
            prior->pseudocounts[base][role] = (float)pseudocount;
            for (size_t step = 0; step < STEPS; step++) {
                prior->base_terms[base][step][role] = rising_bits(pseudocount, step);
            }
        }
    }
    return prior;
}

/* The components: FREE, LOOSE, then one for each conserved base. */
enum {
    COMPONENTS = 2 + TRND_BASES
};

/* Sets each component's posterior chance, and returns the log marginal likelihood. */
static float weigh_components(const trnd_shape_prior_t *prior, const size_t *steps, float *chances)
{
    const float *total = prior->total_terms[steps[0] + steps[1] + steps[2] + steps[3]];
    float sums[ROLES] = {total[FREE], total[LOOSE], total[CONSERVED], 0};
    for (size_t base = 0; base < TRND_BASES; base++) {
        for (size_t role = 0; role < ROLES; role++) {
            sums[role] += prior->base_terms[base][steps[base]][role];
        }
    }
    float bits[COMPONENTS] = {sums[FREE], sums[LOOSE]};
    float most = MAX(sums[FREE], sums[LOOSE]);
    for (size_t base = 0; base < TRND_BASES; base++) {
        const float *terms = prior->base_terms[base][steps[base]];
        bits[2 + base] = sums[RARE] - terms[RARE] + terms[CONSERVED] + prior->background_bits[base];
        most = MAX(most, bits[2 + base]);
    }
    float sum = 0;
    for (size_t i = 0; i < COMPONENTS; i++) {
        chances[i] = exp2f(MAX(bits[i] - most, -64));
        sum += chances[i];
    }
    for (size_t i = 0; i < COMPONENTS; i++) {
        chances[i] /= sum;
    }
    return most + log2f(sum);
}

static float fit_position(const trnd_shape_prior_t *prior, const float *given, float *bits)
{
    const float given_total = given[0] + given[1] + given[2] + given[3];
    const float scale = MOST_COUNTS / MAX(given_total, MOST_COUNTS);
    size_t steps[TRND_BASES];
    float counts[TRND_BASES];
    for (size_t base = 0; base < TRND_BASES; base++) {
        steps[base] = (size_t)(int)(given[base] * scale * STEPS_PER_COUNT + 0.5F);
        counts[base] = (float)(int)steps[base] / STEPS_PER_COUNT;
    }
    float chances[COMPONENTS];
    float evidence = weigh_components(prior, steps, chances);

    const float total = counts[0] + counts[1] + counts[2] + counts[3];
    const float of_free = chances[FREE] / (total + prior->totals[FREE]);
    const float of_loose = chances[LOOSE] / (total + prior->totals[LOOSE]);
    const float per_count = 1 / (total + prior->totals[CONSERVED]);
    const float conserved = chances[2] + chances[3] + chances[4] + chances[5];
    for (size_t base = 0; base < TRND_BASES; base++) {
        const float *pseudocounts = prior->pseudocounts[base];
        const float share = of_free * (counts[base] + pseudocounts[FREE]) +
                            of_loose * (counts[base] + pseudocounts[LOOSE]) +
                            per_count * conserved * (counts[base] + pseudocounts[RARE]) +
                            per_count * chances[2 + base] * (float)roles[CONSERVED].extra;
        bits[base] = log2f(share) - prior->background_bits[base];
        evidence -= counts[base] * prior->background_bits[base];
    }
    return evidence / scale;
}

float trnd_shape_fit(const trnd_shape_prior_t *prior, trnd_shape_t shape,
                     const trnd_profile_t *counts, trnd_profile_t *bits)
{
    const bool palindrome = trnd_shape_is_palindrome(shape);
    const size_t flip = palindrome ? 3 : 0; /* base ^ 3 is its complement */
    float evidence = 0;
    for (uint32_t at = 0; at < TRND_WINDOW; at++) {
        const uint32_t twin = trnd_shape_twin(shape, at);
        float pooled[TRND_BASES] = {0};
        if (twin < at) {
            for (size_t base = 0; base < TRND_BASES; base++) {
                bits->at[at][base] = bits->at[twin][base ^ flip];
            }
            continue;
        }
        for (size_t base = 0; base < TRND_BASES; base++) {
            if (twin != TRND_NONE) {
                pooled[base] = counts->at[at][base] + counts->at[twin][base ^ flip];
            } else if (!palindrome) {
                pooled[base] = counts->at[at][base];
            }
        }
        /* The middle of a palindrome was counted twice. */
        evidence += fit_position(prior, pooled, bits->at[at]) * (twin == at ? 0.5F : 1);
    }
    return evidence;
}

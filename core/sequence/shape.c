/* Each position's bases follow a mixture of Dirichlet distributions (Sjolander et al. 1996): one
 * close to the background, one loose around it, and one for each base that may be conserved. The
 * gamma functions of its marginal likelihood are tabulated, for counts rounded to a sixteenth.
 */
#include "core/sequence/shape.h"

#include <gsl/gsl_sf_gamma.h>
#include <math.h>
#include <string.h>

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
    trnd_cpu_t level;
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
    if (prior == NULL) {
        return NULL;
    }
    prior->level = trnd_cpu_level();
    for (size_t role = 0; role < ROLES; role++) {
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

/* 2^x for x from -64 to 0, to a part in 10,000. The C library's would not vectorise, and its vector
 * forms differ between processors. */
TRND_INLINE float quick_exp2(float x)
{
    const int32_t whole = (int32_t)(x + 127);
    const float rest = x + 127 - (float)whole;
    const union {
        int32_t bits;
        float value;
    } power = {whole << 23};
    return power.value * (1 + rest * (0.695502F + rest * (0.226270F + rest * 0.078024F)));
}

/* Likewise, for x above 0: the series of atanh on its mantissa. */
TRND_INLINE float quick_log2(float x)
{
    union {
        float value;
        int32_t bits;
    } mantissa = {x};
    const int32_t exponent = (mantissa.bits >> 23) - 127;
    mantissa.bits = (mantissa.bits & 0x7fffff) | 127 << 23;
    const float t = (mantissa.value - (float)M_SQRT2) / (mantissa.value + (float)M_SQRT2);
    return (float)exponent + 0.5F + (float)(2 / M_LN2) * t * (1 + t * t * (1.0F / 3 + t * t / 5));
}

enum {
    COMPONENTS = 2 + TRND_BASES, /* FREE, LOOSE, then one for each conserved base */
    BATCH = 8,                   /* positions that are fitted side by side */
};

typedef struct {
    float counts[TRND_BASES][BATCH];
    float scales[BATCH];
    float components[COMPONENTS][BATCH]; /* log marginal likelihoods */
    float bits[TRND_BASES][BATCH];
    float evidence[BATCH];
} batch_t;

TRND_INLINE void look_up(const trnd_shape_prior_t *prior, const float *counts, batch_t *batch,
                         size_t i)
{
    const float total = counts[0] + counts[1] + counts[2] + counts[3];
    batch->scales[i] = MOST_COUNTS / MAX(total, MOST_COUNTS);
    const float *terms[TRND_BASES];
    int all_steps = 0;
    for (size_t base = 0; base < TRND_BASES; base++) {
        const int steps = (int)(counts[base] * batch->scales[i] * STEPS_PER_COUNT + 0.5F);
        batch->counts[base][i] = (float)steps / STEPS_PER_COUNT;
        terms[base] = prior->base_terms[base][steps];
        all_steps += steps;
    }
    const float *of_total = prior->total_terms[all_steps];
    float sums[ROLES];
    for (size_t role = 0; role < ROLES; role++) {
        sums[role] = terms[0][role] + terms[1][role] + terms[2][role] + terms[3][role];
    }
    batch->components[FREE][i] = sums[FREE] + of_total[FREE];
    batch->components[LOOSE][i] = sums[LOOSE] + of_total[LOOSE];
    for (size_t base = 0; base < TRND_BASES; base++) {
        batch->components[2 + base][i] = sums[RARE] - terms[base][RARE] + terms[base][CONSERVED] +
                                         of_total[CONSERVED] + prior->background_bits[base];
    }
}

/* Turns each component's likelihood into its posterior chance. */
TRND_INLINE void weigh_components(batch_t *batch)
{
    float most[BATCH];
    float sums[BATCH] = {0};
    memcpy(most, batch->components[0], sizeof most);
    for (size_t c = 1; c < COMPONENTS; c++) {
#pragma omp simd
        for (size_t i = 0; i < BATCH; i++) {
            most[i] = MAX(most[i], batch->components[c][i]);
        }
    }
    for (size_t c = 0; c < COMPONENTS; c++) {
#pragma omp simd
        for (size_t i = 0; i < BATCH; i++) {
            /* max(behind, -64), in a form that vectorises */
            const float behind = batch->components[c][i] - most[i];
            batch->components[c][i] = quick_exp2((behind - 64 + fabsf(behind + 64)) / 2);
            sums[i] += batch->components[c][i];
        }
    }
#pragma omp simd
    for (size_t i = 0; i < BATCH; i++) {
        batch->evidence[i] = most[i] + quick_log2(sums[i]);
        for (size_t c = 0; c < COMPONENTS; c++) {
            batch->components[c][i] *= 1 / sums[i];
        }
    }
}

/* The posterior mean of each base's share, as log odds. */
TRND_INLINE void average_components(const trnd_shape_prior_t *prior, batch_t *restrict batch)
{
    float(*chances)[BATCH] = batch->components;
    float(*counts)[BATCH] = batch->counts;
#pragma omp simd
    for (size_t i = 0; i < BATCH; i++) {
        const float total = counts[0][i] + counts[1][i] + counts[2][i] + counts[3][i];
        const float of_free = chances[FREE][i] / (total + prior->totals[FREE]);
        const float of_loose = chances[LOOSE][i] / (total + prior->totals[LOOSE]);
        const float per_count = 1 / (total + prior->totals[CONSERVED]);
        const float conserved = chances[2][i] + chances[3][i] + chances[4][i] + chances[5][i];
#pragma GCC unroll 4
        for (size_t base = 0; base < TRND_BASES; base++) {
            const float *pseudocounts = prior->pseudocounts[base];
            const float share = of_free * (counts[base][i] + pseudocounts[FREE]) +
                                of_loose * (counts[base][i] + pseudocounts[LOOSE]) +
                                per_count * conserved * (counts[base][i] + pseudocounts[RARE]) +
                                per_count * chances[2 + base][i] * (float)roles[CONSERVED].extra;
            batch->bits[base][i] = quick_log2(share) - prior->background_bits[base];
            batch->evidence[i] -= counts[base][i] * prior->background_bits[base];
        }
    }
}

/* Fits the positions at[0..count), at most BATCH, and their twins. */
TRND_INLINE float fit_batch(const trnd_shape_prior_t *prior, trnd_shape_t shape, const uint32_t *at,
                            size_t count, const trnd_profile_t *counts, trnd_profile_t *bits)
{
    const bool palindrome = trnd_shape_is_palindrome(shape);
    const size_t flip = palindrome ? 3 : 0; /* base ^ 3 is its complement */
    batch_t batch = {0};
    for (size_t i = 0; i < count; i++) {
        const uint32_t twin = trnd_shape_twin(shape, at[i]);
        float pooled[TRND_BASES];
        for (size_t base = 0; base < TRND_BASES; base++) {
            const float here = counts->at[at[i]][base];
            /* An odd palindrome leaves one position over, which must say nothing. */
            pooled[base] = twin != TRND_NONE ? here + counts->at[twin][base ^ flip]
                           : palindrome      ? 0
                                             : here;
        }
        look_up(prior, pooled, &batch, i);
    }
    weigh_components(&batch);
    average_components(prior, &batch);

    float evidence = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t twin = trnd_shape_twin(shape, at[i]);
        for (size_t base = 0; base < TRND_BASES; base++) {
            bits->at[at[i]][base] = batch.bits[base][i];
            if (twin != TRND_NONE) {
                bits->at[twin][base ^ flip] = batch.bits[base][i];
            }
        }
        /* The middle of a palindrome was counted twice. */
        evidence += batch.evidence[i] / batch.scales[i] * (twin == at[i] ? 0.5F : 1);
    }
    return evidence;
}

TRND_INLINE float fit(const trnd_shape_prior_t *prior, trnd_shape_t shape,
                      const trnd_profile_t *counts, trnd_profile_t *bits)
{
    uint32_t distinct[TRND_WINDOW];
    size_t count = 0;
    for (uint32_t at = 0; at < TRND_WINDOW; at++) {
        distinct[count] = at;
        count += trnd_shape_twin(shape, at) >= at;
    }
    float evidence = 0;
    for (size_t i = 0; i < count; i += BATCH) {
        evidence += fit_batch(prior, shape, distinct + i, MIN(count - i, BATCH), counts, bits);
    }
    return evidence;
}

TRND_AVX2 static float fit_avx2(const trnd_shape_prior_t *prior, trnd_shape_t shape,
                                const trnd_profile_t *counts, trnd_profile_t *bits)
{
    return fit(prior, shape, counts, bits);
}

float trnd_shape_fit(const trnd_shape_prior_t *prior, trnd_shape_t shape,
                     const trnd_profile_t *counts, trnd_profile_t *bits)
{
    return prior->level >= TRND_CPU_AVX2 ? fit_avx2(prior, shape, counts, bits)
                                         : fit(prior, shape, counts, bits);
}

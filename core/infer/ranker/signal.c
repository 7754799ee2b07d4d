/* A permutation test. Likeness is squared, so that it needs no signs. Shuffling the operons, and
 * not the pairs, keeps the dependence between pairs that share an operon. */
#include "core/infer/ranker/signal.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "core/base/random.h"

enum {
    SHUFFLES = 60,
    PARTNERS = 6, /* each target is paired with at most this many later ones */
    FEWEST_PAIRS = 3,
    MOST_PAIRS = 4000,
};

static const double LEAST_Z = 4;

typedef struct {
    uint32_t one;
    uint32_t other;
} pair_t;

/* An even sample of the pairs of operons that share a regulator. Returns how many. */
static size_t list_pairs(const trnd_network_t *network, pair_t pairs[MOST_PAIRS])
{
    const size_t stride = network->link_count * PARTNERS / MOST_PAIRS + 1;
    size_t seen = 0;
    size_t count = 0;
    for (size_t i = 0; i < network->link_count; i++) {
        const size_t end = MIN(i + 1 + PARTNERS, network->first[network->links[i].regulator + 1]);
        for (size_t j = i + 1; j < end; j++) {
            if (seen++ % stride == 0) {
                pairs[count++] = (pair_t){network->links[i].target, network->links[j].target};
            }
        }
    }
    return count;
}

static double likeness(const trnd_smoother_t *smoother, const pair_t *pairs, size_t count,
                       const uint32_t *operons)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const double correlation =
            trnd_smoother_weight(smoother, operons[pairs[i].one], operons[pairs[i].other]);
        sum += correlation * correlation;
    }
    return sum;
}

int trnd_signal_test(const trnd_features_t *features, trnd_signal_t *signal,
                     trnd_context_t *context)
{
    const trnd_smoother_t *smoother = &features->ranker->smoothers.likeness;
    const size_t operon_count = features->network.target_count;
    trnd_arena_t arena = {0};
    pair_t *pairs = TRND_NEW(&arena, pair_t, MOST_PAIRS);
    uint32_t *operons = TRND_NEW(&arena, uint32_t, operon_count);
    const gsl_rng *random = trnd_random_new(&arena, context->seed, 0);
    const int ret = trnd_arena_check(&arena, &context->error);
    const size_t count = ret == TRND_OK ? list_pairs(&features->network, pairs) : 0;

    *signal = (trnd_signal_t){TRND_SIGNAL_UNTESTED, NAN};
    if (count >= FEWEST_PAIRS) {
        for (uint32_t operon = 0; operon < operon_count; operon++) {
            operons[operon] = operon;
        }
        const double observed = likeness(smoother, pairs, count, operons);
        double shuffled[SHUFFLES];
        for (size_t i = 0; i < SHUFFLES; i++) {
            gsl_ran_shuffle(random, operons, operon_count, sizeof(*operons));
            shuffled[i] = likeness(smoother, pairs, count, operons);
        }
        signal->z = (observed - gsl_stats_mean(shuffled, 1, SHUFFLES)) /
                    (gsl_stats_sd(shuffled, 1, SHUFFLES) + 1e-4);
        signal->verdict = signal->z >= LEAST_Z ? TRND_SIGNAL_PRESENT : TRND_SIGNAL_ABSENT;
    }
    trnd_arena_free(&arena);
    return ret;
}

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

typedef struct {
    const trnd_smoother_t *smoother;
    pair_t pairs[MOST_PAIRS];
    size_t pair_count;
    double likenesses[SHUFFLES + 1]; /* the last is of the network as it is */
} test_t;

static int measure_likeness(void *shared, size_t index, size_t worker, trnd_context_t *context)
{
    (void)worker;
    test_t *test = shared;
    const size_t operon_count = test->smoother->matrix.rows;
    trnd_arena_t arena = {0};
    uint32_t *operons = TRND_NEW(&arena, uint32_t, operon_count);
    const gsl_rng *random = trnd_random_new(&arena, context->seed, index);
    const int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK) {
        for (uint32_t operon = 0; operon < operon_count; operon++) {
            operons[operon] = operon;
        }
        if (index < SHUFFLES) {
            gsl_ran_shuffle(random, operons, operon_count, sizeof(*operons));
        }
        double sum = 0;
        for (const pair_t *pair = test->pairs; pair < test->pairs + test->pair_count; pair++) {
            const double correlation =
                trnd_smoother_weight(test->smoother, operons[pair->one], operons[pair->other]);
            sum += correlation * correlation;
        }
        test->likenesses[index] = sum;
    }
    trnd_arena_free(&arena);
    return ret;
}

int trnd_signal_test(const trnd_features_t *features, trnd_signal_t *signal,
                     trnd_context_t *context)
{
    test_t test = {.smoother = &features->ranker->smoothers.likeness};
    test.pair_count = list_pairs(&features->network, test.pairs);
    *signal = (trnd_signal_t){TRND_SIGNAL_UNTESTED, NAN};
    if (test.pair_count < FEWEST_PAIRS) {
        return TRND_OK;
    }
    const int ret = trnd_parallel_for(SHUFFLES + 1, measure_likeness, &test, context);
    signal->z = (test.likenesses[SHUFFLES] - gsl_stats_mean(test.likenesses, 1, SHUFFLES)) /
                (gsl_stats_sd(test.likenesses, 1, SHUFFLES) + 1e-4);
    signal->verdict = signal->z >= LEAST_Z ? TRND_SIGNAL_PRESENT : TRND_SIGNAL_ABSENT;
    return ret;
}

#include "core/motif/census.h"

#include <gsl/gsl_statistics_ulong.h>
#include <math.h>

#include "core/base/random.h"
#include "core/motif/count.h"

const char *const trnd_census_names[] = {"feed_forward", "bi_fan", "feed_forward_induced",
                                         "bi_fan_induced"};

enum {
    DENSE = 16 /* from one link in so many possible, the dense way of counting is the faster */
};

/* A worker makes its wiring when it first needs one. */
typedef struct {
    trnd_wiring_t wiring;
    trnd_arena_t arena;
} worker_t;

typedef struct {
    const trnd_network_t *network;
    trnd_census_t *censuses;
    worker_t *workers;
} survey_t;

/* Tasks are handed out in order, so the first meets a wiring that was never shuffled. */
static int take_one(void *shared, size_t index, size_t number, trnd_context_t *context)
{
    const survey_t *survey = shared;
    const trnd_network_t *network = survey->network;
    worker_t *worker = &survey->workers[number];
    if (worker->wiring.network == NULL) {
        worker->wiring = trnd_wiring_new(&worker->arena, network);
    }
    const int ret = trnd_arena_check(&worker->arena, &context->error);
    if (ret != TRND_OK) {
        return ret;
    }
    if (index > 0) {
        trnd_wiring_shuffle(&worker->wiring, trnd_random_mix(context->seed, index - 1));
    }
    return network->link_count * DENSE > network->regulator_count * network->target_count
               ? trnd_count_dense(&worker->wiring, &survey->censuses[index], &context->error)
               : trnd_count_sparse(&worker->wiring, &survey->censuses[index], &context->error);
}

int trnd_census_take(const trnd_network_t *network, size_t random_count, trnd_census_t *censuses,
                     trnd_context_t *context)
{
    trnd_arena_t arena = {0};
    survey_t survey = {network, censuses, TRND_NEW(&arena, worker_t, context->threads)};
    int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_for(1 + random_count, take_one, &survey, context);
        for (size_t i = 0; i < context->threads; i++) {
            trnd_arena_free(&survey.workers[i].arena);
        }
    }
    trnd_arena_free(&arena);
    return ret;
}

size_t trnd_census_memory(size_t regulators, size_t nodes, size_t links)
{
    /* Either way of counting takes a few words for each link and node. */
    return trnd_wiring_memory(regulators, nodes, links) + (links + 6 * nodes) * sizeof(uint32_t);
}

trnd_significance_t trnd_census_significance(const trnd_census_t *censuses, size_t random_count,
                                             trnd_census_row_t row)
{
    trnd_significance_t result = {NAN, NAN, NAN, NAN};
    if (random_count == 0) {
        return result;
    }
    const uint64_t real = censuses[0].counts[row];
    const uint64_t *counts = &censuses[1].counts[row];
    size_t as_high = 1;
    for (size_t i = 1; i <= random_count; i++) {
        as_high += censuses[i].counts[row] >= real;
    }
    result.p = (double)as_high / (double)(random_count + 1);
    result.mean = gsl_stats_ulong_mean(counts, TRND_CENSUS_ROWS, random_count);
    result.deviation = gsl_stats_ulong_sd_m(counts, TRND_CENSUS_ROWS, random_count, result.mean);
    if (result.deviation > 0) {
        result.z = ((double)real - result.mean) / result.deviation;
    }
    return result;
}

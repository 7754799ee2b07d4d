/* Generalised network component analysis with regularisation (Tran and others 2005): fit the
 * activities to the strengths and the strengths to the activities, in turn. It starts from the
 * known signs, not at random, so that a result can be repeated. */
#include "core/activity/model.h"

enum {
    MOST_ROUNDS = 200,
};

/* The Tikhonov term, beside which each target of a regulator weighs 1. */
static const float RIDGE = 0.1F;

/* The share of the variance that a round must add for there to be another. */
static const double LEAST_GAIN = 1e-4;

int trnd_gnca(const trnd_matrix_t *expression, const trnd_network_t *network, trnd_arena_t *arena,
              trnd_activities_t *activities, trnd_context_t *context)
{
    /* Progress goes by rounds, not by the loops within one. */
    trnd_context_t quiet = {.threads = context->threads, .seed = context->seed};
    trnd_nca_t model;
    int ret = trnd_nca_init(&model, expression, network, arena, activities, &quiet.error);
    for (double gain = 1;
         ret == TRND_OK && gain > LEAST_GAIN && activities->rounds < MOST_ROUNDS;) {
        const double before = activities->explained;
        ret = trnd_nca_fit_activities(&model, RIDGE, &quiet);
        if (ret == TRND_OK) {
            ret = trnd_nca_fit_strengths(&model, &quiet);
        }
        gain = activities->explained - before;
        trnd_context_progress(context, ++activities->rounds, MOST_ROUNDS);
    }
    if (ret == TRND_OK) {
        trnd_nca_settle(&model);
    } else {
        context->error = quiet.error;
    }
    trnd_nca_free(&model);
    return ret;
}

size_t trnd_gnca_memory(const trnd_network_t *network, size_t samples)
{
    const size_t regulators = MIN(network->regulator_count, network->link_count);
    const size_t genes = MIN(network->target_count, network->link_count);
    const size_t floats = (genes + 2 * regulators) * samples + 2 * regulators * regulators;
    return floats * sizeof(float) + network->link_count * 3 * sizeof(trnd_link_t);
}

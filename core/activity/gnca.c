/* Generalised network component analysis with regularisation (Tran and others 2005): fit the
 * activities to the strengths and the strengths to the activities, in turn. It starts from the
 * known signs, not at random, so that a result can be repeated. */
#include "core/activity/model.h"

enum {
    MOST_ROUNDS = 200,
    /* Below this many links times samples, a step is over before a thread has started. */
    FEWEST_SHARED_VALUES = 3000000,
};

/* The Tikhonov term, beside which each target of a regulator weighs 1. */
static const float RIDGE = 0.1F;

/* The share of the variance that a round must add for there to be another. */
static const double LEAST_GAIN = 1e-4;

int trnd_gnca(const trnd_matrix_t *expression, const trnd_network_t *network, trnd_arena_t *arena,
              trnd_activities_t *activities, trnd_context_t *context)
{
    const bool is_small = network->link_count * expression->columns < FEWEST_SHARED_VALUES;
    /* Progress goes by rounds, not by the loops within one. */
    trnd_context_t quiet = {.threads = is_small ? 1 : context->threads, .seed = context->seed};
    trnd_nca_t model;
    int ret = trnd_nca_init(&model, expression, network, arena, activities, &quiet);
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

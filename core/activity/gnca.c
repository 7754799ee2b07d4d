/* Generalised network component analysis with regularisation (Tran and others 2005): fit the
 * activities to the strengths and the strengths to the activities, in turn. It starts from the
 * known signs, not at random, so that a result can be repeated. */
#include <cblas.h>

#include "core/activity/model.h"

enum {
    MOST_ROUNDS = 200,
};

/* The Tikhonov term, beside which each target of a regulator weighs 1. */
static const float RIDGE = 0.1F;

/* The share of the variance that a round must add for there to be another. */
static const double LEAST_GAIN = 1e-4;

/* Twins have the same targets, and start with the same strengths or the opposite. In exact
 * arithmetic they would stay alike, but the rounds magnify any rounding, until it decides which of
 * them takes which targets. So each is held to its eldest twin. */
typedef struct {
    uint32_t eldest; /* which may be the regulator itself */
    float sign;
} twin_t;

/* 1 or -1 for twins, and 0 for others. */
static float twin_sign(const trnd_nca_t *model, size_t one, size_t other)
{
    const trnd_network_t *regulons = &model->regulons;
    const size_t size = trnd_regulon_size(regulons, one);
    if (size != trnd_regulon_size(regulons, other)) {
        return 0;
    }
    const size_t a = regulons->first[one];
    const size_t b = regulons->first[other];
    const float sign = model->strengths[a] * model->strengths[b];
    for (size_t i = 0; i < size; i++) {
        if (regulons->links[a + i].target != regulons->links[b + i].target ||
            model->strengths[a + i] != sign * model->strengths[b + i]) {
            return 0;
        }
    }
    return sign;
}

/* The search is among the regulators of its first target, and ends with itself at the latest. */
static twin_t find_twin(const trnd_nca_t *model, size_t regulator)
{
    size_t term = model->first_term[trnd_regulon(&model->regulons, regulator)->target];
    twin_t twin = {0};
    while (twin.sign == 0) {
        twin.eldest = model->term_regulators[term++];
        twin.sign = twin_sign(model, regulator, twin.eldest);
    }
    return twin;
}

static int find_twins(trnd_nca_t *model, twin_t **twins, trnd_error_t *error)
{
    *twins = TRND_NEW(&model->arena, twin_t, model->activities.rows);
    const int ret = trnd_arena_check(&model->arena, error);
    for (size_t r = 0; ret == TRND_OK && r < model->activities.rows; r++) {
        (*twins)[r] = find_twin(model, r);
    }
    return ret;
}

static void hold_twins(trnd_matrix_t *activities, const twin_t *twins)
{
    const int samples = (int)activities->columns;
    for (size_t r = 0; r < activities->rows; r++) {
        if (twins[r].eldest != r) {
            float *row = trnd_matrix_row(activities, r);
            cblas_scopy(samples, trnd_matrix_row(activities, twins[r].eldest), 1, row, 1);
            cblas_sscal(samples, twins[r].sign, row, 1);
        }
    }
}

int trnd_gnca(const trnd_matrix_t *expression, const trnd_network_t *network, trnd_arena_t *arena,
              trnd_activities_t *activities, trnd_context_t *context)
{
    /* Progress goes by rounds, not by the loops within one. */
    trnd_context_t quiet = {.threads = context->threads, .seed = context->seed};
    trnd_nca_t model;
    twin_t *twins = NULL;
    int ret = trnd_nca_init(&model, expression, network, arena, activities, &quiet.error);
    if (ret == TRND_OK) {
        ret = find_twins(&model, &twins, &quiet.error);
    }
    for (double gain = 1;
         ret == TRND_OK && gain > LEAST_GAIN && activities->rounds < MOST_ROUNDS;) {
        const double before = activities->explained;
        ret = trnd_nca_fit_activities(&model, RIDGE, &quiet);
        if (ret == TRND_OK) {
            hold_twins(&model.activities, twins);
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

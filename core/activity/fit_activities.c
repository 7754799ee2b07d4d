/* The activities, given the strengths: one set of normal equations, for all samples. */
#include <cblas.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "core/activity/model.h"
#include "core/base/sparse.h"

enum {
    REGULATORS_PER_TASK = 64
};

typedef struct {
    const trnd_nca_t *model;
    float ridge;
} fitting_t;

static void scale_strengths(trnd_nca_t *model)
{
    for (size_t r = 0; r < model->regulons.regulator_count; r++) {
        float *strengths = model->strengths + model->regulons.first[r];
        const int size = (int)trnd_regulon_size(&model->regulons, r);
        const double squares = cblas_dsdot(size, strengths, 1, strengths, 1);
        if (squares > FLT_MIN) {
            cblas_sscal(size, (float)sqrt(size / squares), strengths, 1);
        }
    }
}

/* Fills rows of strengths' * strengths, with the ridge. */
static int multiply_strengths(void *shared, size_t first, size_t end, size_t worker,
                              trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const fitting_t *fitting = shared;
    const trnd_nca_t *model = fitting->model;
    const trnd_network_t *regulons = &model->regulons;
    for (size_t r = first; r < end; r++) {
        float *products = trnd_matrix_row(&model->normal.square, r);
        memset(products, 0, (r + 1) * sizeof(float));
        for (size_t link = regulons->first[r]; link < regulons->first[r + 1]; link++) {
            const float strength = model->strengths[link];
            for (size_t term = model->first_term[regulons->links[link].target];
                 term <= model->term_of[link]; term++) {
                products[model->term_regulators[term]] += strength * model->term_values[term];
            }
        }
        /* The share outweighs rounding where large regulons are nearly the same. */
        products[r] += fitting->ridge + 1e-5F * products[r];
    }
    return TRND_OK;
}

int trnd_nca_fit_activities(trnd_nca_t *model, float ridge, trnd_context_t *context)
{
    scale_strengths(model);
    trnd_nca_fill_terms(model, model->strengths);
    int ret = trnd_parallel_ranges(model->activities.rows, REGULATORS_PER_TASK, multiply_strengths,
                                   &(fitting_t){model, ridge}, context);
    if (ret == TRND_OK) {
        ret = trnd_sparse_sums(&model->regulons, model->strengths, &model->expression,
                               &model->activities, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_normal_solve(&model->normal, &model->activities, context);
    }
    return ret;
}

/* Activities by partial least squares (Boulesteix and Strimmer 2005): they are the coefficients of
 * the expression on the known signs. Genes with no known link take part too: they show what no
 * regulation looks like, which the intercept would otherwise take from the activities. */
#include <cblas.h>
#include <math.h>
#include <stdatomic.h>

#include "core/activity/pls.h"
#include "core/base/product.h"

typedef struct {
    trnd_pls_data_t data;
    trnd_matrix_t errors; /* folds by components: what each adds to the squared error */
    atomic_size_t wanted; /* components: all, until the folds have chosen */

    /* Of the fit to all genes: a row for each component. */
    size_t found;
    trnd_matrix_t weights;    /* by regulator */
    trnd_matrix_t y_loadings; /* by sample */
} regression_t;

static int validate_fold(void *shared, size_t fold, size_t worker, trnd_context_t *context)
{
    (void)worker;
    const regression_t *regression = shared;
    trnd_pls_t pls;
    const int ret = trnd_pls_init(&pls, &regression->data, fold, context);
    while (ret == TRND_OK && trnd_pls_add_component(&pls)) {
        trnd_matrix_row(&regression->errors, fold)[pls.components - 1] = pls.held_error;
    }
    trnd_arena_free(&pls.arena);
    return ret;
}

static size_t best_components(const trnd_matrix_t *errors)
{
    size_t best = 1;
    double error = 0;
    double least = INFINITY;
    for (size_t component = 0; component < errors->columns; component++) {
        for (size_t fold = 0; fold < TRND_PLS_FOLDS; fold++) {
            error += trnd_matrix_row(errors, fold)[component];
        }
        if (error < least) {
            least = error;
            best = component + 1;
        }
    }
    return best;
}

static int choose_components(void *shared, trnd_context_t *context)
{
    regression_t *regression = shared;
    const int ret = trnd_parallel_for(TRND_PLS_FOLDS, validate_fold, regression, context);
    atomic_store(&regression->wanted, best_components(&regression->errors));
    return ret;
}

/* Beside the cross-validation, it runs ahead until it learns how many components are wanted. */
static int fit_all_genes(void *shared, trnd_context_t *context)
{
    regression_t *regression = shared;
    const int samples = (int)regression->y_loadings.columns;
    trnd_pls_t pls;
    const int ret = trnd_pls_init(&pls, &regression->data, TRND_PLS_NO_FOLD, context);
    const int rank = (int)pls.svd.rank;
    while (ret == TRND_OK && pls.components < atomic_load(&regression->wanted) &&
           trnd_pls_add_component(&pls)) {
        cblas_scopy((int)pls.remaining.rows, pls.weights, 1,
                    trnd_matrix_row(&regression->weights, pls.components - 1), 1);
        cblas_sgemv(CblasRowMajor, CblasNoTrans, samples, rank, 1, pls.svd.right.values, rank,
                    pls.y_loading, 1, 0,
                    trnd_matrix_row(&regression->y_loadings, pls.components - 1), 1);
    }
    regression->found = pls.components;
    trnd_arena_free(&pls.arena);
    return ret;
}

static int sum_components(const regression_t *regression, trnd_nca_t *model,
                          trnd_context_t *context)
{
    const size_t count = MIN(regression->found, atomic_load(&regression->wanted));
    const trnd_matrix_t weights = trnd_matrix_rows(&regression->weights, 0, count);
    const trnd_matrix_t y_loadings = trnd_matrix_rows(&regression->y_loadings, 0, count);
    model->fit->components = count;
    return trnd_product(trnd_view_turned(trnd_view(&weights)), trnd_view(&y_loadings),
                        &model->arena, &model->activities, context);
}

static int regress(trnd_nca_t *model, const trnd_matrix_t *expression, trnd_context_t *context)
{
    const size_t regulators = model->regulons.regulator_count;
    const size_t most = MIN(regulators, expression->columns);
    regression_t regression = {
        .errors = trnd_matrix_new(&model->arena, TRND_PLS_FOLDS, most),
        .wanted = most,
        .weights = trnd_matrix_new(&model->arena, most, regulators),
        .y_loadings = trnd_matrix_new(&model->arena, most, expression->columns),
    };
    int ret = trnd_pls_data_init(&regression.data, model, expression, context);
    if (ret == TRND_OK) {
        ret = trnd_parallel_pair(choose_components, fit_all_genes, &regression, context);
    }
    if (ret == TRND_OK) {
        ret = sum_components(&regression, model, context);
    }
    return ret;
}

int trnd_simpls(const trnd_matrix_t *expression, const trnd_network_t *network, trnd_arena_t *arena,
                trnd_activities_t *activities, trnd_context_t *context)
{
    trnd_nca_t model;
    int ret = trnd_nca_init(&model, expression, network, arena, activities, &context->error);
    if (ret == TRND_OK && network->link_count > 0) {
        ret = regress(&model, expression, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_nca_fit_strengths(&model, context);
    }
    if (ret == TRND_OK) {
        trnd_nca_settle(&model);
    }
    trnd_nca_free(&model);
    return ret;
}

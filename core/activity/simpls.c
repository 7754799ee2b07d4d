/* Activities by partial least squares (Boulesteix and Strimmer 2005): they are the coefficients of
 * the expression on the known signs. Genes with no known link take part too: they show what no
 * regulation looks like, which the intercept would otherwise take from the activities. */
#include <cblas.h>
#include <math.h>

#include "core/activity/pls.h"
#include "core/base/product.h"

enum {
    FITS = TRND_PLS_NO_FOLD + 1, /* one without each fold, and the last to all genes */
    ROUND = 32, /* components that each fit adds before the folds are asked again */
};

typedef struct {
    trnd_pls_data_t data;
    trnd_pls_t fits[FITS];
    size_t reach;         /* the components that the fits have after this round, if they can */
    trnd_matrix_t errors; /* folds by components: what each adds to the squared error */

    /* Of the fit to all genes: a row for each component. */
    trnd_matrix_t weights;    /* by regulator */
    trnd_matrix_t y_loadings; /* by sample */
} regression_t;

static void keep_component(const regression_t *regression, const trnd_pls_t *pls)
{
    const size_t component = pls->components - 1;
    if (pls->held_out != TRND_PLS_NO_FOLD) {
        trnd_matrix_row(&regression->errors, pls->held_out)[component] = pls->held_error;
        return;
    }
    const int samples = (int)regression->y_loadings.columns;
    const int rank = (int)pls->svd.rank;
    cblas_scopy((int)pls->remaining.rows, pls->weights, 1,
                trnd_matrix_row(&regression->weights, component), 1);
    cblas_sgemv(CblasRowMajor, CblasNoTrans, samples, rank, 1, pls->svd.right.values, rank,
                pls->y_loading, 1, 0, trnd_matrix_row(&regression->y_loadings, component), 1);
}

static int advance_fit(void *shared, size_t fit, size_t worker, trnd_context_t *context)
{
    (void)worker;
    regression_t *regression = shared;
    trnd_pls_t *pls = &regression->fits[fit];
    const int ret =
        pls->data == NULL ? trnd_pls_init(pls, &regression->data, fit, context) : TRND_OK;
    const bool ran_out = pls->components + ROUND < regression->reach;
    while (ret == TRND_OK && !ran_out && pls->components < regression->reach &&
           trnd_pls_add_component(pls)) {
        keep_component(regression, pls);
    }
    return ret;
}

static size_t best_components(const regression_t *regression)
{
    const trnd_matrix_t *errors = &regression->errors;
    size_t best = 1;
    double error = 0;
    double least = INFINITY;
    for (size_t component = 0; component < MIN(regression->reach, errors->columns); component++) {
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

/* Looks until it is a round past twice the best number of components so far. */
static int cross_validate(regression_t *regression, size_t *best, trnd_context_t *context)
{
    int ret = TRND_OK;
    *best = 1;
    while (ret == TRND_OK &&
           regression->reach < MIN(2 * *best + ROUND, regression->errors.columns)) {
        regression->reach += ROUND;
        ret = trnd_parallel_for(FITS, advance_fit, regression, context);
        *best = best_components(regression);
    }
    *best = MIN(*best, regression->fits[TRND_PLS_NO_FOLD].components);
    return ret;
}

static int sum_components(const regression_t *regression, trnd_nca_t *model,
                          trnd_context_t *context)
{
    const size_t count = model->fit->components;
    const trnd_matrix_t weights = trnd_matrix_rows(&regression->weights, 0, count);
    const trnd_matrix_t y_loadings = trnd_matrix_rows(&regression->y_loadings, 0, count);
    return trnd_product(trnd_view_turned(trnd_view(&weights)), trnd_view(&y_loadings),
                        &model->arena, &model->activities, context);
}

static int regress(trnd_nca_t *model, const trnd_matrix_t *expression, trnd_context_t *context)
{
    const size_t regulators = model->regulons.regulator_count;
    const size_t most = MIN(regulators, expression->columns);
    regression_t regression = {
        .errors = trnd_matrix_new(&model->arena, TRND_PLS_FOLDS, most),
        .weights = trnd_matrix_new(&model->arena, most, regulators),
        .y_loadings = trnd_matrix_new(&model->arena, most, expression->columns),
    };
    int ret = trnd_pls_data_init(&regression.data, model, expression, context);
    if (ret == TRND_OK) {
        ret = cross_validate(&regression, &model->fit->components, context);
    }
    for (size_t fit = 0; fit < FITS; fit++) {
        trnd_arena_free(&regression.fits[fit].arena);
    }
    return ret == TRND_OK ? sum_components(&regression, model, context) : ret;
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

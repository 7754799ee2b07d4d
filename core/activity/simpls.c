/* Activities by partial least squares (Boulesteix and Strimmer 2005), with de Jong's SIMPLS.
 *
 * The genes are the observations: X holds the known signs, genes by regulators, and Y the
 * expression. The activities are the coefficients. Genes with no known link take part too: they
 * show what no regulation looks like, which the intercept would otherwise take from the activities.
 *
 * Y is needed only through X'Y, so each fold of the cross-validation is summed once. X is the
 * model's first strengths, and is centred on the way. X'Y has no more independent columns than
 * regulators, and its SVD narrows it to those. */
#include <cblas.h>
#include <math.h>
#include <string.h>

#include "core/activity/leading.h"
#include "core/activity/model.h"
#include "core/base/svd.h"

enum {
    FOLDS = 5,
    NO_FOLD = FOLDS,
};

/* The folds only choose the number of components, which nearly leading vectors do as well. */
static const float ROUGH = 0.05F;

/* Taking a component from the Gram matrix leaves rounding errors of that component's size. So it is
 * made afresh whenever the components have become this much weaker. */
static const float STALE = 0.03F;

/* Sums over some of the genes. */
typedef struct {
    float genes;
    float *x;         /* by regulator */
    float *y;         /* by sample */
    trnd_matrix_t xy; /* regulators by samples */
} sums_t;

typedef struct {
    trnd_nca_t *model;
    const trnd_matrix_t *expression;
    uint8_t *fold_of; /* by gene */
    sums_t folds[FOLDS];
    trnd_matrix_t errors; /* folds by components: what each adds to the squared error */
} regression_t;

static sums_t sums_new(trnd_arena_t *arena, size_t regulators, size_t samples)
{
    return (sums_t){0, TRND_NEW(arena, float, regulators), TRND_NEW(arena, float, samples),
                    trnd_matrix_new(arena, regulators, samples)};
}

static int sum_fold(void *shared, size_t fold, size_t worker, trnd_context_t *context)
{
    (void)worker;
    (void)context;
    regression_t *regression = shared;
    const trnd_nca_t *model = regression->model;
    sums_t *sums = &regression->folds[fold];
    const int samples = (int)sums->xy.columns;
    for (size_t gene = 0; gene < regression->expression->rows; gene++) {
        if (regression->fold_of[gene] == fold) {
            sums->genes++;
            cblas_saxpy(samples, 1, trnd_matrix_row(regression->expression, gene), 1, sums->y, 1);
        }
    }
    trnd_matrix_centre_rows(&(trnd_matrix_t){1, sums->xy.columns, sums->y});
    for (size_t i = 0; i < model->regulons.link_count; i++) {
        const trnd_link_t *link = &model->regulons.links[i];
        if (regression->fold_of[model->gene_of[link->target]] == fold) {
            sums->x[link->regulator] += model->strengths[i];
            cblas_saxpy(samples, model->strengths[i],
                        trnd_matrix_row(&model->expression, link->target), 1,
                        trnd_matrix_row(&sums->xy, link->regulator), 1);
        }
    }
    return TRND_OK;
}

/* One fit, to all the genes but those of one fold. */
typedef struct {
    const regression_t *regression;
    size_t held_out;
    sums_t trained; /* x and y are means, and xy is taken about them */
    trnd_svd_t svd; /* of that xy; the rest is in terms of its right vectors */

    size_t components;
    trnd_matrix_t remaining; /* X'Y without what the components account for */
    trnd_matrix_t gram;      /* remaining' * remaining */
    trnd_matrix_t loadings;  /* of X, made orthonormal: a row for each component */
    float gram_scale;        /* its largest eigenvalue when it was last made afresh */

    /* Of the last component */
    float *weights;      /* by regulator */
    float *held_product; /* X'X * weights, over the held-out genes */
    float *y_loading;

    float *scratch;
    trnd_arena_t arena;
} pls_t;

/* Adds `sums`, taken about the training means, to `xy`. */
static void add_centred(const sums_t *sums, const sums_t *means, trnd_matrix_t *xy)
{
    const int samples = (int)xy->columns;
    for (size_t r = 0; r < xy->rows; r++) {
        float *row = trnd_matrix_row(xy, r);
        cblas_saxpy(samples, 1, trnd_matrix_row(&sums->xy, r), 1, row, 1);
        cblas_saxpy(samples, -means->x[r], sums->y, 1, row, 1);
        cblas_saxpy(samples, sums->genes * means->x[r] - sums->x[r], means->y, 1, row, 1);
    }
}

static void sum_training(pls_t *pls)
{
    const sums_t *folds = pls->regression->folds;
    sums_t *trained = &pls->trained;
    for (size_t fold = 0; fold < FOLDS; fold++) {
        trained->genes += fold == pls->held_out ? 0 : folds[fold].genes;
    }
    for (size_t fold = 0; fold < FOLDS; fold++) {
        const float share = fold == pls->held_out ? 0 : 1 / MAX(trained->genes, 1);
        cblas_saxpy((int)trained->xy.rows, share, folds[fold].x, 1, trained->x, 1);
        cblas_saxpy((int)trained->xy.columns, share, folds[fold].y, 1, trained->y, 1);
    }
    for (size_t fold = 0; fold < FOLDS; fold++) {
        if (fold != pls->held_out) {
            add_centred(&folds[fold], trained, &trained->xy);
        }
    }
}

/* Free pls->arena whatever the outcome. */
static int pls_init(pls_t *pls, const regression_t *regression, size_t held_out,
                    trnd_context_t *context)
{
    *pls = (pls_t){.regression = regression, .held_out = held_out};
    trnd_arena_t *arena = &pls->arena;
    const size_t regulators = regression->model->regulons.regulator_count;
    pls->trained = sums_new(arena, regulators, regression->expression->columns);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        sum_training(pls);
        ret = trnd_svd(&pls->trained.xy, regression->errors.columns, arena, &pls->svd, context);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    const size_t rank = pls->svd.rank;
    pls->remaining = trnd_matrix_new(arena, regulators, rank);
    pls->gram = trnd_matrix_new(arena, rank, rank);
    pls->loadings = trnd_matrix_new(arena, rank, regulators);
    pls->weights = TRND_NEW(arena, float, regulators);
    pls->y_loading = TRND_NEW(arena, float, rank);
    pls->held_product = TRND_NEW(arena, float, regulators);
    pls->scratch = TRND_NEW(arena, float, trnd_leading_scratch(rank));
    ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        trnd_matrix_multiply(&pls->trained.xy, &pls->svd.right, &pls->remaining);
        for (size_t i = 0; i < rank; i++) {
            trnd_matrix_row(&pls->gram, i)[i] = pls->svd.values[i] * pls->svd.values[i];
        }
    }
    return ret;
}

/* Fills `product`, all zeros, with X'X * weights over the training genes; and `held_product`. */
static void apply_network(const pls_t *pls, float *product)
{
    const regression_t *regression = pls->regression;
    const trnd_nca_t *model = regression->model;
    const int regulators = (int)pls->remaining.rows;
    const float mean = cblas_sdot(regulators, pls->trained.x, 1, pls->weights, 1);
    memset(pls->held_product, 0, pls->remaining.rows * sizeof(float));
    for (size_t gene = 0; gene < model->expression.rows; gene++) {
        const uint32_t *terms = model->term_regulators + model->first_term[gene];
        const float *signs = model->term_values + model->first_term[gene];
        const size_t count = trnd_nca_terms(model, gene);
        float score = -mean;
        for (size_t i = 0; i < count; i++) {
            score += signs[i] * pls->weights[terms[i]];
        }
        const bool held = regression->fold_of[model->gene_of[gene]] == pls->held_out;
        float *sums = held ? pls->held_product : product;
        for (size_t i = 0; i < count; i++) {
            sums[terms[i]] += signs[i] * score;
        }
    }
    /* X' is centred by the sum of the scores, which over the training genes is zero. */
    if (pls->held_out != NO_FOLD) {
        const sums_t *held = &regression->folds[pls->held_out];
        const float sum = cblas_sdot(regulators, held->x, 1, pls->weights, 1) - held->genes * mean;
        cblas_saxpy(regulators, -sum, pls->trained.x, 1, pls->held_product, 1);
    }
}

/* product = matrix' * vector */
static void combine_rows(const trnd_matrix_t *matrix, const float *vector, float *product)
{
    cblas_sgemv(CblasRowMajor, CblasTrans, (int)matrix->rows, (int)matrix->columns, 1,
                matrix->values, (int)matrix->columns, vector, 1, 0, product, 1);
}

/* matrix += factor * column * row */
static void add_outer(trnd_matrix_t *matrix, float factor, const float *column, const float *row)
{
    cblas_sger(CblasRowMajor, (int)matrix->rows, (int)matrix->columns, factor, column, 1, row, 1,
               matrix->values, (int)matrix->columns);
}

/* Sets the weights to the first left singular vector of what remains; false if nothing does. */
static bool find_weights(pls_t *pls)
{
    const int regulators = (int)pls->remaining.rows;
    const int rank = (int)pls->svd.rank;
    trnd_leading_vector(&pls->gram, pls->held_out == NO_FOLD ? TRND_LEADING_EXACT : ROUGH,
                        pls->y_loading, pls->scratch);
    cblas_sgemv(CblasRowMajor, CblasNoTrans, regulators, rank, 1, pls->remaining.values, rank,
                pls->y_loading, 1, 0, pls->weights, 1);
    const float length = cblas_snrm2(regulators, pls->weights, 1);
    if (length < 1e-4F * pls->svd.values[0]) {
        return false;
    }
    cblas_sscal(regulators, 1 / length, pls->weights, 1);
    pls->gram_scale = MAX(pls->gram_scale, length * length);
    if (length * length < STALE * pls->gram_scale) {
        cblas_ssyrk(CblasRowMajor, CblasLower, CblasTrans, rank, regulators, 1,
                    pls->remaining.values, rank, 0, pls->gram.values, rank);
        pls->gram_scale = 0;
        return find_weights(pls);
    }
    return true;
}

/* Finds the next component, whose part of the coefficients is weights * y_loading. False if there
 * is none left. */
static bool add_component(pls_t *pls)
{
    const int regulators = (int)pls->remaining.rows;
    const int rank = (int)pls->svd.rank;
    if (pls->components == pls->svd.rank || !find_weights(pls)) {
        return false;
    }
    float *loading = trnd_matrix_row(&pls->loadings, pls->components);
    apply_network(pls, loading);
    const float squares = cblas_sdot(regulators, pls->weights, 1, loading, 1);
    if (squares < 1e-4F) {
        return false;
    }
    cblas_sscal(regulators, 1 / sqrtf(squares), pls->weights, 1);
    cblas_sscal(regulators, 1 / sqrtf(squares), pls->held_product, 1);
    combine_rows(&pls->remaining, pls->weights, pls->y_loading);

    for (size_t i = 0; i < pls->components; i++) {
        const float *earlier = trnd_matrix_row(&pls->loadings, i);
        cblas_saxpy(regulators, -cblas_sdot(regulators, earlier, 1, loading, 1), earlier, 1,
                    loading, 1);
    }
    cblas_sscal(regulators, 1 / cblas_snrm2(regulators, loading, 1), loading, 1);
    combine_rows(&pls->remaining, loading, pls->scratch);
    add_outer(&pls->remaining, -1, loading, pls->scratch);
    cblas_ssyr(CblasRowMajor, CblasLower, rank, -1, pls->scratch, 1, pls->gram.values, rank);
    pls->components++;
    return true;
}

static int validate_fold(void *shared, size_t fold, size_t worker, trnd_context_t *context)
{
    (void)worker;
    const regression_t *regression = shared;
    pls_t pls;
    int ret = pls_init(&pls, regression, fold, context);
    const size_t regulators = pls.trained.xy.rows;
    trnd_matrix_t held_xy = trnd_matrix_new(&pls.arena, regulators, pls.trained.xy.columns);
    trnd_matrix_t residual = trnd_matrix_new(&pls.arena, regulators, pls.svd.rank); /* X'(Y - XB) */
    if (ret == TRND_OK) {
        ret = trnd_arena_check(&pls.arena, &context->error);
    }
    if (ret == TRND_OK) {
        add_centred(&regression->folds[fold], &pls.trained, &held_xy);
        trnd_matrix_multiply(&held_xy, &pls.svd.right, &residual);
    }
    const int rank = (int)pls.svd.rank;
    while (ret == TRND_OK && add_component(&pls)) {
        combine_rows(&residual, pls.weights, pls.scratch);
        trnd_matrix_row(&regression->errors, fold)[pls.components - 1] =
            cblas_sdot((int)regulators, pls.weights, 1, pls.held_product, 1) *
                cblas_sdot(rank, pls.y_loading, 1, pls.y_loading, 1) -
            2 * cblas_sdot(rank, pls.scratch, 1, pls.y_loading, 1);
        add_outer(&residual, -1, pls.held_product, pls.y_loading);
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
        for (size_t fold = 0; fold < FOLDS; fold++) {
            error += trnd_matrix_row(errors, fold)[component];
        }
        if (error < least) {
            least = error;
            best = component + 1;
        }
    }
    return best;
}

static int fit_all_genes(const regression_t *regression, size_t components, trnd_context_t *context)
{
    trnd_activities_t *fit = regression->model->fit;
    pls_t pls;
    int ret = pls_init(&pls, regression, NO_FOLD, context);
    trnd_matrix_t coefficients = trnd_matrix_new(&pls.arena, fit->values.rows, pls.svd.rank);
    if (ret == TRND_OK) {
        ret = trnd_arena_check(&pls.arena, &context->error);
    }
    if (ret == TRND_OK) {
        while (pls.components < components && add_component(&pls)) {
            add_outer(&coefficients, 1, pls.weights, pls.y_loading);
        }
        trnd_matrix_multiply_rows(&coefficients, &pls.svd.right, &regression->model->activities);
        fit->components = pls.components;
    }
    trnd_arena_free(&pls.arena);
    return ret;
}

static int regress(trnd_nca_t *model, const trnd_matrix_t *expression, trnd_context_t *context)
{
    const size_t regulators = model->regulons.regulator_count;
    regression_t regression = {
        .model = model,
        .expression = expression,
        .fold_of = TRND_NEW(&model->arena, uint8_t, expression->rows),
        .errors = trnd_matrix_new(&model->arena, FOLDS, MIN(regulators, expression->columns)),
    };
    for (size_t fold = 0; fold < FOLDS; fold++) {
        regression.folds[fold] = sums_new(&model->arena, regulators, expression->columns);
    }
    int ret = trnd_arena_check(&model->arena, &context->error);
    if (ret == TRND_OK) {
        /* Dealt in turn, so that each fold has a share of every operon, and no seed is needed. */
        for (size_t gene = 0; gene < expression->rows; gene++) {
            regression.fold_of[gene] = (uint8_t)(gene % FOLDS);
        }
        trnd_nca_fill_terms(model, model->strengths);
        ret = trnd_parallel_for(FOLDS, sum_fold, &regression, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_for(FOLDS, validate_fold, &regression, context);
    }
    if (ret == TRND_OK) {
        ret = fit_all_genes(&regression, best_components(&regression.errors), context);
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

/* De Jong's SIMPLS. The genes are the observations: X holds the known signs, genes by regulators,
 * and Y the expression.
 *
 * Y is needed only through X'Y, so each fold is summed once. X stays a list of links, and is
 * centred on the way. X'Y has no more independent columns than regulators, and its SVD narrows it
 * to those.
 */
#include "core/activity/pls.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

#include "core/activity/leading.h"

enum {
    FOLDS = TRND_PLS_FOLDS
};

/* Taking a component from the Gram matrix leaves rounding errors of that component's size. So it is
 * made afresh whenever the components have become this much weaker. */
static const float STALE = 0.03F;

/* Genes are dealt in turn, so that each fold has a share of every operon, and no seed is needed. */
static size_t fold_of(size_t gene)
{
    return gene % FOLDS;
}

static trnd_pls_sums_t sums_new(trnd_arena_t *arena, size_t regulators, size_t samples)
{
    return (trnd_pls_sums_t){0, TRND_NEW(arena, float, regulators), TRND_NEW(arena, float, samples),
                             trnd_matrix_new(arena, regulators, samples)};
}

static int sum_fold(void *shared, size_t fold, size_t worker, trnd_context_t *context)
{
    (void)worker;
    (void)context;
    trnd_pls_data_t *data = shared;
    const trnd_nca_t *model = data->model;
    trnd_pls_sums_t *sums = &data->folds[fold];
    const int samples = (int)sums->xy.columns;
    for (size_t gene = 0; gene < data->expression->rows; gene++) {
        if (fold_of(gene) == fold) {
            sums->genes++;
            cblas_saxpy(samples, 1, trnd_matrix_row(data->expression, gene), 1, sums->y, 1);
        }
    }
    trnd_matrix_centre_rows(&(trnd_matrix_t){1, sums->xy.columns, sums->y});
    for (size_t i = 0; i < model->regulons.link_count; i++) {
        const trnd_link_t *link = &model->regulons.links[i];
        if (fold_of(model->gene_of[link->target]) == fold) {
            sums->x[link->regulator] += model->strengths[i];
            cblas_saxpy(samples, model->strengths[i],
                        trnd_matrix_row(&model->expression, link->target), 1,
                        trnd_matrix_row(&sums->xy, link->regulator), 1);
        }
    }
    return TRND_OK;
}

int trnd_pls_data_init(trnd_pls_data_t *data, trnd_nca_t *model, const trnd_matrix_t *expression,
                       trnd_context_t *context)
{
    *data = (trnd_pls_data_t){model, .expression = expression};
    for (size_t fold = 0; fold < FOLDS; fold++) {
        data->folds[fold] = sums_new(&model->arena, model->activities.rows, expression->columns);
    }
    trnd_nca_fill_terms(model, model->strengths);
    const int ret = trnd_arena_check(&model->arena, &context->error);
    return ret == TRND_OK ? trnd_parallel_for(FOLDS, sum_fold, data, context) : ret;
}

/* Adds `sums`, taken about the training means, to `xy`. */
static void add_centred(const trnd_pls_sums_t *sums, const trnd_pls_sums_t *means,
                        trnd_matrix_t *xy)
{
    const int samples = (int)xy->columns;
    for (size_t r = 0; r < xy->rows; r++) {
        float *row = trnd_matrix_row(xy, r);
        cblas_saxpy(samples, 1, trnd_matrix_row(&sums->xy, r), 1, row, 1);
        cblas_saxpy(samples, -means->x[r], sums->y, 1, row, 1);
        cblas_saxpy(samples, sums->genes * means->x[r] - sums->x[r], means->y, 1, row, 1);
    }
}

static void sum_training(trnd_pls_t *pls)
{
    const trnd_pls_sums_t *folds = pls->data->folds;
    trnd_pls_sums_t *trained = &pls->trained;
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

/* The held-out genes' X'Y, in terms of the right vectors. */
static int start_residual(trnd_pls_t *pls, trnd_error_t *error)
{
    const trnd_matrix_t *trained = &pls->trained.xy;
    trnd_matrix_t xy = trnd_matrix_new(&pls->arena, trained->rows, trained->columns);
    pls->residual = trnd_matrix_new(&pls->arena, trained->rows, pls->svd.rank);
    const int ret = trnd_arena_check(&pls->arena, error);
    if (ret == TRND_OK) {
        add_centred(&pls->data->folds[pls->held_out], &pls->trained, &xy);
        trnd_matrix_multiply(&xy, &pls->svd.right, &pls->residual);
    }
    return ret;
}

int trnd_pls_init(trnd_pls_t *pls, const trnd_pls_data_t *data, size_t held_out,
                  trnd_context_t *context)
{
    *pls = (trnd_pls_t){.data = data, .held_out = held_out};
    trnd_arena_t *arena = &pls->arena;
    const size_t regulators = data->model->regulons.regulator_count;
    pls->trained = sums_new(arena, regulators, data->expression->columns);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        sum_training(pls);
        ret = trnd_svd(&pls->trained.xy, MIN(regulators, data->expression->columns), arena,
                       &pls->svd, context);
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
    return ret == TRND_OK && held_out != TRND_PLS_NO_FOLD ? start_residual(pls, &context->error)
                                                          : ret;
}

/* Fills `product`, all zeros, with X'X * weights over the training genes; and `held_product`. */
static void apply_network(const trnd_pls_t *pls, float *product)
{
    const trnd_pls_data_t *data = pls->data;
    const trnd_nca_t *model = data->model;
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
        const bool held = fold_of(model->gene_of[gene]) == pls->held_out;
        float *sums = held ? pls->held_product : product;
        for (size_t i = 0; i < count; i++) {
            sums[terms[i]] += signs[i] * score;
        }
    }
    /* X' is centred by the sum of the scores, which over the training genes is zero. */
    if (pls->held_out != TRND_PLS_NO_FOLD) {
        const trnd_pls_sums_t *held = &data->folds[pls->held_out];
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
static bool find_weights(trnd_pls_t *pls)
{
    const int regulators = (int)pls->remaining.rows;
    const int rank = (int)pls->svd.rank;
    trnd_leading_vector(&pls->gram, pls->y_loading, pls->scratch);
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

static void test_component(trnd_pls_t *pls)
{
    const int rank = (int)pls->svd.rank;
    combine_rows(&pls->residual, pls->weights, pls->scratch);
    pls->held_error = cblas_sdot((int)pls->residual.rows, pls->weights, 1, pls->held_product, 1) *
                          cblas_sdot(rank, pls->y_loading, 1, pls->y_loading, 1) -
                      2 * cblas_sdot(rank, pls->scratch, 1, pls->y_loading, 1);
    add_outer(&pls->residual, -1, pls->held_product, pls->y_loading);
}

bool trnd_pls_add_component(trnd_pls_t *pls)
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
    if (pls->held_out != TRND_PLS_NO_FOLD) {
        test_component(pls);
    }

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

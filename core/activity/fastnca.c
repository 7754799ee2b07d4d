/* FastNCA (Chang, Ding, Hung and Fung 2008).
 *
 * The first left singular vectors of the expression, one for each regulator, span the columns of
 * the strengths. A regulator's column is the vector in that span which is nearest to zero off its
 * targets. The basis is orthonormal, so that is also the vector with the most weight on them: the
 * first singular vector of the targets' few rows, with no need to look at all the others. */
#include <cblas.h>
#include <string.h>

#include "core/activity/leading.h"
#include "core/activity/model.h"
#include "core/base/svd.h"

/* The method has plain least squares here; this only keeps them defined. */
static const float RIDGE = 1e-3F;

typedef struct {
    const trnd_nca_t *model;
    const trnd_matrix_t *basis;
    trnd_matrix_t scratch; /* a row for each worker */
} projection_t;

/* The first left singular vector, at some scale, by the Gram matrix of the shorter side. */
static void find_left_vector(const trnd_matrix_t *matrix, float *left, float *scratch)
{
    const int rows = (int)matrix->rows;
    const int columns = (int)matrix->columns;
    const bool tall = rows > columns;
    const size_t size = MIN(matrix->rows, matrix->columns);
    trnd_matrix_t gram = {size, size, scratch};
    float *right = trnd_matrix_row(&gram, size);
    cblas_ssyrk(CblasRowMajor, CblasLower, tall ? CblasTrans : CblasNoTrans, (int)size,
                MAX(rows, columns), 1, matrix->values, columns, 0, gram.values, (int)size);
    trnd_leading_vector(&gram, tall ? right : left, right + size);
    if (tall) {
        cblas_sgemv(CblasRowMajor, CblasNoTrans, rows, columns, 1, matrix->values, columns, right,
                    1, 0, left, 1);
    }
}

static int project(void *shared, size_t regulator, size_t worker, trnd_context_t *context)
{
    (void)context;
    const projection_t *projection = shared;
    const trnd_network_t *regulons = &projection->model->regulons;
    const trnd_link_t *links = trnd_regulon(regulons, regulator);
    trnd_matrix_t targets = {trnd_regulon_size(regulons, regulator), projection->basis->columns,
                             trnd_matrix_row(&projection->scratch, worker)};
    for (size_t i = 0; i < targets.rows; i++) {
        memcpy(trnd_matrix_row(&targets, i), trnd_matrix_row(projection->basis, links[i].target),
               targets.columns * sizeof(float));
    }
    find_left_vector(&targets, projection->model->strengths + regulons->first[regulator],
                     trnd_matrix_row(&targets, targets.rows));
    return TRND_OK;
}

static int find_strengths(trnd_nca_t *model, trnd_context_t *context)
{
    const size_t count = model->regulons.regulator_count;
    trnd_svd_t svd;
    int ret = trnd_svd(&model->expression, count, &model->arena, &svd, context);
    if (ret != TRND_OK || svd.rank == 0) {
        return ret;
    }
    model->fit->components = svd.rank;
    size_t largest = 0;
    for (size_t regulator = 0; regulator < count; regulator++) {
        largest = MAX(largest, trnd_regulon_size(&model->regulons, regulator));
    }
    const size_t room =
        largest * svd.rank + (svd.rank + 1) * svd.rank + trnd_leading_scratch(svd.rank);
    projection_t projection = {model, &svd.left,
                               trnd_matrix_new(&model->arena, context->threads, room)};
    ret = trnd_arena_check(&model->arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_for(count, project, &projection, context);
    }
    return ret;
}

int trnd_fastnca(const trnd_matrix_t *expression, const trnd_network_t *network,
                 trnd_arena_t *arena, trnd_activities_t *activities, trnd_context_t *context)
{
    trnd_nca_t model;
    int ret = trnd_nca_init(&model, expression, network, arena, activities, &context->error);
    if (ret == TRND_OK) {
        ret = find_strengths(&model, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_nca_fit_activities(&model, RIDGE, context);
    }
    if (ret == TRND_OK) {
        trnd_nca_settle(&model);
    }
    trnd_nca_free(&model);
    return ret;
}

#include "core/infer/smoother.h"

#include <cblas.h>
#include <glib.h>

#include "core/base/sparse.h"

enum {
    TASK_ROWS = 512
};

typedef struct {
    const trnd_smoother_t *smoother;
    trnd_matrix_t sums; /* by regulator: its targets' rows of the matrix, times their labels */
    trnd_matrix_t *predictions;
} application_t;

/* Finishes every regulator's predictions for some rows. */
static int predict_range(void *shared, size_t first, size_t end, size_t worker,
                         trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const application_t *application = shared;
    const trnd_smoother_t *smoother = application->smoother;
    const trnd_matrix_t *predictions = application->predictions;
    const int columns = (int)smoother->matrix.columns;
    if (smoother->factored) {
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)predictions->rows,
                    (int)(end - first), columns, 1, application->sums.values, MAX(columns, 1),
                    trnd_matrix_row(&smoother->matrix, first), MAX(columns, 1), 0,
                    predictions->values + first, (int)predictions->columns);
    }
    for (size_t regulator = 0; regulator < predictions->rows; regulator++) {
        float *values = trnd_matrix_row(predictions, regulator);
        for (size_t row = first; row < end; row++) {
            values[row] *= smoother->scales[row];
        }
    }
    return TRND_OK;
}

int trnd_smoother_apply(const trnd_smoother_t *smoother, const trnd_network_t *network,
                        const float *labels, trnd_matrix_t *predictions, trnd_context_t *context)
{
    trnd_arena_t scratch = {0};
    application_t application = {smoother, *predictions, predictions};
    if (smoother->factored) {
        application.sums = trnd_matrix_new(&scratch, predictions->rows, smoother->matrix.columns);
    }
    int ret = trnd_arena_check(&scratch, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_sparse_sums(network, labels, &smoother->matrix, &application.sums, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(predictions->columns, TASK_ROWS, predict_range, &application,
                                   context);
    }
    for (size_t i = 0; ret == TRND_OK && smoother->factored && i < network->link_count; i++) {
        const trnd_link_t *link = &network->links[i];
        trnd_matrix_row(predictions, link->regulator)[link->target] -=
            (labels == NULL ? 1 : labels[i]) * smoother->own[link->target] *
            smoother->scales[link->target];
    }
    trnd_arena_free(&scratch);
    return ret;
}

float trnd_smoother_weight(const trnd_smoother_t *smoother, size_t row, size_t other)
{
    if (row == other) {
        return 0;
    }
    const trnd_matrix_t *matrix = &smoother->matrix;
    const float *values = trnd_matrix_row(matrix, row);
    return smoother->scales[row] *
           (smoother->factored
                ? cblas_sdot((int)matrix->columns, values, 1, trnd_matrix_row(matrix, other), 1)
                : values[other]);
}

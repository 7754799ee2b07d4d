#include "core/base/product.h"

#include <cblas.h>
#include <glib.h>

enum {
    PRODUCT_ROWS = 256, /* for each task */
    GRAM_ROWS = 128,
};

typedef struct {
    trnd_view_t left;
    trnd_view_t right;
    trnd_matrix_t *result;
} product_t;

static enum CBLAS_TRANSPOSE turn_of(trnd_view_t view)
{
    return view.turned ? CblasTrans : CblasNoTrans;
}

/* BLAS wants at least 1, even for a matrix with no columns. */
static int stride_of(trnd_view_t view)
{
    return (int)MAX(view.turned ? view.rows : view.columns, 1);
}

static const float *row_of(trnd_view_t view, size_t row)
{
    return view.values + row * (view.turned ? 1 : view.columns);
}

/* Fills the first `columns` of some rows of the result. */
static void multiply(const product_t *product, size_t first, size_t end, size_t columns)
{
    const trnd_view_t left = product->left;
    const trnd_view_t right = product->right;
    cblas_sgemm(CblasRowMajor, turn_of(left), turn_of(right), (int)(end - first), (int)columns,
                (int)left.columns, 1, row_of(left, first), stride_of(left), right.values,
                stride_of(right), 0, trnd_matrix_row(product->result, first),
                (int)MAX(right.columns, 1));
}

static int multiply_range(void *shared, size_t first, size_t end, size_t worker,
                          trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const product_t *product = shared;
    multiply(product, first, end, product->right.columns);
    return TRND_OK;
}

int trnd_product(trnd_view_t left, trnd_view_t right, trnd_arena_t *arena, trnd_matrix_t *product,
                 trnd_context_t *context)
{
    *product = trnd_matrix_new(arena, left.rows, right.columns);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(left.rows, PRODUCT_ROWS, multiply_range,
                                   &(product_t){left, right, product}, context);
    }
    return ret;
}

/* The range counts from the last row, so that the longest tasks start first. */
static int fill_triangle(void *shared, size_t skipped, size_t reached, size_t worker,
                         trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const product_t *product = shared;
    const trnd_view_t view = product->left;
    const size_t first = view.rows - reached;
    const size_t end = view.rows - skipped;
    multiply(product, first, end, first);
    cblas_ssyrk(CblasRowMajor, CblasLower, turn_of(view), (int)(end - first), (int)view.columns, 1,
                row_of(view, first), stride_of(view), 0,
                trnd_matrix_row(product->result, first) + first, (int)view.rows);
    return TRND_OK;
}

int trnd_product_gram(trnd_view_t view, trnd_matrix_t *gram, trnd_context_t *context)
{
    return trnd_parallel_ranges(view.rows, GRAM_ROWS, fill_triangle,
                                &(product_t){view, trnd_view_turned(view), gram}, context);
}

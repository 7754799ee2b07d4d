/* Fetching a row costs more than the sums that are done with it. So a task takes its regulators
 * through one block of the targets at a time, which stays in the processor's cache for them all,
 * and each pass over a regulator's row serves several links. */
#include "core/base/sparse.h"

#include <glib.h>
#include <string.h>

#include "core/base/cpu.h"

enum {
    BLOCK_VALUES = 128 << 10,
    FEWEST_TASKS = 16,
    MOST_TASK_REGULATORS = 128,
    GROUP = 4, /* links in one pass */
    LANES = 16,
};

typedef struct {
    const trnd_network_t *network;
    const trnd_matrix_t *by_regulator;
    const trnd_matrix_t *by_target;
    const float *weights;
    float *dots; /* NULL if it makes sums */
    trnd_cpu_t level;
} product_t;

TRND_INLINE void add_group(const float *const rows[GROUP], const float weights[GROUP],
                           size_t columns, float *sum)
{
#pragma omp simd
    for (size_t column = 0; column < columns; column++) {
        sum[column] += (weights[0] * rows[0][column] + weights[1] * rows[1][column]) +
                       (weights[2] * rows[2][column] + weights[3] * rows[3][column]);
    }
}

/* The lanes are spelt out, so that vectors of any width add in the same order. */
TRND_INLINE void dot_group(const float *const rows[GROUP], const float *other, size_t columns,
                           float dots[GROUP])
{
    float sums[GROUP][LANES] = {0};
    size_t column = 0;
    for (; column + LANES <= columns; column += LANES) {
        for (size_t i = 0; i < GROUP; i++) {
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                sums[i][lane] += rows[i][column + lane] * other[column + lane];
            }
        }
    }
    for (size_t i = 0; i < GROUP; i++) {
        float parts[4];
        for (size_t j = 0; j < 4; j++) {
            parts[j] = (sums[i][j] + sums[i][j + 8]) + (sums[i][j + 4] + sums[i][j + 12]);
        }
        dots[i] = (parts[0] + parts[2]) + (parts[1] + parts[3]);
        for (size_t rest = column; rest < columns; rest++) {
            dots[i] += rows[i][rest] * other[rest];
        }
    }
}

/* Up to GROUP links of one regulator. The last stands in for those that are missing. */
TRND_INLINE void take_group(const product_t *product, size_t first, size_t count)
{
    const trnd_link_t *links = product->network->links + first;
    const size_t columns = product->by_target->columns;
    float *own = trnd_matrix_row(product->by_regulator, links->regulator);
    const float *rows[GROUP];
    float values[GROUP];
    for (size_t i = 0; i < GROUP; i++) {
        rows[i] = trnd_matrix_row(product->by_target, links[MIN(i, count - 1)].target);
        values[i] = i >= count ? 0 : product->weights == NULL ? 1 : product->weights[first + i];
    }
    if (product->dots == NULL) {
        add_group(rows, values, columns, own);
    } else {
        dot_group(rows, own, columns, values);
        for (size_t i = 0; i < count; i++) {
            product->dots[first + i] = values[i];
        }
    }
}

TRND_INLINE void take_blocks(const product_t *product, size_t first, size_t end)
{
    const trnd_network_t *network = product->network;
    size_t next_links[MOST_TASK_REGULATORS];
    memcpy(next_links, network->first + first, (end - first) * sizeof(size_t));
    for (size_t reach = 0; reach < network->target_count;) {
        reach += BLOCK_VALUES / (product->by_target->columns + 1) + 1;
        for (size_t r = first; r < end; r++) {
            size_t link = next_links[r - first];
            while (link < network->first[r + 1] && network->links[link].target < reach) {
                const size_t count = MIN(network->first[r + 1] - link, GROUP);
                take_group(product, link, count);
                link += count;
            }
            next_links[r - first] = link;
        }
    }
}

static void take_portable(const product_t *product, size_t first, size_t end)
{
    take_blocks(product, first, end);
}

TRND_AVX2 static void take_avx2(const product_t *product, size_t first, size_t end)
{
    take_blocks(product, first, end);
}

TRND_AVX512 static void take_avx512(const product_t *product, size_t first, size_t end)
{
    take_blocks(product, first, end);
}

static int take_regulators(void *shared, size_t first, size_t end, size_t worker,
                           trnd_context_t *context)
{
    (void)worker;
    (void)context;
    static void (*const takers[TRND_CPU_LEVELS])(const product_t *, size_t,
                                                 size_t) = {take_portable, take_avx2, take_avx512};
    const product_t *product = shared;
    if (product->dots == NULL) {
        memset(trnd_matrix_row(product->by_regulator, first), 0,
               (end - first) * product->by_regulator->columns * sizeof(float));
    }
    takers[product->level](product, first, end);
    return TRND_OK;
}

static int multiply(product_t product, trnd_context_t *context)
{
    const size_t count = product.network->regulator_count;
    product.level = trnd_cpu_level();
    return trnd_parallel_ranges(count, MIN(count / FEWEST_TASKS + 1, MOST_TASK_REGULATORS),
                                take_regulators, &product, context);
}

int trnd_sparse_sums(const trnd_network_t *network, const float *weights,
                     const trnd_matrix_t *by_target, trnd_matrix_t *sums, trnd_context_t *context)
{
    return multiply((product_t){network, sums, by_target, .weights = weights}, context);
}

int trnd_sparse_dots(const trnd_network_t *network, const trnd_matrix_t *by_regulator,
                     const trnd_matrix_t *by_target, float *dots, trnd_context_t *context)
{
    return multiply((product_t){network, by_regulator, by_target, .dots = dots}, context);
}

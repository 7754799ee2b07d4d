/* BLAS's ssyrk first copies its input into panels, and works in tiles that are large beside a few
 * dozen rows. Here a tile is a handful of rows, read in place. A product is summed in 16 lanes,
 * whatever the width of the vectors, and then across them. */
#include "core/motif/gram.h"

#include <glib.h>
#include <string.h>

enum {
    LANES = 16,
    SIDE = 4,
};

typedef struct {
    const float *left[SIDE];
    const float *right[SIDE];
    size_t columns;
    float sums[SIDE][SIDE][LANES];
} tile_t;

/* Defines a function that fills a tile's sums, `height` left rows at a time: as many as keep the
 * sums in registers. A macro, as C has no other way to vary the vector's type. */
#define DEFINE_SUM_TILE(target, name, width, height)                                           \
    target static void name(tile_t *tile)                                                      \
    {                                                                                          \
        typedef float vector_t __attribute__((vector_size((width) * sizeof(float))));          \
        for (size_t part = 0; part < LANES * SIDE / (width) / (height); part++) {              \
            const size_t lane = part * (width) % LANES;                                        \
            const size_t top = part * (width) / LANES * (height);                              \
            vector_t sums[height][SIDE] = {0};                                                 \
            for (size_t column = lane; column < tile->columns; column += LANES) {              \
                for (size_t i = 0; i < (height); i++) {                                        \
                    for (size_t j = 0; j < SIDE; j++) {                                        \
                        sums[i][j] += *(const vector_t *)(tile->left[top + i] + column) *      \
                                      *(const vector_t *)(tile->right[j] + column);            \
                    }                                                                          \
                }                                                                              \
            }                                                                                  \
            for (size_t i = 0; i < (height)*SIDE; i++) {                                       \
                memcpy(tile->sums[top + i / SIDE][i % SIDE] + lane, &sums[i / SIDE][i % SIDE], \
                       sizeof(vector_t));                                                      \
            }                                                                                  \
        }                                                                                      \
    }

DEFINE_SUM_TILE(, sum_portable, 4, 2)
DEFINE_SUM_TILE(TRND_AVX2, sum_avx2, 8, 2)
DEFINE_SUM_TILE(TRND_AVX512, sum_avx512, 16, 4)

static float add_lanes(float lanes[LANES])
{
    for (size_t half = LANES / 2; half > 0; half /= 2) {
        for (size_t lane = 0; lane < half; lane++) {
            lanes[lane] += lanes[half + lane];
        }
    }
    return lanes[0];
}

void trnd_gram(const trnd_matrix_t *rows, trnd_cpu_t level, float *products)
{
    static void (*const sum[TRND_CPU_LEVELS])(tile_t *) = {sum_portable, sum_avx2, sum_avx512};
    const size_t count = rows->rows;
    tile_t tile = {.columns = rows->columns};
    for (size_t top = 0; top < count; top += SIDE) {
        for (size_t first = top; first < count; first += SIDE) {
            for (size_t i = 0; i < SIDE; i++) {
                tile.left[i] = trnd_matrix_row(rows, MIN(top + i, count - 1));
                tile.right[i] = trnd_matrix_row(rows, MIN(first + i, count - 1));
            }
            sum[level](&tile);
            for (size_t i = 0; i < MIN(SIDE, count - top); i++) {
                for (size_t j = 0; j < MIN(SIDE, count - first); j++) {
                    products[(top + i) * count + first + j] = add_lanes(tile.sums[i][j]);
                }
            }
        }
    }
}

#include "tests/unit/plain_apmi.h"

#include <math.h>

#include "core/base/random.h"
#include "core/measure/rank.h"

/* One side of a cell. */
typedef struct {
    const uint32_t *ranks;
    uint32_t first;
    uint32_t end;
} side_t;

static side_t half(side_t side, bool upper)
{
    const uint32_t middle = (side.first + side.end + 1) / 2;
    return (side_t){side.ranks, upper ? middle : side.first, upper ? side.end : middle};
}

/* Moves the samples of the lower half to the front, and returns how many they are. */
static size_t divide(side_t side, uint32_t *samples, size_t count)
{
    const uint32_t middle = half(side, false).end;
    size_t lower = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t sample = samples[i];
        samples[i] = samples[lower];
        samples[lower] = sample;
        lower += side.ranks[sample] < middle;
    }
    return lower;
}

static double cell_information(side_t x, side_t y, uint32_t *samples, size_t count, double total)
{
    if (count == 0) {
        return 0;
    }
    const size_t left = divide(x, samples, count);
    const size_t starts[5] = {0, divide(y, samples, left), left,
                              left + divide(y, samples + left, count - left), count};
    const double expected = (double)count / 4;
    double chi_square = 0;
    for (size_t q = 0; q < 4; q++) {
        chi_square += pow((double)(starts[q + 1] - starts[q]) - expected, 2) / expected;
    }
    if (chi_square <= 7.815) {
        const double area = (double)(x.end - x.first) * (y.end - y.first);
        return (double)count / total * log2((double)count * total / area);
    }
    double sum = 0;
    for (size_t q = 0; q < 4; q++) {
        sum += cell_information(half(x, q / 2), half(y, q % 2), samples + starts[q],
                                starts[q + 1] - starts[q], total);
    }
    return sum;
}

static uint32_t *rank_rows(const trnd_matrix_t *values, uint64_t seed, trnd_arena_t *arena)
{
    const size_t count = values->columns;
    uint32_t *ranks = TRND_NEW(arena, uint32_t, values->rows * count);
    uint64_t *scratch = TRND_NEW(arena, uint64_t, 2 * count);
    uint32_t *order = TRND_NEW(arena, uint32_t, count);
    for (size_t row = 0; row < values->rows; row++) {
        trnd_rank_order(trnd_matrix_row(values, row), count, trnd_random_mix(seed, row), scratch,
                        order);
        for (uint32_t rank = 0; rank < count; rank++) {
            ranks[row * count + order[rank]] = rank;
        }
    }
    return ranks;
}

void plain_apmi(const trnd_matrix_t *left, const trnd_matrix_t *right, uint64_t seed,
                trnd_matrix_t *information)
{
    trnd_arena_t arena = {0};
    const uint32_t count = (uint32_t)left->columns;
    uint32_t *x = rank_rows(left, trnd_random_mix(seed, 0), &arena);
    uint32_t *y = rank_rows(right, trnd_random_mix(seed, 1), &arena);
    uint32_t *samples = TRND_NEW(&arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        samples[i] = i;
    }
    for (size_t i = 0; i < left->rows; i++) {
        for (size_t j = 0; j < right->rows; j++) {
            trnd_matrix_row(information, i)[j] =
                (float)cell_information((side_t){x + i * count, 0, count},
                                        (side_t){y + j * count, 0, count}, samples, count, count);
        }
    }
    trnd_arena_free(&arena);
}

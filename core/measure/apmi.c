/* Adaptive partitioning by bit masks.
 *
 * Halving ranks again and again gives each sample a path of turns, lower or upper. A variable is
 * kept as one mask over the samples for each depth: those that turn upper there. A cell is a mask
 * too, so its quarters are three ANDs away and their counts are popcounts; no sample is visited.
 *
 * Whether a cell splits is what a branch predictor cannot guess. So the quarters of a cell are
 * counted and tested together, and pushed on a stack by arithmetic. Sums are in fixed point, and so
 * the same in any order and on any processor.
 */
#include "core/measure/apmi.h"

#include <glib.h>
#include <math.h>
#include <stdalign.h>
#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "core/base/random.h"
#include "core/measure/rank.h"

enum {
    WORD_BITS = 64,
    VECTOR_WORDS = 8, /* masks are padded to whole vectors */
    MOST_WORDS = (TRND_APMI_MOST_SAMPLES + 1) / WORD_BITS,
    MOST_DEPTHS = 15,
    CHI_SQUARE_THOUSANDTHS = 7815, /* the 5% point for three degrees of freedom */
    RANKED_ROWS = 32,              /* for each task */
    MEASURED_ROWS = 128,
};

static const double FIXED_ONE = 0x1p32;

static uint64_t *row_planes(const trnd_apmi_rows_t *rows, size_t row)
{
    return rows->planes + row * rows->depths * rows->words;
}

/* Preparing */

/* Intervals are numbered as in a heap: 1 is the whole, and 2i and 2i + 1 are the halves of i. The
 * path of a rank is the number of the last interval that holds it. */
static void halve(trnd_apmi_rows_t *rows, size_t interval, size_t first, size_t end,
                  uint16_t *paths)
{
    rows->log_width[interval] = rows->log_count[end - first];
    if (interval >> rows->depths == 0) {
        const size_t middle = (first + end + 1) / 2;
        halve(rows, 2 * interval, first, middle, paths);
        halve(rows, 2 * interval + 1, middle, end, paths);
    } else if (first < end) {
        paths[first] = (uint16_t)interval;
    }
}

/* The given bit of each of 64 paths. */
static uint64_t gather_bits(const uint16_t *paths, size_t bit)
{
    uint64_t word = 0;
    for (size_t i = 0; i < WORD_BITS; i += 4) {
        const uint64_t four = paths[i] | (uint64_t)paths[i + 1] << 16 |
                              (uint64_t)paths[i + 2] << 32 | (uint64_t)paths[i + 3] << 48;
        /* The product has the four bits side by side at its top. */
        word |= ((four >> bit & 0x0001000100010001U) * 0x1000200040008000U) >> 60 << i;
    }
    return word;
}

typedef struct {
    const trnd_matrix_t *values;
    const trnd_apmi_rows_t *rows;
    uint64_t seed;
    uint16_t *path_of_rank;
    /* For each worker, with room for a padded row. */
    uint64_t *scratch;
    uint32_t *order;
    uint16_t *paths;
} ranking_t;

static int rank_range(void *shared, size_t first, size_t end, size_t worker,
                      trnd_context_t *context)
{
    (void)context;
    const ranking_t *ranking = shared;
    const trnd_apmi_rows_t *rows = ranking->rows;
    const size_t place = worker * rows->words * WORD_BITS;
    uint32_t *order = ranking->order + place;
    uint16_t *paths = ranking->paths + place;
    for (size_t row = first; row < end; row++) {
        trnd_rank_order(trnd_matrix_row(ranking->values, row), rows->samples,
                        trnd_random_mix(ranking->seed, row), ranking->scratch + 2 * place, order);
        for (size_t rank = 0; rank < rows->samples; rank++) {
            paths[order[rank]] = ranking->path_of_rank[rank];
        }
        uint64_t *planes = row_planes(rows, row);
        for (size_t word = 0; word * WORD_BITS < rows->samples; word++) {
            for (size_t depth = 0; depth < rows->depths; depth++) {
                planes[depth * rows->words + word] =
                    gather_bits(paths + word * WORD_BITS, rows->depths - 1 - depth);
            }
        }
    }
    return TRND_OK;
}

int trnd_apmi_prepare(const trnd_matrix_t *values, uint64_t stream, trnd_arena_t *arena,
                      trnd_apmi_rows_t *rows, trnd_context_t *context)
{
    const size_t samples = values->columns;
    if (samples > TRND_APMI_MOST_SAMPLES) {
        return TRND_FAIL(&context->error, TRND_ERR_LIMIT,
                         "mutual information takes at most %d samples, and there are %zu",
                         TRND_APMI_MOST_SAMPLES, samples);
    }
    const size_t depths = g_bit_storage(MAX(samples, 1) - 1);
    const size_t words = ((MAX(samples, 1) - 1) / (VECTOR_WORDS * WORD_BITS) + 1) * VECTOR_WORDS;
    const size_t room = context->threads * words * WORD_BITS;
    *rows = (trnd_apmi_rows_t){
        .rows = values->rows,
        .samples = samples,
        .depths = depths,
        .words = words,
        .planes = TRND_NEW(arena, uint64_t, values->rows * depths * words),
        .all = TRND_NEW(arena, uint64_t, words),
        .log_count = TRND_NEW(arena, int64_t, samples + 1),
        .log_width = TRND_NEW(arena, int64_t, (size_t)2 << depths),
        .cpu = trnd_cpu_level(),
    };
    ranking_t ranking = {
        .values = values,
        .rows = rows,
        .seed = trnd_random_mix(context->seed, stream),
        .path_of_rank = TRND_NEW(arena, uint16_t, samples),
        .scratch = TRND_NEW(arena, uint64_t, 2 * room),
        .order = TRND_NEW(arena, uint32_t, room),
        .paths = TRND_NEW(arena, uint16_t, room),
    };
    const int ret = trnd_arena_check(arena, &context->error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (size_t i = 0; i < samples; i++) {
        rows->all[i / WORD_BITS] |= (uint64_t)1 << i % WORD_BITS;
        rows->log_count[i + 1] = llround(log2((double)i + 1) * FIXED_ONE);
    }
    halve(rows, 1, 0, samples, ranking.path_of_rank);
    return trnd_parallel_ranges(rows->rows, RANKED_ROWS, rank_range, &ranking, context);
}

/* Counting */

/* Of a cell's samples: all, and those that turn upper next in x, in y, and in both. */
typedef struct {
    uint16_t all, x, y, both;
} counts_t;

/* Cuts `cell` by the planes x and y into four masks, where quarter q is upper in x if q & 2 and in
 * y if q & 1. Counts each by the planes that follow x and y. */
typedef void cut_fn(const trnd_apmi_rows_t *rows, const uint64_t *cell, const uint64_t *x,
                    const uint64_t *y, uint64_t *quarters, counts_t counts[4]);

TRND_INLINE void cut_words(const trnd_apmi_rows_t *rows, const uint64_t *cell, const uint64_t *x,
                           const uint64_t *y, uint64_t *quarters, counts_t counts[4])
{
    const size_t words = rows->words;
    const size_t filled = (rows->samples + WORD_BITS - 1) / WORD_BITS;
#pragma GCC unroll 4
    for (size_t q = 0; q < 4; q++) {
        int all = 0, in_x = 0, in_y = 0, both = 0;
        for (size_t i = 0; i < filled; i++) {
            const uint64_t quarter = cell[i] & (q & 2 ? x[i] : ~x[i]) & (q & 1 ? y[i] : ~y[i]);
            quarters[q * words + i] = quarter;
            all += __builtin_popcountll(quarter);
            in_x += __builtin_popcountll(quarter & x[words + i]);
            in_y += __builtin_popcountll(quarter & y[words + i]);
            both += __builtin_popcountll(quarter & x[words + i] & y[words + i]);
        }
        counts[q] = (counts_t){(uint16_t)all, (uint16_t)in_x, (uint16_t)in_y, (uint16_t)both};
    }
}

#ifdef __x86_64__
/* A counts_t in each lane. */
TRND_AVX512 TRND_INLINE __m512i count_lanes(__m512i cell, __m512i x, __m512i y)
{
    return _mm512_popcnt_epi64(cell) | _mm512_popcnt_epi64(cell & x) << 16 |
           _mm512_popcnt_epi64(cell & y) << 32 | _mm512_popcnt_epi64(cell & x & y) << 48;
}

/* The sums of neighbouring lanes, from `a` and `b` in turn. */
TRND_AVX512 TRND_INLINE __m512i add_neighbours(__m512i a, __m512i b)
{
    return _mm512_unpacklo_epi64(a, b) + _mm512_unpackhi_epi64(a, b);
}

TRND_AVX512 TRND_INLINE void cut_vectors(const trnd_apmi_rows_t *rows, const uint64_t *cell,
                                         const uint64_t *x, const uint64_t *y, uint64_t *quarters,
                                         counts_t counts[4])
{
    const size_t words = rows->words;
    __m512i sums[4] = {0};
    for (size_t i = 0; i < words; i += VECTOR_WORDS) {
        const __m512i whole = _mm512_load_si512(cell + i);
        const __m512i upper_x = _mm512_load_si512(x + i);
        const __m512i upper_y = _mm512_load_si512(y + i);
        const __m512i next_x = _mm512_load_si512(x + words + i);
        const __m512i next_y = _mm512_load_si512(y + words + i);
#pragma GCC unroll 4
        for (size_t q = 0; q < 4; q++) {
            const __m512i quarter =
                whole & (q & 2 ? upper_x : ~upper_x) & (q & 1 ? upper_y : ~upper_y);
            _mm512_store_si512(quarters + q * words + i, quarter);
            sums[q] += count_lanes(quarter, next_x, next_y);
        }
    }
    const __m512i low = add_neighbours(sums[0], sums[1]);
    const __m512i high = add_neighbours(sums[2], sums[3]);
    const __m512i halves =
        _mm512_permutex2var_epi64(low, _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11), high) +
        _mm512_permutex2var_epi64(low, _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15), high);
    _mm256_storeu_si256((__m256i *)counts,
                        _mm512_castsi512_si256(halves) + _mm512_extracti64x4_epi64(halves, 1));
}
#else
#define cut_vectors cut_words
#endif

/* Partitioning */

/* Chi-square against even quarters is the sum of three squared contrasts, over the count. */
TRND_INLINE bool uneven(counts_t counts)
{
    const int64_t in_x = 2 * counts.x - counts.all;
    const int64_t in_y = 2 * counts.y - counts.all;
    const int64_t across = 4 * counts.both - in_x - in_y - counts.all;
    return 1000 * (in_x * in_x + in_y * in_y + across * across) >
           CHI_SQUARE_THOUSANDTHS * (int64_t)counts.all;
}

TRND_INLINE counts_t count_whole(const trnd_apmi_rows_t *rows, const uint64_t *x, const uint64_t *y)
{
    uint64_t both = 0;
    for (size_t first = 0; first < rows->words; first += VECTOR_WORDS) {
#pragma omp simd reduction(+ : both)
        for (size_t i = 0; i < VECTOR_WORDS; i++) {
            both += (uint64_t)__builtin_popcountll(x[first + i] & y[first + i]);
        }
    }
    const uint16_t upper = (uint16_t)(rows->samples / 2);
    return (counts_t){(uint16_t)rows->samples, upper, upper, (uint16_t)both};
}

/* A cell that is to be split. */
typedef struct {
    const uint64_t *mask;
    uint32_t x, y; /* its intervals */
} cell_t;

TRND_INLINE float partition(const trnd_apmi_rows_t *rows, const uint64_t *x, const uint64_t *y,
                            cut_fn *cut)
{
    if (!uneven(count_whole(rows, x, y))) {
        return 0;
    }
    /* Depth first, so the quarters at one depth are done with before the next are cut. */
    alignas(64) uint64_t masks[MOST_DEPTHS * 4 * MOST_WORDS];
    cell_t stack[MOST_DEPTHS * 4];
    stack[0] = (cell_t){rows->all, 1, 1};
    int64_t sum = (int64_t)rows->samples * rows->log_count[rows->samples];
    for (size_t height = 1; height > 0;) {
        const cell_t cell = stack[--height];
        /* It has three samples or more, or it would be even: so two planes are left. */
        const size_t plane = (size_t)(31 - __builtin_clz(cell.x)) * rows->words;
        uint64_t *quarters = masks + 4 * plane;
        counts_t counts[4];
        cut(rows, cell.mask, x + plane, y + plane, quarters, counts);
#pragma GCC unroll 4
        for (uint32_t q = 0; q < 4; q++) {
            const cell_t part = {quarters + q * rows->words, 2 * cell.x + q / 2,
                                 2 * cell.y + q % 2};
            const bool splits = uneven(counts[q]);
            const int64_t log_density =
                rows->log_count[counts[q].all] - rows->log_width[part.x] - rows->log_width[part.y];
            sum += (counts[q].all * log_density) & ((int64_t)splits - 1);
            stack[height] = part;
            height += splits;
        }
    }
    return (float)((double)sum / (FIXED_ONE * (double)rows->samples));
}

typedef float partition_fn(const trnd_apmi_rows_t *rows, const uint64_t *x, const uint64_t *y);

static float partition_portable(const trnd_apmi_rows_t *rows, const uint64_t *x, const uint64_t *y)
{
    return partition(rows, x, y, cut_words);
}

TRND_AVX2 static float partition_avx2(const trnd_apmi_rows_t *rows, const uint64_t *x,
                                      const uint64_t *y)
{
    return partition(rows, x, y, cut_words);
}

TRND_AVX512 static float partition_avx512(const trnd_apmi_rows_t *rows, const uint64_t *x,
                                          const uint64_t *y)
{
    return partition(rows, x, y, cut_vectors);
}

static partition_fn *const partitions[TRND_CPU_LEVELS] = {partition_portable, partition_avx2,
                                                          partition_avx512};

float trnd_apmi_pair(const trnd_apmi_rows_t *left, size_t i, const trnd_apmi_rows_t *right,
                     size_t j)
{
    return partitions[left->cpu](left, row_planes(left, i), row_planes(right, j));
}

typedef struct {
    const trnd_apmi_rows_t *left;
    const trnd_apmi_rows_t *right;
    trnd_matrix_t *information;
} pairs_t;

static int measure_range(void *shared, size_t first, size_t end, size_t worker,
                         trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const pairs_t *pairs = shared;
    for (size_t i = 0; i < pairs->left->rows; i++) {
        /* Stored together, so that their cache lines come from another core together. */
        float information[MEASURED_ROWS];
        for (size_t j = first; j < end; j++) {
            information[j - first] = trnd_apmi_pair(pairs->left, i, pairs->right, j);
        }
        memcpy(trnd_matrix_row(pairs->information, i) + first, information,
               (end - first) * sizeof *information);
    }
    return TRND_OK;
}

int trnd_apmi_matrix(const trnd_apmi_rows_t *left, const trnd_apmi_rows_t *right,
                     trnd_matrix_t *information, trnd_context_t *context)
{
    return trnd_parallel_ranges(right->rows, MEASURED_ROWS, measure_range,
                                &(pairs_t){left, right, information}, context);
}

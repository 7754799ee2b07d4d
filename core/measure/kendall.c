/* Tau-b is S / sqrt(pairs of samples untied in x * pairs untied in y), where S is the concordant
 * pairs less the discordant ones (Kendall 1945). There are two exact ways to S:
 *
 * Bitwise. A row keeps a bit for each pair of samples, set if the later sample is the higher. Two
 * rows disagree where the bits differ, so S is an XOR and a population count. That is quadratic in
 * samples but does 512 pairs at a stroke, and wins if samples are few and each row is used often.
 *
 * Counting. With the samples sorted by x and then by y, the discordant pairs are the inversions of
 * y (Knight 1966). A tree of counts finds each sample's. Its nodes have 32 children, so an update
 * is one vector addition for each level, and nothing branches on the data.
 */
#include "core/measure/kendall.h"

#include <math.h>
#include <string.h>

#include "core/base/cpu.h"
#include "core/base/order.h"

enum {
    WORD = 64,
    FAN = 32,
    ROWS_PER_TASK = 16,
    PAIRS_PER_TASK = 1024,
    /* Where the bitwise way stops winning. */
    BITWISE_MOST_SAMPLES = 1024,
    BITWISE_MOST_BYTES = 32 << 20,
    BITWISE_LEAST_USES = 8,
};

/* A sample's place is where it stands in the row's rising order. */
typedef struct {
    uint32_t *order; /* by place: the sample */
    uint32_t *ends;  /* by place: the first place with a higher value */
    uint32_t *lows;  /* by sample: the first place with its value */
    uint64_t untied; /* pairs of samples */
    bool has_ties;
    uint64_t *rises;   /* bitwise only */
    uint64_t *differs; /* likewise */
} row_t;

typedef struct {
    const trnd_matrix_t *values;
    const trnd_pair_t *pairs;
    float *tau;
    row_t *rows;
    size_t words; /* in a row's `rises`; 0 to count */
    trnd_cpu_t level;
} kendall_t;

static uint64_t bits_below(size_t bit)
{
    return (UINT64_C(1) << bit % WORD) - 1;
}

/* Where a sample's bits start: each sample before it has whole words for those before that. */
static size_t first_word(size_t sample)
{
    const size_t full = sample / WORD;
    return WORD * full * (full + 1) / 2 + sample % WORD * (full + 1);
}

static void rank_row(const float *values, size_t samples, uint64_t *scratch, row_t *row)
{
    trnd_order_rising(values, samples, scratch, row->order);
    for (uint32_t low = 0, end = 0; low < samples; low = end) {
        while (end < samples && values[row->order[end]] == values[row->order[low]]) {
            end++;
        }
        for (uint32_t place = low; place < end; place++) {
            row->ends[place] = end;
            row->lows[row->order[place]] = low;
        }
        row->untied += (uint64_t)low * (end - low);
        row->has_ties |= end - low > 1;
    }
}

static void mark_samples(const row_t *row, size_t low, size_t end, uint64_t *marks)
{
    for (size_t place = low; place < end; place++) {
        marks[row->order[place] / WORD] |= UINT64_C(1) << row->order[place] % WORD;
    }
}

static void set_bits(size_t samples, row_t *row)
{
    uint64_t lower[BITWISE_MOST_SAMPLES / WORD] = {0};
    uint64_t not_higher[BITWISE_MOST_SAMPLES / WORD] = {0};
    for (size_t low = 0, end = 0; low < samples; low = end) {
        end = row->ends[low];
        mark_samples(row, low, end, not_higher);
        for (size_t place = low; place < end; place++) {
            const size_t sample = row->order[place];
            uint64_t *restrict rises = row->rises + first_word(sample);
            uint64_t *restrict differs = row->differs + first_word(sample);
            for (size_t word = 0; word <= sample / WORD; word++) {
                rises[word] = lower[word];
                differs[word] = lower[word] | ~not_higher[word];
            }
            rises[sample / WORD] &= bits_below(sample);
            differs[sample / WORD] &= bits_below(sample);
        }
        mark_samples(row, low, end, lower);
    }
}

static int prepare_rows(void *shared, size_t first, size_t end, size_t worker,
                        trnd_context_t *context)
{
    (void)worker;
    const kendall_t *kendall = shared;
    const size_t samples = kendall->values->columns;
    trnd_arena_t arena = {0};
    uint64_t *scratch = TRND_NEW(&arena, uint64_t, 2 * samples);
    int ret = trnd_arena_check(&arena, &context->error);
    for (size_t i = first; ret == TRND_OK && i < end; i++) {
        row_t *row = &kendall->rows[i];
        rank_row(trnd_matrix_row(kendall->values, i), samples, scratch, row);
        if (kendall->words > 0) {
            set_bits(samples, row);
        }
    }
    trnd_arena_free(&arena);
    return ret;
}

TRND_INLINE int64_t score_bitwise(const row_t *x, const row_t *y, size_t words)
{
    int64_t discordant = 0;
    if (!x->has_ties && !y->has_ties) {
        for (size_t i = 0; i < words; i++) {
            discordant += __builtin_popcountll(x->rises[i] ^ y->rises[i]);
        }
        return (int64_t)x->untied - 2 * discordant;
    }
    int64_t untied = 0;
    for (size_t i = 0; i < words; i++) {
        const uint64_t both = x->differs[i] & y->differs[i];
        untied += __builtin_popcountll(both);
        discordant += __builtin_popcountll((x->rises[i] ^ y->rises[i]) & both);
    }
    return untied - 2 * discordant;
}

/* A set of places: a bit for each, and above the bits two levels of nodes. A node holds the number
 * of places under its elder siblings. */
typedef struct {
    uint16_t tops[FAN];
    uint16_t words[FAN * FAN];
    uint64_t bits[FAN * FAN];
} tree_t;

_Static_assert(TRND_KENDALL_MOST_SAMPLES < FAN * FAN * WORD, "the end of a tie is a place too");

typedef struct {
    uint32_t x_low;
    uint32_t y_place;
} point_t;

/* What counting needs for one pair. */
typedef struct {
    tree_t *tree;
    uint32_t *next; /* by a first place in x: where its next point goes */
    point_t *points;
} counter_t;

TRND_INLINE void add_to_younger(uint16_t *level, size_t node)
{
    uint16_t *siblings = level + node / FAN * FAN;
    const int16_t own = (int16_t)(node % FAN);
#pragma omp simd
    for (int16_t i = 0; i < (int16_t)FAN; i++) {
        siblings[i] = (uint16_t)(siblings[i] + (i > own));
    }
}

TRND_INLINE void tree_add(tree_t *tree, uint32_t place)
{
    tree->bits[place / WORD] |= UINT64_C(1) << place % WORD;
    add_to_younger(tree->words, place / WORD);
    add_to_younger(tree->tops, place / WORD / FAN % FAN);
}

TRND_INLINE int64_t tree_count_below(const tree_t *tree, uint32_t place)
{
    return tree->tops[place / WORD / FAN] + tree->words[place / WORD] +
           __builtin_popcountll(tree->bits[place / WORD] & bits_below(place));
}

TRND_INLINE int64_t score_counting(const row_t *x, const row_t *y, size_t samples,
                                   counter_t counter)
{
    for (uint32_t place = 0; place < samples; place++) {
        counter.next[place] = place;
    }
    for (uint32_t place = 0; place < samples; place++) {
        const uint32_t low = x->lows[y->order[place]];
        counter.points[counter.next[low]++] = (point_t){low, place};
    }

    memset(counter.tree, 0, sizeof *counter.tree);
    int64_t not_discordant = 0;
    int64_t tied_in_both = 0;
    int64_t run = 0;
    uint64_t last = UINT64_MAX;
    for (const point_t *point = counter.points; point < counter.points + samples; point++) {
        const uint32_t end = y->ends[point->y_place];
        not_discordant += tree_count_below(counter.tree, end);
        tree_add(counter.tree, point->y_place);
        const uint64_t values = (uint64_t)point->x_low << 32 | end;
        run = (run + 1) * (values == last);
        tied_in_both += run;
        last = values;
    }
    const int64_t all = (int64_t)trnd_pairs_among(samples);
    const int64_t untied = (int64_t)(x->untied + y->untied) - all + tied_in_both;
    return untied - 2 * (all - not_discordant);
}

TRND_INLINE void score_pairs(const kendall_t *kendall, size_t first, size_t end, counter_t counter)
{
    /* Pairs tend to come by their first row. Taken by their second, the few first rows of a task
     * stay in the cache and every other row is fetched once. */
    float seconds[PAIRS_PER_TASK] = {0};
    uint64_t scratch[2 * PAIRS_PER_TASK];
    uint32_t order[PAIRS_PER_TASK];
    for (size_t i = first; i < end; i++) {
        seconds[i - first] = (float)kendall->pairs[i].second;
    }
    trnd_order_rising(seconds, end - first, scratch, order);
    for (size_t turn = 0; turn < end - first; turn++) {
        const size_t i = first + order[turn];
        const row_t *x = &kendall->rows[kendall->pairs[i].first];
        const row_t *y = &kendall->rows[kendall->pairs[i].second];
        const int64_t score = kendall->words > 0
                                  ? score_bitwise(x, y, kendall->words)
                                  : score_counting(x, y, kendall->values->columns, counter);
        const double most = sqrt((double)x->untied * (double)y->untied);
        kendall->tau[i] = most > 0 ? (float)((double)score / most) : 0;
    }
}

static void score_portable(const kendall_t *kendall, size_t first, size_t end, counter_t counter)
{
    score_pairs(kendall, first, end, counter);
}

TRND_AVX2 static void score_avx2(const kendall_t *kendall, size_t first, size_t end,
                                 counter_t counter)
{
    score_pairs(kendall, first, end, counter);
}

TRND_AVX512 static void score_avx512(const kendall_t *kendall, size_t first, size_t end,
                                     counter_t counter)
{
    score_pairs(kendall, first, end, counter);
}

static int score_range(void *shared, size_t first, size_t end, size_t worker,
                       trnd_context_t *context)
{
    (void)worker;
    static void (*const score[TRND_CPU_LEVELS])(const kendall_t *, size_t, size_t, counter_t) = {
        score_portable, score_avx2, score_avx512};
    const kendall_t *kendall = shared;
    const size_t samples = kendall->values->columns;
    trnd_arena_t arena = {0};
    counter_t counter = {.tree = TRND_NEW(&arena, tree_t, 1)};
    counter.next = TRND_NEW(&arena, uint32_t, samples);
    counter.points = TRND_NEW(&arena, point_t, samples);
    int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK) {
        score[kendall->level](kendall, first, end, counter);
    }
    trnd_arena_free(&arena);
    return ret;
}

/* The words of bits for each row, in whole cache lines; 0 where counting is faster. */
static size_t choose_words(size_t rows, size_t samples, size_t pairs)
{
    const size_t words = (first_word(samples) + 7) / 8 * 8;
    const bool wins = samples <= BITWISE_MOST_SAMPLES && pairs >= BITWISE_LEAST_USES * rows &&
                      2 * rows * words * sizeof(uint64_t) <= BITWISE_MOST_BYTES;
    return wins ? words : 0;
}

static int make_room(kendall_t *kendall, size_t pair_count, trnd_arena_t *arena,
                     trnd_error_t *error)
{
    const size_t rows = kendall->values->rows;
    const size_t samples = kendall->values->columns;
    kendall->words = choose_words(rows, samples, pair_count);
    kendall->rows = TRND_NEW(arena, row_t, rows);
    uint32_t *places = TRND_NEW(arena, uint32_t, 3 * rows * samples);
    uint64_t *bits = TRND_NEW(arena, uint64_t, 2 * rows * kendall->words);
    for (size_t i = 0; !arena->failed && i < rows; i++) {
        kendall->rows[i] = (row_t){
            .order = places + 3 * i * samples,
            .ends = places + (3 * i + 1) * samples,
            .lows = places + (3 * i + 2) * samples,
            .rises = bits + i * kendall->words,
            .differs = bits + (rows + i) * kendall->words,
        };
    }
    return trnd_arena_check(arena, error);
}

int trnd_kendall(const trnd_matrix_t *rows, const trnd_pair_t *pairs, size_t count, float *tau,
                 trnd_context_t *context)
{
    if (rows->columns > TRND_KENDALL_MOST_SAMPLES) {
        return TRND_FAIL(&context->error, TRND_ERR_LIMIT,
                         "%zu samples are past the limit of %d for Kendall's correlation",
                         rows->columns, TRND_KENDALL_MOST_SAMPLES);
    }
    trnd_arena_t arena = {0};
    kendall_t kendall = {.values = rows, .pairs = pairs, .tau = tau, .level = trnd_cpu_level()};
    int ret = make_room(&kendall, count, &arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(rows->rows, ROWS_PER_TASK, prepare_rows, &kendall, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(count, PAIRS_PER_TASK, score_range, &kendall, context);
    }
    trnd_arena_free(&arena);
    return ret;
}

size_t trnd_kendall_memory(size_t rows, size_t samples)
{
    return rows * samples * 3 * sizeof(uint32_t) + BITWISE_MOST_BYTES;
}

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

#include <glib.h>
#include <math.h>
#include <string.h>

#include "core/base/cpu.h"
#include "core/base/order.h"

enum {
    WORD = 64,
    FAN = 32,
    ROWS_PER_TASK = 16,
    PAIRS_PER_TASK = 1024,
    STRETCH = 256, /* words */
    /* Where the bitwise way stops winning. */
    BITWISE_MOST_SAMPLES = 1024,
    BITWISE_MOST_BYTES = 64 << 20,
    BITWISE_LEAST_USES = 8,
};

/* A sample's place is where it stands in the row's rising order. */
typedef struct {
    uint16_t *order; /* by place: the sample */
    uint16_t *ends;  /* by place: the first place with a higher value */
    uint16_t *lows;  /* by sample: the first place with its value */
    uint64_t untied; /* pairs of samples */
    bool has_ties;
    uint64_t *rises;   /* bitwise only */
    uint64_t *differs; /* likewise */
} row_t;

typedef struct {
    const trnd_selection_t *selection;
    size_t samples;
    float *tau;
    row_t *rows;
    size_t words; /* in a row's `rises`; 0 to count */
    trnd_cpu_t level;
} kendall_t;

static uint64_t bits_below(size_t bit)
{
    return (UINT64_C(1) << bit % WORD) - 1;
}

static void rank_row(const float *values, const uint32_t *order, size_t samples, row_t *row)
{
    for (size_t low = 0, end = 0; low < samples; low = end) {
        while (end < samples && values[order[end]] == values[order[low]]) {
            end++;
        }
        for (size_t place = low; place < end; place++) {
            row->order[place] = (uint16_t)order[place];
            row->ends[place] = (uint16_t)end;
            row->lows[order[place]] = (uint16_t)low;
        }
        row->untied += low * (end - low);
        row->has_ties |= end - low > 1;
    }
}

/* For each 64 samples in turn, a word for every later sample. */
static void set_bits(size_t samples, const row_t *row)
{
    uint64_t *restrict rises = row->rises;
    uint64_t *restrict differs = row->differs;
    for (size_t word = 0; word * WORD < samples; word++) {
        uint64_t before[BITWISE_MOST_SAMPLES + 1]; /* by place: those of the 64 that precede it */
        uint64_t seen = before[0] = 0;
        for (size_t place = 0; place < samples; place++) {
            seen |= (uint64_t)(row->order[place] / WORD == word) << row->order[place] % WORD;
            before[place + 1] = seen;
        }
        for (size_t sample = word * WORD; sample < samples; sample++) {
            const uint64_t earlier = sample / WORD == word ? bits_below(sample) : UINT64_MAX;
            const size_t low = row->lows[sample];
            *rises++ = before[low] & earlier;
            *differs++ = (before[low] | ~before[row->ends[low]]) & earlier;
        }
    }
}

static int prepare_rows(void *shared, size_t first, size_t end, size_t worker,
                        trnd_context_t *context)
{
    (void)worker;
    const kendall_t *kendall = shared;
    const size_t samples = kendall->samples;
    trnd_arena_t arena = {0};
    uint64_t *scratch = TRND_NEW(&arena, uint64_t, 2 * samples);
    uint32_t *order = TRND_NEW(&arena, uint32_t, samples);
    int ret = trnd_arena_check(&arena, &context->error);
    for (size_t i = first; ret == TRND_OK && i < end; i++) {
        row_t *row = &kendall->rows[i];
        const float *values = trnd_selection_row(kendall->selection, i);
        trnd_order_rising(values, samples, scratch, order);
        rank_row(values, order, samples, row);
        if (kendall->words > 0) {
            set_bits(samples, row);
        }
    }
    trnd_arena_free(&arena);
    return ret;
}

/* The part of S that lies in a stretch of the words. */
TRND_INLINE int64_t score_bitwise(const row_t *x, const row_t *y, size_t first, size_t end)
{
    int64_t score = 0;
    if (!x->has_ties && !y->has_ties) {
        for (size_t i = first; i < end; i++) {
            score += __builtin_popcountll(x->rises[i] ^ y->rises[i]);
        }
        return (first == 0 ? (int64_t)x->untied : 0) - 2 * score;
    }
    int64_t discordant = 0;
    for (size_t i = first; i < end; i++) {
        const uint64_t both = x->differs[i] & y->differs[i];
        score += __builtin_popcountll(both);
        discordant += __builtin_popcountll((x->rises[i] ^ y->rises[i]) & both);
    }
    return score - 2 * discordant;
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
    /* Pairs tend to come by their first row. Taken by their second, and a stretch of words at a
     * time, the few first rows of a task stay in the nearest cache and every other row is fetched
     * once. */
    const trnd_pair_t *pairs = kendall->selection->pairs + first;
    const size_t count = end - first;
    float seconds[PAIRS_PER_TASK] = {0};
    uint64_t scratch[2 * PAIRS_PER_TASK];
    uint32_t order[PAIRS_PER_TASK];
    for (size_t i = 0; i < count; i++) {
        seconds[i] = (float)pairs[i].second;
    }
    trnd_order_rising(seconds, count, scratch, order);
    int64_t scores[PAIRS_PER_TASK] = {0};
    for (size_t word = 0; word < MAX(kendall->words, 1); word += STRETCH) {
        for (size_t turn = 0; turn < count; turn++) {
            const row_t *x = &kendall->rows[pairs[order[turn]].first];
            const row_t *y = &kendall->rows[pairs[order[turn]].second];
            scores[order[turn]] +=
                kendall->words > 0 ? score_bitwise(x, y, word, MIN(word + STRETCH, kendall->words))
                                   : score_counting(x, y, kendall->samples, counter);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const double most = sqrt((double)kendall->rows[pairs[i].first].untied *
                                 (double)kendall->rows[pairs[i].second].untied);
        kendall->tau[first + i] = most > 0 ? (float)((double)scores[i] / most) : 0;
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
    const size_t samples = kendall->samples;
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
    const size_t full = samples / WORD;
    const size_t used = WORD * full * (full + 1) / 2 + samples % WORD * (full + 1);
    const size_t words = (used + 7) / 8 * 8;
    const bool wins = samples <= BITWISE_MOST_SAMPLES && pairs >= BITWISE_LEAST_USES * rows &&
                      2 * rows * words * sizeof(uint64_t) <= BITWISE_MOST_BYTES;
    return wins ? words : 0;
}

static int make_room(kendall_t *kendall, trnd_arena_t *arena, trnd_error_t *error)
{
    const size_t rows = kendall->selection->row_count;
    const size_t samples = kendall->samples;
    kendall->words = choose_words(rows, samples, kendall->selection->pair_count);
    kendall->rows = TRND_NEW(arena, row_t, rows);
    uint16_t *places = TRND_NEW(arena, uint16_t, 3 * rows * samples);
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

int trnd_kendall(const trnd_selection_t *selection, float *tau, trnd_context_t *context)
{
    const size_t samples = selection->matrix->columns;
    if (samples > TRND_KENDALL_MOST_SAMPLES) {
        return TRND_FAIL(&context->error, TRND_ERR_LIMIT,
                         "%zu samples are past the limit of %d for Kendall's correlation", samples,
                         TRND_KENDALL_MOST_SAMPLES);
    }
    trnd_arena_t arena = {0};
    kendall_t kendall = {selection, samples, .tau = tau, .level = trnd_cpu_level()};
    int ret = make_room(&kendall, &arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(selection->row_count, ROWS_PER_TASK, prepare_rows, &kendall,
                                   context);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(selection->pair_count, PAIRS_PER_TASK, score_range, &kendall,
                                   context);
    }
    trnd_arena_free(&arena);
    return ret;
}

size_t trnd_kendall_memory(size_t rows, size_t samples)
{
    return rows * samples * 3 * sizeof(uint16_t) + BITWISE_MOST_BYTES;
}

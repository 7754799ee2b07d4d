/* Tau-b is S / sqrt(pairs of samples untied in x * pairs untied in y), where S is the concordant
 * pairs less the discordant ones (Kendall 1945). There are two exact ways to S:
 *
 * Bitwise. A row keeps a bit for each pair of samples, set if the later sample is the higher. Two
 * rows disagree where the bits differ, so S is an XOR and a population count. That is quadratic in
 * samples but does 512 pairs at a stroke, and wins if samples are few and each row is used often.
 *
 * Counting. Walk the samples in the order of x, and ask a tree of counts how many of those before
 * are lower in y. A node has 16 children, so that an update is one vector addition for each level.
 */
#include "core/measure/kendall.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "core/base/cpu.h"
#include "core/base/order.h"

enum {
    WORD = 64,
    FAN_BITS = 4,
    FAN = 1 << FAN_BITS,
    ROWS_PER_TASK = 16,
    PAIRS_PER_TASK = 1024,
    /* Where the bitwise way stops winning. */
    BITWISE_MOST_SAMPLES = 1024,
    BITWISE_MOST_BYTES = 32 << 20,
    BITWISE_LEAST_USES = 8,
};

/* Where a sample stands in its row's order; it is tied with those from `low` up to `end`. */
typedef struct {
    uint32_t place;
    uint32_t low;
    uint32_t end;
} rank_t;

typedef struct {
    uint32_t *order;
    rank_t *ranks;
    uint64_t untied; /* pairs of samples */
    bool has_ties;
    bool used;
    uint64_t *rises;   /* bitwise only */
    uint64_t *differs; /* likewise */
} row_t;

typedef struct {
    const trnd_matrix_t *values;
    const trnd_pair_t *pairs;
    float *tau;
    size_t used_count;
    uint32_t *used; /* the rows that some pair has */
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
            row->ranks[row->order[place]] = (rank_t){place, low, end};
        }
        row->untied += (uint64_t)low * (end - low);
        row->has_ties |= end - low > 1;
    }
}

static void set_bits(size_t samples, row_t *row)
{
    uint64_t lower[BITWISE_MOST_SAMPLES / WORD] = {0};
    uint64_t not_higher[BITWISE_MOST_SAMPLES / WORD] = {0};
    for (size_t low = 0, end = 0; low < samples; low = end) {
        end = row->ranks[row->order[low]].end;
        for (size_t place = low; place < end; place++) {
            not_higher[row->order[place] / WORD] |= UINT64_C(1) << row->order[place] % WORD;
        }
        for (size_t place = low; place < end; place++) {
            const size_t sample = row->order[place];
            const size_t first = first_word(sample);
            for (size_t word = 0; word <= sample / WORD; word++) {
                const uint64_t earlier = word < sample / WORD ? UINT64_MAX : bits_below(sample);
                row->rises[first + word] = lower[word] & earlier;
                row->differs[first + word] = (lower[word] | ~not_higher[word]) & earlier;
            }
        }
        memcpy(lower, not_higher, sizeof lower);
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
        row_t *row = &kendall->rows[kendall->used[i]];
        rank_row(trnd_matrix_row(kendall->values, kendall->used[i]), samples, scratch, row);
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

/* A set of places. Above a bit for each, a level holds for every node the number of places under
 * its elder siblings. */
typedef struct {
    uint64_t *bits;
    uint32_t *counts;
    size_t width; /* of each level, and of `bits` */
    size_t levels;
} tree_t;

TRND_INLINE void tree_add(const tree_t *tree, uint32_t place)
{
    static const uint32_t younger[2 * FAN] = {[FAN] = 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    size_t node = place / WORD;
    tree->bits[node] |= UINT64_C(1) << place % WORD;
    for (size_t level = 0; level < tree->levels; level++, node /= FAN) {
        uint32_t *siblings = tree->counts + level * tree->width + node / FAN * FAN;
        const uint32_t *step = younger + FAN - 1 - node % FAN;
#pragma omp simd
        for (size_t i = 0; i < FAN; i++) {
            siblings[i] += step[i];
        }
    }
}

TRND_INLINE int64_t tree_count_below(const tree_t *tree, uint32_t place)
{
    size_t node = place / WORD;
    int64_t count = __builtin_popcountll(tree->bits[node] & bits_below(place));
    for (size_t level = 0; level < tree->levels; level++, node /= FAN) {
        count += tree->counts[level * tree->width + node];
    }
    return count;
}

TRND_INLINE int64_t score_counting(const row_t *x, const row_t *y, size_t samples, tree_t tree)
{
    memset(tree.bits, 0, tree.width * sizeof *tree.bits);
    memset(tree.counts, 0, tree.levels * tree.width * sizeof *tree.counts);
    int64_t score = 0;
    for (uint32_t low = 0, end = 0; low < samples; low = end) {
        end = x->has_ties ? x->ranks[x->order[low]].end : low + 1;
        for (uint32_t place = low; place < end; place++) {
            const rank_t rank = y->ranks[x->order[place]];
            const int64_t lower = tree_count_below(&tree, rank.low);
            const bool tied = rank.end - rank.low > 1;
            score += lower - (low - (tied ? tree_count_below(&tree, rank.end) : lower));
        }
        for (uint32_t place = low; place < end; place++) {
            tree_add(&tree, y->ranks[x->order[place]].place);
        }
    }
    return score;
}

TRND_INLINE void score_pairs(const kendall_t *kendall, size_t first, size_t end, tree_t tree)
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
                                  : score_counting(x, y, kendall->values->columns, tree);
        const double most = sqrt((double)x->untied * (double)y->untied);
        kendall->tau[i] = most > 0 ? (float)((double)score / most) : 0;
    }
}

static void score_portable(const kendall_t *kendall, size_t first, size_t end, tree_t tree)
{
    score_pairs(kendall, first, end, tree);
}

TRND_AVX2 static void score_avx2(const kendall_t *kendall, size_t first, size_t end, tree_t tree)
{
    score_pairs(kendall, first, end, tree);
}

TRND_AVX512 static void score_avx512(const kendall_t *kendall, size_t first, size_t end,
                                     tree_t tree)
{
    score_pairs(kendall, first, end, tree);
}

static int score_range(void *shared, size_t first, size_t end, size_t worker,
                       trnd_context_t *context)
{
    (void)worker;
    static void (*const score[TRND_CPU_LEVELS])(const kendall_t *, size_t, size_t, tree_t) = {
        score_portable, score_avx2, score_avx512};
    const kendall_t *kendall = shared;
    /* The end of the last tie is a place too. */
    const size_t last_word = kendall->values->columns / WORD;
    tree_t tree = {
        .width = (last_word / FAN + 1) * FAN,
        .levels = (g_bit_storage(last_word) + FAN_BITS - 1) / FAN_BITS,
    };
    trnd_arena_t arena = {0};
    tree.bits = TRND_NEW(&arena, uint64_t, tree.width);
    tree.counts = TRND_NEW(&arena, uint32_t, tree.levels * tree.width);
    int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK) {
        score[kendall->level](kendall, first, end, tree);
    }
    trnd_arena_free(&arena);
    return ret;
}

static void use_row(kendall_t *kendall, uint32_t row)
{
    if (!kendall->rows[row].used) {
        kendall->rows[row].used = true;
        kendall->used[kendall->used_count++] = row;
    }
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
    kendall->rows = TRND_NEW(arena, row_t, kendall->values->rows);
    kendall->used = TRND_NEW(arena, uint32_t, kendall->values->rows);
    for (size_t i = 0; !arena->failed && i < pair_count; i++) {
        use_row(kendall, kendall->pairs[i].first);
        use_row(kendall, kendall->pairs[i].second);
    }
    const size_t rows = kendall->used_count;
    const size_t samples = kendall->values->columns;
    kendall->words = choose_words(rows, samples, pair_count);
    uint32_t *orders = TRND_NEW(arena, uint32_t, rows * samples);
    rank_t *ranks = TRND_NEW(arena, rank_t, rows * samples);
    uint64_t *bits = TRND_NEW(arena, uint64_t, 2 * rows * kendall->words);
    for (size_t i = 0; !arena->failed && i < rows; i++) {
        row_t *row = &kendall->rows[kendall->used[i]];
        row->order = orders + i * samples;
        row->ranks = ranks + i * samples;
        row->rises = bits + i * kendall->words;
        row->differs = bits + (rows + i) * kendall->words;
    }
    return trnd_arena_check(arena, error);
}

int trnd_kendall(const trnd_matrix_t *rows, const trnd_pair_t *pairs, size_t count, float *tau,
                 trnd_context_t *context)
{
    trnd_arena_t arena = {0};
    kendall_t kendall = {.values = rows, .pairs = pairs, .tau = tau, .level = trnd_cpu_level()};
    int ret = make_room(&kendall, count, &arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(kendall.used_count, ROWS_PER_TASK, prepare_rows, &kendall,
                                   context);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(count, PAIRS_PER_TASK, score_range, &kendall, context);
    }
    trnd_arena_free(&arena);
    return ret;
}

size_t trnd_kendall_memory(size_t rows, size_t samples)
{
    return rows * samples * (sizeof(uint32_t) + sizeof(rank_t)) + BITWISE_MOST_BYTES;
}

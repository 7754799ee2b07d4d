/* A window is promising if it has the shape, lies where sites do, and holds dyads (van Helden et
 * al. 2000) that the regulon's other promoters have more often than promoters at large. A dyad is
 * two words of three bases, with a gap between them; it is one with its reverse complement.
 */
#include "core/sequence/seeds.h"

#include <math.h>
#include <string.h>

enum {
    WORD = 3,
    GAPS = 17,
    DYADS = 1 << 4 * WORD, /* of one gap */
    STEPS_PER_NAT = 32,
    NEAREST_SEEDS = 6, /* EM would take closer ones to the same matrix */
};

static const float SMOOTHING = 0.0025F; /* of a dyad's rate: most of one site at the best place */
static const float DYAD_WEIGHT = 2;     /* the weights are in nats, beside the log chance */
static const float SYMMETRY_WEIGHT = 2;
static const float SEED_COUNT = 1.5F; /* as how many sites a seed counts */
static const float SAME_PROMOTER_PENALTY = 1;

struct trnd_dyad_rates {
    float of[GAPS][DYADS];
};

typedef struct {
    uint8_t forward[TRND_INDEX_LENGTH];
    uint8_t reverse[TRND_INDEX_LENGTH];
} words_t;

struct trnd_seeds {
    const trnd_index_t *index;
    const trnd_dyad_rates_t *rates;
    trnd_cpu_t level;
    const trnd_member_t *members;
    size_t count;
    float seen[DYADS];
    words_t words[TRND_MOST_MEMBERS];
    uint16_t dyads[TRND_MOST_MEMBERS][TRND_WINDOWS];
    /* At first, the change from each window to the next, with a margin on either side. */
    float promise[TRND_MOST_MEMBERS][TRND_WINDOWS + 2 * TRND_WINDOW];
    int16_t shaped[TRND_MOST_MEMBERS][TRND_WINDOWS]; /* with symmetry, in steps */
};

TRND_INLINE void read_words(const uint8_t *restrict pairs, words_t *restrict words)
{
    for (size_t i = 0; i + 1 < TRND_INDEX_LENGTH; i++) {
        const int a = pairs[i] >> 2;
        const int b = pairs[i] & 3;
        const int c = pairs[i + 1] & 3;
        words->forward[i] = (uint8_t)(a << 4 | b << 2 | c);
        words->reverse[i] = (uint8_t)((c << 4 | b << 2 | a) ^ 63);
    }
}

/* How far a dyad in the middle of a window lies from its edges. */
TRND_INLINE size_t margin_of(size_t gap)
{
    return (TRND_WINDOW - 2 * WORD - gap) / 2;
}

/* The dyad in the middle of each window. */
TRND_INLINE void read_dyads(const words_t *restrict words, size_t gap, uint16_t *restrict dyads)
{
    const size_t left = margin_of(gap);
    const size_t right = left + WORD + gap;
    for (size_t w = 0; w < TRND_WINDOWS; w++) {
        const int16_t forward =
            (int16_t)(words->forward[w + left] << 6 | words->forward[w + right]);
        const int16_t reverse =
            (int16_t)(words->reverse[w + right] << 6 | words->reverse[w + left]);
        dyads[w] = (uint16_t)MIN(forward, reverse);
    }
}

typedef struct {
    const trnd_index_t *index;
    trnd_dyad_rates_t *rates;
} census_t;

static int count_dyads(void *shared, size_t gap, size_t worker, trnd_context_t *context)
{
    (void)worker, (void)context;
    const census_t *census = shared;
    const trnd_index_t *index = census->index;
    float *rates = census->rates->of[gap];
    size_t promoters = 0;
    for (size_t p = 0; p < index->promoters.count; p++) {
        words_t words;
        uint16_t dyads[TRND_WINDOWS];
        read_words(index->windows[p].pairs, &words);
        read_dyads(&words, gap, dyads);
        const float *chances = trnd_matrix_row(&index->chances, p);
        for (size_t w = 0; w < TRND_WINDOWS; w++) {
            rates[dyads[w]] += chances[w];
        }
        promoters += index->locus_of[p] != TRND_NONE;
    }
    for (size_t dyad = 0; dyad < DYADS; dyad++) {
        rates[dyad] /= (float)MAX(promoters, 1);
    }
    return TRND_OK;
}

int trnd_dyad_rates_new(const trnd_index_t *index, trnd_arena_t *arena,
                        const trnd_dyad_rates_t **rates, trnd_context_t *context)
{
    census_t census = {index, TRND_NEW(arena, trnd_dyad_rates_t, 1)};
    *rates = census.rates;
    const int ret = trnd_arena_check(arena, &context->error);
    return ret == TRND_OK ? trnd_parallel_for(GAPS, count_dyads, &census, context) : ret;
}

trnd_seeds_t *trnd_seeds_new(const trnd_index_t *index, const trnd_dyad_rates_t *rates,
                             trnd_arena_t *arena)
{
    trnd_seeds_t *seeds = TRND_NEW(arena, trnd_seeds_t, 1);
    if (seeds != NULL) {
        seeds->index = index;
        seeds->rates = rates;
        seeds->level = trnd_cpu_level();
    }
    return seeds;
}

TRND_INLINE const float *chances_of(const trnd_seeds_t *seeds, size_t member)
{
    return trnd_matrix_row(&seeds->index->chances, seeds->members[member].promoter);
}

TRND_INLINE float vote_of(const trnd_member_t *member)
{
    return member->weight * member->chance;
}

/* Credits each dyad's excess to all the windows that hold it. */
TRND_INLINE void credit_dyads(trnd_seeds_t *seeds, size_t member, size_t gap, float votes)
{
    const uint16_t *dyads = seeds->dyads[member];
    const float *chances = chances_of(seeds, member);
    const float *rates = seeds->rates->of[gap];
    const float vote = vote_of(&seeds->members[member]);
    float credits[TRND_WINDOWS];
    for (size_t w = 0; w < TRND_WINDOWS; w++) {
        const float elsewhere = seeds->seen[dyads[w]] - vote * chances[w] + SMOOTHING;
        const float expected = votes * rates[dyads[w]] + SMOOTHING;
        /* Half the logarithm of their ratio, nearly. */
        const float excess = (elsewhere - expected) / (elsewhere + expected);
        credits[w] = (excess + fabsf(excess)) * excess;
    }
    float *changes = seeds->promise[member] + TRND_WINDOW;
    const size_t reach = margin_of(gap) - 1;
    float *from = changes - reach;
    for (size_t w = 0; w < TRND_WINDOWS; w++) {
        from[w] += credits[w];
    }
    for (size_t w = 0; w < TRND_WINDOWS; w++) {
        changes[w + reach + 1] -= credits[w];
    }
}

TRND_INLINE void rate_dyads(trnd_seeds_t *seeds)
{
    float votes = 0;
    for (size_t m = 0; m < seeds->count; m++) {
        read_words(seeds->index->windows[seeds->members[m].promoter].pairs, &seeds->words[m]);
        votes += vote_of(&seeds->members[m]);
    }
    for (size_t gap = 0; gap < GAPS; gap++) {
        memset(seeds->seen, 0, sizeof seeds->seen);
        for (size_t m = 0; m < seeds->count; m++) {
            const float *chances = chances_of(seeds, m);
            const float vote = vote_of(&seeds->members[m]);
            read_dyads(&seeds->words[m], gap, seeds->dyads[m]);
            for (size_t w = 0; w < TRND_WINDOWS; w++) {
                seeds->seen[seeds->dyads[m][w]] += vote * chances[w];
            }
        }
        for (size_t m = 0; m < seeds->count; m++) {
            credit_dyads(seeds, m, gap, votes);
        }
    }
}

TRND_AVX2 static void rate_dyads_avx2(trnd_seeds_t *seeds)
{
    rate_dyads(seeds);
}

/* Sums the changes, and scales the sums by their spread. */
static void settle_promise(trnd_seeds_t *seeds)
{
    double sum = 0;
    double squares = 0;
    for (size_t m = 0; m < seeds->count; m++) {
        float running = 0;
        for (size_t i = 0; i < TRND_WINDOW; i++) {
            running += seeds->promise[m][i];
        }
        for (size_t w = 0; w < TRND_WINDOWS; w++) {
            running += seeds->promise[m][w + TRND_WINDOW];
            seeds->promise[m][w] = running;
            sum += running;
            squares += running * running;
        }
    }
    const double windows = (double)(seeds->count * TRND_WINDOWS);
    const float mean = (float)(sum / windows);
    const float spread = (float)sqrt(fmax(squares / windows - mean * mean, 1e-6));
    const float scale = DYAD_WEIGHT * (float)MIN(seeds->count - 1, 2) / spread;
    for (size_t m = 0; m < seeds->count; m++) {
        const uint8_t *costs = seeds->index->windows[seeds->members[m].promoter].costs;
        for (size_t w = 0; w < TRND_WINDOWS; w++) {
            const float nats = (float)costs[w] * (float)(M_LN2 / TRND_COSTS_PER_BIT);
            seeds->promise[m][w] = (seeds->promise[m][w] - mean) * scale - nats;
        }
    }
}

void trnd_seeds_rate(trnd_seeds_t *seeds, const trnd_member_t *members, size_t count)
{
    seeds->members = members;
    seeds->count = count;
    memset(seeds->promise, 0, count * sizeof seeds->promise[0]);
    if (count > 1 && seeds->level >= TRND_CPU_AVX2) {
        rate_dyads_avx2(seeds);
    } else if (count > 1) {
        rate_dyads(seeds);
    }
    settle_promise(seeds);
}

static void add_symmetry(trnd_seeds_t *seeds, size_t member, trnd_shape_t shape)
{
    const uint8_t *bases =
        trnd_promoter_bases(&seeds->index->promoters, seeds->members[member].promoter);
    const uint8_t flip = trnd_shape_is_palindrome(shape) ? 3 : 0;
    uint8_t agreeing[TRND_WINDOWS] = {0};
    for (uint32_t at = 1; at < TRND_WINDOW / 2; at++) {
        const uint32_t twin = trnd_shape_twin(shape, at);
        for (size_t w = 0; w < TRND_WINDOWS && twin != TRND_NONE; w++) {
            agreeing[w] = (uint8_t)(agreeing[w] + ((bases[w + at] ^ flip) == bases[w + twin]));
        }
    }
    for (size_t w = 0; w < TRND_WINDOWS; w++) {
        const float nats = seeds->promise[member][w] + SYMMETRY_WEIGHT * (float)agreeing[w];
        seeds->shaped[member][w] = (int16_t)(STEPS_PER_NAT * nats);
    }
}

static int16_t highest(const int16_t *values)
{
    int16_t most = INT16_MIN;
    for (size_t w = 0; w < TRND_WINDOWS; w++) {
        most = MAX(most, values[w]);
    }
    return most;
}

/* Takes a member's best window, and rules out its neighbours. */
static void take_window(trnd_seeds_t *seeds, size_t member, trnd_profile_t *profile)
{
    int16_t *shaped = seeds->shaped[member];
    const int16_t most = highest(shaped);
    size_t best = 0;
    while (shaped[best] != most) {
        best++;
    }
    const size_t end = MIN(best + NEAREST_SEEDS + 1, TRND_WINDOWS);
    for (size_t w = best - MIN(best, NEAREST_SEEDS); w < end; w++) {
        shaped[w] = INT16_MIN;
    }
    const uint8_t *pairs = seeds->index->windows[seeds->members[member].promoter].pairs + best;
    *profile = (trnd_profile_t){0};
    for (size_t at = 0; at < TRND_WINDOW; at++) {
        profile->at[at][pairs[at] >> 2] = SEED_COUNT;
    }
}

void trnd_seeds_pick(trnd_seeds_t *seeds, trnd_shape_t shape, size_t wanted,
                     trnd_profile_t *profiles)
{
    float bids[TRND_MOST_MEMBERS] = {0};
    float penalties[TRND_MOST_MEMBERS] = {0};
    for (size_t m = 0; m < seeds->count; m++) {
        add_symmetry(seeds, m, shape);
        bids[m] = (float)highest(seeds->shaped[m]) / STEPS_PER_NAT;
    }
    for (size_t i = 0; i < wanted; i++) {
        size_t winner = 0;
        for (size_t m = 1; m < seeds->count; m++) {
            winner = bids[m] > bids[winner] ? m : winner;
        }
        take_window(seeds, winner, &profiles[i]);
        penalties[winner] += SAME_PROMOTER_PENALTY;
        bids[winner] = (float)highest(seeds->shaped[winner]) / STEPS_PER_NAT - penalties[winner];
    }
}

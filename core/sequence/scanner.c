/* Odds are summed in a fixed order, so every level of vector code gives the same bits. */
#include "core/sequence/scanner.h"

#include <math.h>

#include "core/sequence/lanes.h"

enum {
    MOST_BITS = 100,                        /* so that odds stay finite, however rare a base is */
    COUNTED_COSTS = 4 * TRND_COSTS_PER_BIT, /* a window further behind the best is not counted */
    PAIRS_OF_BASES = TRND_BASES * TRND_BASES,
    CACHE_LINE = 64,
    PREFETCHED = 2, /* promoters ahead */
    BATCH = 32,     /* promoters */
};

static const float LEAST_COUNTED = 0.02F; /* nor is a promoter less likely to have a site */

static void fill_quad_costs(trnd_scanner_t *scanner)
{
    for (size_t i = 0; i < TRND_SCAN_PAIRS / 2; i++) {
        for (size_t quad = 0; quad < 256; quad++) {
            uint32_t both = 0;
            for (size_t strand = 0; strand < 2; strand++) {
                both |= (uint32_t)(scanner->pair_costs[strand][2 * i][quad >> 4] +
                                   scanner->pair_costs[strand][2 * i + 1][quad & 15])
                        << 16 * strand;
            }
            scanner->quad_costs[i][quad] = both;
        }
    }
}

/* Sets the cost of each pair of bases at two positions, and returns the bits of the best pair. */
static float fill_pair_costs(const float *left, const float *right, uint8_t *restrict costs)
{
    const float best = MAX(MAX(left[0], left[1]), MAX(left[2], left[3])) +
                       MAX(MAX(right[0], right[1]), MAX(right[2], right[3]));
    int32_t whole[PAIRS_OF_BASES];
    for (size_t a = 0; a < TRND_BASES; a++) {
#pragma omp simd
        for (size_t b = 0; b < TRND_BASES; b++) {
            whole[4 * a + b] = (int32_t)(TRND_COSTS_PER_BIT * (best - left[a] - right[b]) + 0.5F);
        }
    }
#pragma omp simd
    for (size_t pair = 0; pair < PAIRS_OF_BASES; pair++) {
        costs[pair] = (uint8_t)MIN(whole[pair], UINT8_MAX);
    }
    return best;
}

void trnd_scanner_init(trnd_scanner_t *scanner, const trnd_profile_t *bits, bool palindrome,
                       trnd_cpu_t level)
{
    scanner->level = level;
    scanner->strands = palindrome ? 1 : 2;
    float best_bits = palindrome ? 1 : 0;
    for (size_t i = 0; i < TRND_SCAN_PAIRS; i++) {
        uint8_t *forward = scanner->pair_costs[0][i];
        uint8_t *reverse = scanner->pair_costs[1][TRND_SCAN_PAIRS - 1 - i];
        best_bits += fill_pair_costs(bits->at[2 * i], bits->at[2 * i + 1], forward);
        for (size_t pair = 0; pair < PAIRS_OF_BASES; pair++) {
            reverse[4 * (3 - pair % 4) + 3 - pair / 4] = forward[pair];
        }
    }
    scanner->best_odds = exp2f(MIN(best_bits, MOST_BITS));
    if (level == TRND_CPU_PORTABLE) {
        fill_quad_costs(scanner);
    }
}

/* Nearly 2^(-cost / 4), by writing it into a float's exponent: exact at the powers of two, and
 * straight between them. */
TRND_INLINE float odds_of(uint8_t cost)
{
    const union {
        int32_t bits;
        float value;
    } odds = {(127 << 23) - cost * ((1 << 23) / TRND_COSTS_PER_BIT)};
    return odds.value;
}

TRND_INLINE float promoter_odds(const trnd_scanner_t *scanner, const lanes_t *lanes)
{
    float sums[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        sums[lane] = odds_of(lanes->costs[lane]);
    }
#pragma GCC unroll 6
    for (size_t half = LANES / 2; half > 0; half /= 2) {
#pragma omp simd
        for (size_t lane = 0; lane < half; lane++) {
            sums[lane] += sums[lane + half];
        }
    }
    return scanner->best_odds * sums[0];
}

/* Matching */

TRND_INLINE void prefetch(const trnd_windows_t *windows)
{
    for (size_t at = 0; at < sizeof *windows; at += CACHE_LINE) {
        __builtin_prefetch((const char *)windows + at);
    }
}

TRND_INLINE void find_odds(scan_fn *scan, const trnd_scanner_t *scanner, size_t strands,
                           const trnd_windows_t *promoters, const uint32_t *chosen, size_t count,
                           float *restrict odds)
{
    for (size_t i = 0; i < count; i++) {
        lanes_t lanes;
        prefetch(&promoters[chosen[MIN(i + PREFETCHED, count - 1)]]);
        scan(scanner, strands, &promoters[chosen[i]], &lanes);
        odds[i] = promoter_odds(scanner, &lanes);
    }
}

TRND_INLINE void match(scan_fn *scan, const trnd_scanner_t *scanner,
                       const trnd_windows_t *promoters, const uint32_t *chosen, size_t count,
                       float *matches)
{
    if (scanner->strands == 1) {
        find_odds(scan, scanner, 1, promoters, chosen, count, matches);
    } else {
        find_odds(scan, scanner, 2, promoters, chosen, count, matches);
    }
    for (size_t i = 0; i < count; i++) {
        matches[i] = sqrtf(matches[i]);
    }
}

TRND_AVX2 static void match_avx2(const trnd_scanner_t *scanner, const trnd_windows_t *promoters,
                                 const uint32_t *chosen, size_t count, float *matches)
{
    match(scan_avx2, scanner, promoters, chosen, count, matches);
}

TRND_AVX512 static void match_avx512(const trnd_scanner_t *scanner, const trnd_windows_t *promoters,
                                     const uint32_t *chosen, size_t count, float *matches)
{
    match(scan_avx512, scanner, promoters, chosen, count, matches);
}

void trnd_scanner_match(const trnd_scanner_t *scanner, const trnd_windows_t *promoters,
                        const uint32_t *chosen, size_t count, float *matches)
{
    if (scanner->level == TRND_CPU_AVX512) {
        match_avx512(scanner, promoters, chosen, count, matches);
    } else if (scanner->level == TRND_CPU_AVX2) {
        match_avx2(scanner, promoters, chosen, count, matches);
    } else {
        match(scan_portable, scanner, promoters, chosen, count, matches);
    }
}

/* Counting */

/* The bases of sites as they stand in the promoters, by the strand that the sites are on. */
typedef union {
    _Alignas(CACHE_LINE) trnd_profile_t bases[2];
    float pairs[2][TRND_SCAN_PAIRS][2 * TRND_BASES];
} tally_t;

/* What each pair of bases adds to two positions of a tally. */
static const _Alignas(CACHE_LINE) float PAIR_COUNTS[PAIRS_OF_BASES][2 * TRND_BASES] = {
    {1, 0, 0, 0, 1, 0, 0, 0}, {1, 0, 0, 0, 0, 1, 0, 0}, {1, 0, 0, 0, 0, 0, 1, 0},
    {1, 0, 0, 0, 0, 0, 0, 1}, {0, 1, 0, 0, 1, 0, 0, 0}, {0, 1, 0, 0, 0, 1, 0, 0},
    {0, 1, 0, 0, 0, 0, 1, 0}, {0, 1, 0, 0, 0, 0, 0, 1}, {0, 0, 1, 0, 1, 0, 0, 0},
    {0, 0, 1, 0, 0, 1, 0, 0}, {0, 0, 1, 0, 0, 0, 1, 0}, {0, 0, 1, 0, 0, 0, 0, 1},
    {0, 0, 0, 1, 1, 0, 0, 0}, {0, 0, 0, 1, 0, 1, 0, 0}, {0, 0, 0, 1, 0, 0, 1, 0},
    {0, 0, 0, 1, 0, 0, 0, 1},
};

/* A bit for each lane that is close enough to the best to be counted. */
TRND_INLINE uint64_t good_lanes(const lanes_t *lanes)
{
    uint8_t least = UINT8_MAX;
    for (size_t lane = 0; lane < LANES; lane++) {
        least = MIN(least, lanes->costs[lane]);
    }
    union {
        uint8_t bytes[LANES];
        uint64_t words[LANES / 8];
    } good;
    for (size_t lane = 0; lane < LANES; lane++) {
        good.bytes[lane] = (uint8_t)(lanes->costs[lane] - least) < COUNTED_COSTS;
    }
    uint64_t bits = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(good.words); i++) {
        /* The product has the lowest bits of the eight bytes in its top byte. */
        bits |= GUINT64_FROM_LE(good.words[i]) * 0x0102040810204080U >> 56 << 8 * i;
    }
    return bits;
}

/* Shares `weight` among the `good` windows, by their odds. */
TRND_INLINE void tally_sites(const lanes_t *lanes, uint64_t good, const trnd_windows_t *windows,
                             float weight, tally_t *tally)
{
    float total = 0;
    for (uint64_t left = good; left != 0; left &= left - 1) {
        total += odds_of(lanes->costs[__builtin_ctzll(left)]);
    }
    const float unit = weight / total;
    for (uint64_t left = good; left != 0; left &= left - 1) {
        const int lane = __builtin_ctzll(left);
        const uint8_t source = lanes->sources[lane];
        const uint8_t *pairs = &windows->pairs[source / 2 * LANES + lane];
        const float share = unit * odds_of(lanes->costs[lane]);
        for (size_t i = 0; i < TRND_SCAN_PAIRS; i++) {
            const float *counts = PAIR_COUNTS[pairs[2 * i]];
#pragma omp simd
            for (size_t k = 0; k < 2 * TRND_BASES; k++) {
                tally->pairs[source % 2][i][k] += share * counts[k];
            }
        }
    }
}

/* A batch of promoters is scanned before any is tallied: the tally's branches cannot be predicted,
 * and each miss would wait for a scan. */
TRND_INLINE void count_batch(scan_fn *scan, const trnd_scanner_t *scanner,
                             const trnd_windows_t *promoters, const trnd_member_t *members,
                             size_t count, tally_t *tally, float *bits)
{
    lanes_t lanes[BATCH];
    if (scanner->strands == 1) {
        for (size_t m = 0; m < count; m++) {
            scan(scanner, 1, &promoters[members[m].promoter], &lanes[m]);
        }
    } else {
        for (size_t m = 0; m < count; m++) {
            scan(scanner, 2, &promoters[members[m].promoter], &lanes[m]);
        }
    }
    float with_site[BATCH];
    uint64_t good[BATCH];
    for (size_t m = 0; m < count; m++) {
        with_site[m] = members[m].chance * promoter_odds(scanner, &lanes[m]);
        good[m] = good_lanes(&lanes[m]);
    }
    for (size_t m = 0; m < count; m++) {
        const float likelihood = with_site[m] + (1 - members[m].chance);
        *bits += members[m].weight * log2f(likelihood);
        if (with_site[m] > LEAST_COUNTED * likelihood) {
            tally_sites(&lanes[m], good[m], &promoters[members[m].promoter],
                        members[m].weight * with_site[m] / likelihood, tally);
        }
    }
}

TRND_INLINE float count_sites(scan_fn *scan, const trnd_scanner_t *scanner,
                              const trnd_windows_t *promoters, const trnd_member_t *members,
                              size_t count, trnd_profile_t *counts)
{
    tally_t tally = {0};
    float bits = 0;
    for (size_t m = 0; m < count; m += BATCH) {
        count_batch(scan, scanner, promoters, members + m, MIN(count - m, BATCH), &tally, &bits);
    }
    for (size_t at = 0; at < TRND_WINDOW; at++) {
        for (size_t base = 0; base < TRND_BASES; base++) {
            counts->at[at][base] =
                tally.bases[0].at[at][base] + tally.bases[1].at[TRND_WINDOW - 1 - at][3 - base];
        }
    }
    return bits;
}

TRND_AVX2 static float count_avx2(const trnd_scanner_t *scanner, const trnd_windows_t *promoters,
                                  const trnd_member_t *members, size_t count,
                                  trnd_profile_t *counts)
{
    return count_sites(scan_avx2, scanner, promoters, members, count, counts);
}

TRND_AVX512 static float count_avx512(const trnd_scanner_t *scanner,
                                      const trnd_windows_t *promoters, const trnd_member_t *members,
                                      size_t count, trnd_profile_t *counts)
{
    return count_sites(scan_avx512, scanner, promoters, members, count, counts);
}

float trnd_scanner_count(const trnd_scanner_t *scanner, const trnd_windows_t *promoters,
                         const trnd_member_t *members, size_t count, trnd_profile_t *counts)
{
    if (scanner->level == TRND_CPU_AVX512) {
        return count_avx512(scanner, promoters, members, count, counts);
    }
    if (scanner->level == TRND_CPU_AVX2) {
        return count_avx2(scanner, promoters, members, count, counts);
    }
    return count_sites(scan_portable, scanner, promoters, members, count, counts);
}

/* Costs are bytes, so a vector holds 64 windows, and one byte shuffle looks up two positions of the
 * matrix for all of them. Only the cheapest window of each lane is kept: those of a lane lie 64
 * bases apart, and two good ones seldom share it. Odds are summed in a fixed order, so every level
 * of vector code gives the same bits.
 */
#include "core/sequence/scanner.h"

#include <math.h>
#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum {
    MOST_BITS = 100, /* so that odds stay finite, however rare a base is */
    BLOCKS = TRND_WINDOWS / TRND_SCAN_LANES,
    COUNTED_COSTS = 4 * TRND_COSTS_PER_BIT, /* a window further behind the best is not counted */
};

static const float LEAST_COUNTED = 0.02F; /* nor is a promoter less likely to have a site */

typedef struct {
    uint8_t costs[TRND_SCAN_LANES];
    uint8_t sources[TRND_SCAN_LANES]; /* 2 * block + strand */
} lanes_t;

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

void trnd_scanner_init(trnd_scanner_t *scanner, const trnd_profile_t *bits, bool palindrome,
                       trnd_cpu_t level)
{
    scanner->level = level;
    scanner->strands = palindrome ? 1 : 2;
    float best_bits = palindrome ? 1 : 0;
    for (size_t i = 0; i < TRND_SCAN_PAIRS; i++) {
        const float *left = bits->at[2 * i];
        const float *right = bits->at[2 * i + 1];
        const float best = MAX(MAX(left[0], left[1]), MAX(left[2], left[3])) +
                           MAX(MAX(right[0], right[1]), MAX(right[2], right[3]));
        best_bits += best;
        for (size_t a = 0; a < TRND_BASES; a++) {
            for (size_t b = 0; b < TRND_BASES; b++) {
                const int cost = (int)(TRND_COSTS_PER_BIT * (best - left[a] - right[b]) + 0.5F);
                scanner->pair_costs[0][i][4 * a + b] = (uint8_t)MIN(cost, UINT8_MAX);
                scanner->pair_costs[1][TRND_SCAN_PAIRS - 1 - i][4 * (3 - b) + 3 - a] =
                    (uint8_t)MIN(cost, UINT8_MAX);
            }
        }
    }
    scanner->best_odds = exp2f(MIN(best_bits, MOST_BITS));
    if (level == TRND_CPU_PORTABLE) {
        fill_quad_costs(scanner);
    }
}

static void scan_portable(const trnd_scanner_t *scanner, const trnd_windows_t *windows,
                          lanes_t *lanes)
{
    uint8_t quads[TRND_WINDOWS + TRND_WINDOW];
    for (size_t i = 0; i < sizeof quads; i++) {
        quads[i] = (uint8_t)(windows->pairs[i] << 4 | windows->pairs[i + 2]);
    }
    memset(lanes->costs, UINT8_MAX, sizeof lanes->costs);
    memset(lanes->sources, 0, sizeof lanes->sources);
    for (size_t block = 0; block < BLOCKS; block++) {
        uint32_t sums[TRND_SCAN_LANES];
        for (size_t lane = 0, w = block * TRND_SCAN_LANES; lane < TRND_SCAN_LANES; lane++, w++) {
            sums[lane] = windows->costs[w] * 0x10001U;
            for (size_t i = 0; i < TRND_SCAN_PAIRS / 2; i++) {
                sums[lane] += scanner->quad_costs[i][quads[w + 4 * i]];
            }
        }
        for (size_t strand = 0; strand < scanner->strands; strand++) {
            for (size_t lane = 0; lane < TRND_SCAN_LANES; lane++) {
                const uint8_t cost = (uint8_t)MIN(sums[lane] >> 16 * strand & 0xffff, UINT8_MAX);
                const bool better = cost < lanes->costs[lane];
                lanes->sources[lane] =
                    better ? (uint8_t)(2 * block + strand) : lanes->sources[lane];
                lanes->costs[lane] = MIN(cost, lanes->costs[lane]);
            }
        }
    }
}

#ifdef __x86_64__
TRND_AVX2 static inline void scan_avx2(const trnd_scanner_t *scanner, const trnd_windows_t *windows,
                                       lanes_t *lanes)
{
    for (size_t half = 0; half < TRND_SCAN_LANES; half += sizeof(__m256i)) {
        __m256i least = _mm256_set1_epi8(-1);
        __m256i sources = _mm256_setzero_si256();
        for (size_t block = 0; block < BLOCKS; block++) {
            const size_t w = block * TRND_SCAN_LANES + half;
            for (size_t strand = 0; strand < scanner->strands; strand++) {
                __m256i sum = _mm256_loadu_si256((const void *)&windows->costs[w]);
                for (size_t i = 0; i < TRND_SCAN_PAIRS; i++) {
                    const __m256i table = _mm256_broadcastsi128_si256(
                        _mm_loadu_si128((const void *)scanner->pair_costs[strand][i]));
                    const __m256i pairs =
                        _mm256_loadu_si256((const void *)&windows->pairs[w + 2 * i]);
                    sum = _mm256_adds_epu8(sum, _mm256_shuffle_epi8(table, pairs));
                }
                sum = _mm256_min_epu8(sum, least);
                sources = _mm256_blendv_epi8(_mm256_set1_epi8((char)(2 * block + strand)), sources,
                                             _mm256_cmpeq_epi8(sum, least));
                least = sum;
            }
        }
        _mm256_storeu_si256((void *)&lanes->costs[half], least);
        _mm256_storeu_si256((void *)&lanes->sources[half], sources);
    }
}

TRND_AVX512 static inline void scan_avx512(const trnd_scanner_t *scanner,
                                           const trnd_windows_t *windows, lanes_t *lanes)
{
    __m512i least = _mm512_set1_epi8(-1);
    __m512i sources = _mm512_setzero_si512();
    for (size_t block = 0; block < BLOCKS; block++) {
        const size_t w = block * TRND_SCAN_LANES;
        __m512i pairs[TRND_SCAN_PAIRS];
        for (size_t i = 0; i < TRND_SCAN_PAIRS; i++) {
            pairs[i] = _mm512_loadu_si512(&windows->pairs[w + 2 * i]);
        }
        for (size_t strand = 0; strand < scanner->strands; strand++) {
            __m512i sum = _mm512_loadu_si512(&windows->costs[w]);
            for (size_t i = 0; i < TRND_SCAN_PAIRS; i++) {
                const __m512i table = _mm512_broadcast_i32x4(
                    _mm_loadu_si128((const void *)scanner->pair_costs[strand][i]));
                sum = _mm512_adds_epu8(sum, _mm512_shuffle_epi8(table, pairs[i]));
            }
            sources = _mm512_mask_set1_epi8(sources, _mm512_cmplt_epu8_mask(sum, least),
                                            (char)(2 * block + strand));
            least = _mm512_min_epu8(sum, least);
        }
    }
    _mm512_storeu_si512(lanes->costs, least);
    _mm512_storeu_si512(lanes->sources, sources);
}
#else
#define scan_avx2 scan_portable
#define scan_avx512 scan_portable
#endif

typedef void scan_fn(const trnd_scanner_t *scanner, const trnd_windows_t *windows, lanes_t *lanes);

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

TRND_INLINE uint8_t least_cost(const lanes_t *lanes)
{
    uint8_t least = UINT8_MAX;
    for (size_t lane = 0; lane < TRND_SCAN_LANES; lane++) {
        least = MIN(least, lanes->costs[lane]);
    }
    return least;
}

TRND_INLINE float promoter_odds(const trnd_scanner_t *scanner, const lanes_t *lanes)
{
    float sums[TRND_SCAN_LANES];
    for (size_t lane = 0; lane < TRND_SCAN_LANES; lane++) {
        sums[lane] = odds_of(lanes->costs[lane]);
    }
#pragma GCC unroll 6
    for (size_t half = TRND_SCAN_LANES / 2; half > 0; half /= 2) {
#pragma omp simd
        for (size_t lane = 0; lane < half; lane++) {
            sums[lane] += sums[lane + half];
        }
    }
    return scanner->best_odds * sums[0];
}

TRND_INLINE void match(scan_fn *scan, const trnd_scanner_t *scanner,
                       const trnd_windows_t *promoters, const uint32_t *chosen, size_t count,
                       float *matches)
{
    for (size_t i = 0; i < count; i++) {
        lanes_t lanes;
        scan(scanner, &promoters[chosen[i]], &lanes);
        matches[i] = sqrtf(promoter_odds(scanner, &lanes));
    }
}

/* By strand, base and position. */
typedef float tally_t[2][TRND_BASES][32];

/* Shares `weight` among the best windows, by their odds. */
TRND_INLINE void tally_sites(const lanes_t *lanes, const trnd_windows_t *windows, float weight,
                             tally_t tally)
{
    const uint8_t least = least_cost(lanes);
    uint8_t good[TRND_SCAN_LANES];
    size_t count = 0;
    for (size_t lane = 0; lane < TRND_SCAN_LANES; lane++) {
        good[count] = (uint8_t)lane;
        count += lanes->costs[lane] - least < COUNTED_COSTS;
    }
    float total = 0;
    for (size_t i = 0; i < count; i++) {
        total += odds_of(lanes->costs[good[i]]);
    }
    const float unit = weight / total;
    for (size_t i = 0; i < count; i++) {
        const uint8_t source = lanes->sources[good[i]];
        const uint8_t *pairs = &windows->pairs[source / 2 * TRND_SCAN_LANES + good[i]];
        const float share = unit * odds_of(lanes->costs[good[i]]);
#pragma omp simd
        for (size_t at = 0; at < 32; at++) {
            const int seen = pairs[at] >> 2;
            for (int base = 0; base < TRND_BASES; base++) {
                tally[source % 2][base][at] += (float)(seen == base) * share;
            }
        }
    }
}

TRND_INLINE float count_sites(scan_fn *scan, const trnd_scanner_t *scanner,
                              const trnd_windows_t *promoters, const trnd_member_t *members,
                              size_t count, trnd_profile_t *counts)
{
    _Alignas(64) tally_t tally = {0};
    float bits = 0;
    for (const trnd_member_t *member = members; member < members + count; member++) {
        lanes_t lanes;
        scan(scanner, &promoters[member->promoter], &lanes);
        const float with_site = member->chance * promoter_odds(scanner, &lanes);
        const float likelihood = with_site + (1 - member->chance);
        bits += member->weight * log2f(likelihood);
        if (with_site > LEAST_COUNTED * likelihood) {
            tally_sites(&lanes, &promoters[member->promoter],
                        member->weight * with_site / likelihood, tally);
        }
    }
    for (size_t at = 0; at < TRND_WINDOW; at++) {
        for (size_t base = 0; base < TRND_BASES; base++) {
            counts->at[at][base] = tally[0][base][at] + tally[1][3 - base][TRND_WINDOW - 1 - at];
        }
    }
    return bits;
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

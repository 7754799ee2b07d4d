/* The inner loop of scanner.c, at each level of vector code.
 *
 * Costs are bytes, so a vector holds 64 windows, and one byte shuffle looks up two positions of the
 * matrix for all of them. Only the cheapest window of each lane is kept: those of a lane lie 64
 * bases apart, and two good ones seldom share it.
 */
#ifndef TRND_SEQUENCE_LANES_H
#define TRND_SEQUENCE_LANES_H

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "core/sequence/scanner.h"

enum {
    LANES = 64,
    BLOCKS = TRND_WINDOWS / LANES,
    SOURCES = 16, /* room for both strands of each block */
};

typedef struct {
    _Alignas(LANES) uint8_t costs[LANES];
    uint8_t sources[LANES]; /* 2 * block + strand */
} lanes_t;

/* `strands` is the scanner's. As a constant, it lets a matrix stay in registers. */
typedef void scan_fn(const trnd_scanner_t *scanner, size_t strands, const trnd_windows_t *windows,
                     lanes_t *lanes);

static void scan_portable(const trnd_scanner_t *scanner, size_t strands,
                          const trnd_windows_t *windows, lanes_t *lanes)
{
    uint8_t quads[TRND_WINDOWS + TRND_WINDOW];
    for (size_t i = 0; i < sizeof quads; i++) {
        quads[i] = (uint8_t)(windows->pairs[i] << 4 | windows->pairs[i + 2]);
    }
    uint32_t sums[TRND_WINDOWS];
    for (size_t w = 0; w < TRND_WINDOWS; w++) {
        uint32_t sum = windows->costs[w] * 0x10001U;
        for (size_t i = 0; i < TRND_SCAN_PAIRS / 2; i++) {
            sum += scanner->quad_costs[i][quads[w + 4 * i]];
        }
        __asm__("" : "+r"(sum)); /* or the look-ups are vectorised, at twice the cost */
        sums[w] = sum;
    }
    /* A cost above its source, so that of equal costs the first is the least. */
    int16_t least[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        least[lane] = UINT8_MAX * SOURCES;
    }
    for (size_t block = 0; block < BLOCKS; block++) {
        for (size_t strand = 0; strand < strands; strand++) {
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                const int16_t cost = (int16_t)(sums[block * LANES + lane] >> 16 * strand);
                const int16_t key =
                    (int16_t)(MIN(cost, UINT8_MAX) * SOURCES + (int)(2 * block + strand));
                least[lane] = MIN(least[lane], key);
            }
        }
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        lanes->costs[lane] = (uint8_t)(least[lane] / SOURCES);
        lanes->sources[lane] = (uint8_t)(least[lane] % SOURCES);
    }
}

#ifdef __x86_64__
TRND_AVX2 static inline void scan_avx2(const trnd_scanner_t *scanner, size_t strands,
                                       const trnd_windows_t *windows, lanes_t *lanes)
{
    for (size_t half = 0; half < LANES; half += sizeof(__m256i)) {
        __m256i least = _mm256_set1_epi8(-1);
        __m256i sources = _mm256_setzero_si256();
        for (size_t block = 0; block < BLOCKS; block++) {
            const size_t w = block * LANES + half;
            const __m256i costs = _mm256_loadu_si256((const void *)&windows->costs[w]);
            __m256i sums[] = {costs, costs};
            for (size_t i = 0; i < TRND_SCAN_PAIRS; i++) {
                const __m256i pairs = _mm256_loadu_si256((const void *)&windows->pairs[w + 2 * i]);
                for (size_t strand = 0; strand < strands; strand++) {
                    const __m256i table = _mm256_broadcastsi128_si256(
                        _mm_loadu_si128((const void *)scanner->pair_costs[strand][i]));
                    sums[strand] =
                        _mm256_adds_epu8(sums[strand], _mm256_shuffle_epi8(table, pairs));
                }
            }
            for (size_t strand = 0; strand < strands; strand++) {
                const __m256i lower = _mm256_min_epu8(sums[strand], least);
                sources = _mm256_blendv_epi8(_mm256_set1_epi8((char)(2 * block + strand)), sources,
                                             _mm256_cmpeq_epi8(lower, least));
                least = lower;
            }
        }
        _mm256_storeu_si256((void *)&lanes->costs[half], least);
        _mm256_storeu_si256((void *)&lanes->sources[half], sources);
    }
}

TRND_AVX512 static inline void scan_avx512(const trnd_scanner_t *scanner, size_t strands,
                                           const trnd_windows_t *windows, lanes_t *lanes)
{
    __m512i least = _mm512_set1_epi8(-1);
    __m512i sources = _mm512_setzero_si512();
    for (size_t block = 0; block < BLOCKS; block++) {
        const size_t w = block * LANES;
        const __m512i costs = _mm512_loadu_si512(&windows->costs[w]);
        __m512i sums[] = {costs, costs};
        for (size_t i = 0; i < TRND_SCAN_PAIRS; i++) {
            __m512i pairs = _mm512_loadu_si512(&windows->pairs[w + 2 * i]);
            __asm__("" : "+v"(pairs)); /* or it is loaded again for the other strand */
            for (size_t strand = 0; strand < strands; strand++) {
                const __m512i table = _mm512_broadcast_i32x4(
                    _mm_loadu_si128((const void *)scanner->pair_costs[strand][i]));
                sums[strand] = _mm512_adds_epu8(sums[strand], _mm512_shuffle_epi8(table, pairs));
            }
        }
        for (size_t strand = 0; strand < strands; strand++) {
            sources = _mm512_mask_set1_epi8(sources, _mm512_cmplt_epu8_mask(sums[strand], least),
                                            (char)(2 * block + strand));
            least = _mm512_min_epu8(sums[strand], least);
        }
    }
    _mm512_storeu_si512(lanes->costs, least);
    _mm512_storeu_si512(lanes->sources, sources);
}
#else
#define scan_avx2 scan_portable
#define scan_avx512 scan_portable
#endif

#endif

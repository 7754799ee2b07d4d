/* A plain decimal, such as "-1.234" or "11.770260473792996", is checked and added up eight bytes at
 * a time, in 64-bit words. The result is fast_float's to the bit. Up to 15 digits and their power
 * of ten are exact as doubles, so there is one rounding; further digits are passed over only if no
 * value of theirs could change the float. Every other field goes to fast_float.
 *
 * With AVX-512 the same steps are taken for eight fields at once. Narrower vectors gain little. */
#include "core/read/expression/numbers.h"

#include <glib.h>
#include <stdint.h>

#include "core/base/number.h"
#include "core/base/word.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define EACH_BYTE(byte) (0x0101010101010101U * (uint8_t)(byte))

enum {
    WORD = TRND_WORD,
    SPAN = 64, /* bytes that are searched for delimiters at once */
    LANES = 8,
    GROUP = 512, /* fields whose ends are listed at once */
};

static const double powers[2 * LANES] = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};

/* From 1 to WORD characters as digits, the last in the top byte, with zeros before the first. */
TRND_INLINE uint64_t load_digits(const char *at, size_t length)
{
    return (trnd_word_load(at) ^ EACH_BYTE('0')) << 8 * (WORD - length);
}

TRND_INLINE bool are_digits(uint64_t word)
{
    return ((word | (word + EACH_BYTE(0x7f - 9))) & EACH_BYTE(0x80)) == 0;
}

/* Pairs, then fours, then all; in halves, since vectors have no quick multiplication of 64 bits. */
TRND_INLINE int32_t add_digits(uint64_t word)
{
    const uint32_t low = ((uint32_t)word * (10 << 8 | 1)) >> 8 & 0x00ff00ffU;
    const uint32_t high = ((uint32_t)(word >> 32) * (10 << 8 | 1)) >> 8 & 0x00ff00ffU;
    return (int32_t)(10000 * (low * (100 << 16 | 1) >> 16) + (high * (100 << 16 | 1) >> 16));
}

/* Takes the decimal mark out of a word, and counts the digits after it. False if there is none. */
TRND_INLINE bool remove_mark(uint64_t *word, char point, size_t *decimals)
{
    /* Unlike a digit, either mark has this bit. */
    const uint64_t marks = *word >> 4 & EACH_BYTE(1);
    if (marks == 0 || (uint8_t)(*word >> __builtin_ctzll(marks)) != (point ^ '0')) {
        return false;
    }
    const uint64_t up_to_mark = (marks ^ (marks - 1)) << 7 | 0x7f;
    *word ^= (*word ^ *word << 8) & up_to_mark;
    *decimals = WORD - 1 - (size_t)__builtin_ctzll(marks) / 8;
    return true;
}

TRND_INLINE bool parse_short(const char *at, size_t length, char point, float *value)
{
    uint64_t word = load_digits(at, length);
    size_t decimals = 0;
    if (remove_mark(&word, point, &decimals) && length == 1) {
        return false;
    }
    *value = (float)add_digits(word) / (float)powers[decimals];
    return are_digits(word);
}

/* Up to three words, with the mark in the first. */
TRND_INLINE bool parse_long(const char *at, size_t length, char point, float *value)
{
    const size_t middle_length = MIN(length - WORD, WORD);
    uint64_t first = load_digits(at, WORD);
    const uint64_t middle = load_digits(at + WORD, middle_length);
    size_t decimals;
    if (!remove_mark(&first, point, &decimals) || !are_digits(first) || !are_digits(middle)) {
        return false;
    }
    const double digits = add_digits(first) * powers[middle_length] + add_digits(middle);
    const double divisor = powers[decimals] * powers[middle_length];
    *value = (float)(digits / divisor);
    return length <= 2 * WORD || (are_digits(load_digits(at + length - WORD, WORD)) &&
                                  *value == (float)((digits + 1) / divisor));
}

TRND_INLINE bool parse_decimal(const char *at, size_t length, char point, float *value)
{
    static const float signs[] = {1, -1};
    const size_t negative = *at == '-';
    at += negative;
    length -= negative;
    float size = 0;
    const bool parsed = length - 1 < WORD
                            ? parse_short(at, length, point, &size)
                            : length - 1 < 3 * WORD && parse_long(at, length, point, &size);
    *value = size * signs[negative];
    return parsed;
}

static bool parse_other(const char *at, const char *end, char point, float *value)
{
    double wide = NAN;
    const bool missing = at == end || (end - at == 2 && at[0] == 'N' && at[1] == 'A');
    const bool parsed = missing || trnd_number_parse(at, end, point, &wide) == end;
    *value = trnd_finite_or_missing(wide);
    return parsed;
}

/* The line's end is a stop too, and the last. */
TRND_INLINE uint64_t stop_at_end(uint64_t found, const char *span, const char *end)
{
    if (end - span < SPAN) {
        const uint64_t last = 1ULL << (end - span);
        return (found & (last - 1)) | last;
    }
    return found;
}

/* A bit for each end of a field among SPAN bytes. */
TRND_INLINE uint64_t find_stops(const char *at, const char *end, char delimiter)
{
    uint64_t found = 0;
#ifdef __x86_64__
    for (size_t i = 0; i < SPAN; i += sizeof(__m128i)) {
        const __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)(at + i));
        found |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(delimiter))) << i;
    }
#else
    for (size_t i = 0; i < SPAN; i++) {
        found |= (uint64_t)(at[i] == delimiter) << i;
    }
#endif
    return stop_at_end(found, at, end);
}

static bool parse_fields(trnd_numbers_t numbers, const char *at, const char *end, float *values)
{
    const float *values_end = values + numbers.count;
    for (const char *span = at; span <= end; span += SPAN) {
        for (uint64_t stops = find_stops(span, end, numbers.delimiter); stops != 0;
             stops &= stops - 1) {
            const char *stop = span + __builtin_ctzll(stops);
            if (values == values_end ||
                !(parse_decimal(at, (size_t)(stop - at), numbers.point, values) ||
                  parse_other(at, stop, numbers.point, values))) {
                return false;
            }
            values++;
            at = stop + 1;
        }
    }
    return values == values_end;
}

#ifdef __x86_64__
typedef __m512i lanes_t; /* a word or a count for each of eight fields */

#define EACH_LANE(word) _mm512_set1_epi64((int64_t)(word))

/* As load_digits, but a length may be 0. */
TRND_AVX512 TRND_INLINE lanes_t align_digits(lanes_t words, lanes_t lengths)
{
    return _mm512_sllv_epi64(words ^ EACH_LANE(EACH_BYTE('0')), (WORD - lengths) << 3);
}

TRND_AVX512 TRND_INLINE __mmask8 are_digit_lanes(lanes_t words)
{
    const lanes_t excess = _mm512_subs_epu8(words, EACH_LANE(EACH_BYTE(9)));
    return _mm512_testn_epi64_mask(excess, excess);
}

TRND_AVX512 TRND_INLINE __m512d add_digit_lanes(lanes_t words)
{
    const lanes_t pairs = _mm512_maddubs_epi16(words, _mm512_set1_epi16(1 << 8 | 10));
    const lanes_t fours = _mm512_madd_epi16(pairs, _mm512_set1_epi32(1 << 16 | 100));
    return _mm512_cvtepi64_pd(_mm512_mul_epu32(fours, EACH_LANE(10000)) + (fours >> 32));
}

TRND_AVX512 TRND_INLINE __m512d power_lanes(lanes_t exponents)
{
    return _mm512_permutex2var_pd(_mm512_loadu_pd(powers), exponents,
                                  _mm512_loadu_pd(powers + LANES));
}

TRND_AVX512 TRND_INLINE lanes_t load_lanes(const char *line, lanes_t places, __mmask8 wanted)
{
    return _mm512_mask_i64gather_epi64(EACH_LANE(EACH_BYTE('0')), wanted, places, line, 1);
}

/* Parses the wanted fields, and returns those of them that are not plain decimals. Each lies
 * between two of `stops`. */
TRND_AVX512 TRND_INLINE __mmask8 parse_lanes(const char *line, const int32_t *stops,
                                             __mmask8 wanted, char point, float *values)
{
    const lanes_t starts = _mm512_cvtepi32_epi64(_mm256_maskz_loadu_epi32(wanted, stops)) + 1;
    const lanes_t ends = _mm512_cvtepi32_epi64(_mm256_maskz_loadu_epi32(wanted, stops + 1));
    const lanes_t lengths = ends - starts;

    /* The minus sign becomes a leading zero. */
    lanes_t first = load_lanes(line, starts, wanted);
    const __mmask8 negative = _mm512_cmpeq_epi64_mask(first & 0xff, EACH_LANE('-'));
    first = _mm512_mask_xor_epi64(first, negative, first, EACH_LANE('-' ^ '0'));
    first = align_digits(first, _mm512_min_epi64(lengths, EACH_LANE(WORD)));

    const lanes_t marks = _mm512_maskz_set1_epi8(
        _mm512_cmpeq_epi8_mask(first, _mm512_set1_epi8((char)(point ^ '0'))), INT8_MIN);
    const __mmask8 marked = _mm512_test_epi64_mask(marks, marks);
    const lanes_t up_to_mark = marks ^ _mm512_sub_epi64(marks, EACH_LANE(1));
    first = _mm512_mask_xor_epi64(first, marked, first,
                                  (first ^ _mm512_slli_epi64(first, 8)) & up_to_mark);
    __m512d digits = add_digit_lanes(first);
    __m512d divisor = power_lanes(_mm512_popcnt_epi64(~up_to_mark) >> 3);
    const lanes_t symbols = -_mm512_movm_epi64(negative) - _mm512_movm_epi64(marked);
    __mmask8 plain = are_digit_lanes(first) & _mm512_cmpgt_epi64_mask(lengths, symbols);

    const __mmask8 longer = _mm512_cmpgt_epi64_mask(lengths, EACH_LANE(WORD));
    if (longer != 0) {
        const lanes_t middle_lengths =
            _mm512_maskz_min_epi64(longer, lengths - WORD, EACH_LANE(WORD));
        const lanes_t middle =
            align_digits(load_lanes(line, starts + WORD, longer), middle_lengths);
        digits = digits * power_lanes(middle_lengths) + add_digit_lanes(middle);
        divisor *= power_lanes(middle_lengths);
        plain &= are_digit_lanes(middle) & (marked | ~longer);
    }
    const __m256 sizes = _mm512_cvtpd_ps(digits / divisor);

    const __mmask8 longest = _mm512_cmpgt_epi64_mask(lengths, EACH_LANE(2 * WORD));
    if (longest != 0) {
        const lanes_t last = align_digits(load_lanes(line, ends - WORD, longest), EACH_LANE(WORD));
        const __m256 most = _mm512_cvtpd_ps((digits + 1) / divisor);
        plain &= are_digit_lanes(last) & _mm512_cmple_epi64_mask(lengths, EACH_LANE(3 * WORD)) &
                 (_mm256_cmp_ps_mask(sizes, most, _CMP_EQ_OQ) | ~longest);
    }
    _mm256_mask_storeu_ps(values, wanted, _mm256_mask_blend_ps(negative, sizes, -sizes));
    return wanted & (__mmask8)~plain;
}

/* Lists the places of a span's stops, and may write up to SPAN. Returns their count. */
TRND_AVX512 TRND_INLINE size_t list_stops(uint64_t found, int32_t span, int32_t *stops)
{
    const lanes_t places = _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7) * EACH_LANE(EACH_BYTE(WORD)) +
                           EACH_LANE(0x0706050403020100);
    lanes_t listed = _mm512_maskz_compress_epi8(found, places);
    const size_t count = (size_t)__builtin_popcountll(found);
    for (size_t i = 0; i < count; i += 2 * LANES) {
        const lanes_t wide = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(listed));
        _mm512_storeu_si512(stops + i, _mm512_add_epi32(wide, _mm512_set1_epi32(span)));
        listed = _mm512_alignr_epi64(listed, listed, 2);
    }
    return count;
}

TRND_AVX512 static bool parse_group(const char *line, const int32_t *stops, size_t count,
                                    char point, float *values)
{
    for (size_t first = 0; first < count; first += LANES) {
        const __mmask8 wanted = (__mmask8)((1U << MIN(count - first, LANES)) - 1);
        for (unsigned odd = parse_lanes(line, stops + first, wanted, point, values + first);
             odd != 0; odd &= odd - 1) {
            const size_t i = first + (size_t)__builtin_ctz(odd);
            if (!parse_other(line + stops[i] + 1, line + stops[i + 1], point, &values[i])) {
                return false;
            }
        }
    }
    return true;
}

TRND_AVX512 static bool parse_fields_avx512(trnd_numbers_t numbers, const char *line,
                                            const char *end, float *values)
{
    int32_t stops[1 + GROUP + SPAN] = {-1};
    for (const char *span = line; span <= end;) {
        size_t count = 0;
        for (; span <= end && count < GROUP; span += SPAN) {
            const uint64_t found = _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(span),
                                                          _mm512_set1_epi8(numbers.delimiter));
            count += list_stops(stop_at_end(found, span, end), (int32_t)(span - line),
                                stops + 1 + count);
        }
        if (count > numbers.count || !parse_group(line, stops, count, numbers.point, values)) {
            return false;
        }
        stops[0] = stops[count];
        values += count;
        numbers.count -= count;
    }
    return numbers.count == 0;
}
#else
#define parse_fields_avx512 parse_fields
#endif

bool trnd_numbers_parse(trnd_numbers_t numbers, const char *at, const char *end, float *values)
{
    return (numbers.level == TRND_CPU_AVX512 ? parse_fields_avx512 : parse_fields)(numbers, at, end,
                                                                                   values);
}

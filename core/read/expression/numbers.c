/* A plain decimal, such as "-1.234" or "11.770260473792996", is checked and added up eight bytes at
 * a time, in 64-bit words. The result is fast_float's to the bit. Up to 15 digits and their power
 * of ten are exact as doubles, so there is one rounding; further digits are passed over only if no
 * value of theirs could change the float. Every other field goes to fast_float.
 *
 * Where each field of a line fits one word, as with counts and rounded logarithms, the words are
 * gathered and then parsed with no branch, in a loop that the compiler vectorises. Narrower vectors
 * than AVX-512's gain little by it. */
#include "core/read/expression/numbers.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

#include "core/base/number.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define EACH_BYTE(byte) (0x0101010101010101U * (uint8_t)(byte))
#define TOP_BYTE(byte) ((uint64_t)(byte) << 56)

enum {
    WORD = 8,
    SPAN = 64,   /* bytes that are searched for delimiters at once */
    GROUP = 256, /* words that are gathered at once */
};

static const uint32_t NAN_BITS = 0x7fc00000;
static const double powers[WORD + 1] = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};

TRND_INLINE uint64_t load_word(const char *at)
{
    uint64_t word;
    memcpy(&word, at, WORD);
    return GUINT64_FROM_LE(word);
}

/* From 1 to WORD characters as digits, the last in the top byte, with zeros before the first. */
TRND_INLINE uint64_t load_digits(const char *at, size_t length)
{
    return (load_word(at) ^ EACH_BYTE('0')) << 8 * (WORD - length);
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
    const bool whole = trnd_number_parse(at, end, point, &wide) == end;
    *value = trnd_finite_or_missing(wide);
    return whole || (end - at == 2 && at[0] == 'N' && at[1] == 'A');
}

/* A bit for each end of a field among SPAN bytes. */
TRND_INLINE uint64_t find_stops(const char *at, const char *end, char delimiter)
{
    uint64_t found = 0;
#ifdef __SSE2__
    for (size_t i = 0; i < SPAN; i += sizeof(__m128i)) {
        const __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)(at + i));
        found |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(delimiter))) << i;
    }
#else
    for (size_t i = 0; i < SPAN; i++) {
        found |= (uint64_t)(at[i] == delimiter) << i;
    }
#endif
    if (end - at < SPAN) {
        const uint64_t last = 1ULL << (end - at);
        return (found & (last - 1)) | last;
    }
    return found;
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

/* Each byte of `flags` is 0 or 1. Returns all the bits of the lowest that is 1. */
TRND_INLINE uint64_t lowest_byte(uint64_t flags)
{
    const uint64_t lowest = flags & -flags;
    return (lowest << 8) - lowest;
}

/* A word has a field's last character in its top byte, and NUL before the first. */
TRND_INLINE bool parse_words(const uint64_t *words, size_t count, char point, float *values)
{
    uint64_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        /* Digits, marks and the minus sign all have bit 5. */
        const uint64_t first = lowest_byte(words[i] >> 5 & EACH_BYTE(1));
        const uint64_t field = first | -first;
        const uint64_t negative = ((words[i] ^ EACH_BYTE('-')) & first) == 0;
        uint64_t word = (words[i] ^ EACH_BYTE('0')) & field & ~(first & -negative);
        const uint64_t mark = lowest_byte(word >> 4 & EACH_BYTE(1));
        /* Not padding before the field, not the mark, or a mark or sign that no digit follows. */
        const uint64_t odd = (words[i] & ~field) | ((word ^ EACH_BYTE(point ^ '0')) & mark) |
                             ((mark | (first & -negative)) & TOP_BYTE(0xff));
        /* The digits close up over the mark, and a 1 in its place makes the power of ten. */
        word ^= (word ^ word << 8) & (mark | (mark - (mark != 0)));
        const int32_t divisor = add_digits(mark & EACH_BYTE(1)) + (mark == 0);
        const float size = (float)add_digits(word) / (float)divisor;

        const uint64_t missing = words[i] == (TOP_BYTE('N') >> 8 | TOP_BYTE('A'));
        wrong |= (odd | !are_digits(word)) & (missing - 1);
        uint32_t bits;
        memcpy(&bits, &size, sizeof bits);
        bits |= (uint32_t)negative << 31;
        bits ^= (bits ^ NAN_BITS) & -(uint32_t)missing;
        memcpy(&values[i], &bits, sizeof bits);
    }
    return wrong == 0;
}

/* As parse_fields, but false also if a field is empty, longer than a word, or not plain. */
TRND_AVX512 static bool parse_short_fields(trnd_numbers_t numbers, const char *at, const char *end,
                                           float *values)
{
    uint64_t words[GROUP + SPAN];
    for (const char *span = at; span <= end;) {
        size_t count = 0;
        size_t lengths = 0; /* below WORD while each is from 1 to WORD */
        for (; span <= end && count < GROUP && lengths < WORD; span += SPAN) {
            for (uint64_t stops = find_stops(span, end, numbers.delimiter); stops != 0;
                 stops &= stops - 1) {
                const char *stop = span + __builtin_ctzll(stops);
                const size_t length = (size_t)(stop - at);
                lengths |= length - 1;
                words[count++] = load_word(at) << (8 * (WORD - length) & 63);
                at = stop + 1;
            }
        }
        if (lengths >= WORD || count > numbers.count ||
            !parse_words(words, count, numbers.point, values)) {
            return false;
        }
        values += count;
        numbers.count -= count;
    }
    return numbers.count == 0;
}

bool trnd_numbers_parse(trnd_numbers_t numbers, const char *at, const char *end, float *values)
{
    return (numbers.level == TRND_CPU_AVX512 && parse_short_fields(numbers, at, end, values)) ||
           parse_fields(numbers, at, end, values);
}

/* Bases as small numbers. */
#ifndef TRND_SEQUENCE_BASES_H
#define TRND_SEQUENCE_BASES_H

#include <stdint.h>

/* A, C, G and T are 0 to 3. */
enum {
    TRND_BASES = 4,
    TRND_NO_BASE = 4, /* an N, or a place past the end of a contig */
};

static inline uint8_t trnd_base_of(char letter)
{
    /* How far each base lies below TRND_NO_BASE. */
    static const uint8_t below[UINT8_MAX + 1] = {
        ['A'] = 4, ['a'] = 4, ['C'] = 3, ['c'] = 3, ['G'] = 2, ['g'] = 2, ['T'] = 1, ['t'] = 1};
    return (uint8_t)(TRND_NO_BASE - below[(uint8_t)letter]);
}

static inline char trnd_base_letter(uint8_t base)
{
    return "ACGTN"[base];
}

static inline uint8_t trnd_base_complement(uint8_t base)
{
    static const uint8_t complements[] = {3, 2, 1, 0, TRND_NO_BASE};
    return complements[base];
}

#endif

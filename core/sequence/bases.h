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
    switch (letter) {
    case 'A':
    case 'a':
        return 0;
    case 'C':
    case 'c':
        return 1;
    case 'G':
    case 'g':
        return 2;
    case 'T':
    case 't':
        return 3;
    default:
        return TRND_NO_BASE;
    }
}

static inline char trnd_base_letter(uint8_t base)
{
    return "ACGTN"[base];
}

static inline uint8_t trnd_base_complement(uint8_t base)
{
    return base == TRND_NO_BASE ? base : (uint8_t)(3 - base);
}

#endif

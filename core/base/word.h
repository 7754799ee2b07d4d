/* Eight bytes at a time, in plain integers. The first byte in memory is a word's lowest. */
#ifndef TRND_BASE_WORD_H
#define TRND_BASE_WORD_H

#include <glib.h>
#include <stdint.h>
#include <string.h>

enum {
    TRND_WORD = sizeof(uint64_t)
};

static inline uint64_t trnd_word_load(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return GUINT64_FROM_LE(word);
}

/* Marks, by its top bit, each byte of `word` that equals `byte`. */
static inline uint64_t trnd_word_match(uint64_t word, uint8_t byte)
{
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    const uint64_t low_bits = INT8_MAX * ones;
    word ^= byte * ones;
    return ~(((word & low_bits) + low_bits) | word | low_bits);
}

/* The place of the first marked byte. There must be one. */
static inline size_t trnd_word_first(uint64_t marks)
{
    return (size_t)__builtin_ctzll(marks) / CHAR_BIT;
}

#endif

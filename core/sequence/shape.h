/* What is known of binding sites before any is seen: their symmetries, and that a position is
 * either free or held to one base. This is what makes a matrix from three promoters usable. */
#ifndef TRND_SEQUENCE_SHAPE_H
#define TRND_SEQUENCE_SHAPE_H

#include "core/sequence/scanner.h"

/* Most factors bind as dimers: head to head, or head to tail one turn of the helix apart. */
typedef enum {
    TRND_ASYMMETRIC,
    TRND_EVEN_PALINDROME,
    TRND_ODD_PALINDROME,
    TRND_REPEAT_10,
    TRND_REPEAT_11,
    TRND_SHAPES,
} trnd_shape_t;

/* In words for the user. */
extern const char *const trnd_shape_names[TRND_SHAPES];

static inline bool trnd_shape_is_palindrome(trnd_shape_t shape)
{
    return shape == TRND_EVEN_PALINDROME || shape == TRND_ODD_PALINDROME;
}

/* The position of a window that the shape ties to `at`, or TRND_NONE. In a palindrome the two have
 * complementary bases, and the middle one is its own twin. */
static inline uint32_t trnd_shape_twin(trnd_shape_t shape, uint32_t at)
{
    if (trnd_shape_is_palindrome(shape)) {
        const uint32_t last = TRND_WINDOW - (shape == TRND_EVEN_PALINDROME ? 1 : 2);
        return at <= last ? last - at : TRND_NONE;
    }
    const uint32_t middle = TRND_WINDOW / 2;
    const uint32_t period = shape == TRND_REPEAT_10 ? 10 : 11;
    if (shape == TRND_ASYMMETRIC || at + period < middle || at >= middle + period) {
        return TRND_NONE;
    }
    return at < middle ? at + period : at - period;
}

typedef struct trnd_shape_prior trnd_shape_prior_t;

/* The arena owns it; check the arena before use. */
const trnd_shape_prior_t *trnd_shape_prior_new(trnd_arena_t *arena, const double *background);

/* Sets `bits` to the log odds that `counts` speak for. Returns the log of how much likelier the
 * counts are under some matrix of this shape than under the background, in bits. */
float trnd_shape_fit(const trnd_shape_prior_t *prior, trnd_shape_t shape,
                     const trnd_profile_t *counts, trnd_profile_t *bits);

#endif

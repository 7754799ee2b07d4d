/* The effect of a link, in all its spellings. */
#ifndef TRND_READ_SIGN_H
#define TRND_READ_SIGN_H

#include <stdbool.h>

typedef enum {
    TRND_SIGN_UNKNOWN,
    TRND_SIGN_ACTIVATES,
    TRND_SIGN_REPRESSES,
    TRND_SIGN_DUAL, /* the bits of both */
} trnd_sign_t;

/* Whether a field is a sign, as a symbol, word or number. If not, the sign is unknown. */
bool trnd_sign_read(const char *field, trnd_sign_t *sign);

static inline trnd_sign_t trnd_sign_of_number(double value)
{
    return value > 0 ? TRND_SIGN_ACTIVATES : value < 0 ? TRND_SIGN_REPRESSES : TRND_SIGN_UNKNOWN;
}

#endif

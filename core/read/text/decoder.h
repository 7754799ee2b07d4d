/* Bytes to UTF-8, a block at a time. ICU chooses the encoding and converts. */
#ifndef TRND_READ_DECODER_H
#define TRND_READ_DECODER_H

#include <unicode/ucnv.h>

#include "core/base/error.h"

/* Room for what `bytes` can become, with a character left over from the last block. */
#define TRND_DECODED_SIZE(bytes) (3 * (size_t)(bytes) + 16)

/* Ready for a file's first block when zeroed. */
typedef struct {
    UConverter *source; /* NULL while all has been ASCII, which needs no decoding */
    UConverter *utf8;
} trnd_decoder_t;

/* Decodes `*length` bytes in place, and sets `*length` to the length of the text. It holds no NUL.
 */
TRND_MUST_USE int trnd_decoder_run(trnd_decoder_t *decoder, char *block, size_t *length,
                                   trnd_error_t *error);

void trnd_decoder_free(trnd_decoder_t *decoder);

#endif

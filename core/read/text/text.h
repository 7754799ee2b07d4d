/* A file as lines of UTF-8, whatever its compression, encoding and line ends. It is read in blocks,
 * so memory follows the longest line and not the file.
 *
 * As with ferror, a failure looks like the end of the text and stays in `failure`. Parsers need not
 * check at each line: whoever opened the text reports that failure before any of theirs.
 */
#ifndef TRND_READ_TEXT_H
#define TRND_READ_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <zlib.h>

#include "core/base/buffer.h"
#include "core/read/text/decoder.h"

enum {
    TRND_LINE_PADDING = 64 /* bytes that may be read from a line's NUL on */
};

typedef struct {
    char *line; /* the current one, without its end; valid until the next */
    size_t length;
    size_t line_number; /* from 1 */
    size_t longest_line;
    trnd_error_t failure; /* its code is TRND_OK while all is well */

    gzFile file;
    uint64_t byte_limit;
    trnd_decoder_t decoder;
    trnd_buffer_t buffer; /* decoded text, of which that from `next` to `end` is still to come */
    size_t next;
    size_t end;
    bool after_return; /* the last block ended with a carriage return */
} trnd_text_t;

/* A view of a line, which ends with NUL. */
typedef struct {
    const char *text;
    size_t length;
    size_t number;
} trnd_line_t;

static inline trnd_line_t trnd_text_line(const trnd_text_t *text)
{
    return (trnd_line_t){text->line, text->length, text->line_number};
}

/* The text after `count` delimiters, or NULL if there are fewer. */
const char *trnd_line_skip(trnd_line_t line, char delimiter, size_t count);

/* Takes over `descriptor`. Close the text whatever the outcome. */
TRND_MUST_USE int trnd_text_open(trnd_text_t *text, int descriptor, uint64_t byte_limit,
                                 trnd_error_t *error);

/* Moves to the next line; false at the end. */
bool trnd_text_next(trnd_text_t *text);

/* Up to `size` of the next bytes, decompressed but not decoded; 0 at the end. */
size_t trnd_text_bytes(trnd_text_t *text, char *bytes, size_t size);

void trnd_text_rewind(trnd_text_t *text);

void trnd_text_close(trnd_text_t *text);

/* The error for a file past the limit on its size. */
TRND_MUST_USE int trnd_text_too_large(uint64_t byte_limit, trnd_error_t *error);

#endif

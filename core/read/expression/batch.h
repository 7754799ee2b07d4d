/* Lines of a table, held until there are enough for all threads to parse their numbers. */
#ifndef TRND_READ_BATCH_H
#define TRND_READ_BATCH_H

#include "core/base/context.h"
#include "core/read/expression/numbers.h"
#include "core/read/text/text.h"

enum {
    TRND_BATCH_BYTES = 512 << 10,
    TRND_BATCH_LINES = 4096,
};

typedef struct {
    trnd_line_t line;
    size_t slot; /* its row of `values` */
    bool parsed; /* the fields after the lead were all plain, and are in the slot */
} trnd_batch_row_t;

/* Zero it, then set the first three members. */
typedef struct {
    const trnd_buffer_t *values; /* floats, one for each field of each slot */
    size_t lead;                 /* the fields before the numbers */
    trnd_numbers_t numbers;
    size_t count;
    size_t used;
    trnd_batch_row_t rows[TRND_BATCH_LINES];
    char text[TRND_BATCH_BYTES + TRND_LINE_PADDING];
} trnd_batch_t;

static inline bool trnd_batch_has_room(const trnd_batch_t *batch, trnd_line_t line)
{
    return batch->count < TRND_BATCH_LINES && batch->used + line.length < TRND_BATCH_BYTES;
}

/* Copies the line, for which there must be room. */
void trnd_batch_add(trnd_batch_t *batch, trnd_line_t line, size_t slot);

/* Parses one line, which need not be in the batch. */
void trnd_batch_parse_row(const trnd_batch_t *batch, trnd_batch_row_t *row);

TRND_MUST_USE int trnd_batch_parse(trnd_batch_t *batch, trnd_context_t *context);

#endif

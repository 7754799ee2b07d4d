#include "core/read/expression/batch.h"

#include <string.h>

enum {
    PIECES = 16 /* of a full batch, for the threads to share */
};

void trnd_batch_add(trnd_batch_t *batch, trnd_line_t line, size_t slot)
{
    line.text = memcpy(batch->text + batch->used, line.text, line.length + 1);
    batch->used += line.length + 1;
    batch->rows[batch->count++] = (trnd_batch_row_t){line, slot, false};
}

void trnd_batch_parse_row(const trnd_batch_t *batch, trnd_batch_row_t *row)
{
    const char *numbers = trnd_line_skip(row->line, batch->numbers.delimiter, batch->lead);
    float *values = (float *)batch->values->data + row->slot * (batch->lead + batch->numbers.count);
    row->parsed = numbers != NULL && batch->numbers.count > 0 &&
                  trnd_numbers_parse(batch->numbers, numbers, row->line.text + row->line.length,
                                     values + batch->lead);
}

static int parse_range(void *shared, size_t first, size_t end, size_t worker,
                       trnd_context_t *context)
{
    (void)worker;
    (void)context;
    trnd_batch_t *batch = shared;
    for (size_t i = first; i < end; i++) {
        trnd_batch_parse_row(batch, &batch->rows[i]);
    }
    return TRND_OK;
}

int trnd_batch_parse(trnd_batch_t *batch, trnd_context_t *context)
{
    const size_t step = 1 + batch->count * (TRND_BATCH_BYTES / PIECES) / (batch->used + 1);
    return trnd_parallel_ranges(batch->count, step, parse_range, batch, context);
}

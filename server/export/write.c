/* Printing numbers takes far longer than writing them, so threads print a batch of pieces, which
 * are then written in order. */
#include <math.h>

#include "server/export/export.h"
#include "server/export/format.h"

enum {
    CELLS_IN_PIECE = 4096,
    USUAL_CELL_BYTES = 12,
    PIECES_IN_BATCH = 64,
};

typedef struct {
    const trnd_table_t *table;
    size_t piece_rows;
    size_t first_row; /* of the batch */
    printer_t printers[PIECES_IN_BATCH];
} writing_t;

static int print_piece(void *shared, size_t first, size_t end, size_t worker,
                       trnd_context_t *context)
{
    (void)worker;
    (void)context;
    writing_t *writing = shared;
    const trnd_table_t *table = writing->table;
    printer_t *printer = &writing->printers[first / writing->piece_rows];
    if (printer->text == NULL) {
        /* Made here, since texts that lay side by side would share their cache lines. */
        printer->text = g_string_sized_new(CELLS_IN_PIECE * USUAL_CELL_BYTES);
    }
    printer->printed = writing->first_row + first;
    trnd_value_t *values = g_new(trnd_value_t, table->column_count);
    for (size_t row = writing->first_row + first; row < writing->first_row + end; row++) {
        for (size_t column = 0; column < table->column_count; column++) {
            values[column] = trnd_table_value(table, row, column);
        }
        printer_row(printer, values);
    }
    g_free(values);
    return TRND_OK;
}

static void drain(printer_t *printer, FILE *file)
{
    fwrite(printer->text->str, 1, printer->text->len, file);
    g_string_truncate(printer->text, 0);
}

static double least_score(const printer_t *printer, const trnd_table_t *table)
{
    double least = printer->least_score;
    for (size_t row = 0; printer->link.score != TRND_NONE && row < table->row_count; row++) {
        least = fmin(least, trnd_table_real(table, row, printer->link.score));
    }
    return least;
}

static int write_rows(writing_t *writing, size_t pieces, FILE *file, trnd_context_t *context)
{
    const size_t rows = writing->table->row_count;
    const size_t batch_rows = pieces * writing->piece_rows;
    trnd_context_t quiet = {.threads = context->threads};
    for (; writing->first_row < rows; writing->first_row += batch_rows) {
        const size_t count = MIN(batch_rows, rows - writing->first_row);
        const int ret =
            trnd_parallel_ranges(count, writing->piece_rows, print_piece, writing, &quiet);
        if (ret != TRND_OK) {
            context->error = quiet.error;
            return ret;
        }
        for (size_t piece = 0; piece * writing->piece_rows < count; piece++) {
            drain(&writing->printers[piece], file);
        }
        trnd_context_progress(context, writing->first_row + count, rows);
    }
    return TRND_OK;
}

int export_write_parallel(const trnd_table_t *table, const char *format, FILE *file,
                          trnd_context_t *context)
{
    writing_t writing = {table, .piece_rows = CELLS_IN_PIECE / table->column_count + 1};
    printer_t *first = &writing.printers[0];
    int ret = printer_init(first, format, table, &context->error);
    if (ret == TRND_OK) {
        first->total = table->row_count;
        first->least_score = least_score(first, table);
        const size_t pieces = first->format->remembers ? 1 : PIECES_IN_BATCH;
        for (size_t piece = 1; piece < pieces; piece++) {
            writing.printers[piece] = *first;
            writing.printers[piece].text = NULL;
        }
        printer_head(first);
        ret = write_rows(&writing, pieces, file, context);
        printer_tail(first);
        drain(first, file);
    }
    if (ret == TRND_OK && (fflush(file) != 0 || ferror(file))) {
        ret = TRND_FAIL_ERRNO(&context->error, "cannot write a table");
    }
    for (size_t piece = 0; piece < PIECES_IN_BATCH; piece++) {
        printer_free(&writing.printers[piece]);
    }
    return ret;
}

int export_write(const trnd_table_t *table, const char *format, FILE *file, trnd_error_t *error)
{
    trnd_context_t context = {.threads = 1};
    const int ret = export_write_parallel(table, format, file, &context);
    *error = context.error;
    return ret;
}

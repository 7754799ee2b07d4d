/* Random access to a table file, reading only what is asked for.
 *
 * A failure is sticky: from then on every call gives zeros and empty texts, and `error` holds the
 * cause. Callers check `error.code` once, after a piece of work.
 */
#ifndef TRND_EXPORT_TABLE_READER_H
#define TRND_EXPORT_TABLE_READER_H

#include "server/export/table_file.h"
#include "server/export/table_layout.h"

typedef struct {
    table_bytes_t bytes;
    table_header_t header;
    trnd_table_t shape; /* the columns, and no rows */
    uint64_t texts_at;  /* of the starts, which the texts follow */
    uint64_t cells_at;
    uint64_t floats_at; /* of a matrix */
    float *floats;      /* room for a row of them */
    char *texts;        /* a copy of the starts and the texts, filled a page at a time */
    bool *has_page;
    uint32_t **made; /* for each column, an index made on demand, or NULL */
    trnd_arena_t arena;
    trnd_error_t error;
} table_reader_t;

/* Free `reader` whatever the outcome. */
void table_reader_open(table_reader_t *reader, table_bytes_t bytes);
void table_reader_free(table_reader_t *reader);

/* Where the cells end: the indexes follow, or else whatever is stored next. */
uint64_t table_reader_end(const table_reader_t *reader);

/* Zeroed memory that lives as long as the reader; NULL if it has failed. */
void *table_reader_alloc(table_reader_t *reader, size_t count, size_t size);

/* Valid until the reader is freed. */
const char *table_reader_text(table_reader_t *reader, size_t number);

/* All the texts, one after another: header.text_bytes of them. NULL if the reader has failed. */
const char *table_reader_texts(table_reader_t *reader);

void table_reader_rows(table_reader_t *reader, size_t first, size_t count, trnd_cell_t *cells);

/* `count` entries of a column's index (table_layout.h), from `first` on. */
void table_reader_index(table_reader_t *reader, size_t column, size_t first, size_t count,
                        uint32_t *entries);

/* The key that stands at `place` when the column is sorted by rising value. */
double table_reader_key(table_reader_t *reader, size_t column, size_t place);

#endif

/* A table's binary form, laid out so that a page of a large one costs only a few small reads.
 *
 * A job writes each result table so, and the store keeps those bytes as they are.
 */
#ifndef TRND_EXPORT_TABLE_FILE_H
#define TRND_EXPORT_TABLE_FILE_H

#include <stdio.h>

#include "core/base/table.h"

/* Writes at the file's present position. With `indexed`, each column's sorted order is written too,
 * which makes queries (export.h) quick whatever the table's size. */
TRND_MUST_USE int table_file_write(const trnd_table_t *table, bool indexed, FILE *file,
                                   trnd_error_t *error);

/* Reads a whole table from the file's present position, and stops at the table's end. Free `table`
 * whatever the outcome. */
TRND_MUST_USE int table_file_read(trnd_table_t *table, FILE *file, trnd_error_t *error);

/* Random access to the bytes of a table file, wherever they are kept. */
typedef struct {
    int (*read)(void *source, uint64_t offset, size_t size, void *into, trnd_error_t *error);
    void *source;
    uint64_t start;
    /* Unless NULL, the table only names the rows of a matrix, in its first column. After it come a
     * table that names the columns, which all get this help, and the floats by rows. */
    const char *matrix_help;
} table_bytes_t;

#endif

/* The bytes of a table file, for the code that writes and reads them. Numbers are little-endian.
 *
 *     header
 *     columns   for each: a byte for its type, its name and its help, each text ending with NUL
 *     starts    a uint64_t for each text and one more: where it begins within `texts`
 *     texts     each ending with NUL, in the order of trnd_name_compare, so that their numbers sort
 *     cells     by rows, as trnd_cell_t
 *     indexes   one for each of the first `indexed_count` columns
 *
 * An index is an array of uint32_t: the rows by rising value; the rows by falling value; and for a
 * text column, where each text's rows begin in the first of these, and where the last ends. Equal
 * values keep the table's order both ways, and missing ones come last.
 */
#ifndef TRND_EXPORT_TABLE_LAYOUT_H
#define TRND_EXPORT_TABLE_LAYOUT_H

#include "core/base/arena.h"
#include "core/base/table.h"

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t indexed_count;
    uint64_t row_count;
    uint64_t column_count;
    uint64_t text_count;
    uint64_t column_bytes;
    uint64_t text_bytes;
} table_header_t;

TRND_MUST_USE int table_header_check(const table_header_t *header, trnd_error_t *error);

/* Makes `table` an empty table with the columns that `bytes` describe. */
void table_columns_parse(const table_header_t *header, const char *bytes, trnd_table_t *table);

/* What a cell sorts and filters by. For a real it is the number as it is printed, so that a filter
 * on a number that the user has seen finds that row. */
double table_key(trnd_type_t type, trnd_cell_t cell);

/* In entries. */
size_t table_index_size(const table_header_t *header, trnd_type_t type);

/* Fills `index` from the keys of one column. */
TRND_MUST_USE int table_index_build(const table_header_t *header, trnd_type_t type,
                                    const double *keys, uint32_t *index, trnd_error_t *error);

#endif

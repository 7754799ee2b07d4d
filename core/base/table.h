/* A table of typed columns: the form of every parsed input and of every result.
 *
 * Storage, paging, sorting, filtering and export are written once, for this type. A table declares
 * its columns and adds rows; a row that cannot be added marks the table as failed, so there is one
 * check, after the last:
 *
 *     static const trnd_column_t columns[] = {
 *         {"regulator", TRND_TEXT, "As the network spells it."},
 *         {"score", TRND_REAL, "Higher is better."},
 *     };
 *     trnd_table_init(table, columns, G_N_ELEMENTS(columns));
 *     TRND_TABLE_ADD(table, {.text = name}, {.real = score});
 *     return trnd_table_check(table, error);
 */
#ifndef TRND_BASE_TABLE_H
#define TRND_BASE_TABLE_H

#include <stdbool.h>
#include <stdint.h>

#include "core/base/buffer.h"
#include "core/base/names.h"

/* These numbers are stored. */
typedef enum {
    TRND_TEXT = 0,
    TRND_REAL = 1,
    TRND_INTEGER = 2,
    TRND_BOOLEAN = 3,
} trnd_type_t;

typedef struct {
    const char *name;
    trnd_type_t type;
    const char *help; /* one sentence for the user, shown wherever the column is */
} trnd_column_t;

/* The member to use is the column's type. */
typedef union {
    const char *text; /* UTF-8; NULL is taken as "" */
    double real;      /* NAN is a missing value */
    int64_t integer;
    bool boolean;
} trnd_value_t;

/* A value as a table keeps it: text is an index into the table's `texts`, a boolean is 0 or 1. */
typedef union {
    double real;
    int64_t integer;
} trnd_cell_t;

/* Empty when zeroed. It owns copies of all its strings. */
typedef struct {
    size_t column_count;
    trnd_column_t *columns;
    size_t row_count;
    trnd_cell_t *cells; /* by rows */
    trnd_buffer_t room; /* owns the cells */
    trnd_names_t texts;
    uint32_t blank; /* the index of "" plus one, once a cell has it */
    bool failed;
} trnd_table_t;

void trnd_table_init(trnd_table_t *table, const trnd_column_t *columns, size_t column_count);

/* For columns that are known only at run time. All come before the first row. */
void trnd_table_add_column(trnd_table_t *table, trnd_column_t column);

/* `count` is the number of columns. */
void trnd_table_add_row(trnd_table_t *table, const trnd_value_t *values, size_t count);
#define TRND_TABLE_ADD(table, ...)                                 \
    trnd_table_add_row(table, (const trnd_value_t[]){__VA_ARGS__}, \
                       sizeof((const trnd_value_t[]){__VA_ARGS__}) / sizeof(trnd_value_t))

/* Adds `count` rows for the caller to fill, and returns their cells; NULL if the table has failed.
 * The fast way to a large table, whose texts were added to `texts` beforehand. */
trnd_cell_t *trnd_table_extend(trnd_table_t *table, size_t count);

/* The cell for a text, which is added to `texts` if it is new. NULL is taken as "". */
static inline trnd_cell_t trnd_table_text_cell(trnd_table_t *table, const char *text)
{
    if (text != NULL && *text != '\0') {
        return (trnd_cell_t){.integer = trnd_names_add(&table->texts, text)};
    }
    if (table->blank == 0) {
        table->blank = trnd_names_add(&table->texts, "") + 1;
    }
    return (trnd_cell_t){.integer = table->blank - 1};
}

/* Adds every row of `other`, which has the same columns; a table with none takes them. */
void trnd_table_append(trnd_table_t *table, const trnd_table_t *other);

static inline TRND_MUST_USE int trnd_table_check(const trnd_table_t *table, trnd_error_t *error)
{
    return table->failed ? TRND_FAIL_MEMORY(error) : TRND_OK;
}

/* The index of the column with this name, or TRND_NONE. */
uint32_t trnd_table_find_column(const trnd_table_t *table, const char *name);

static inline trnd_cell_t *trnd_table_row(const trnd_table_t *table, size_t row)
{
    return table->cells + row * table->column_count;
}

static inline const char *trnd_table_text(const trnd_table_t *table, size_t row, size_t column)
{
    return trnd_names_text(&table->texts, (uint32_t)trnd_table_row(table, row)[column].integer);
}

static inline double trnd_table_real(const trnd_table_t *table, size_t row, size_t column)
{
    return trnd_table_row(table, row)[column].real;
}

/* Also for a boolean column. */
static inline int64_t trnd_table_integer(const trnd_table_t *table, size_t row, size_t column)
{
    return trnd_table_row(table, row)[column].integer;
}

/* The value of a cell that is not text. */
static inline trnd_value_t trnd_cell_value(trnd_type_t type, trnd_cell_t cell)
{
    if (type == TRND_BOOLEAN) {
        return (trnd_value_t){.boolean = cell.integer != 0};
    }
    return type == TRND_REAL ? (trnd_value_t){.real = cell.real}
                             : (trnd_value_t){.integer = cell.integer};
}

static inline trnd_value_t trnd_table_value(const trnd_table_t *table, size_t row, size_t column)
{
    const trnd_type_t type = table->columns[column].type;
    if (type == TRND_TEXT) {
        return (trnd_value_t){.text = trnd_table_text(table, row, column)};
    }
    return trnd_cell_value(type, trnd_table_row(table, row)[column]);
}

void trnd_table_free(trnd_table_t *table);

#endif

/* Which rows of a stored table pass a query's filters.
 *
 * Each filter is some runs of a column's sorted order, found by bisection. Marking them in a bit
 * set costs in proportion to the rows that pass, or to those that do not if they are fewer; no
 * filter looks at the cells.
 */
#ifndef TRND_EXPORT_FILTER_H
#define TRND_EXPORT_FILTER_H

#include "server/export/table_reader.h"

/* Places in a column's rising order, from `first` up to `end`. */
typedef struct {
    size_t first;
    size_t end;
} run_t;

/* A row passes if it is within the run and has its bit. */
typedef struct {
    table_reader_t *reader; /* owns the memory, and keeps any failure to read */
    size_t run_column;      /* TRND_NONE: the run is the whole table */
    run_t run;
    uint64_t *passing; /* a bit for each row; NULL while all have it */
} filter_t;

void filter_init(filter_t *filter, table_reader_t *reader);

/* Keeps only the rows that pass this as well. `key` is "search", COLUMN, COLUMN.in, COLUMN.min or
 * COLUMN.max. If it `is_alone`, with no other filter and no sort, one value of a column is answered
 * by its run, whose rows stand in the table's order, and nothing is marked. */
TRND_MUST_USE int filter_add(filter_t *filter, const char *key, const char *value, bool is_alone,
                             trnd_error_t *error);

size_t filter_count(const filter_t *filter);

/* A row at or after `row`, with none between them that has its bit. */
size_t filter_skip(const filter_t *filter, size_t row);

static inline bool filter_passes(const filter_t *filter, size_t row)
{
    return filter->passing == NULL || (filter->passing[row / 64] >> row % 64 & 1);
}

/* Sets `*column`; an error blames `field`, and lists the columns that there are. */
TRND_MUST_USE int filter_find_column(const trnd_table_t *table, const char *name, const char *field,
                                     size_t *column, trnd_error_t *error);

#endif

/* Where a table of numbers has its names and its values, worked out from its first rows. */
#ifndef TRND_READ_LAYOUT_H
#define TRND_READ_LAYOUT_H

#include "core/read/formats/formats.h"

typedef struct {
    const char *format;
    bool genes_in_rows;   /* the format fixes it */
    trnd_record_t header; /* empty if there is none */
    size_t shift;         /* 1 if the header has no field above the row names, as from R */
    size_t width;
    size_t first_data;    /* in the head */
    size_t first_line;    /* of the data */
    size_t first_value;   /* the columns before this one describe the row */
    uint32_t id_column;   /* or TRND_NONE */
    uint32_t name_column; /* or TRND_NONE */
    bool has_statistics;  /* from a test of differential expression */
    bool only_statistics;
    trnd_notation_t notation;
} trnd_layout_t;

TRND_MUST_USE int trnd_layout_find(trnd_layout_t *layout, const trnd_reader_t *reader);

/* The header's name for a column, or "". */
static inline const char *trnd_layout_name(const trnd_layout_t *layout, size_t column)
{
    return column >= layout->shift ? trnd_record_field(&layout->header, column - layout->shift)
                                   : "";
}

/* Whether a column describes the row, even if it holds numbers: a gene's length, say. */
bool trnd_layout_describes(const trnd_layout_t *layout, size_t column);

/* Finds the decimal mark, or takes it from the options. */
TRND_MUST_USE int trnd_layout_find_notation(trnd_layout_t *layout, const trnd_reader_t *reader);

#endif

/* Rows as text, in each format that a table can be had in. */
#ifndef TRND_EXPORT_FORMAT_H
#define TRND_EXPORT_FORMAT_H

#include "core/base/table.h"

typedef struct printer printer_t;

/* What the formats of other tools need a table to have. */
typedef enum {
    FORMAT_NEEDS_NOTHING,
    FORMAT_NEEDS_LINKS,  /* the columns regulator and target */
    FORMAT_NEEDS_SCORES, /* those and score */
} format_needs_t;

typedef struct {
    const char *media_type;
    const char *extension;
    format_needs_t needs;
    char delimiter;
    bool remembers;     /* a row's text depends on the rows before it */
    const char *header; /* where it is always the same */
    void (*head)(printer_t *printer);
    void (*row)(printer_t *printer, const trnd_value_t *row);
    const char *tail;
} format_t;

/* Ends with NULL. */
extern const char *const format_names[];

/* NULL if there is no such format, or if it does not suit a table with these columns. */
const format_t *format_find(const char *name, const trnd_table_t *shape);

/* Columns that link formats give a meaning to; TRND_NONE where the table lacks one. */
typedef struct {
    uint32_t regulator, target, score, sign, known, target_name;
} link_columns_t;

struct printer {
    const format_t *format;
    const trnd_table_t *shape; /* the columns */
    link_columns_t link;
    GString *text; /* what has been printed; the caller takes it away */

    /* The caller sets these before printer_head. */
    size_t total;  /* rows that passed the filters */
    size_t offset; /* of the first that is printed */
    double least_score;

    size_t printed;
    trnd_names_t nodes; /* that GraphML has declared */
};

/* Free `printer` whatever the outcome. */
TRND_MUST_USE int printer_init(printer_t *printer, const char *format, const trnd_table_t *shape,
                               trnd_error_t *error);
void printer_head(printer_t *printer);
void printer_row(printer_t *printer, const trnd_value_t *row);
void printer_tail(printer_t *printer);
void printer_free(printer_t *printer);

#endif

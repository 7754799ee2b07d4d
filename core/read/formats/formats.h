/* The readers behind trnd_input_read. Each fills the input's table, whose columns are in place, and
 * reports the format and the sizes. */
#ifndef TRND_READ_FORMATS_H
#define TRND_READ_FORMATS_H

#include "core/base/context.h"
#include "core/read/input.h"
#include "core/read/recognise.h"
#include "core/read/text/header.h"

#define TRND_GEO_EMPTY \
    "the file has no values: for RNA-seq, GEO keeps them in the series' supplementary files"

typedef struct {
    trnd_text_t *text;
    trnd_records_t *records; /* NULL for a syntax that is read by lines */
    const trnd_read_options_t *options;
    trnd_input_t *input;
    trnd_table_t *table;   /* the input's */
    trnd_report_t *report; /* the input's */
    trnd_error_t *error;
    trnd_syntax_t syntax;
} trnd_reader_t;

TRND_MUST_USE int trnd_read_expression(const trnd_reader_t *reader);
TRND_MUST_USE int trnd_read_network(const trnd_reader_t *reader);
TRND_MUST_USE int trnd_read_operons(const trnd_reader_t *reader);
TRND_MUST_USE int trnd_read_genes(const trnd_reader_t *reader);
TRND_MUST_USE int trnd_read_regulators(const trnd_reader_t *reader);
TRND_MUST_USE int trnd_read_samples(const trnd_reader_t *reader);
TRND_MUST_USE int trnd_read_sites(const trnd_reader_t *reader);
TRND_MUST_USE int trnd_read_genome(const trnd_reader_t *reader);
TRND_MUST_USE int trnd_read_model(const trnd_reader_t *reader);

static inline trnd_context_t trnd_reader_context(const trnd_reader_t *reader)
{
    return (trnd_context_t){.threads = MAX(reader->options->threads, 1)};
}

/* Gives an empty table the columns of a kind of input. */
void trnd_add_columns(trnd_table_t *table, trnd_input_kind_t kind);

/* Finds a table's rows by the text in their first column. Empty when zeroed. */
typedef struct {
    uint32_t *row_of_text;
    size_t capacity;
} trnd_row_keys_t;

/* The cells of the row with this key. If there is none, it adds one, whose other cells the caller
 * fills. NULL if the table has failed. */
trnd_cell_t *trnd_row_of_key(trnd_row_keys_t *keys, trnd_table_t *table, const char *key,
                             bool *is_new);

void trnd_row_keys_free(trnd_row_keys_t *keys);

/* How many different texts a column holds. */
size_t trnd_count_distinct(const trnd_table_t *table, size_t column);

/* Fails if a count of `things` is past the limit that is set as max_`setting`. */
static inline TRND_MUST_USE int trnd_limit_check_as(size_t count, const char *things, size_t limit,
                                                    const char *setting, trnd_error_t *error)
{
    return count > limit
               ? TRND_FAIL(error, TRND_ERR_LIMIT, "the file is past the limit of %zu %s (max_%s)",
                           limit, things, setting)
               : TRND_OK;
}

/* The same for things that have a limit of their own. */
static inline TRND_MUST_USE int trnd_limit_check(size_t count, size_t limit, const char *things,
                                                 trnd_error_t *error)
{
    return trnd_limit_check_as(count, things, limit, things, error);
}

#endif

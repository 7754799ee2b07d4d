/* Any table as text for a user or another tool, a piece at a time. */
#ifndef TRND_EXPORT_EXPORT_H
#define TRND_EXPORT_EXPORT_H

#include <jansson.h>
#include <stdio.h>

#include "core/base/context.h"
#include "core/base/table.h"
#include "server/export/table_file.h"

typedef struct export_state export_t;

/* Starts an export of a stored table. `query` is an object of strings, a request's query as it
 * came: `format`, `limit`, `offset`, `sort`, `search`, and filters by column (docs/api.md). The
 * export goes on reading `bytes` until it is freed, from one thread at a time. Free `*self`
 * whatever the outcome. */
TRND_MUST_USE int export_open(export_t **self, table_bytes_t bytes, const json_t *query,
                              trnd_error_t *error);

const char *export_media_type(const export_t *self);
const char *export_extension(const export_t *self); /* such as "tsv" */

/* Fills up to `size` bytes and sets `*filled`, which is 0 only at the end. */
TRND_MUST_USE int export_read(export_t *self, char *buffer, size_t size, size_t *filled,
                              trnd_error_t *error);

void export_free(export_t *self);

/* The names of the formats that suit a table with these columns, as a JSON array. */
json_t *export_formats(const trnd_column_t *columns, size_t count);

/* Writes the whole of a table that is in memory. */
TRND_MUST_USE int export_write(const trnd_table_t *table, const char *format, FILE *file,
                               trnd_error_t *error);

/* The same on the context's threads, with progress. */
TRND_MUST_USE int export_write_parallel(const trnd_table_t *table, const char *format, FILE *file,
                                        trnd_context_t *context);

#endif

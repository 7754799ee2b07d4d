/* Stored tables on their way out: to a user, or back in as a network. */
#ifndef TRND_DAEMON_TABLES_H
#define TRND_DAEMON_TABLES_H

#include "server/daemon/daemon.h"
#include "server/export/export.h"

/* Empty when zeroed. */
typedef struct {
    blob_reader_t *reader;
    export_t *export;
} stored_export_t;

/* `table` is a job's table, or an input's INPUT_TABLE; `query` is as for export_open. Close
 * `stored` whatever the outcome. */
TRND_MUST_USE int stored_export_open(stored_export_t *stored, store_t *store, item_ref_t item,
                                     const char *table, const json_t *query, trnd_error_t *error);

/* As export_read. */
TRND_MUST_USE int stored_export_read(stored_export_t *stored, char *buffer, size_t size,
                                     size_t *filled, trnd_error_t *error);

void stored_export_close(stored_export_t *stored);

/* Stores the rows of a job's table that pass `query` as a network of the asking user's, with its
 * origin. `name` may be NULL. Sets `*network` as input_show does. */
TRND_MUST_USE int tables_save_network(const daemon_t *daemon, item_ref_t job, const char *table,
                                      const json_t *query, const char *name, json_t **network,
                                      trnd_error_t *error);

#endif

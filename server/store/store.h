/* The database of a data folder, for any number of threads. store.c gives the guarantees. */
#ifndef TRND_STORE_STORE_H
#define TRND_STORE_STORE_H

#include "server/store/folder.h"
#include "server/store/sql.h"

typedef struct store store_t;

typedef enum {
    STORE_VISITOR,  /* a command, which may run beside the daemon */
    STORE_OCCUPANT, /* the daemon, of which a folder has one */
} store_role_t;

/* Makes or upgrades the database as need be. Close `*store` whatever the outcome. */
TRND_MUST_USE int store_open(store_t **store, const char *folder, store_role_t role,
                             trnd_error_t *error);

const data_folder_t *store_folder(const store_t *store);

/* Each of these begins a transaction. End it, on the same thread, before beginning another. */

/* Sees the database as it was at one moment, and waits for nothing. */
txn_t store_read(store_t *store, trnd_error_t *error);

/* Once it has ended, this and every write before it survive a loss of power. */
txn_t store_write(store_t *store, trnd_error_t *error);

/* Does not wait for the disk. For what nobody is promised until a store_write that follows. */
txn_t store_write_lazily(store_t *store, trnd_error_t *error);

/* Commits, or after a failure rolls back, and returns the first failure. A write that finds the
 * disk full makes a little room, so one that deletes is worth a second try. */
TRND_MUST_USE int store_end(txn_t *txn);

/* As store_end, and hands over `json` in `*result` only if all went well. */
TRND_MUST_USE int store_end_with(txn_t *txn, json_t *json, json_t **result);

/* Gives the space of what was deleted back to the system, unless a long read still needs it. */
void store_shrink(store_t *store);

/* Makes every lazy write fail from now on, which cuts short the storing of any large file. */
void store_wind_down(store_t *store);

void store_close(store_t *store);

#endif

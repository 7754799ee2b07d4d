/* What users own: inputs and jobs alike.
 *
 * The rule of privacy stands here alone. An item is seen by its owner and, once it is shared, by
 * the whole lab; only its owner changes it. To anyone else, admins too, it is as if it did not
 * exist.
 */
#ifndef TRND_STORE_ITEMS_H
#define TRND_STORE_ITEMS_H

#include "server/store/blobs.h"
#include "server/store/page.h"

/* An item as a user asks for it. */
typedef struct {
    int64_t user;
    const char *collection; /* as in the API: "datasets", ..., "jobs" */
    int64_t id;
} item_ref_t;

/* A NULL lets all through. */
typedef struct {
    int64_t user;
    const char *collection;
    bool mine;
    const char *kind;
    const char *search;
    const char *state; /* of a job */
    page_t page;
} item_filter_t;

/* An item to be added. */
typedef struct {
    int64_t owner;
    const char *name;
    int64_t quota; /* the owner's, in bytes */
} item_new_t;

/* `change` may have `name` and `shared`. */
TRND_MUST_USE int item_change(store_t *store, item_ref_t item, const json_t *change,
                              trnd_error_t *error);

/* Refused for an input that a job still needs. blobs_sweep then frees the space. */
TRND_MUST_USE int item_delete(store_t *store, item_ref_t item, trnd_error_t *error);

/* Close `*reader` whatever the outcome. */
TRND_MUST_USE int item_open_blob(store_t *store, item_ref_t item, const char *name,
                                 blob_reader_t **reader, trnd_error_t *error);

/* Refuses a user who has no room for this much more. */
TRND_MUST_USE int items_check_room(store_t *store, item_new_t item, int64_t bytes,
                                   trnd_error_t *error);

/* For the rest of the store. */

/* What every item shows. The query is FROM items. */
#define ITEM_COLUMNS                                                        \
    "id, kind, name, (SELECT name FROM users WHERE id = owner) AS 'owner'," \
    " shared AS 'shared:boolean', created, bytes"

void item_require_visible(txn_t *txn, item_ref_t item);
void item_require_owned(txn_t *txn, item_ref_t item);
void item_require_room(txn_t *txn, item_new_t item, int64_t bytes);

/* Returns its id. */
int64_t item_insert(txn_t *txn, item_new_t item, const char *collection, const char *kind);

/* Gives an item its blobs, within its owner's quota. */
void item_fill(txn_t *txn, int64_t id, const blob_drafts_t *drafts, int64_t quota);

/* A page of the items that pass the filter, newest first. `select` is a query for one of them,
 * whose id it takes as its only value. */
json_t *items_select(txn_t *txn, const item_filter_t *filter, const char *select, int64_t *total);

#endif

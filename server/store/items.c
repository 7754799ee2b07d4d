#include "server/store/items.h"

#include <inttypes.h>

/* The user is the first value of any query that has this. */
#define VISIBLE "(owner = ?1 OR shared)"

#define FILTERED                                                                           \
    "FROM items WHERE " VISIBLE " AND collection = ?2 AND (owner = ?1 OR NOT ?3)"          \
    " AND (?4 IS NULL OR kind = ?4) AND (?5 IS NULL OR instr(fold(name), fold(?5)))"       \
    " AND (?6 IS NULL OR ?6 = (SELECT state FROM jobs INDEXED BY jobs_to_list WHERE id = " \
    "items.id))"

/* 0 if the user cannot see the item. */
static int64_t visible_owner(txn_t *txn, item_ref_t item)
{
    const int64_t owner = txn_integer(
        txn, SQL("SELECT owner FROM items WHERE " VISIBLE " AND collection = ?2 AND id = ?3",
                 {sql_integer(item.user), sql_text(item.collection), sql_integer(item.id)}));
    if (owner == 0) {
        TXN_REFUSE(txn, TRND_ERR_NOT_FOUND,
                   "none of the %s that you own or that are shared has the id %" PRId64,
                   item.collection, item.id);
    }
    return owner;
}

void item_require_visible(txn_t *txn, item_ref_t item)
{
    visible_owner(txn, item);
}

void item_require_owned(txn_t *txn, item_ref_t item)
{
    if (visible_owner(txn, item) != item.user) {
        TXN_REFUSE(txn, TRND_ERR_FORBIDDEN,
                   "it is shared with you, but only its owner can change it");
    }
}

void item_require_room(txn_t *txn, item_new_t item, int64_t bytes)
{
    const int64_t used = txn_integer(
        txn, SQL("SELECT sum(bytes) FROM items WHERE owner = ?", {sql_integer(item.owner)}));
    if (bytes > item.quota - used) {
        TXN_REFUSE(txn, TRND_ERR_QUOTA,
                   "you store %.1f MiB, and this would pass your storage quota of %.0f MiB "
                   "(quota_mb): delete inputs or jobs that you no longer need",
                   (double)used / (1 << 20), (double)item.quota / (1 << 20));
    }
}

int items_check_room(store_t *store, item_new_t item, int64_t bytes, trnd_error_t *error)
{
    txn_t txn = store_read(store, error);
    item_require_room(&txn, item, bytes);
    const int ret = store_end(&txn);
    return ret == TRND_OK ? data_folder_check_room(store_folder(store), (uint64_t)bytes, error)
                          : ret;
}

int64_t item_insert(txn_t *txn, item_new_t item, const char *collection, const char *kind)
{
    return txn_integer(txn, SQL("INSERT INTO items (collection, kind, name, owner, created) "
                                "VALUES (?, ?, ?, ?, " SQL_NOW ") RETURNING id",
                                {sql_text(collection), sql_text(kind), sql_text(item.name),
                                 sql_integer(item.owner)}));
}

void item_fill(txn_t *txn, int64_t id, const blob_drafts_t *drafts, int64_t quota)
{
    const int64_t owner =
        txn_integer(txn, SQL("SELECT owner FROM items WHERE id = ?", {sql_integer(id)}));
    item_require_room(txn, (item_new_t){.owner = owner, .quota = quota}, drafts->bytes);
    txn_run(txn, SQL("UPDATE items SET bytes = ? WHERE id = ?",
                     {sql_integer(drafts->bytes), sql_integer(id)}));
    blobs_adopt(txn, drafts, id);
}

int item_change(store_t *store, item_ref_t item, const json_t *change, trnd_error_t *error)
{
    txn_t txn = store_write(store, error);
    item_require_owned(&txn, item);
    txn_run(&txn, SQL("UPDATE items SET name = coalesce(?, name), shared = coalesce(?, shared) "
                      "WHERE id = ?",
                      {sql_json(json_object_get(change, "name")),
                       sql_json(json_object_get(change, "shared")), sql_integer(item.id)}));
    return store_end(&txn);
}

static void require_unneeded(txn_t *txn, item_ref_t item)
{
    const int64_t job = txn_integer(
        txn, SQL("SELECT job FROM needs JOIN items ON id = job WHERE " VISIBLE " AND input = ?2",
                 {sql_integer(item.user), sql_integer(item.id)}));
    if (job != 0) {
        TXN_REFUSE(txn, TRND_ERR_CONFLICT,
                   "job %" PRId64 " needs this input: wait for it to end, or cancel it", job);
    }
    if (txn_integer(txn, SQL("SELECT 1 FROM needs WHERE input = ?", {sql_integer(item.id)}))) {
        TXN_REFUSE(txn, TRND_ERR_CONFLICT,
                   "a colleague's job needs this input: stop sharing it, and delete it once that "
                   "job has ended");
    }
}

int item_delete(store_t *store, item_ref_t item, trnd_error_t *error)
{
    txn_t txn = store_write(store, error);
    item_require_owned(&txn, item);
    require_unneeded(&txn, item);
    txn_run(&txn, SQL("DELETE FROM items WHERE id = ?", {sql_integer(item.id)}));
    return store_end(&txn);
}

int item_open_blob(store_t *store, item_ref_t item, const char *name, blob_reader_t **reader,
                   trnd_error_t *error)
{
    txn_t txn = store_read(store, error);
    item_require_visible(&txn, item);
    *reader = blob_open(&txn, item.id, name);
    if (*reader == NULL) {
        TXN_REFUSE(&txn, TRND_ERR_NOT_FOUND, "it has nothing called %s", name);
    }
    return store_end(&txn);
}

json_t *items_select(txn_t *txn, const item_filter_t *filter, const char *select, int64_t *total)
{
    sql_t sql = {"SELECT count(*) " FILTERED,
                 {sql_integer(filter->user), sql_text(filter->collection),
                  sql_integer(filter->mine), sql_text(filter->kind), sql_text(filter->search),
                  sql_text(filter->state), sql_integer(filter->page.limit),
                  sql_integer(filter->page.offset)}};
    *total = txn_integer(txn, &sql);
    sql.text = "SELECT id " FILTERED " ORDER BY id DESC LIMIT ?7 OFFSET ?8";
    json_t *items = txn_rows(txn, &sql);
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *id = json_object_get(json_array_get(items, i), "id");
        json_array_set_new(items, i, txn_row(txn, SQL(select, {sql_json(id)})));
    }
    return items;
}

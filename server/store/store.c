/* Everything durable is in one SQLite database, in write-ahead mode.
 *
 * One writer. A process has one connection that writes. Its threads take turns at it in the order
 * in which they asked, and processes take turns by a file lock, so a transaction never meets a busy
 * database, and one that has read never has to start again.
 *
 * Short turns. A large file is stored over many transactions, as a draft that nothing refers to
 * (blobs.c). The one transaction that makes an input or a result visible also adopts its drafts, so
 * nobody sees half of anything, and no small write waits long behind a large one.
 *
 * Few waits for the disk. The log is one file, written in order, so syncing a commit syncs all
 * those before it. Only the commit that a user is told of is synced; drafts and the claiming of a
 * job ride on a later one. A job thus costs two syncs: when it is queued, and when it ends.
 *
 * Readers never wait. Each borrows a connection of its own for one short transaction. None is held
 * across a download, since the log cannot be emptied while a reader still needs it.
 */
#include "server/store/store.h"

#include <glib.h>
#include <pthread.h>
#include <sodium.h>
#include <stdatomic.h>

#include "server/store/schema.h"

struct store {
    data_folder_t folder;
    connection_t *writer;
    atomic_bool winding_down;

    pthread_mutex_t lock; /* for what follows */
    pthread_cond_t turn_ended;
    uint64_t turns_given;
    uint64_t turns_ended;
    GPtrArray *idle_readers;
};

/* The first two settings take effect only in an empty file. A page holds one chunk of a blob, and
 * the file shrinks as pages are freed. */
static const char WRITER_SETTINGS[] = "PRAGMA page_size = 8192;"
                                      "PRAGMA auto_vacuum = FULL;"
                                      "PRAGMA journal_mode = WAL;"
                                      "PRAGMA journal_size_limit = 16777216;"
                                      "PRAGMA secure_delete = FAST;"
                                      "PRAGMA temp_store = MEMORY;"
                                      "PRAGMA foreign_keys = ON;"
                                      "PRAGMA busy_timeout = 100;";

/* Waits until the writer is this thread's. */
static txn_t take_turn(store_t *store, trnd_error_t *error)
{
    pthread_mutex_lock(&store->lock);
    const uint64_t turn = store->turns_given++;
    while (store->turns_ended != turn) {
        pthread_cond_wait(&store->turn_ended, &store->lock);
    }
    pthread_mutex_unlock(&store->lock);
    return (txn_t){store, store->writer, data_folder_start_writing(&store->folder, error), error};
}

static void end_turn(store_t *store)
{
    data_folder_stop_writing(&store->folder);
    pthread_mutex_lock(&store->lock);
    store->turns_ended++;
    pthread_cond_broadcast(&store->turn_ended);
    pthread_mutex_unlock(&store->lock);
}

static int connect_writer(store_t *store, trnd_error_t *error)
{
    txn_t txn = take_turn(store, error);
    txn_connect(&txn, store->folder.database.text, true);
    schema_check(&txn);
    txn_script(&txn, WRITER_SETTINGS);
    schema_migrate(&txn);
    store->writer = txn.connection;
    end_turn(store);
    if (txn.ret != TRND_OK) {
        trnd_error_prefix(error, "%s: ", store->folder.database.text);
    }
    return txn.ret;
}

int store_open(store_t **store, const char *folder, store_role_t role, trnd_error_t *error)
{
    store_t *self = *store = g_new0(store_t, 1);
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->turn_ended, NULL);
    self->idle_readers = g_ptr_array_new();
    self->folder.locks = -1;

    int ret = sodium_init() >= 0 ? data_folder_open(&self->folder, folder, error)
                                 : TRND_FAIL(error, TRND_ERR_SYSTEM, "cannot start libsodium");
    if (ret == TRND_OK && role == STORE_OCCUPANT) {
        ret = data_folder_occupy(&self->folder, error);
        if (ret == TRND_OK) {
            data_folder_release_reserve(&self->folder); /* starting has to write, too */
        }
    }
    return ret == TRND_OK ? connect_writer(self, error) : ret;
}

const data_folder_t *store_folder(const store_t *store)
{
    return &store->folder;
}

txn_t store_read(store_t *store, trnd_error_t *error)
{
    txn_t txn = {.store = store, .error = error};
    pthread_mutex_lock(&store->lock);
    if (store->idle_readers->len > 0) {
        txn.connection = g_ptr_array_steal_index(store->idle_readers, store->idle_readers->len - 1);
    }
    pthread_mutex_unlock(&store->lock);

    if (txn.connection == NULL) {
        txn_connect(&txn, store->folder.database.text, false);
    }
    txn_run(&txn, SQL("BEGIN"));
    return txn;
}

txn_t store_write(store_t *store, trnd_error_t *error)
{
    txn_t txn = take_turn(store, error);
    txn_script(&txn, "PRAGMA synchronous = FULL; BEGIN IMMEDIATE");
    return txn;
}

txn_t store_write_lazily(store_t *store, trnd_error_t *error)
{
    txn_t txn = take_turn(store, error);
    if (atomic_load(&store->winding_down)) {
        TXN_REFUSE(&txn, TRND_ERR_CONFLICT, "trnd is stopping");
    }
    txn_script(&txn, "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE");
    return txn;
}

int store_end(txn_t *txn)
{
    store_t *store = txn->store;
    txn_finish(txn);
    if (txn->connection == store->writer) {
        end_turn(store);
        if (txn->ret == TRND_ERR_DISK_FULL) {
            data_folder_release_reserve(&store->folder);
            store_shrink(store);
        }
    } else if (txn->connection != NULL) {
        pthread_mutex_lock(&store->lock);
        g_ptr_array_add(store->idle_readers, txn->connection);
        pthread_mutex_unlock(&store->lock);
    }
    return txn->ret;
}

int store_end_with(txn_t *txn, json_t *json, json_t **result)
{
    const int ret = store_end(txn);
    *result = ret == TRND_OK ? json_incref(json) : NULL;
    json_decref(json);
    return ret;
}

void store_shrink(store_t *store)
{
    trnd_error_t ignored;
    txn_t txn = take_turn(store, &ignored);
    txn_script(&txn, "PRAGMA wal_checkpoint(TRUNCATE)");
    end_turn(store);
}

void store_wind_down(store_t *store)
{
    atomic_store(&store->winding_down, true);
}

void store_close(store_t *store)
{
    if (store == NULL) {
        return;
    }
    for (guint i = 0; i < store->idle_readers->len; i++) {
        txn_disconnect(&(txn_t){.connection = g_ptr_array_index(store->idle_readers, i)});
    }
    if (store->writer != NULL) {
        /* Closing the last connection copies the log into the database, which is a write. */
        trnd_error_t ignored;
        txn_t txn = take_turn(store, &ignored);
        txn_disconnect(&txn);
        end_turn(store);
    }
    data_folder_close(&store->folder);
    g_ptr_array_unref(store->idle_readers);
    pthread_cond_destroy(&store->turn_ended);
    pthread_mutex_destroy(&store->lock);
    g_free(store);
}

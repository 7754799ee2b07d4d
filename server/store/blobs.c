/* Writing and freeing blobs, a few milliseconds at a time. */
#include "server/store/blobs.h"

#include <sys/stat.h>

#include "server/store/chunks.h"
#include "server/system/log.h"

enum {
    CHUNKS_TO_A_BATCH = 128
};

static void write_batch(txn_t *txn, int64_t blob, uint64_t first, uint64_t end, FILE *file)
{
    char chunk[CHUNK_BYTES];
    for (uint64_t place = first; place < end && txn->ret == TRND_OK; place++) {
        const size_t size = fread(chunk, 1, sizeof chunk, file);
        if (ferror(file) || size == 0) {
            TXN_REFUSE(txn, TRND_ERR_SYSTEM, "cannot read a scratch file");
        }
        txn_run(txn, SQL("INSERT INTO chunks VALUES (?, ?)",
                         {sql_integer(chunk_id(blob, place)), sql_bytes(chunk, size)}));
    }
}

static int write_draft(store_t *store, blob_drafts_t *drafts, const char *name, FILE *file,
                       int64_t bytes, trnd_error_t *error)
{
    const uint64_t chunks = ((uint64_t)bytes + CHUNK_BYTES - 1) / CHUNK_BYTES;
    if (chunks > CHUNKS_TO_A_BLOB) {
        return TRND_FAIL(error, TRND_ERR_LIMIT, "%s is past the limit of 127 GB for a table", name);
    }
    txn_t txn = store_write_lazily(store, error);
    const int64_t blob = txn_integer(&txn, SQL("INSERT INTO blobs (name, bytes) VALUES (?, ?) "
                                               "RETURNING id",
                                               {sql_text(name), sql_integer(bytes)}));
    write_batch(&txn, blob, 0, MIN(CHUNKS_TO_A_BATCH, chunks), file);
    int ret = store_end(&txn);
    if (ret == TRND_OK) {
        drafts->ids[drafts->count++] = blob;
        drafts->bytes += bytes;
    }
    for (uint64_t at = CHUNKS_TO_A_BATCH; ret == TRND_OK && at < chunks; at += CHUNKS_TO_A_BATCH) {
        txn = store_write_lazily(store, error);
        write_batch(&txn, blob, at, MIN(at + CHUNKS_TO_A_BATCH, chunks), file);
        ret = store_end(&txn);
    }
    return ret;
}

int blob_draft(store_t *store, blob_drafts_t *drafts, const char *name, const char *path,
               trnd_error_t *error)
{
    g_assert(drafts->count < G_N_ELEMENTS(drafts->ids));
    FILE *file;
    int ret = file_open(&file, path, "r", error);
    if (ret != TRND_OK) {
        return ret;
    }
    struct stat status;
    ret = fstat(fileno(file), &status) == 0 ? TRND_OK
                                            : TRND_FAIL_ERRNO(error, "cannot read %s", name);
    if (ret == TRND_OK) {
        ret = data_folder_check_room(store_folder(store), (uint64_t)status.st_size, error);
    }
    if (ret == TRND_OK) {
        ret = write_draft(store, drafts, name, file, status.st_size, error);
    }
    fclose(file);
    return ret;
}

void blobs_adopt(txn_t *txn, const blob_drafts_t *drafts, int64_t item)
{
    for (size_t i = 0; i < drafts->count; i++) {
        txn_run(txn, SQL("UPDATE blobs SET item = ?, draft = 0 WHERE id = ?",
                         {sql_integer(item), sql_integer(drafts->ids[i])}));
    }
}

/* Ends a transaction that made garbage, and frees that. */
static void sweep_after(txn_t *txn)
{
    if (store_end(txn) == TRND_OK) {
        blobs_sweep(txn->store);
    }
}

void blobs_discard(store_t *store, const blob_drafts_t *drafts)
{
    if (drafts->count > 0) {
        trnd_error_t ignored; /* the next start frees them */
        txn_t txn = store_write_lazily(store, &ignored);
        for (size_t i = 0; i < drafts->count; i++) {
            txn_run(&txn,
                    SQL("UPDATE blobs SET draft = 0 WHERE id = ?", {sql_integer(drafts->ids[i])}));
        }
        sweep_after(&txn);
    }
}

void blobs_recover(store_t *store)
{
    trnd_error_t ignored;
    txn_t txn = store_write_lazily(store, &ignored);
    txn_run(&txn, SQL("UPDATE blobs SET draft = 0 WHERE item IS NULL AND draft"));
    sweep_after(&txn);
}

/* Sets `*found` to whether there was any garbage. */
static int sweep_batch(store_t *store, bool *found, trnd_error_t *error)
{
    txn_t txn = store_write_lazily(store, error);
    /* From the end, where freeing a page is likeliest to need no other moved into its place. */
    const int64_t blob =
        txn_integer(&txn, SQL("SELECT max(id) FROM blobs WHERE item IS NULL AND NOT draft"));
    const int64_t freed =
        txn_run(&txn, SQL("DELETE FROM chunks WHERE id IN (SELECT id FROM chunks "
                          "WHERE id >= ? AND id < ? ORDER BY id DESC LIMIT ?)",
                          {sql_integer(chunk_id(blob, 0)), sql_integer(chunk_id(blob + 1, 0)),
                           sql_integer(CHUNKS_TO_A_BATCH)}));
    if (freed < CHUNKS_TO_A_BATCH) {
        txn_run(&txn, SQL("DELETE FROM blobs WHERE id = ?", {sql_integer(blob)}));
    }
    *found = blob != 0;
    return store_end(&txn);
}

void blobs_sweep(store_t *store)
{
    trnd_error_t error;
    int ret = TRND_OK;
    for (bool found = true; ret == TRND_OK && found;) {
        ret = sweep_batch(store, &found, &error);
        if (ret == TRND_ERR_DISK_FULL) {
            ret = sweep_batch(store, &found, &error);
        }
    }
    if (ret != TRND_OK) {
        log_error("sweep.put_off", &error);
    }
    store_shrink(store);
}

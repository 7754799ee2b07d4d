/* Reading blobs. A page of a sorted table is many small reads scattered over a few regions, so a
 * reader keeps the chunks that it last saw. Whole chunks go straight to the caller. */
#include <string.h>

#include "server/store/blobs.h"
#include "server/store/chunks.h"

enum {
    KEPT_CHUNKS = 61, /* a prime, so that regions at regular distances do not evict each other */
    SAVE_BYTES = 32 * CHUNK_BYTES,
};

struct blob_reader {
    store_t *store;
    int64_t blob;
    uint64_t size;
    uint64_t position; /* of its stream */
    txn_t txn;         /* begun when a chunk has to be fetched; until then it has no store */
    bool in_burst;
    trnd_error_t error;
    struct {
        int64_t id;
        char *bytes;
    } kept[KEPT_CHUNKS];
};

blob_reader_t *blob_open(txn_t *txn, int64_t item, const char *name)
{
    const int64_t blob = txn_integer(txn, SQL("SELECT id FROM blobs WHERE item = ? AND name = ?",
                                              {sql_integer(item), sql_text(name)}));
    const int64_t size =
        txn_integer(txn, SQL("SELECT bytes FROM blobs WHERE id = ?", {sql_integer(blob)}));
    if (blob == 0 || txn->ret != TRND_OK) {
        return NULL;
    }
    blob_reader_t *reader = g_new(blob_reader_t, 1);
    *reader = (blob_reader_t){.store = txn->store, .blob = blob, .size = (uint64_t)size};
    return reader;
}

uint64_t blob_size(const blob_reader_t *reader)
{
    return reader->size;
}

static void fetch(blob_reader_t *reader, int64_t id, char *into)
{
    if (reader->txn.store == NULL) {
        reader->txn = store_read(reader->store, &reader->error);
    }
    const sql_t *sql = SQL("SELECT data FROM chunks WHERE id = ?", {sql_integer(id)});
    if (txn_bytes(&reader->txn, sql, into, CHUNK_BYTES) == 0) {
        TXN_REFUSE(&reader->txn, TRND_ERR_NOT_FOUND, "it was deleted while it was being read");
    }
}

static const char *kept_chunk(blob_reader_t *reader, int64_t id)
{
    const size_t slot = (size_t)id % KEPT_CHUNKS;
    if (reader->kept[slot].bytes == NULL) {
        reader->kept[slot].bytes = g_malloc(CHUNK_BYTES);
    }
    if (reader->kept[slot].id != id) {
        fetch(reader, id, reader->kept[slot].bytes);
        reader->kept[slot].id = reader->txn.ret == TRND_OK ? id : 0;
    }
    return reader->kept[slot].bytes;
}

void blob_burst(blob_reader_t *reader, bool on)
{
    reader->in_burst = on;
    if (!on && reader->txn.store != NULL) {
        G_GNUC_UNUSED const int told_by_the_read = store_end(&reader->txn);
        reader->txn = (txn_t){0};
    }
}

int blob_read(blob_reader_t *reader, uint64_t offset, size_t size, void *into, trnd_error_t *error)
{
    if (offset > reader->size || size > reader->size - offset) {
        return TRND_FAIL(error, TRND_ERR_SYSTEM, "a stored file is shorter than it should be");
    }
    for (size_t done = 0; done < size && reader->txn.ret == TRND_OK;) {
        const int64_t id = chunk_id(reader->blob, (offset + done) / CHUNK_BYTES);
        const size_t skipped = (offset + done) % CHUNK_BYTES;
        const size_t count = MIN(CHUNK_BYTES - skipped, size - done);
        if (count == CHUNK_BYTES) {
            fetch(reader, id, (char *)into + done);
        } else {
            memcpy((char *)into + done, kept_chunk(reader, id) + skipped, count);
        }
        done += count;
    }
    const int ret = reader->txn.ret;
    if (ret != TRND_OK) {
        *error = reader->error;
    }
    blob_burst(reader, reader->in_burst);
    return ret;
}

static int read_table(void *reader, uint64_t offset, size_t size, void *into, trnd_error_t *error)
{
    return blob_read(reader, offset, size, into, error);
}

table_bytes_t blob_as_table(blob_reader_t *reader)
{
    return (table_bytes_t){.read = read_table, .source = reader};
}

static ssize_t read_stream(void *cookie, char *into, size_t size)
{
    blob_reader_t *reader = cookie;
    const size_t count = MIN(size, reader->size - reader->position);
    trnd_error_t error;
    if (blob_read(reader, reader->position, count, into, &error) != TRND_OK) {
        errno = EIO;
        return -1;
    }
    reader->position += count;
    return (ssize_t)count;
}

FILE *blob_as_file(blob_reader_t *reader)
{
    return fopencookie(reader, "r", (cookie_io_functions_t){.read = read_stream});
}

int blob_save(blob_reader_t *reader, const char *path, trnd_error_t *error)
{
    char *buffer = g_malloc(SAVE_BYTES);
    FILE *file;
    int ret = file_open(&file, path, "w", error);
    for (uint64_t offset = 0; ret == TRND_OK && offset < reader->size; offset += SAVE_BYTES) {
        const size_t size = MIN(SAVE_BYTES, reader->size - offset);
        ret = blob_read(reader, offset, size, buffer, error);
        if (ret == TRND_OK && fwrite(buffer, 1, size, file) != size) {
            ret = TRND_FAIL_ERRNO(error, "cannot write a scratch file");
        }
    }
    g_free(buffer);
    return file_close(file, path, ret, error);
}

void blob_close(blob_reader_t *reader)
{
    if (reader != NULL) {
        blob_burst(reader, false);
        for (size_t i = 0; i < KEPT_CHUNKS; i++) {
            g_free(reader->kept[i].bytes);
        }
        g_free(reader);
    }
}

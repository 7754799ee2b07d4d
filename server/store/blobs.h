/* Files of any size within the database. Each belongs to an item, under a name, and never changes.
 *
 *     blob_drafts_t drafts = {0};
 *     blob_draft(store, &drafts, "original", path, error);   many short transactions
 *     blobs_adopt(&txn, &drafts, item);                      within the one that adds the item
 *     blobs_discard(store, &drafts);                         if anything failed
 */
#ifndef TRND_STORE_BLOBS_H
#define TRND_STORE_BLOBS_H

#include "server/export/table_file.h"
#include "server/jobs/job.h"
#include "server/store/store.h"

/* Empty when zeroed. */
typedef struct {
    size_t count;
    int64_t ids[JOB_MOST_TABLES];
    int64_t bytes;
} blob_drafts_t;

/* Copies a file into the database, as one more draft. */
TRND_MUST_USE int blob_draft(store_t *store, blob_drafts_t *drafts, const char *name,
                             const char *path, trnd_error_t *error);

void blobs_adopt(txn_t *txn, const blob_drafts_t *drafts, int64_t item);

void blobs_discard(store_t *store, const blob_drafts_t *drafts);

/* Frees the space of blobs whose item was deleted. What it cannot free now, a later call does. */
void blobs_sweep(store_t *store);

/* For the daemon's start: frees the drafts that the last one left. */
void blobs_recover(store_t *store);

/* Reads one blob, from one thread at a time. It holds nothing of the database between reads. */
typedef struct blob_reader blob_reader_t;

/* NULL if the item has no blob of that name. */
blob_reader_t *blob_open(txn_t *txn, int64_t item, const char *name);

uint64_t blob_size(const blob_reader_t *reader);

/* While this is on, reads share one transaction, which halves the cost of small ones. Turn it off
 * before waiting for anything. */
void blob_burst(blob_reader_t *reader, bool on);

TRND_MUST_USE int blob_read(blob_reader_t *reader, uint64_t offset, size_t size, void *into,
                            trnd_error_t *error);

/* The same, for an export. */
table_bytes_t blob_as_table(blob_reader_t *reader);

/* The same, as a stream from the start. Close it before the reader. */
FILE *blob_as_file(blob_reader_t *reader);

/* Writes it all to a new file. */
TRND_MUST_USE int blob_save(blob_reader_t *reader, const char *path, trnd_error_t *error);

void blob_close(blob_reader_t *reader);

#endif

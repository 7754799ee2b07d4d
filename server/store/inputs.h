/* Stored inputs. Each is an item with three blobs. */
#ifndef TRND_STORE_INPUTS_H
#define TRND_STORE_INPUTS_H

#include "server/store/items.h"

#define INPUT_ORIGINAL "original" /* the user's file */
#define INPUT_PARSED "parsed"     /* its binary form, for jobs */
#define INPUT_TABLE "table"       /* a table file, for previews; a dataset needs none */

/* Ends with NULL. */
extern const char *const input_collections[];

/* The collection that holds inputs of this kind. */
const char *input_collection_of(trnd_input_kind_t kind);

/* What to read a file as, for one of input_collections. */
trnd_input_kind_t input_collection_kind(const char *collection);

/* An input on its way in. Empty when zeroed. */
typedef struct {
    json_t *facts; /* {kind, sha256, rows, samples, report}, and perhaps `origin` */
    blob_drafts_t blobs;
} input_draft_t;

/* Copies in the three files of these names from a folder. */
TRND_MUST_USE int input_draft_blobs(store_t *store, input_draft_t *draft, const char *folder,
                                    trnd_error_t *error);

/* Within a transaction. Returns its id. */
int64_t input_insert(txn_t *txn, item_new_t item, const input_draft_t *draft);

/* Makes the draft an input, and sets `*input` as input_show does. */
TRND_MUST_USE int input_add(store_t *store, item_new_t item, const input_draft_t *draft,
                            json_t **input, trnd_error_t *error);

TRND_MUST_USE int input_show(store_t *store, item_ref_t item, json_t **input, trnd_error_t *error);

TRND_MUST_USE int inputs_list(store_t *store, const item_filter_t *filter, json_t **list,
                              trnd_error_t *error);

#endif

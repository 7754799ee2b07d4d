#include "server/store/inputs.h"

#include "server/jobs/fields.h"
#include "server/jobs/params.h"

#define SELECT_INPUT(more)                                                                     \
    "SELECT " ITEM_COLUMNS ", collection, sha256, rows, samples, origin AS 'origin:json'" more \
    " FROM items JOIN inputs USING (id) WHERE id = ?"

const char *const input_collections[] = {"datasets", "networks",    "operons", "genomes",
                                         "models",   "annotations", NULL};

/* In the same order. The last takes every other kind. */
static const trnd_input_kind_t collection_kinds[] = {TRND_INPUT_EXPRESSION, TRND_INPUT_NETWORK,
                                                     TRND_INPUT_OPERONS,    TRND_INPUT_GENOME,
                                                     TRND_INPUT_MODEL,      TRND_INPUT_ANNOTATION};

const char *input_collection_of(trnd_input_kind_t kind)
{
    size_t i = 0;
    while (collection_kinds[i] != kind && collection_kinds[i] != TRND_INPUT_ANNOTATION) {
        i++;
    }
    return input_collections[i];
}

trnd_input_kind_t input_collection_kind(const char *collection)
{
    return collection_kinds[choice_index(input_collections, collection)];
}

int input_draft_blobs(store_t *store, input_draft_t *draft, const char *folder, trnd_error_t *error)
{
    static const char *const names[] = {INPUT_ORIGINAL, INPUT_PARSED, INPUT_TABLE};
    const bool is_dataset = g_str_equal(json_get_text(draft->facts, "kind"),
                                        trnd_input_kind_names[TRND_INPUT_EXPRESSION]);
    const size_t count = is_dataset ? 2 : 3;
    int ret = TRND_OK;
    for (size_t i = 0; ret == TRND_OK && i < count; i++) {
        const path_t path = path_in(folder, "%s", names[i]);
        ret = blob_draft(store, &draft->blobs, names[i], path.text, error);
    }
    return ret;
}

int64_t input_insert(txn_t *txn, item_new_t item, const input_draft_t *draft)
{
    const json_t *facts = draft->facts;
    const char *kind = json_get_text(facts, "kind");
    const char *collection = input_collection_of(choice_index(trnd_input_kind_names, kind));
    const int64_t id = item_insert(txn, item, collection, kind);
    item_fill(txn, id, &draft->blobs, item.quota);
    txn_run(txn, SQL("INSERT INTO inputs (id, sha256, rows, samples, origin, report) "
                     "VALUES (?, ?, ?, ?, ?, ?)",
                     {sql_integer(id), sql_json(json_object_get(facts, "sha256")),
                      sql_json(json_object_get(facts, "rows")),
                      sql_json(json_object_get(facts, "samples")),
                      sql_json(json_object_get(facts, "origin")),
                      sql_json(json_object_get(facts, "report"))}));
    return id;
}

static json_t *select_whole(txn_t *txn, int64_t id)
{
    return txn_row(txn, SQL(SELECT_INPUT(", report AS 'report:json'"), {sql_integer(id)}));
}

int input_add(store_t *store, item_new_t item, const input_draft_t *draft, json_t **input,
              trnd_error_t *error)
{
    txn_t txn = store_write(store, error);
    const int64_t id = input_insert(&txn, item, draft);
    return store_end_with(&txn, select_whole(&txn, id), input);
}

int input_show(store_t *store, item_ref_t item, json_t **input, trnd_error_t *error)
{
    txn_t txn = store_read(store, error);
    item_require_visible(&txn, item);
    return store_end_with(&txn, select_whole(&txn, item.id), input);
}

int inputs_list(store_t *store, const item_filter_t *filter, json_t **list, trnd_error_t *error)
{
    txn_t txn = store_read(store, error);
    int64_t total;
    json_t *inputs = items_select(&txn, filter, SELECT_INPUT(""), &total);
    return page_end(&txn, filter->page, total, inputs, list);
}

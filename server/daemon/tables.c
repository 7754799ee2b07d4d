#include "server/daemon/tables.h"

#include "server/daemon/intake.h"
#include "server/jobs/fields.h"
#include "server/jobs/input.h"
#include "server/store/queue.h"

/* The table of that name, among those that a job shows; or NULL. */
static const json_t *find_table(const json_t *job, const char *name)
{
    size_t i;
    const json_t *table;
    json_array_foreach (json_object_get(job, "tables"), i, table) {
        if (g_str_equal(json_get_text(table, "name"), name)) {
            return table;
        }
    }
    return NULL;
}

static int refuse_table(const json_t *job, const char *name, trnd_error_t *error)
{
    const char *state = json_get_text(job, "state");
    if (!g_str_equal(state, "succeeded")) {
        return TRND_FAIL(error, TRND_ERR_CONFLICT, "the job has no tables: its state is %s", state);
    }
    GString *names = g_string_new(NULL);
    size_t i;
    const json_t *table;
    json_array_foreach (json_object_get(job, "tables"), i, table) {
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", json_get_text(table, "name"));
    }
    const int ret = TRND_FAIL(error, TRND_ERR_NOT_FOUND,
                              "the job has no table called %.60s; it has: %s", name, names->str);
    g_string_free(names, TRUE);
    return ret;
}

int stored_export_open(stored_export_t *stored, store_t *store, item_ref_t item, const char *table,
                       const json_t *query, trnd_error_t *error)
{
    *stored = (stored_export_t){0};
    const bool is_dataset =
        g_str_equal(item.collection, input_collection_of(TRND_INPUT_EXPRESSION));
    int ret =
        item_open_blob(store, item, is_dataset ? INPUT_PARSED : table, &stored->reader, error);
    if (ret == TRND_ERR_NOT_FOUND && g_str_equal(item.collection, JOBS)) {
        json_t *job;
        ret = queue_show(store, item, &job, error);
        if (ret == TRND_OK) {
            ret = refuse_table(job, table, error);
        }
        json_decref(job);
    }
    if (ret == TRND_OK) {
        blob_burst(stored->reader, true);
        table_bytes_t bytes = blob_as_table(stored->reader);
        ret = is_dataset ? input_find_matrix(&bytes, error) : TRND_OK;
        if (ret == TRND_OK) {
            ret = export_open(&stored->export, bytes, query, error);
        }
        blob_burst(stored->reader, false);
    }
    return ret;
}

int stored_export_read(stored_export_t *stored, char *buffer, size_t size, size_t *filled,
                       trnd_error_t *error)
{
    blob_burst(stored->reader, true);
    const int ret = export_read(stored->export, buffer, size, filled, error);
    blob_burst(stored->reader, false);
    return ret;
}

void stored_export_close(stored_export_t *stored)
{
    g_clear_pointer(&stored->export, export_free);
    g_clear_pointer(&stored->reader, blob_close);
}

/* A table of links is one that can be exported as a graph. */
static bool has_links(const json_t *table)
{
    size_t i;
    const json_t *format;
    json_array_foreach (json_object_get(table, "formats"), i, format) {
        if (g_strcmp0(json_string_value(format), "sif") == 0) {
            return true;
        }
    }
    return false;
}

static int spool_links(intake_t *intake, item_ref_t job, const char *table, const json_t *query,
                       trnd_error_t *error)
{
    json_t *as_tsv = json_deep_copy(query);
    json_object_set_new(as_tsv, "format", json_string("tsv"));
    stored_export_t stored;
    int ret = stored_export_open(&stored, intake->daemon->store, job, table, as_tsv, error);
    char buffer[1 << 16];
    for (size_t filled = 1; ret == TRND_OK && filled > 0;) {
        ret = stored_export_read(&stored, buffer, sizeof buffer, &filled, error);
        if (ret == TRND_OK) {
            ret = intake_write(intake, buffer, filled, error);
        }
    }
    stored_export_close(&stored);
    json_decref(as_tsv);
    return ret;
}

int tables_save_network(const daemon_t *daemon, item_ref_t job, const char *table,
                        const json_t *query, const char *name, json_t **network,
                        trnd_error_t *error)
{
    json_t *shown;
    intake_t intake = {0};
    int ret = queue_show(daemon->store, job, &shown, error);
    if (ret == TRND_OK && find_table(shown, table) == NULL) {
        ret = refuse_table(shown, table, error);
    } else if (ret == TRND_OK && !has_links(find_table(shown, table))) {
        ret = TRND_FAIL_FIELD(error, "table", "%s is not a table of links", table);
    }
    if (ret == TRND_OK) {
        ret = intake_begin(&intake, daemon, job.user, 0, error);
    }
    if (ret == TRND_OK) {
        ret = spool_links(&intake, job, table, query, error);
    }
    if (ret == TRND_OK) {
        char *own_name = g_strdup_printf("links of %s", json_get_text(shown, "name"));
        const intake_order_t order = {
            .item = daemon_new_item(daemon, job.user, name != NULL ? name : own_name),
            .kind = TRND_INPUT_NETWORK,
            .origin = queue_origin(job.id, shown, table),
        };
        json_object_set_new(order.origin, "query", json_deep_copy(query));
        ret = intake_finish(&intake, &order, network, error);
        json_decref(order.origin);
        g_free(own_name);
    }
    intake_free(&intake);
    json_decref(shown);
    return ret;
}

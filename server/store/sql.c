#include "server/store/sql.h"

#include <glib.h>
#include <sqlite3.h>
#include <string.h>

/* Writers take turns by a lock of our own, so SQLite waits only for a recovery or a checkpoint. */
enum {
    BUSY_MILLISECONDS = 10000
};

struct connection {
    sqlite3 *sqlite;
    GHashTable *prepared; /* statements by their text */
};

static void check(txn_t *txn, int result)
{
    sqlite3 *sqlite = txn->connection->sqlite;
    switch (result) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
        break;
    case SQLITE_FULL:
        TXN_REFUSE(txn, TRND_ERR_DISK_FULL, "the disk is full: nothing was stored");
        break;
    case SQLITE_NOTADB:
    case SQLITE_CORRUPT:
        TXN_REFUSE(txn, TRND_ERR_SYSTEM, "the file is damaged, or is not a database of trnd");
        break;
    default:
        TXN_REFUSE(txn, TRND_ERR_SYSTEM, "the database failed: %s", sqlite3_errmsg(sqlite));
    }
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

/* fold(TEXT), to compare without letter case. SQLite's own lower() knows only ASCII. */
static void fold(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    const char *text = (const char *)sqlite3_value_text(values[0]);
    sqlite3_result_text(context, text != NULL ? g_utf8_casefold(text, -1) : NULL, -1, g_free);
}

void txn_connect(txn_t *txn, const char *path, bool writable)
{
    if (txn->ret != TRND_OK) {
        return;
    }
    const int mode = writable ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    txn->connection = g_new0(connection_t, 1);
    txn->connection->prepared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize);
    check(txn, sqlite3_open_v2(path, &txn->connection->sqlite, mode | SQLITE_OPEN_NOMUTEX, NULL));
    if (txn->ret == TRND_OK) {
        sqlite3_busy_timeout(txn->connection->sqlite, BUSY_MILLISECONDS);
        sqlite3_create_function(txn->connection->sqlite, "fold", 1,
                                SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, fold, NULL, NULL);
    } else {
        txn_disconnect(txn);
    }
}

void txn_disconnect(txn_t *txn)
{
    if (txn->connection != NULL) {
        g_hash_table_unref(txn->connection->prepared);
        sqlite3_close(txn->connection->sqlite);
        g_free(txn->connection);
        txn->connection = NULL;
    }
}

void txn_finish(txn_t *txn)
{
    txn_run(txn, SQL("COMMIT"));
    if (txn->connection != NULL && !sqlite3_get_autocommit(txn->connection->sqlite)) {
        sqlite3_exec(txn->connection->sqlite, "ROLLBACK", NULL, NULL, NULL);
    }
}

void txn_script(txn_t *txn, const char *script)
{
    if (txn->ret == TRND_OK) {
        check(txn, sqlite3_exec(txn->connection->sqlite, script, NULL, NULL, NULL));
    }
}

static int bind_json(sqlite3_stmt *statement, int place, const json_t *json)
{
    if (json_is_object(json) || json_is_array(json)) {
        char *text = json_dumps(json, JSON_COMPACT);
        return text != NULL ? sqlite3_bind_text(statement, place, text, -1, free) : SQLITE_NOMEM;
    }
    if (json_is_integer(json) || json_is_boolean(json)) {
        return sqlite3_bind_int64(statement, place, json_is_true(json) + json_integer_value(json));
    }
    return sqlite3_bind_text(statement, place, json_string_value(json), -1, SQLITE_STATIC);
}

static int bind(sqlite3_stmt *statement, int place, const sql_value_t *value)
{
    switch (value->type) {
    case SQL_INTEGER:
        return sqlite3_bind_int64(statement, place, value->integer);
    case SQL_TEXT:
        return sqlite3_bind_text(statement, place, value->data, -1, SQLITE_STATIC);
    case SQL_BYTES:
        return sqlite3_bind_blob(statement, place, value->data, (int)value->integer, SQLITE_STATIC);
    default:
        return bind_json(statement, place, value->data);
    }
}

/* NULL if the transaction has failed. */
static sqlite3_stmt *start(txn_t *txn, const sql_t *sql)
{
    if (txn->ret != TRND_OK) {
        return NULL;
    }
    connection_t *connection = txn->connection;
    sqlite3_stmt *statement = g_hash_table_lookup(connection->prepared, sql->text);
    if (statement == NULL) {
        check(txn, sqlite3_prepare_v2(connection->sqlite, sql->text, -1, &statement, NULL));
        if (statement == NULL) {
            return NULL;
        }
        g_hash_table_insert(connection->prepared, g_strdup(sql->text), statement);
    }
    for (int i = 0; i < sqlite3_bind_parameter_count(statement); i++) {
        check(txn, bind(statement, i + 1, &sql->values[i]));
    }
    return statement;
}

static bool next_row(txn_t *txn, sqlite3_stmt *statement)
{
    if (txn->ret != TRND_OK) {
        return false;
    }
    const int result = sqlite3_step(statement);
    check(txn, result);
    return result == SQLITE_ROW;
}

static void stop(txn_t *txn, sqlite3_stmt *statement)
{
    if (statement != NULL) {
        check(txn, sqlite3_reset(statement));
        sqlite3_clear_bindings(statement);
    }
}

int64_t txn_run(txn_t *txn, const sql_t *sql)
{
    txn_integer(txn, sql);
    return txn->ret == TRND_OK ? sqlite3_changes(txn->connection->sqlite) : 0;
}

int64_t txn_integer(txn_t *txn, const sql_t *sql)
{
    sqlite3_stmt *statement = start(txn, sql);
    const int64_t integer = next_row(txn, statement) ? sqlite3_column_int64(statement, 0) : 0;
    stop(txn, statement);
    return integer;
}

size_t txn_bytes(txn_t *txn, const sql_t *sql, void *into, size_t size)
{
    sqlite3_stmt *statement = start(txn, sql);
    const void *bytes = next_row(txn, statement) ? sqlite3_column_blob(statement, 0) : NULL;
    size_t copied = 0;
    if (bytes != NULL) {
        copied = MIN(size, (size_t)sqlite3_column_bytes(statement, 0));
        memcpy(into, bytes, copied);
    }
    stop(txn, statement);
    return copied;
}

static json_t *column_value(sqlite3_stmt *statement, int column, const char *type)
{
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_NULL:
        return json_null();
    case SQLITE_INTEGER: {
        const int64_t integer = sqlite3_column_int64(statement, column);
        return g_str_equal(type, ":boolean") ? json_boolean(integer) : json_integer(integer);
    }
    default: {
        const char *text = (const char *)sqlite3_column_text(statement, column);
        return g_str_equal(type, ":json") ? json_loads(text, 0, NULL) : json_string(text);
    }
    }
}

json_t *txn_rows(txn_t *txn, const sql_t *sql)
{
    json_t *rows = json_array();
    sqlite3_stmt *statement = start(txn, sql);
    while (next_row(txn, statement)) {
        json_t *row = json_object();
        for (int column = 0; column < sqlite3_column_count(statement); column++) {
            const char *name = sqlite3_column_name(statement, column);
            const size_t length = strcspn(name, ":");
            json_object_setn_new(row, name, length, column_value(statement, column, name + length));
        }
        json_array_append_new(rows, row);
    }
    stop(txn, statement);
    return rows;
}

json_t *txn_row(txn_t *txn, const sql_t *sql)
{
    json_t *rows = txn_rows(txn, sql);
    json_t *row = json_incref(json_array_get(rows, 0));
    json_decref(rows);
    return row;
}

/* Statements on one connection to SQLite, with rows as JSON.
 *
 * A transaction keeps its first failure, after which every statement does nothing and gives 0 or
 * NULL. So it reads straight down, and is checked once, at its end:
 *
 *     txn_t txn = store_write(store, error);
 *     if (txn_integer(&txn, SQL("SELECT 1 FROM users WHERE name = ?", {sql_text(name)}))) {
 *         TXN_REFUSE(&txn, TRND_ERR_CONFLICT, "there is such a user already");
 *     }
 *     txn_run(&txn, SQL("INSERT ...", {sql_text(name), sql_integer(admin)}));
 *     return store_end(&txn);
 */
#ifndef TRND_STORE_SQL_H
#define TRND_STORE_SQL_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "core/base/error.h"

/* For one thread at a time. It keeps each statement that it has prepared. */
typedef struct connection connection_t;

typedef struct {
    struct store *store; /* that lent the connection, if one did */
    connection_t *connection;
    int ret;
    trnd_error_t *error;
} txn_t;

typedef struct {
    enum {
        SQL_INTEGER,
        SQL_TEXT,
        SQL_BYTES,
        SQL_JSON,
    } type;
    int64_t integer;  /* or the number of bytes */
    const void *data; /* NULL binds NULL */
} sql_value_t;

/* Users' text goes in `values`, never in `text`. */
typedef struct {
    const char *text;
    sql_value_t values[10];
} sql_t;

#define SQL(...) (&(const sql_t){.text = __VA_ARGS__})

/* Times are stored as RFC 3339 text, which sorts in their order. */
#define SQL_TIME(modifier) "strftime('%Y-%m-%dT%H:%M:%fZ', 'now', " modifier ")"
#define SQL_NOW SQL_TIME("'0 seconds'")

static inline sql_value_t sql_integer(int64_t integer)
{
    return (sql_value_t){SQL_INTEGER, integer, NULL};
}

static inline sql_value_t sql_text(const char *text)
{
    return (sql_value_t){SQL_TEXT, 0, text};
}

static inline sql_value_t sql_bytes(const void *bytes, size_t size)
{
    return (sql_value_t){SQL_BYTES, (int64_t)size, bytes};
}

/* An object or an array is bound as its text; anything else, as the value that it stands for. */
static inline sql_value_t sql_json(const json_t *json)
{
    return (sql_value_t){SQL_JSON, 0, json};
}

/* Sets txn->connection. With `writable`, a file that does not exist is made. */
void txn_connect(txn_t *txn, const char *path, bool writable);

/* Closes txn->connection, if there is one. */
void txn_disconnect(txn_t *txn);

/* Commits, or after a failure rolls back. */
void txn_finish(txn_t *txn);

/* Runs statements that have no values, and keeps none of them prepared. */
void txn_script(txn_t *txn, const char *script);

/* Returns how many rows it changed. */
int64_t txn_run(txn_t *txn, const sql_t *sql);

/* The first column of the first row; 0 if there is none. */
int64_t txn_integer(txn_t *txn, const sql_t *sql);

/* Copies up to `size` bytes of the same, and returns how many. */
size_t txn_bytes(txn_t *txn, const sql_t *sql, void *into, size_t size);

/* An array with an object for each row. A column named "key:boolean" or "key:json" gives a value of
 * that type under "key". */
json_t *txn_rows(txn_t *txn, const sql_t *sql);

/* The first of those, or NULL. */
json_t *txn_row(txn_t *txn, const sql_t *sql);

/* Fails the transaction, unless it has failed already. */
#define TXN_REFUSE(txn, code, ...) \
    ((void)((txn)->ret == TRND_OK && ((txn)->ret = TRND_FAIL((txn)->error, code, __VA_ARGS__))))

#endif

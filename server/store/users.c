#include "server/store/users.h"

#include <glib.h>
#include <inttypes.h>

#include "server/store/tokens.h"

#define SELECT_USERS                                                                      \
    "SELECT id, name, admin AS 'admin:boolean', disabled AS 'disabled:boolean', created," \
    " (SELECT coalesce(sum(bytes), 0) FROM items WHERE owner = users.id) AS bytes FROM users "

static bool is_valid_name(const char *name)
{
    return g_regex_match_simple("^\\w[\\w.@-]{0,63}$", name, G_REGEX_DOLLAR_ENDONLY, 0);
}

static int64_t id_of(txn_t *txn, const char *name)
{
    return txn_integer(txn, SQL("SELECT id FROM users WHERE name = ?", {sql_text(name)}));
}

static int64_t insert(txn_t *txn, const char *name, bool admin)
{
    return txn_integer(txn, SQL("INSERT INTO users (name, admin, created) "
                                "VALUES (?, ?, " SQL_NOW ") RETURNING id",
                                {sql_text(name), sql_integer(admin)}));
}

int user_add(store_t *store, const char *name, bool admin, json_t **user, trnd_error_t *error)
{
    if (!g_utf8_validate(name, -1, NULL) || !is_valid_name(name)) {
        return TRND_FAIL_FIELD(error, "name",
                               "a user's name is up to 64 letters, digits and the signs _ . @ -, "
                               "and starts with a letter or a digit");
    }
    txn_t txn = store_write(store, error);
    if (id_of(&txn, name) != 0) {
        TXN_REFUSE(&txn, TRND_ERR_CONFLICT, "there is a user called %s already", name);
    }
    const int64_t id = insert(&txn, name, admin);
    json_t *token = token_insert(&txn, id, "first token");
    json_t *added = json_pack("{sI ss sb sO}", "id", (json_int_t)id, "name", name, "admin", admin,
                              "token", json_object_get(token, "token"));
    json_decref(token);
    return store_end_with(&txn, added, user);
}

int user_find(store_t *store, const char *name, int64_t *id, trnd_error_t *error)
{
    txn_t txn = store_read(store, error);
    *id = id_of(&txn, name);
    if (*id == 0) {
        TXN_REFUSE(&txn, TRND_ERR_INPUT, "there is no user called %s", name);
    }
    return store_end(&txn);
}

int user_show(store_t *store, int64_t id, json_t **user, trnd_error_t *error)
{
    txn_t txn = store_read(store, error);
    json_t *row = txn_row(&txn, SQL(SELECT_USERS "WHERE id = ?", {sql_integer(id)}));
    if (row == NULL) {
        TXN_REFUSE(&txn, TRND_ERR_NOT_FOUND, "there is no user %" PRId64, id);
    }
    return store_end_with(&txn, row, user);
}

int users_list(store_t *store, page_t page, json_t **list, trnd_error_t *error)
{
    txn_t txn = store_read(store, error);
    const int64_t total = txn_integer(&txn, SQL("SELECT count(*) FROM users"));
    json_t *users = txn_rows(&txn, SQL(SELECT_USERS "ORDER BY id DESC LIMIT ? OFFSET ?",
                                       {sql_integer(page.limit), sql_integer(page.offset)}));
    return page_end(&txn, page, total, users, list);
}

int user_change(store_t *store, int64_t id, const json_t *change, trnd_error_t *error)
{
    txn_t txn = store_write(store, error);
    txn_run(&txn, SQL("UPDATE users SET admin = coalesce(?, admin), "
                      "disabled = coalesce(?, disabled) WHERE id = ?",
                      {sql_json(json_object_get(change, "admin")),
                       sql_json(json_object_get(change, "disabled")), sql_integer(id)}));
    if (!txn_integer(&txn, SQL("SELECT 1 FROM users WHERE admin AND NOT disabled"))) {
        TXN_REFUSE(&txn, TRND_ERR_CONFLICT, "that would leave no admin: make another one first");
    }
    return store_end(&txn);
}

int user_find_founder(store_t *store, const char *name, int64_t *id, trnd_error_t *error)
{
    txn_t txn = store_write(store, error);
    *id = 0;
    if (!txn_integer(&txn, SQL("SELECT seq FROM sqlite_sequence WHERE name = 'tokens'"))) {
        *id = txn_integer(&txn, SQL("SELECT min(id) FROM users"));
        if (*id == 0) {
            *id = insert(&txn, is_valid_name(name) ? name : "admin", true);
        }
    }
    return store_end(&txn);
}

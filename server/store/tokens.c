#include "server/store/tokens.h"

#include <inttypes.h>
#include <sodium.h>
#include <string.h>

#include "server/jobs/fields.h"

/* Lets a scanner for leaked secrets know one when it sees one. */
#define PREFIX "trnd_"
#define CODE_LIFE "'1 day'"
#define BASE64 sodium_base64_VARIANT_URLSAFE_NO_PADDING

enum {
    RANDOM_BYTES = 32
};

typedef struct {
    char text[sizeof PREFIX + sodium_base64_ENCODED_LEN(RANDOM_BYTES, BASE64)];
} secret_t;

typedef struct {
    unsigned char bytes[crypto_generichash_BYTES];
} hash_t;

static secret_t new_secret(void)
{
    unsigned char random[RANDOM_BYTES];
    randombytes_buf(random, sizeof random);
    secret_t secret = {PREFIX};
    sodium_bin2base64(secret.text + strlen(PREFIX), sizeof secret.text - strlen(PREFIX), random,
                      sizeof random, BASE64);
    return secret;
}

static sql_value_t hashed(const char *secret, hash_t *hash)
{
    crypto_generichash(hash->bytes, sizeof hash->bytes, (const unsigned char *)secret,
                       strlen(secret), NULL, 0);
    return sql_bytes(hash->bytes, sizeof hash->bytes);
}

json_t *token_insert(txn_t *txn, int64_t user, const char *name)
{
    const secret_t secret = new_secret();
    hash_t hash;
    json_t *token =
        txn_row(txn, SQL("INSERT INTO tokens (user, name, hash, created) "
                         "VALUES (?, ?, ?, " SQL_NOW ") RETURNING id, name, created",
                         {sql_integer(user), sql_text(name), hashed(secret.text, &hash)}));
    json_object_set_new(token, "token", json_string(secret.text));
    return token;
}

int token_make(store_t *store, int64_t user, const char *name, json_t **token, trnd_error_t *error)
{
    txn_t txn = store_write(store, error);
    return store_end_with(&txn, token_insert(&txn, user, name), token);
}

int token_identify(store_t *store, const char *secret, caller_t *caller, trnd_error_t *error)
{
    hash_t hash;
    txn_t txn = store_read(store, error);
    json_t *row = txn_row(&txn, SQL("SELECT user, tokens.id, admin FROM tokens JOIN users "
                                    "ON users.id = user WHERE hash = ? AND NOT disabled",
                                    {hashed(secret, &hash)}));
    if (row == NULL) {
        TXN_REFUSE(&txn, TRND_ERR_UNKNOWN_USER, "the token is not valid, or has been revoked");
    }
    *caller = (caller_t){.user = json_get_integer(row, "user"),
                         .token = json_get_integer(row, "id"),
                         .admin = json_get_integer(row, "admin") != 0};
    json_decref(row);
    return store_end(&txn);
}

int tokens_list(store_t *store, int64_t user, page_t page, json_t **list, trnd_error_t *error)
{
    txn_t txn = store_read(store, error);
    const int64_t total =
        txn_integer(&txn, SQL("SELECT count(*) FROM tokens WHERE user = ?", {sql_integer(user)}));
    json_t *tokens =
        txn_rows(&txn, SQL("SELECT id, name, created FROM tokens WHERE user = ? "
                           "ORDER BY id DESC LIMIT ? OFFSET ?",
                           {sql_integer(user), sql_integer(page.limit), sql_integer(page.offset)}));
    return page_end(&txn, page, total, tokens, list);
}

int token_revoke(store_t *store, int64_t user, int64_t id, trnd_error_t *error)
{
    txn_t txn = store_write(store, error);
    if (!txn_run(&txn, SQL("DELETE FROM tokens WHERE id = ? AND user = ?",
                           {sql_integer(id), sql_integer(user)}))) {
        TXN_REFUSE(&txn, TRND_ERR_NOT_FOUND, "you have no token %" PRId64, id);
    }
    return store_end(&txn);
}

int sign_in_link_make(store_t *store, int64_t user, json_t **link, trnd_error_t *error)
{
    const secret_t code = new_secret();
    hash_t hash;
    txn_t txn = store_write(store, error);
    txn_run(&txn, SQL("DELETE FROM sign_in_codes WHERE expires <= " SQL_NOW));
    json_t *row = txn_row(&txn, SQL("INSERT INTO sign_in_codes "
                                    "VALUES (?, ?, " SQL_TIME(CODE_LIFE) ") RETURNING expires",
                                    {hashed(code.text, &hash), sql_integer(user)}));
    json_object_set_new(row, "code", json_string(code.text));
    /* In the fragment, which a browser sends to no server, so it reaches no proxy's log. */
    json_object_set_new(row, "link", json_sprintf("#sign-in=%s", code.text));
    return store_end_with(&txn, row, link);
}

int sign_in(store_t *store, const char *code, json_t **token, trnd_error_t *error)
{
    hash_t hash;
    txn_t txn = store_write(store, error);
    const int64_t user =
        txn_integer(&txn, SQL("DELETE FROM sign_in_codes WHERE hash = ? AND expires > " SQL_NOW
                              " AND user IN (SELECT id FROM users WHERE NOT disabled) "
                              "RETURNING user",
                              {hashed(code, &hash)}));
    if (user == 0) {
        TXN_REFUSE(&txn, TRND_ERR_UNKNOWN_USER,
                   "this sign-in link has been used or has expired: `trnd user link NAME` on the "
                   "server makes a new one");
    }
    return store_end_with(&txn, token_insert(&txn, user, "browser"), token);
}

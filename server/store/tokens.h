/* Who is asking. A token lasts until it is revoked; a sign-in code buys one token, once.
 *
 * Both are 256 random bits, and only their hashes are stored: the database and its backups let
 * nobody in. Secrets that long cannot be guessed, so a quick hash is enough.
 */
#ifndef TRND_STORE_TOKENS_H
#define TRND_STORE_TOKENS_H

#include "server/store/page.h"

typedef struct {
    int64_t user;
    int64_t token;
    bool admin;
} caller_t;

/* Makes {id, name, created, token}. This is the only time that the secret is known. */
TRND_MUST_USE int token_make(store_t *store, int64_t user, const char *name, json_t **token,
                             trnd_error_t *error);

/* The same, within a transaction. */
json_t *token_insert(txn_t *txn, int64_t user, const char *name);

TRND_MUST_USE int token_identify(store_t *store, const char *secret, caller_t *caller,
                                 trnd_error_t *error);

TRND_MUST_USE int tokens_list(store_t *store, int64_t user, page_t page, json_t **list,
                              trnd_error_t *error);

TRND_MUST_USE int token_revoke(store_t *store, int64_t user, int64_t id, trnd_error_t *error);

/* Makes {code, link, expires}, where `link` follows the page's address. */
TRND_MUST_USE int sign_in_link_make(store_t *store, int64_t user, json_t **link,
                                    trnd_error_t *error);

/* Spends a code, and makes a token as token_make does. */
TRND_MUST_USE int sign_in(store_t *store, const char *code, json_t **token, trnd_error_t *error);

#endif

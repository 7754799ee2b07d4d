/* The lab's members. Records are JSON, in the shapes of schema/openapi.json. */
#ifndef TRND_STORE_USERS_H
#define TRND_STORE_USERS_H

#include "server/store/page.h"

/* Adds a user with a first token, and sets `*user` to {id, name, admin, token}. */
TRND_MUST_USE int user_add(store_t *store, const char *name, bool admin, json_t **user,
                           trnd_error_t *error);

TRND_MUST_USE int user_find(store_t *store, const char *name, int64_t *id, trnd_error_t *error);

TRND_MUST_USE int user_show(store_t *store, int64_t id, json_t **user, trnd_error_t *error);

TRND_MUST_USE int users_list(store_t *store, page_t page, json_t **list, trnd_error_t *error);

/* `change` may have `admin` and `disabled`. The last admin is not let go. */
TRND_MUST_USE int user_change(store_t *store, int64_t id, const json_t *change,
                              trnd_error_t *error);

/* For a daemon's first start. If nobody has ever had a token, sets `*id` to the first user, who is
 * added as an admin called `name` if there is none; otherwise, to 0. */
TRND_MUST_USE int user_find_founder(store_t *store, const char *name, int64_t *id,
                                    trnd_error_t *error);

#endif

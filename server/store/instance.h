/* What the database knows of the installation itself. */
#ifndef TRND_STORE_INSTANCE_H
#define TRND_STORE_INSTANCE_H

#include "server/store/store.h"

/* {id, url}: a random name, and where the page was last served, which may be null. */
TRND_MUST_USE int instance_show(store_t *store, json_t **instance, trnd_error_t *error);

TRND_MUST_USE int instance_set_url(store_t *store, const char *url, trnd_error_t *error);

#endif

#include "server/store/instance.h"

int instance_show(store_t *store, json_t **instance, trnd_error_t *error)
{
    txn_t txn = store_read(store, error);
    return store_end_with(&txn, txn_row(&txn, SQL("SELECT id, url FROM instance")), instance);
}

int instance_set_url(store_t *store, const char *url, trnd_error_t *error)
{
    txn_t txn = store_write_lazily(store, error);
    txn_run(&txn, SQL("UPDATE instance SET url = ?1 WHERE url IS NOT ?1", {sql_text(url)}));
    return store_end(&txn);
}

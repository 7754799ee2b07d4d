#include "server/store/schema.h"

#include <glib.h>
#include <inttypes.h>

enum {
    APPLICATION_ID = 0x74726e64
};

static const char *const migrations[] = {
#include "migrations.inc"
};

static const int64_t LATEST = G_N_ELEMENTS(migrations);

int64_t schema_check(txn_t *txn)
{
    const int64_t version = txn_integer(txn, SQL("PRAGMA user_version"));
    const bool empty = version == 0 && !txn_integer(txn, SQL("SELECT count(*) FROM sqlite_schema"));
    if (version > LATEST) {
        TXN_REFUSE(txn, TRND_ERR_INPUT,
                   "the database is from a newer trnd (schema version %" PRId64
                   "; this one knows %" PRId64 "), and was left untouched: upgrade trnd",
                   version, LATEST);
    } else if (!empty &&
               (version < 1 || txn_integer(txn, SQL("PRAGMA application_id")) != APPLICATION_ID)) {
        TXN_REFUSE(txn, TRND_ERR_INPUT, "the file is not a database of trnd");
    }
    return version;
}

void schema_migrate(txn_t *txn)
{
    for (int64_t version = schema_check(txn); txn->ret == TRND_OK && version < LATEST; version++) {
        char *mark = g_strdup_printf("PRAGMA user_version = %" PRId64, version + 1);
        txn_script(txn, "BEGIN IMMEDIATE");
        txn_script(txn, migrations[version]);
        txn_script(txn, mark);
        txn_finish(txn);
        g_free(mark);
    }
}

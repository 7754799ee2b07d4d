/* The database's version, which is the number of migrations in schema/ that it has had. */
#ifndef TRND_STORE_SCHEMA_H
#define TRND_STORE_SCHEMA_H

#include "server/store/sql.h"

/* Refuses another program's database, or a newer trnd's, and changes nothing. Returns the version,
 * which is 0 for an empty file. */
int64_t schema_check(txn_t *txn);

/* Brings a connection's database up to date, in one transaction for each migration. */
void schema_migrate(txn_t *txn);

#endif

/* A backup is one file: the whole database as it was at one moment. */
#ifndef TRND_STORE_BACKUP_H
#define TRND_STORE_BACKUP_H

#include "server/system/files.h"

/* Works while the daemon serves. It replaces an earlier backup, once the new one is whole, but no
 * other file. */
TRND_MUST_USE int backup_write(const char *data_folder, const char *file, trnd_error_t *error);

/* Refused while a daemon serves the folder. A database that the folder has is not lost: it moves
 * into a new folder, `*replaced`, which is empty if there was none. */
TRND_MUST_USE int backup_restore(const char *data_folder, const char *file, path_t *replaced,
                                 trnd_error_t *error);

#endif

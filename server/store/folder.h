/* The data folder, and the locks by which processes share it. The kernel drops a lock when its
 * process dies, so none is ever stale. */
#ifndef TRND_STORE_FOLDER_H
#define TRND_STORE_FOLDER_H

#include <stdint.h>

#include "server/system/files.h"

#define DATA_FOLDER_DATABASE "trnd.db"

/* One to a process, whose threads share its locks. */
typedef struct {
    path_t path;
    path_t database;
    int locks;
} data_folder_t;

/* Makes the folder if need be. From here on the process makes files for its user alone. Close
 * `folder` whatever the outcome. */
TRND_MUST_USE int data_folder_open(data_folder_t *folder, const char *path, trnd_error_t *error);

/* Refuses a folder that has no database. */
TRND_MUST_USE int data_folder_require(const char *path, trnd_error_t *error);

/* Keeps any other daemon, or a restore, out of the folder until it is closed. */
TRND_MUST_USE int data_folder_occupy(const data_folder_t *folder, trnd_error_t *error);

/* Waits until no other process is writing to the database. */
TRND_MUST_USE int data_folder_start_writing(const data_folder_t *folder, trnd_error_t *error);
void data_folder_stop_writing(const data_folder_t *folder);

/* Refuses to store this much if it would leave the disk with no room for deleting, which has to
 * write before it frees. */
TRND_MUST_USE int data_folder_check_room(const data_folder_t *folder, uint64_t bytes,
                                         trnd_error_t *error);

/* Against a disk that something else fills, a few megabytes of it are held whenever there is room.
 * This lets them go. */
void data_folder_release_reserve(const data_folder_t *folder);

void data_folder_close(data_folder_t *folder);

#endif

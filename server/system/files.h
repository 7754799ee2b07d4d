/* Small chores with files and folders. Errors name a file without its folder: users see them. */
#ifndef TRND_SYSTEM_FILES_H
#define TRND_SYSTEM_FILES_H

#include <jansson.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

#include "core/base/error.h"

/* Passed by value, so that there is nothing to free. One that was cut short is still too long for
 * the system, which refuses it. */
typedef struct {
    char text[PATH_MAX + 1];
} path_t;

/* FOLDER/NAME, where the name is formatted. */
path_t path_in(const char *folder, const char *format, ...) TRND_PRINTF(2);

/* Of this program's executable. */
path_t path_of_program(void);

bool file_exists(const char *path);

/* Like fopen. Sets `*file` to NULL on failure. */
TRND_MUST_USE int file_open(FILE **file, const char *path, const char *mode, trnd_error_t *error);

/* Closes a file that was written to, or NULL. Returns `ret` unless that is TRND_OK and some write
 * has failed. After any failure it removes the file, which on a full disk makes room to say so. */
TRND_MUST_USE int file_close(FILE *file, const char *path, int ret, trnd_error_t *error);

/* Others see the whole file or none. */
TRND_MUST_USE int file_write_json(const char *path, const json_t *json, trnd_error_t *error);

TRND_MUST_USE int file_read_json(const char *path, json_t **json, trnd_error_t *error);

/* Renames a file and returns once both its content and its new name are on the disk. */
TRND_MUST_USE int file_install(const char *from, const char *to, trnd_error_t *error);

/* Makes a folder, and its parents, for their owner alone. It may exist already. */
TRND_MUST_USE int folder_make(const char *path, trnd_error_t *error);

/* Makes a new folder within `parent`. On failure `*folder` is empty. */
TRND_MUST_USE int folder_make_temporary(path_t *folder, const char *parent, trnd_error_t *error);

/* Removes what it can of a folder and all within it. */
void folder_remove(const char *path);

#endif

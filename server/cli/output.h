/* A folder of files that a command writes: all of them appear, or none does. */
#ifndef TRND_CLI_OUTPUT_H
#define TRND_CLI_OUTPUT_H

#include <pthread.h>

#include "core/base/context.h"
#include "core/base/table.h"
#include "server/system/files.h"

/* Empty when zeroed. */
typedef struct {
    const char *folder;
    bool made_folder;
    path_t staging;       /* a hidden folder within it, which holds the files until the end */
    GPtrArray *names;     /* of those files */
    pthread_mutex_t lock; /* of `staging` and `names` */
} output_t;

/* Makes the folder if need be. Free `output` whatever the outcome. */
TRND_MUST_USE int output_open(output_t *output, const char *folder, trnd_error_t *error);

/* Writes NAME with the format's extension. Threads may write different files at once. */
TRND_MUST_USE int output_table(output_t *output, const char *name, const trnd_table_t *table,
                               const char *format, trnd_context_t *context);

TRND_MUST_USE int output_text(output_t *output, const char *file_name, const char *text,
                              trnd_error_t *error);

/* Whether finishing would replace the file at `path`. */
bool output_replaces(const output_t *output, const char *path);

/* Moves the files into place, in the order in which they were written. */
TRND_MUST_USE int output_finish(output_t *output, trnd_error_t *error);

/* Removes whatever was not finished. */
void output_free(output_t *output);

#endif

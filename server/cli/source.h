/* An input that the command line names. */
#ifndef TRND_CLI_SOURCE_H
#define TRND_CLI_SOURCE_H

#include "server/jobs/input.h"

/* Adds input_params to a command's list, which must have room. */
void source_add_options(param_t *params);

/* Moves input_params out of a command's options, into a new object. */
json_t *source_take_options(json_t *options);

typedef struct {
    const char *word; /* a path, a pipe such as /dev/stdin, or WORKBOOK#SHEET */
    trnd_input_kind_t kind;
    const json_t *options;
    size_t threads;
    trnd_input_t *input; /* to fill; free it whatever the outcome */
    char *sha256;        /* to fill, or NULL */
} source_t;

/* Reads the file under the default limits. An error starts with its path. */
TRND_MUST_USE int source_read(const source_t *source, trnd_error_t *error);

#endif

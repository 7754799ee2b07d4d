/* An input that the command line names. */
#ifndef TRND_CLI_SOURCE_H
#define TRND_CLI_SOURCE_H

#include "server/jobs/input.h"

/* Moves input_params out of a command's options, into a new object. */
json_t *source_take_options(json_t *options);

/* As input_read, under the default limits and with the path in any error. `word` is a path, a pipe
 * such as /dev/stdin, or WORKBOOK#SHEET. */
TRND_MUST_USE int source_read(trnd_input_t *input, const char *word, trnd_input_kind_t kind,
                              const json_t *options, char sha256[JOB_HASH_SIZE],
                              trnd_error_t *error);

#endif

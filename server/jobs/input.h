/* A user's file on its way to a job: read once, then kept in a binary form. */
#ifndef TRND_JOBS_INPUT_H
#define TRND_JOBS_INPUT_H

#include <stdio.h>

#include "core/read/input.h"
#include "server/export/table_file.h"
#include "server/jobs/job.h"
#include "server/jobs/kind.h"

/* What a user may say about how to read a file: `scale`, `rows`, `sheet` and `decimal`. They are
 * query parameters of an upload and options of `trnd run`. The list ends with a nameless one. */
extern const param_t input_params[];

/* `options` is an object of input_params, or NULL; it is checked here. Free `input` whatever the
 * outcome. */
TRND_MUST_USE int input_parse(trnd_input_t *input, const char *path, trnd_input_kind_t kind,
                              const json_t *options, const trnd_limits_t *limits, size_t threads,
                              trnd_error_t *error);

TRND_MUST_USE int input_hash(const char *path, char sha256[JOB_HASH_SIZE], trnd_error_t *error);

/* Both, on one thread. */
TRND_MUST_USE int input_read(trnd_input_t *input, const char *path, trnd_input_kind_t kind,
                             const json_t *options, const trnd_limits_t *limits,
                             char sha256[JOB_HASH_SIZE], trnd_error_t *error);

/* Writes the binary form, which carries a version. Expression values come last. */
TRND_MUST_USE int input_save(const trnd_input_t *input, FILE *file, trnd_error_t *error);

/* Reads the binary form. Without `with_values` it gives only the shape of expression values, and
 * only the report of a genome. Free `input` whatever the outcome. */
TRND_MUST_USE int input_load(trnd_input_t *input, FILE *file, bool with_values,
                             trnd_error_t *error);

/* Turns the bytes of an expression table's binary form into those of a table with the gene and a
 * column for each sample. */
TRND_MUST_USE int input_find_matrix(table_bytes_t *bytes, trnd_error_t *error);

#endif

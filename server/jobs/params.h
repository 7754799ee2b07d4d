/* Checking values against their description, for jobs, commands and settings alike. A list of
 * param_t ends with one that has no name. */
#ifndef TRND_JOBS_PARAMS_H
#define TRND_JOBS_PARAMS_H

#include "server/jobs/kind.h"

/* Sets `*checked` to a new object: `given` (an object, or NULL) with the defaults filled in, and
 * choices in their own spelling. An unknown name is refused, with the names that there are. */
TRND_MUST_USE int params_check(const param_t *params, const json_t *given, json_t **checked,
                               trnd_error_t *error);

/* The JSON value that text from a command line, a query or a settings file stands for. Text that
 * does not suit the type stays a string, for params_check to refuse. */
json_t *param_parse(const param_t *param, const char *text);

/* NULL if there is none of that name. */
const param_t *params_find(const param_t *params, const char *name);

/* [{name, type, help, required, advanced, list, default?, minimum?, maximum?, choices?, input?}] */
json_t *params_describe(const param_t *params);

/* The index of `text` within a list that ends with NULL, in any letter case; or TRND_NONE. */
uint32_t choice_index(const char *const *choices, const char *text);

#endif

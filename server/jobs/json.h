/* Core's types as JSON. Each function that returns JSON gives a new reference. */
#ifndef TRND_JOBS_JSON_H
#define TRND_JOBS_JSON_H

#include <jansson.h>

#include "core/base/report.h"

/* Flags for every dump: nine digits hold a float exactly. */
#define JSON_STYLE JSON_REAL_PRECISION(9)

/* A whole number becomes an integer; NaN and infinity, which JSON lacks, become null. */
json_t *json_from_number(double number);

json_t *json_from_report(const trnd_report_t *report);

/* [{name, type, help}], where a type is "text", "real", "integer" or "boolean". */
json_t *json_from_columns(const trnd_column_t *columns, size_t count);

/* {code, title, detail} and, where the error has them, field, line and column. */
json_t *json_from_error(const trnd_error_t *error);

/* The reverse. Returns the error's code. */
int json_to_error(const json_t *json, trnd_error_t *error);

#endif

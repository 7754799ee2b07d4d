/* The log: one line an event, on standard error.
 *
 *     2027-01-02T09:30:00Z job.ended job=7 state="succeeded"
 *
 * Values are written as JSON, so no user's text can break a line. Pass no secret, and no name of a
 * file or a gene: the log's readers are not their owners.
 */
#ifndef TRND_SYSTEM_LOG_H
#define TRND_SYSTEM_LOG_H

#include <time.h>

#include "core/base/error.h"

/* A time as RFC 3339 text. */
typedef struct {
    char text[sizeof "2027-01-02T09:30:00Z"];
} stamp_t;

stamp_t stamp_of(time_t moment);

/* `format` and what follows it make an object, as for json_pack. */
void log_event(const char *event, const char *format, ...);

/* For a failure that no caller can be told of. */
void log_error(const char *event, const trnd_error_t *error);

#endif

/* How every function of trnd fails.
 *
 * A function that can fail returns TRND_OK or one of the negative codes below, and fills an error
 * that its caller owns. The message is written for the user, who may be on the far side of HTTP: it
 * names the cause and, where there is one, the fix.
 */
#ifndef TRND_BASE_ERROR_H
#define TRND_BASE_ERROR_H

#include <stddef.h>

#define TRND_MUST_USE __attribute__((warn_unused_result))
#define TRND_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

enum {
    TRND_OK = 0,
    TRND_ERR_USAGE = -1,     /* the request itself is malformed */
    TRND_ERR_INPUT = -2,     /* a file or a parameter is wrong */
    TRND_ERR_LIMIT = -3,     /* past a stated limit, which the message names */
    TRND_ERR_NOT_FOUND = -4, /* no such thing, or not for this user to see */
    TRND_ERR_UNKNOWN_USER = -5,
    TRND_ERR_FORBIDDEN = -6,
    TRND_ERR_CONFLICT = -7, /* the thing's present state does not allow it */
    TRND_ERR_QUOTA = -8,
    TRND_ERR_MEMORY = -9,
    TRND_ERR_DISK_FULL = -10,
    TRND_ERR_NUMERIC = -11, /* a factorisation failed */
    TRND_ERR_SYSTEM = -12,
};

typedef struct {
    int code;
    char message[640]; /* valid UTF-8 */
    char field[48];    /* the parameter or setting at fault, or empty */
    size_t line;       /* in the file, from 1; 0 if it has no place */
    size_t column;     /* the field within that line, likewise */
} trnd_error_t;

/* A few words for a code, such as "Bad input". */
const char *trnd_error_title(int code);

/* Replaces all that `error` holds. */
void trnd_error_set(trnd_error_t *error, int code, const char *field, size_t line, size_t column,
                    const char *format, ...) TRND_PRINTF(6);

/* Puts words before the message, such as the name of the file. */
void trnd_error_prefix(trnd_error_t *error, const char *format, ...) TRND_PRINTF(2);

/* Each of these fills `error` and has its code as its value: `return TRND_FAIL(...)`. They are
 * macros so that the compiler and the analyser can see that the value is never TRND_OK. */
#define TRND_FAIL(error, code, ...) (trnd_error_set(error, code, "", 0, 0, __VA_ARGS__), (code))
#define TRND_FAIL_FIELD(error, field, ...) \
    (trnd_error_set(error, TRND_ERR_INPUT, field, 0, 0, __VA_ARGS__), TRND_ERR_INPUT)
#define TRND_FAIL_LINE(error, line, column, ...) \
    (trnd_error_set(error, TRND_ERR_INPUT, "", line, column, __VA_ARGS__), TRND_ERR_INPUT)
#define TRND_FAIL_MEMORY(error) TRND_FAIL(error, TRND_ERR_MEMORY, "out of memory")

/* Fills `error` from errno, after words such as "cannot write %s". */
void trnd_error_set_errno(trnd_error_t *error, const char *format, ...) TRND_PRINTF(2);
#define TRND_FAIL_ERRNO(error, ...) \
    (trnd_error_set_errno(error, __VA_ARGS__), (error)->code < 0 ? (error)->code : TRND_ERR_SYSTEM)

#endif

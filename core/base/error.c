#include "core/base/error.h"

#include <errno.h>
#include <glib.h>
#include <stdarg.h>

const char *trnd_error_title(int code)
{
    static const char *const titles[] = {
        [-TRND_OK] = "Done",
        [-TRND_ERR_USAGE] = "Bad request",
        [-TRND_ERR_INPUT] = "Bad input",
        [-TRND_ERR_LIMIT] = "Past a limit",
        [-TRND_ERR_NOT_FOUND] = "Not found",
        [-TRND_ERR_UNKNOWN_USER] = "Not signed in",
        [-TRND_ERR_FORBIDDEN] = "Not allowed",
        [-TRND_ERR_CONFLICT] = "Conflict",
        [-TRND_ERR_QUOTA] = "Past a quota",
        [-TRND_ERR_MEMORY] = "Out of memory",
        [-TRND_ERR_DISK_FULL] = "The disk is full",
        [-TRND_ERR_NUMERIC] = "Numerical failure",
        [-TRND_ERR_SYSTEM] = "System failure",
    };
    return titles[code <= TRND_OK && code >= TRND_ERR_SYSTEM ? -code : -TRND_ERR_SYSTEM];
}

/* Errors quote paths and arguments, which may be any bytes, and they end up in JSON. */
static void copy_valid(char *into, size_t size, const char *text)
{
    char *valid = g_utf8_make_valid(text, -1);
    g_strlcpy(into, valid, size);
    g_free(valid);

    const char *whole_characters_end;
    g_utf8_validate(into, -1, &whole_characters_end);
    into[whole_characters_end - into] = '\0';
}

static void set_message(trnd_error_t *error, const char *head, const char *joint, const char *tail)
{
    char *joined = g_strconcat(head, joint, tail, NULL);
    copy_valid(error->message, sizeof error->message, joined);
    g_free(joined);
}

void trnd_error_set(trnd_error_t *error, int code, const char *field, size_t line, size_t column,
                    const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    trnd_error_t fresh = {.code = code, .line = line, .column = column};
    copy_valid(fresh.field, sizeof fresh.field, field);
    copy_valid(fresh.message, sizeof fresh.message, message);
    *error = fresh;
    g_free(message);
}

void trnd_error_prefix(trnd_error_t *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *prefix = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    set_message(error, prefix, "", error->message);
    g_free(prefix);
}

void trnd_error_set_errno(trnd_error_t *error, const char *format, ...)
{
    const int cause = errno;
    va_list arguments;
    va_start(arguments, format);
    char *action = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    *error = (trnd_error_t){.code = TRND_ERR_SYSTEM};
    if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG) {
        error->code = TRND_ERR_DISK_FULL;
    } else if (cause == ENOMEM) {
        error->code = TRND_ERR_MEMORY;
    }
    set_message(error, action, ": ", g_strerror(cause));
    g_free(action);
}

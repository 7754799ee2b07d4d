#include "server/system/log.h"

#include <glib.h>
#include <jansson.h>

#include "server/jobs/json.h"

stamp_t stamp_of(time_t moment)
{
    stamp_t stamp;
    strftime(stamp.text, sizeof stamp.text, "%FT%TZ", gmtime_r(&moment, &(struct tm){0}));
    return stamp;
}

void log_event(const char *event, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_t *facts = json_vpack_ex(NULL, 0, format, arguments);
    va_end(arguments);

    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s %s", stamp_of(time(NULL)).text, event);
    const char *key;
    json_t *value;
    json_object_foreach (facts, key, value) {
        char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_STYLE);
        g_string_append_printf(line, " %s=%s", key, text);
        free(text);
    }
    fputs(g_string_append_c(line, '\n')->str, stderr);
    g_string_free(line, TRUE);
    json_decref(facts);
}

void log_error(const char *event, const trnd_error_t *error)
{
    log_event(event, "{s:s}", "error", error->message);
}

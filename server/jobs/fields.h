/* Reading one field of a JSON object whose shape is known. An absent field is 0, false or "". */
#ifndef TRND_JOBS_FIELDS_H
#define TRND_JOBS_FIELDS_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

static inline int64_t json_get_integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static inline size_t json_get_count(const json_t *object, const char *key)
{
    return (size_t)json_get_integer(object, key);
}

static inline bool json_get_boolean(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

/* NULL if it is absent. */
static inline const char *json_find_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static inline const char *json_get_text(const json_t *object, const char *key)
{
    const char *text = json_find_text(object, key);
    return text != NULL ? text : "";
}

#endif

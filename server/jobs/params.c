#include "server/jobs/params.h"

#include <math.h>
#include <string.h>

#include "core/base/number.h"
#include "server/jobs/json.h"

/* Up to here a double holds every integer, so a JavaScript client loses none. */
static const double LARGEST_INTEGER = 9007199254740991.0;

static const char *const type_names[] = {
    [PARAM_INPUT] = "input",     [PARAM_INTEGER] = "integer", [PARAM_NUMBER] = "number",
    [PARAM_BOOLEAN] = "boolean", [PARAM_TEXT] = "text",
};

uint32_t choice_index(const char *const *choices, const char *text)
{
    for (uint32_t i = 0; choices[i] != NULL; i++) {
        if (g_ascii_strcasecmp(choices[i], text) == 0) {
            return i;
        }
    }
    return TRND_NONE;
}

const param_t *params_find(const param_t *params, const char *name)
{
    for (const param_t *param = params; param->name != NULL; param++) {
        if (strcmp(param->name, name) == 0) {
            return param;
        }
    }
    return NULL;
}

static json_t *parse_item(const param_t *param, const char *text)
{
    if (param->type == PARAM_INTEGER || param->type == PARAM_NUMBER) {
        const char *end = text + strlen(text);
        double number;
        if (end > text && trnd_number_parse(text, end, '.', &number) == end && isfinite(number)) {
            return json_from_number(number);
        }
    } else if (param->type == PARAM_BOOLEAN) {
        static const char *const words[] = {"false", "true", "no", "yes", "0", "1", NULL};
        const uint32_t word = choice_index(words, text);
        if (word != TRND_NONE) {
            return json_boolean(word % 2 == 1);
        }
    }
    return json_string_nocheck(text);
}

json_t *param_parse(const param_t *param, const char *text)
{
    if (!param->list) {
        return parse_item(param, text);
    }
    json_t *list = json_array();
    char **items = g_strsplit(text, ",", -1);
    for (char **item = items; *item != NULL; item++) {
        json_array_append_new(list, parse_item(param, g_strstrip(*item)));
    }
    g_strfreev(items);
    return list;
}

static bool has_range(const param_t *param)
{
    return param->most > param->least;
}

static bool is_number_for(const param_t *param, const json_t *value)
{
    const double number = json_number_value(value);
    if (param->type == PARAM_INTEGER && (number != floor(number) || number > LARGEST_INTEGER)) {
        return false;
    }
    if (has_range(param)) {
        return json_is_number(value) && number >= param->least && number <= param->most;
    }
    return json_is_number(value) && (param->type == PARAM_NUMBER || number >= 0);
}

/* The value as it is kept, or NULL if it does not suit the parameter. */
static json_t *accept_item(const param_t *param, const json_t *value)
{
    const char *text = json_string_value(value);
    switch (param->type) {
    case PARAM_INPUT:
        return text != NULL             ? json_string(text)
               : json_is_integer(value) ? json_deep_copy(value)
                                        : NULL;
    case PARAM_BOOLEAN:
        return json_is_boolean(value) ? json_deep_copy(value) : NULL;
    case PARAM_TEXT:
        if (text != NULL && param->choices != NULL) {
            const uint32_t choice = choice_index(param->choices, text);
            text = choice != TRND_NONE ? param->choices[choice] : NULL;
        }
        return json_string(text);
    default:
        return is_number_for(param, value) ? json_from_number(json_number_value(value)) : NULL;
    }
}

static char *describe_wanted(const param_t *param)
{
    const char *number = param->type == PARAM_INTEGER ? "a whole number" : "a number";
    switch (param->type) {
    case PARAM_INPUT:
        return g_strdup("the id of an upload, or on the command line a path in UTF-8");
    case PARAM_BOOLEAN:
        return g_strdup("true or false");
    case PARAM_TEXT:
        if (param->choices != NULL) {
            char *choices = g_strjoinv(", ", (char **)param->choices);
            char *wanted = g_strconcat("one of ", choices, NULL);
            g_free(choices);
            return wanted;
        }
        return g_strdup("text in UTF-8");
    default:
        if (has_range(param)) {
            return g_strdup_printf("%s from %.16g to %.16g", number, param->least, param->most);
        }
        return g_strdup(number);
    }
}

static int refuse_item(const param_t *param, const json_t *value, trnd_error_t *error)
{
    char *wanted = describe_wanted(param);
    char *given = json_dumps(value, JSON_ENCODE_ANY | JSON_STYLE);
    const int ret =
        TRND_FAIL_FIELD(error, param->name, "%s`%s` must be %s, not %.80s",
                        param->list ? "each of " : "", param->name, wanted, given ? given : "that");
    free(given);
    g_free(wanted);
    return ret;
}

/* Checks one parameter's value, and puts it in `checked`. A lone value counts as a list of one. */
static int check_value(const param_t *param, const json_t *value, json_t *checked,
                       trnd_error_t *error)
{
    const bool several = param->list && json_is_array(value);
    if (param->list) {
        json_object_set_new(checked, param->name, json_array());
    }
    for (size_t i = 0; i < (several ? json_array_size(value) : 1); i++) {
        const json_t *item = several ? json_array_get(value, i) : value;
        json_t *accepted = accept_item(param, item);
        if (accepted == NULL) {
            return refuse_item(param, item, error);
        }
        if (param->list) {
            json_array_append_new(json_object_get(checked, param->name), accepted);
        } else {
            json_object_set_new(checked, param->name, accepted);
        }
    }
    return TRND_OK;
}

static int check_param(const param_t *param, const json_t *value, json_t *checked,
                       trnd_error_t *error)
{
    const bool empty_list = json_is_array(value) && json_array_size(value) == 0;
    if (value != NULL && !json_is_null(value) && !empty_list) {
        return check_value(param, value, checked, error);
    }
    if (param->required) {
        return TRND_FAIL_FIELD(error, param->name, "`%s` is required. %s", param->name,
                               param->help);
    }
    if (param->preset != NULL) {
        json_object_set_new(checked, param->name, param_parse(param, param->preset));
    }
    return TRND_OK;
}

static int refuse_name(const param_t *params, const char *name, trnd_error_t *error)
{
    GString *known = g_string_new(params->name == NULL ? "none" : NULL);
    for (const param_t *param = params; param->name != NULL; param++) {
        g_string_append_printf(known, "%s%s", param == params ? "" : ", ", param->name);
    }
    const int ret = TRND_FAIL_FIELD(error, name, "`%.60s` is unknown; the names here are: %s", name,
                                    known->str);
    g_string_free(known, TRUE);
    return ret;
}

int params_check(const param_t *params, const json_t *given, json_t **checked, trnd_error_t *error)
{
    *checked = NULL;
    if (given != NULL && !json_is_object(given) && !json_is_null(given)) {
        return TRND_FAIL(error, TRND_ERR_USAGE, "parameters must be a JSON object");
    }
    const char *name;
    const json_t *value;
    json_object_foreach ((json_t *)given, name, value) {
        if (params_find(params, name) == NULL) {
            return refuse_name(params, name, error);
        }
    }

    json_t *result = json_object();
    for (const param_t *param = params; param->name != NULL; param++) {
        const int ret = check_param(param, json_object_get(given, param->name), result, error);
        if (ret != TRND_OK) {
            json_decref(result);
            return ret;
        }
    }
    *checked = result;
    return TRND_OK;
}

static json_t *describe_param(const param_t *param)
{
    json_t *about = json_pack("{ss ss ss sb sb sb}", "name", param->name, "type",
                              type_names[param->type], "help", param->help, "required",
                              param->required, "advanced", param->advanced, "list", param->list);
    if (param->preset != NULL) {
        json_object_set_new(about, "default", param_parse(param, param->preset));
    }
    if (has_range(param)) {
        json_object_set_new(about, "minimum", json_from_number(param->least));
        json_object_set_new(about, "maximum", json_from_number(param->most));
    }
    if (param->choices != NULL) {
        json_t *choices = json_array();
        for (const char *const *choice = param->choices; *choice != NULL; choice++) {
            json_array_append_new(choices, json_string(*choice));
        }
        json_object_set_new(about, "choices", choices);
    }
    if (param->type == PARAM_INPUT) {
        json_object_set_new(about, "input", json_string(trnd_input_kind_names[param->input]));
    }
    return about;
}

json_t *params_describe(const param_t *params)
{
    json_t *list = json_array();
    for (const param_t *param = params; param->name != NULL; param++) {
        json_array_append_new(list, describe_param(param));
    }
    return list;
}

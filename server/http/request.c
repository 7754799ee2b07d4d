#include "server/http/request.h"

#include <string.h>

#include "server/jobs/fields.h"
#include "server/jobs/params.h"

enum {
    LONGEST_NAME = 255
};

const char *request_header(const request_t *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

/* A + typed into an address arrives as a space, which as a sign or strand would match no row. */
static json_t *argument_value(const char *key, const char *value)
{
    const bool is_sign = strchr(value, ' ') != NULL &&
                         g_regex_match_simple("(^|_)(sign|strand)(\\.in)?$", key, 0, 0);
    char *text = g_strdelimit(g_strdup(value), is_sign ? " " : "", '+');
    json_t *json = json_string(text);
    g_free(text);
    return json;
}

static enum MHD_Result add_argument(void *argument, enum MHD_ValueKind kind, const char *key,
                                    size_t key_size, const char *value, size_t value_size)
{
    (void)kind;
    request_t *request = argument;
    value = value != NULL ? value : "";
    if (!g_utf8_validate_len(key, key_size, NULL) ||
        !g_utf8_validate_len(value, value_size, NULL)) {
        (void)TRND_FAIL(&request->error, TRND_ERR_USAGE, "the query is not text in UTF-8");
    } else if (json_object_get(request->query, key) != NULL) {
        (void)TRND_FAIL(&request->error, TRND_ERR_USAGE, "the query gives `%.60s` twice", key);
    } else if (key_size > 0) {
        json_object_set_new(request->query, key, argument_value(key, value));
    }
    return request->error.code == TRND_OK ? MHD_YES : MHD_NO;
}

int request_parse_query(request_t *request)
{
    request->query = request_own(request, json_object());
    MHD_get_connection_values_n(request->connection, MHD_GET_ARGUMENT_KIND, add_argument, request);
    return request->error.code;
}

int request_identify(request_t *request)
{
    static const char scheme[] = "Bearer ";
    const char *header = request_header(request, MHD_HTTP_HEADER_AUTHORIZATION);
    if (header == NULL || g_ascii_strncasecmp(header, scheme, strlen(scheme)) != 0) {
        return TRND_FAIL(&request->error, TRND_ERR_UNKNOWN_USER,
                         "send your token as the header `Authorization: Bearer TOKEN`");
    }
    const int ret = token_identify(request->daemon->store, header + strlen(scheme),
                                   &request->caller, &request->error);
    request->item.user = request->caller.user;
    return ret;
}

static bool is_fit_to_show(const char *name)
{
    size_t length = 0;
    for (const char *at = name; *at != '\0'; at = g_utf8_next_char(at), length++) {
        if (g_unichar_iscntrl(g_utf8_get_char(at))) {
            return false;
        }
    }
    return length > 0 && length <= LONGEST_NAME;
}

int request_check(request_t *request, const param_t *params, const json_t *given,
                  const json_t **checked)
{
    json_t *result;
    const int ret = params_check(params, given, &result, &request->error);
    *checked = request_own(request, result);
    const char *name = json_find_text(*checked, "name");
    if (name != NULL && !is_fit_to_show(name)) {
        return TRND_FAIL_FIELD(&request->error, "name",
                               "`name` must be one line of 1 to %d characters", LONGEST_NAME);
    }
    return ret;
}

/* A new object of those that the query has, as their types. */
static json_t *take_arguments(request_t *request, const param_t *params)
{
    json_t *given = request_own(request, json_object());
    for (const param_t *param = params; param->name != NULL; param++) {
        const char *text = json_find_text(request->query, param->name);
        if (text != NULL) {
            json_object_set_new(given, param->name, param_parse(param, text));
            json_object_del(request->query, param->name);
        }
    }
    return given;
}

int request_take_query(request_t *request, const param_t *params, const json_t **taken)
{
    return request_check(request, params, take_arguments(request, params), taken);
}

int request_read_query(request_t *request, const param_t *params, const json_t **query)
{
    json_t *given = take_arguments(request, params);
    json_object_update(given, request->query); /* for params_check to refuse by name */
    return request_check(request, params, given, query);
}

int request_parse_body(request_t *request, json_t **body)
{
    const GString *text = request->text;
    json_error_t failure = {0};
    *body = request_own(request, text->len == 0 ? json_object()
                                                : json_loadb(text->str, text->len,
                                                             JSON_REJECT_DUPLICATES, &failure));
    if (*body == NULL) {
        trnd_error_set(&request->error, TRND_ERR_USAGE, "", (size_t)MAX(failure.line, 0),
                       (size_t)MAX(failure.column, 0), "the body is not JSON: %s", failure.text);
        return TRND_ERR_USAGE;
    }
    return json_is_object(*body)
               ? TRND_OK
               : TRND_FAIL(&request->error, TRND_ERR_USAGE, "the body must be a JSON object");
}

int request_read_body(request_t *request, const param_t *params, const json_t **body)
{
    json_t *given;
    const int ret = request_parse_body(request, &given);
    return ret == TRND_OK ? request_check(request, params, given, body) : ret;
}

int request_take_page(request_t *request, page_t *page)
{
    static const param_t params[] = {
        {"limit", PARAM_INTEGER, .preset = "100", .most = 1000},
        {"offset", PARAM_INTEGER, .preset = "0"},
        {0},
    };
    const json_t *taken;
    const int ret = request_take_query(request, params, &taken);
    *page = (page_t){json_get_integer(taken, "limit"), json_get_integer(taken, "offset")};
    return ret;
}

json_t *request_own(request_t *request, json_t *json)
{
    if (request->owned == NULL) {
        request->owned = json_array();
    }
    return json_array_append_new(request->owned, json) == 0 ? json : NULL;
}

void request_free(request_t *request)
{
    if (request->response != NULL) {
        MHD_destroy_response(request->response);
    }
    if (request->text != NULL) {
        g_string_free(request->text, TRUE);
    }
    intake_free(&request->intake);
    json_decref(request->owned);
    g_free(request->path);
}

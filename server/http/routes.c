#include "server/http/routes.h"

#include <string.h>

#include "server/http/handlers.h"
#include "server/http/reply.h"
#include "server/store/queue.h"

/* clang-format off */
static const route_t routes[] = {
    {"GET",    API "/jobs/{id}",               FOR_USERS,  AT_ONCE,    TAKES_NOTHING, api_show_job},
    {"PATCH",  API "/jobs/{id}",               FOR_USERS,  LANE_SHORT, TAKES_JSON,    api_change_job},
    {"DELETE", API "/jobs/{id}",               FOR_USERS,  LANE_SHORT, TAKES_NOTHING, api_delete_item},
    {"POST",   API "/jobs/{id}/cancel",        FOR_USERS,  LANE_SHORT, TAKES_NOTHING, api_cancel_job},
    {"GET",    API "/jobs/{id}/tables/{name}", FOR_USERS,  LANE_SHORT, TAKES_NOTHING, api_job_table},
    {"POST",   API "/jobs/{id}/network",       FOR_USERS,  LANE_LONG,  TAKES_NOTHING, api_save_network},
    {"GET",    API "/jobs",                    FOR_USERS,  LANE_SHORT, TAKES_NOTHING, api_list_jobs},
    {"POST",   API "/jobs",                    FOR_USERS,  LANE_SHORT, TAKES_JSON,    api_submit_job},
    {"POST",   API "/jobs/check",              FOR_USERS,  LANE_SHORT, TAKES_JSON,    api_check_job},
    {"POST",   API "/example",                 FOR_USERS,  LANE_LONG,  TAKES_NOTHING, api_example},
    {"GET",    API "/kinds",                   FOR_USERS,  AT_ONCE,    TAKES_NOTHING, api_kinds},

    {"GET",    API "/{collection}",            FOR_USERS,  LANE_SHORT, TAKES_NOTHING, api_list_inputs},
    {"POST",   API "/{collection}",            FOR_USERS,  LANE_LONG,  TAKES_FILE,    api_upload},
    {"GET",    API "/{collection}/{id}",       FOR_USERS,  AT_ONCE,    TAKES_NOTHING, api_show_input},
    {"PATCH",  API "/{collection}/{id}",       FOR_USERS,  LANE_SHORT, TAKES_JSON,    api_change_input},
    {"DELETE", API "/{collection}/{id}",       FOR_USERS,  LANE_SHORT, TAKES_NOTHING, api_delete_item},
    {"GET",    API "/{collection}/{id}/file",  FOR_USERS,  AT_ONCE,    TAKES_NOTHING, api_input_file},
    {"GET",    API "/{collection}/{id}/table", FOR_USERS,  LANE_SHORT, TAKES_NOTHING, api_input_table},

    {"GET",    API "/me",                      FOR_USERS,  AT_ONCE,    TAKES_NOTHING, api_me},
    {"POST",   API "/sign-in",                 FOR_ANYONE, LANE_SHORT, TAKES_JSON,    api_sign_in},
    {"POST",   API "/sign-in-links",           FOR_USERS,  LANE_SHORT, TAKES_NOTHING, api_make_link},
    {"GET",    API "/tokens",                  FOR_USERS,  LANE_SHORT, TAKES_NOTHING, api_list_tokens},
    {"POST",   API "/tokens",                  FOR_USERS,  LANE_SHORT, TAKES_JSON,    api_make_token},
    {"DELETE", API "/tokens/{id}",             FOR_USERS,  LANE_SHORT, TAKES_NOTHING, api_revoke_token},
    {"GET",    API "/users",                   FOR_ADMINS, LANE_SHORT, TAKES_NOTHING, api_list_users},
    {"POST",   API "/users",                   FOR_ADMINS, LANE_SHORT, TAKES_JSON,    api_add_user},
    {"PATCH",  API "/users/{id}",              FOR_ADMINS, LANE_SHORT, TAKES_JSON,    api_change_user},

    {"GET",    API "/openapi.json",            FOR_ANYONE, LANE_SHORT, TAKES_NOTHING, api_description},
    {"GET",    "/healthz",                     FOR_ANYONE, AT_ONCE,    TAKES_NOTHING, api_health},
    {"GET",    "/metrics",                     FOR_USERS,  AT_ONCE,    TAKES_NOTHING, api_metrics},
};

/* For any other GET. */
static const route_t page_route =
    {"GET",    "/{name}",                      FOR_ANYONE, LANE_SHORT, TAKES_NOTHING, api_page};
/* clang-format on */

enum {
    MOST_DIGITS = 18
};

static bool skip(const char **text, const char *word)
{
    const size_t length = strlen(word);
    const bool found = strncmp(*text, word, length) == 0;
    *text += found ? length : 0;
    return found;
}

/* NULL if the path has none here. */
static const char *skip_collection(const char **path)
{
    const char *const *collection = input_collections;
    while (*collection != NULL && !skip(path, *collection)) {
        collection++;
    }
    return *collection;
}

static bool matches(const route_t *route, request_t *request)
{
    const char *path = request->path;
    const char *pattern = route->pattern;
    request->item = (item_ref_t){.collection = JOBS};
    for (bool fits = true; fits;) {
        if (skip(&pattern, "{name}")) {
            request->name = path;
            return true;
        }
        if (skip(&pattern, "{collection}")) {
            request->item.collection = skip_collection(&path);
            fits = request->item.collection != NULL;
        } else if (skip(&pattern, "{id}")) {
            const size_t digits = strspn(path, G_CSET_DIGITS);
            request->item.id = g_ascii_strtoll(path, NULL, 10);
            path += digits;
            fits = digits > 0 && digits <= MOST_DIGITS;
        } else if (*pattern == '\0') {
            return *path == '\0';
        } else {
            fits = *pattern++ == *path++;
        }
    }
    return false;
}

int route_find(request_t *request, const char *method)
{
    method = g_str_equal(method, "HEAD") ? "GET" : method;
    char allowed[64] = "";
    for (const route_t *route = routes; route < routes + G_N_ELEMENTS(routes); route++) {
        if (matches(route, request)) {
            if (g_str_equal(route->method, method)) {
                request->route = route;
                return TRND_OK;
            }
            g_strlcat(allowed, allowed[0] != '\0' ? ", " : "", sizeof allowed);
            g_strlcat(allowed, route->method, sizeof allowed);
        }
    }
    if (allowed[0] != '\0') {
        reply_refusal(request, MHD_HTTP_METHOD_NOT_ALLOWED, "this path takes %s", allowed);
        reply_header(request, MHD_HTTP_HEADER_ALLOW, allowed);
        return TRND_ERR_USAGE;
    }
    if (g_str_equal(method, "GET") && !g_str_has_prefix(request->path, API "/") &&
        matches(&page_route, request)) {
        request->route = &page_route;
        return TRND_OK;
    }
    return TRND_FAIL(&request->error, TRND_ERR_NOT_FOUND,
                     "there is no such path; " API "/openapi.json lists them");
}

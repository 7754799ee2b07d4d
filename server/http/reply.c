#include "server/http/reply.h"

#include <inttypes.h>
#include <string.h>

#include "server/http/routes.h"
#include "server/jobs/fields.h"
#include "server/jobs/json.h"

/* The page loads nothing from another host, and nothing inline. */
static const char CONTENT_SECURITY_POLICY[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
    "img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

void reply_header(request_t *request, const char *name, const char *value)
{
    MHD_del_response_header(request->response, name,
                            MHD_get_response_header(request->response, name));
    MHD_add_response_header(request->response, name, value);
}

int reply_with(request_t *request, unsigned status, const char *media_type,
               struct MHD_Response *response)
{
    request->status = status;
    request->response = response;
    if (media_type != NULL) {
        reply_header(request, MHD_HTTP_HEADER_CONTENT_TYPE, media_type);
    }
    reply_header(request, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    reply_header(request, "Content-Security-Policy", CONTENT_SECURITY_POLICY);
    reply_header(request, "X-Content-Type-Options", "nosniff");
    reply_header(request, "Referrer-Policy", "no-referrer");
    return TRND_OK;
}

int reply_text(request_t *request, unsigned status, const char *media_type, GString *text)
{
    const size_t size = text->len;
    char *bytes = g_string_free(text, FALSE);
    return reply_with(request, status, media_type,
                      MHD_create_response_from_buffer_with_free_callback(size, bytes, g_free));
}

static int append(const char *bytes, size_t size, void *text)
{
    g_string_append_len(text, bytes, (gssize)size);
    return 0;
}

static GString *text_of(json_t *json)
{
    GString *text = g_string_new(NULL);
    json_dump_callback(json, append, text, JSON_STYLE);
    json_decref(json);
    return g_string_append_c(text, '\n');
}

int reply_json(request_t *request, unsigned status, json_t *json)
{
    return reply_text(request, status, "application/json", text_of(json));
}

int reply_new_item(request_t *request, unsigned status, const char *collection, json_t *item)
{
    /* A whole path, for scripts to put after the host. Behind a proxy it starts as `url` does. */
    const char *url = request->daemon->settings->url;
    const char *root = url != NULL ? strchr(strstr(url, "://") + strlen("://"), '/') : "/";
    char *location = g_strdup_printf("%.*s" API "/%s/%" PRId64, (int)strlen(root) - 1, root,
                                     collection, json_get_integer(item, "id"));
    reply_json(request, status, item);
    reply_header(request, MHD_HTTP_HEADER_LOCATION, location);
    g_free(location);
    return TRND_OK;
}

int reply_empty(request_t *request, unsigned status)
{
    return reply_text(request, status, NULL, g_string_new(NULL));
}

static unsigned status_of(int code)
{
    switch (code) {
    case TRND_ERR_USAGE:
        return MHD_HTTP_BAD_REQUEST;
    case TRND_ERR_UNKNOWN_USER:
        return MHD_HTTP_UNAUTHORIZED;
    case TRND_ERR_FORBIDDEN:
        return MHD_HTTP_FORBIDDEN;
    case TRND_ERR_NOT_FOUND:
        return MHD_HTTP_NOT_FOUND;
    case TRND_ERR_CONFLICT:
        return MHD_HTTP_CONFLICT;
    case TRND_ERR_LIMIT:
    case TRND_ERR_MEMORY:
        return MHD_HTTP_CONTENT_TOO_LARGE;
    case TRND_ERR_INPUT:
    case TRND_ERR_NUMERIC:
        return MHD_HTTP_UNPROCESSABLE_CONTENT;
    case TRND_ERR_QUOTA:
        return MHD_HTTP_TOO_MANY_REQUESTS;
    case TRND_ERR_DISK_FULL:
        return MHD_HTTP_INSUFFICIENT_STORAGE;
    default:
        return MHD_HTTP_INTERNAL_SERVER_ERROR;
    }
}

json_t *problem_of(const trnd_error_t *error)
{
    json_t *problem = json_pack("{ss si}", "type", "about:blank", "status", status_of(error->code));
    json_object_update_new(problem, json_from_error(error));
    json_object_del(problem, "code");
    return problem;
}

static void reply_document(request_t *request, json_t *problem)
{
    const unsigned status = (unsigned)json_get_integer(problem, "status");
    reply_text(request, status, "application/problem+json", text_of(problem));
}

void reply_problem(request_t *request)
{
    reply_document(request, problem_of(&request->error));
    if (request->status == MHD_HTTP_UNAUTHORIZED) {
        reply_header(request, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    }
}

void reply_refusal(request_t *request, unsigned status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(request->error.message, sizeof request->error.message, format, arguments);
    va_end(arguments);
    reply_document(request,
                   json_pack("{ss si ss ss}", "type", "about:blank", "status", status, "title",
                             MHD_get_reason_phrase_for(status), "detail", request->error.message));
}

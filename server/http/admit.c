#include "server/http/admit.h"

#include "server/http/routes.h"
#include "server/jobs/fields.h"
#include "server/jobs/input.h"

enum {
    MOST_JSON_BYTES = 1 << 20
};

uint64_t admit_declared_size(const request_t *request)
{
    const char *length = request_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    return length != NULL ? g_ascii_strtoull(length, NULL, 10) : 0;
}

static int check_text_size(request_t *request, uint64_t size)
{
    return size <= MOST_JSON_BYTES ? TRND_OK
                                   : TRND_FAIL(&request->error, TRND_ERR_LIMIT,
                                               "the body is past the limit of 1 MiB for JSON");
}

static int check_audience(request_t *request)
{
    const audience_t audience = request->route->audience;
    const int ret = audience == FOR_ANYONE ? TRND_OK : request_identify(request);
    if (ret == TRND_OK && audience == FOR_ADMINS && !request->caller.admin) {
        return TRND_FAIL(&request->error, TRND_ERR_FORBIDDEN, "only an admin can do this");
    }
    return ret;
}

/* Now, so that a mistyped option does not cost the sending of a large file. */
static int read_file_options(request_t *request)
{
    static const param_t params[] = {{"name", PARAM_TEXT, .preset = "upload"}, {0}};
    const json_t *naming;
    const int ret = request_take_query(request, params, &naming);
    request->name = json_find_text(naming, "name");
    return ret == TRND_OK ? request_read_query(request, input_params, &request->options) : ret;
}

static int expect_file(request_t *request)
{
    const char *type = request_header(request, MHD_HTTP_HEADER_CONTENT_TYPE);
    if (type != NULL && g_str_has_prefix(type, "multipart/")) {
        return TRND_FAIL(&request->error, TRND_ERR_USAGE,
                         "send the file itself as the body, not a form: with curl, use "
                         "--data-binary @FILE");
    }
    const int ret = read_file_options(request);
    return ret == TRND_OK ? intake_begin(&request->intake, request->daemon, request->caller.user,
                                         admit_declared_size(request), &request->error)
                          : ret;
}

int admit_head(request_t *request, const char *method)
{
    int ret = route_find(request, method);
    if (ret == TRND_OK) {
        ret = check_audience(request);
    }
    if (ret == TRND_OK) {
        ret = request_parse_query(request);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    if (request->route->body == TAKES_FILE) {
        return expect_file(request);
    }
    request->text = g_string_new(NULL);
    return check_text_size(request, admit_declared_size(request));
}

int admit_piece(request_t *request, const char *bytes, size_t size)
{
    if (request->route->body == TAKES_FILE) {
        return intake_write(&request->intake, bytes, size, &request->error);
    }
    g_string_append_len(request->text, bytes, (gssize)size);
    /* Some clients send {} with every POST. More than that is meant to have an effect. */
    if (request->route->body == TAKES_NOTHING && request->text->len > sizeof "{ }") {
        return TRND_FAIL(&request->error, TRND_ERR_USAGE,
                         "this request takes no body; any parameters go in the query");
    }
    return check_text_size(request, request->text->len);
}

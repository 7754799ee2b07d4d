#include "server/http/handlers.h"
#include "server/http/reply.h"
#include "server/jobs/fields.h"
#include "server/store/users.h"

int api_me(request_t *request)
{
    const settings_t *settings = request->daemon->settings;
    json_t *me;
    const int ret = user_show(request->daemon->store, request->caller.user, &me, &request->error);
    if (ret != TRND_OK) {
        return ret;
    }
    json_object_update_new(
        me, json_pack("{sI s{sI sI} ss}", "token_id", (json_int_t)request->caller.token, "quota",
                      "bytes", (json_int_t)settings->quota, "queued_jobs",
                      (json_int_t)settings->quota_queued_jobs, "version", TRND_VERSION));
    return reply_json(request, MHD_HTTP_OK, me);
}

int api_sign_in(request_t *request)
{
    static const param_t params[] = {
        {"code", PARAM_TEXT, "It follows #sign-in= in the link.", .required = true},
        {0},
    };
    const json_t *body;
    json_t *token;
    int ret = request_read_body(request, params, &body);
    if (ret == TRND_OK) {
        ret = sign_in(request->daemon->store, json_get_text(body, "code"), &token, &request->error);
    }
    return ret == TRND_OK ? reply_json(request, MHD_HTTP_CREATED, token) : ret;
}

int api_make_link(request_t *request)
{
    json_t *link;
    const int ret =
        sign_in_link_make(request->daemon->store, request->caller.user, &link, &request->error);
    return ret == TRND_OK ? reply_json(request, MHD_HTTP_CREATED, link) : ret;
}

int api_list_tokens(request_t *request)
{
    page_t page;
    json_t *list;
    int ret = request_take_page(request, &page);
    if (ret == TRND_OK) {
        ret =
            tokens_list(request->daemon->store, request->caller.user, page, &list, &request->error);
    }
    return ret == TRND_OK ? reply_json(request, MHD_HTTP_OK, list) : ret;
}

int api_make_token(request_t *request)
{
    static const param_t params[] = {{"name", PARAM_TEXT, .preset = "token"}, {0}};
    const json_t *body;
    json_t *token;
    int ret = request_read_body(request, params, &body);
    if (ret == TRND_OK) {
        ret = token_make(request->daemon->store, request->caller.user, json_get_text(body, "name"),
                         &token, &request->error);
    }
    return ret == TRND_OK ? reply_json(request, MHD_HTTP_CREATED, token) : ret;
}

int api_revoke_token(request_t *request)
{
    const int ret = token_revoke(request->daemon->store, request->caller.user, request->item.id,
                                 &request->error);
    return ret == TRND_OK ? reply_empty(request, MHD_HTTP_NO_CONTENT) : ret;
}

int api_list_users(request_t *request)
{
    page_t page;
    json_t *list;
    int ret = request_take_page(request, &page);
    if (ret == TRND_OK) {
        ret = users_list(request->daemon->store, page, &list, &request->error);
    }
    return ret == TRND_OK ? reply_json(request, MHD_HTTP_OK, list) : ret;
}

int api_add_user(request_t *request)
{
    static const param_t params[] = {
        {"name", PARAM_TEXT, "It is what the lab will know the user by.", .required = true},
        {"admin", .type = PARAM_BOOLEAN},
        {0},
    };
    store_t *store = request->daemon->store;
    const json_t *body;
    json_t *user = NULL;
    json_t *link;
    int ret = request_read_body(request, params, &body);
    if (ret == TRND_OK) {
        ret = user_add(store, json_get_text(body, "name"), json_get_boolean(body, "admin"), &user,
                       &request->error);
    }
    if (ret == TRND_OK) {
        ret = sign_in_link_make(store, json_get_integer(user, "id"), &link, &request->error);
    }
    if (ret != TRND_OK) {
        json_decref(user);
        return ret;
    }
    json_object_set(user, "link", json_object_get(request_own(request, link), "link"));
    return reply_json(request, MHD_HTTP_CREATED, user);
}

int api_change_user(request_t *request)
{
    static const param_t params[] = {
        {"admin", .type = PARAM_BOOLEAN},
        {"disabled", .type = PARAM_BOOLEAN},
        {0},
    };
    store_t *store = request->daemon->store;
    const json_t *change;
    json_t *user;
    int ret = request_read_body(request, params, &change);
    if (ret == TRND_OK) {
        ret = user_change(store, request->item.id, change, &request->error);
    }
    if (ret == TRND_OK) {
        ret = user_show(store, request->item.id, &user, &request->error);
    }
    return ret == TRND_OK ? reply_json(request, MHD_HTTP_OK, user) : ret;
}

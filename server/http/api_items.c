#include "server/http/handlers.h"
#include "server/http/reply.h"
#include "server/jobs/fields.h"
#include "server/store/queue.h"

int api_read_filter(request_t *request, item_filter_t *filter)
{
    static const param_t params[] = {
        {"search", .type = PARAM_TEXT},
        {"mine", .type = PARAM_BOOLEAN},
        {"kind", .type = PARAM_TEXT},
        {"state", PARAM_TEXT, .choices = job_states},
        {0},
    };
    page_t page;
    const json_t *query = NULL;
    int ret = request_take_page(request, &page);
    if (ret == TRND_OK) {
        ret = request_read_query(request, params, &query);
    }
    *filter = (item_filter_t){
        .user = request->caller.user,
        .collection = request->item.collection,
        .mine = json_get_boolean(query, "mine"),
        .kind = json_find_text(query, "kind"),
        .search = json_find_text(query, "search"),
        .state = json_find_text(query, "state"),
        .page = page,
    };
    return ret;
}

int api_change_item(request_t *request, handler_fn *show)
{
    static const param_t params[] = {
        {"name", .type = PARAM_TEXT},
        {"shared", .type = PARAM_BOOLEAN},
        {0},
    };
    const json_t *change;
    int ret = request_read_body(request, params, &change);
    if (ret == TRND_OK) {
        ret = item_change(request->daemon->store, request->item, change, &request->error);
    }
    return ret == TRND_OK ? show(request) : ret;
}

int api_delete_item(request_t *request)
{
    const int ret = daemon_delete(request->daemon, request->item, &request->error);
    return ret == TRND_OK ? reply_empty(request, MHD_HTTP_NO_CONTENT) : ret;
}

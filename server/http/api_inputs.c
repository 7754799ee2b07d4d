#include "server/http/download.h"
#include "server/http/handlers.h"
#include "server/http/reply.h"
#include "server/jobs/fields.h"
#include "server/store/inputs.h"

int api_upload(request_t *request)
{
    const char *collection = request->item.collection;
    const intake_order_t order = {
        .item = daemon_new_item(request->daemon, request->caller.user, request->name),
        .kind = input_collection_kind(collection),
        .options = request->options,
    };
    json_t *input;
    const int ret = intake_finish(&request->intake, &order, &input, &request->error);
    /* curl's -d strips a file of its line ends, and without the @ it sends the file's name. */
    if (ret == TRND_ERR_INPUT && request->intake.bytes > 0 && !request->intake.has_line_end) {
        trnd_error_prefix(&request->error,
                          "the body is one line (with curl, use --data-binary @FILE). ");
    }
    return ret == TRND_OK ? reply_new_item(request, MHD_HTTP_CREATED, collection, input) : ret;
}

int api_list_inputs(request_t *request)
{
    item_filter_t filter;
    json_t *list;
    int ret = api_read_filter(request, &filter);
    if (ret == TRND_OK) {
        ret = inputs_list(request->daemon->store, &filter, &list, &request->error);
    }
    return ret == TRND_OK ? reply_json(request, MHD_HTTP_OK, list) : ret;
}

int api_show_input(request_t *request)
{
    json_t *input;
    const int ret = input_show(request->daemon->store, request->item, &input, &request->error);
    return ret == TRND_OK ? reply_json(request, MHD_HTTP_OK, input) : ret;
}

int api_change_input(request_t *request)
{
    return api_change_item(request, api_show_input);
}

int api_input_file(request_t *request)
{
    json_t *input;
    int ret = input_show(request->daemon->store, request->item, &input, &request->error);
    if (ret == TRND_OK) {
        ret = download_original(request, json_get_text(input, "name"));
    }
    json_decref(input);
    return ret;
}

int api_input_table(request_t *request)
{
    return download_table(request, INPUT_TABLE);
}

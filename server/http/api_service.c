#include "server/http/handlers.h"
#include "server/http/reply.h"
#include "server/store/instance.h"
#include "server/store/queue.h"

/* Healthy is able to read the database. */
int api_health(request_t *request)
{
    json_t *instance;
    const int ret = instance_show(request->daemon->store, &instance, &request->error);
    json_decref(instance);
    return ret == TRND_OK ? reply_json(request, MHD_HTTP_OK, json_pack("{ss}", "status", "ok"))
                          : ret;
}

int api_metrics(request_t *request)
{
    int64_t queued;
    int64_t running;
    const int ret = queue_count(request->daemon->store, &queued, &running, &request->error);
    return ret == TRND_OK ? reply_text(request, MHD_HTTP_OK, "text/plain; version=0.0.4",
                                       metrics_render(request->daemon->metrics, queued, running))
                          : ret;
}

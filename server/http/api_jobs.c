#include "server/daemon/example.h"
#include "server/daemon/submit.h"
#include "server/daemon/tables.h"
#include "server/http/download.h"
#include "server/http/handlers.h"
#include "server/http/reply.h"
#include "server/jobs/fields.h"
#include "server/jobs/json.h"
#include "server/store/queue.h"

enum {
    LONGEST_WAIT_SECONDS = 300
};

static bool is_in_state(const json_t *job, const char *state)
{
    return g_str_equal(json_get_text(job, "state"), state);
}

/* Adds to a stored job what the store does not know, and returns it. */
static json_t *complete(const request_t *request, json_t *job)
{
    json_t *progress = is_in_state(job, "running")
                           ? pool_progress(request->daemon->pool, json_get_integer(job, "id"))
                           : NULL;
    json_object_set_new(job, "progress", progress != NULL ? progress : json_null());
    if (is_in_state(job, "failed")) {
        trnd_error_t cause;
        json_to_error(json_object_get(job, "error"), &cause);
        json_object_set_new(job, "error", problem_of(&cause));
    }
    return job;
}

int api_kinds(request_t *request)
{
    return reply_json(request, MHD_HTTP_OK, job_kinds_describe());
}

static int read_submission(request_t *request, submission_t *submission)
{
    static const param_t params[] = {
        {"kind", PARAM_TEXT, "GET /kinds lists them.", .required = true},
        {"params", .type = PARAM_TEXT}, /* taken out first, for the kind to check */
        {"name", .type = PARAM_TEXT},
        {0},
    };
    json_t *body;
    int ret = request_parse_body(request, &body);
    if (ret != TRND_OK) {
        return ret;
    }
    const json_t *job_params = request_own(request, json_incref(json_object_get(body, "params")));
    json_object_del(body, "params");
    const json_t *checked;
    ret = request_check(request, params, body, &checked);
    *submission = (submission_t){request->caller.user, json_get_text(checked, "kind"), job_params,
                                 json_find_text(checked, "name")};
    return ret;
}

int api_check_job(request_t *request)
{
    submission_t submission;
    json_t *findings;
    int ret = read_submission(request, &submission);
    if (ret == TRND_OK) {
        ret = submit_check(request->daemon, &submission, &findings, &request->error);
    }
    return ret == TRND_OK ? reply_json(request, MHD_HTTP_OK, findings) : ret;
}

static int reply_queued(request_t *request, json_t *job)
{
    return reply_new_item(request, MHD_HTTP_ACCEPTED, JOBS, complete(request, job));
}

int api_submit_job(request_t *request)
{
    submission_t submission;
    json_t *job;
    int ret = read_submission(request, &submission);
    if (ret == TRND_OK) {
        ret = submit_job(request->daemon, &submission, &job, &request->error);
    }
    return ret == TRND_OK ? reply_queued(request, job) : ret;
}

int api_example(request_t *request)
{
    json_t *job;
    const int ret = example_make(request->daemon, request->caller.user, &job, &request->error);
    return ret == TRND_OK ? reply_queued(request, job) : ret;
}

int api_list_jobs(request_t *request)
{
    item_filter_t filter;
    json_t *list;
    int ret = api_read_filter(request, &filter);
    if (ret == TRND_OK) {
        ret = queue_list(request->daemon->store, &filter, &list, &request->error);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    size_t i;
    json_t *job;
    json_array_foreach (json_object_get(list, "items"), i, job) {
        complete(request, job);
    }
    return reply_json(request, MHD_HTTP_OK, list);
}

/* Sets the request's deadline, the first time that it is handled. */
static int read_wait(request_t *request)
{
    static const param_t params[] = {{"wait", PARAM_NUMBER, .most = 1e9}, {0}};
    if (request->waiter.deadline != 0) {
        return TRND_OK;
    }
    const json_t *query;
    const int ret = request_read_query(request, params, &query);
    const double seconds = json_number_value(json_object_get(query, "wait"));
    request->waiter.deadline =
        request->arrived + (int64_t)(MIN(seconds, LONGEST_WAIT_SECONDS) * G_USEC_PER_SEC);
    return ret;
}

/* Replies with the job or, if it has not ended and the request still has time, waits for it. */
static int reply_job(request_t *request)
{
    request->waiter.ticket = waiting_ticket(request->daemon->waiting);
    json_t *job;
    const int ret = queue_show(request->daemon->store, request->item, &job, &request->error);
    if (ret != TRND_OK) {
        return ret;
    }
    const bool has_ended = json_find_text(job, "finished") != NULL;
    if (!has_ended && request->may_wait && g_get_monotonic_time() < request->waiter.deadline) {
        request->waiter.job = request->item.id;
        json_decref(job);
        return TRND_OK;
    }
    return reply_json(request, MHD_HTTP_OK, complete(request, job));
}

int api_show_job(request_t *request)
{
    const int ret = read_wait(request);
    return ret == TRND_OK ? reply_job(request) : ret;
}

int api_change_job(request_t *request)
{
    return api_change_item(request, reply_job);
}

int api_cancel_job(request_t *request)
{
    const int ret = daemon_cancel(request->daemon, request->item, &request->error);
    return ret == TRND_OK ? reply_job(request) : ret;
}

int api_job_table(request_t *request)
{
    return download_table(request, request->name);
}

int api_save_network(request_t *request)
{
    static const param_t params[] = {
        {"name", .type = PARAM_TEXT},
        {"table", PARAM_TEXT, .preset = "links"},
        {0},
    };
    const json_t *taken;
    json_t *network;
    int ret = request_take_query(request, params, &taken);
    if (ret == TRND_OK) {
        ret = tables_save_network(request->daemon, request->item, json_get_text(taken, "table"),
                                  request->query, json_find_text(taken, "name"), &network,
                                  &request->error);
    }
    return ret == TRND_OK ? reply_new_item(request, MHD_HTTP_CREATED, "networks", network) : ret;
}

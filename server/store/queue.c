/* The queue is the table of jobs itself, so it is as durable as they are.
 *
 *     queued -> running -> succeeded, failed
 *       |  ^------' |                            back to the queue when a daemon starts
 *       '-----------'----> cancelled
 *
 * Every step is one transaction that names the state that it leaves, so when a worker and a user
 * race, one of them wins and the other changes nothing.
 *
 * The queue is fair: it is served in rounds, and a user has one job in each. A new job gets a turn
 * in the first round that is not over and has none of its owner's. So one user's hundred jobs lie
 * in the next hundred rounds, and a colleague's first goes into the present one, ahead of them all.
 * A turn never changes, which makes a job's place a count over an index.
 */
#include "server/store/queue.h"

#include <inttypes.h>

#include "server/jobs/fields.h"
#include "server/jobs/json.h"

#define SELECT_JOB(more)                                                                       \
    "SELECT " ITEM_COLUMNS ", params AS 'params:json', state, NULL AS queue_position,"         \
    " started, finished, error AS 'error:json', model" more " FROM items JOIN jobs USING (id)" \
    " WHERE id = ?"

const char *const job_states[] = {"queued", "running", "succeeded", "failed", "cancelled", NULL};

/* Gives each queued job of an array its place. They are taken in the queue's order, and each count
 * goes on from the one before, so a page of jobs costs one pass over the queue. */
static void add_positions(txn_t *txn, const json_t *jobs)
{
    json_t *ids = json_array();
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        json_array_append(ids, json_object_get(json_array_get(jobs, i), "id"));
    }
    json_t *queued = txn_rows(txn, SQL("SELECT key, turn, jobs.id FROM json_each(?) CROSS JOIN jobs"
                                       " ON jobs.id = value WHERE state = 'queued'"
                                       " ORDER BY turn, jobs.id",
                                       {sql_json(ids)}));
    int64_t position = 0;
    const json_t *before = NULL;
    for (size_t i = 0; i < json_array_size(queued); i++) {
        const json_t *job = json_array_get(queued, i);
        position += txn_integer(txn, SQL("SELECT count(*) FROM jobs WHERE state = 'queued'"
                                         " AND (turn, id) > (?, ?) AND (turn, id) <= (?, ?)",
                                         {sql_integer(json_get_integer(before, "turn")),
                                          sql_integer(json_get_integer(before, "id")),
                                          sql_integer(json_get_integer(job, "turn")),
                                          sql_integer(json_get_integer(job, "id"))}));
        json_object_set_new(json_array_get(jobs, json_get_count(job, "key")), "queue_position",
                            json_integer(position));
        before = job;
    }
    json_decref(queued);
    json_decref(ids);
}

static json_t *select_whole(txn_t *txn, int64_t id)
{
    json_t *rows = txn_rows(txn, SQL(SELECT_JOB(", summary AS 'summary:json',"
                                                " coalesce(tables, '[]') AS 'tables:json'"),
                                     {sql_integer(id)}));
    json_t *job = json_incref(json_array_get(rows, 0));
    if (g_strcmp0(json_find_text(job, "state"), "queued") == 0) {
        add_positions(txn, rows);
    }
    json_decref(rows);
    return job;
}

/* The turn for a user's next job, if they may queue one. */
static int64_t next_turn(txn_t *txn, int64_t user, int64_t most_queued)
{
    json_t *own = txn_row(txn, SQL("SELECT count(*) AS count, max(turn) AS last FROM jobs CROSS "
                                   "JOIN items USING (id) WHERE state = 'queued' AND owner = ?",
                                   {sql_integer(user)}));
    if (json_get_integer(own, "count") >= most_queued) {
        TXN_REFUSE(txn, TRND_ERR_QUOTA,
                   "you have reached your quota of %" PRId64
                   " queued jobs (quota_queued_jobs): wait for some to start, or cancel them",
                   most_queued);
    }
    const int64_t turn =
        txn_integer(txn, SQL("SELECT max((SELECT max(served_turn) FROM users), served_turn + 1,"
                             " coalesce(?, 0) + 1) FROM users WHERE id = ?",
                             {sql_json(json_object_get(own, "last")), sql_integer(user)}));
    json_decref(own);
    return turn;
}

int queue_add(store_t *store, item_new_t item, const job_t *job, int64_t most_queued,
              json_t **shown, trnd_error_t *error)
{
    txn_t txn = store_write(store, error);
    item_require_room(&txn, item, 1);
    const int64_t turn = next_turn(&txn, item.owner, most_queued);
    const int64_t id = item_insert(&txn, item, JOBS, job->kind->name);
    txn_run(&txn,
            SQL("INSERT INTO jobs (id, state, turn, params, threads, memory, parts) "
                "VALUES (?, 'queued', ?, ?, ?, ?, ?)",
                {sql_integer(id), sql_integer(turn), sql_json(job->params),
                 sql_integer((int64_t)job->context.threads), sql_integer((int64_t)job_memory(job)),
                 sql_integer((int64_t)job_count_parts(job))}));

    for (const job_input_t *input = job->inputs; input < job->inputs + job->input_count; input++) {
        const int64_t needed = json_get_integer(job->params, input->param);
        /* Again, since it may have been deleted or withdrawn while the job was being checked. */
        item_require_visible(&txn,
                             (item_ref_t){item.owner, input_collection_of(input->kind), needed});
        txn_run(&txn, SQL("INSERT INTO needs VALUES (?, ?, ?)",
                          {sql_integer(id), sql_text(input->param), sql_integer(needed)}));
    }
    return store_end_with(&txn, select_whole(&txn, id), shown);
}

int queue_show(store_t *store, item_ref_t job, json_t **shown, trnd_error_t *error)
{
    txn_t txn = store_read(store, error);
    item_require_visible(&txn, job);
    return store_end_with(&txn, select_whole(&txn, job.id), shown);
}

int queue_list(store_t *store, const item_filter_t *filter, json_t **list, trnd_error_t *error)
{
    txn_t txn = store_read(store, error);
    int64_t total;
    json_t *jobs = items_select(&txn, filter, SELECT_JOB(""), &total);
    add_positions(&txn, jobs);
    return page_end(&txn, filter->page, total, jobs, list);
}

int queue_cancel(store_t *store, item_ref_t job, trnd_error_t *error)
{
    txn_t txn = store_write(store, error);
    item_require_owned(&txn, job);
    txn_run(&txn, SQL("UPDATE jobs SET state = 'cancelled', finished = " SQL_NOW
                      " WHERE id = ? AND state IN ('queued', 'running')",
                      {sql_integer(job.id)}));
    return store_end(&txn);
}

int queue_count(store_t *store, int64_t *queued, int64_t *running, trnd_error_t *error)
{
    txn_t txn = store_read(store, error);
    *queued = txn_integer(&txn, SQL("SELECT count(*) FROM jobs WHERE state = 'queued'"));
    *running = txn_integer(&txn, SQL("SELECT count(*) FROM jobs WHERE state = 'running'"));
    return store_end(&txn);
}

int queue_recover(store_t *store, const json_t *kept, trnd_error_t *error)
{
    txn_t txn = store_write_lazily(store, error);
    txn_run(&txn, SQL("UPDATE jobs SET state = 'queued', started = NULL WHERE state = 'running'"
                      " AND id NOT IN (SELECT value FROM json_each(?))",
                      {sql_json(kept)}));
    /* A claim is not synced, so a loss of power may have undone it. */
    txn_run(&txn, SQL("UPDATE jobs SET state = 'running', started = " SQL_NOW
                      " WHERE state = 'queued' AND id IN (SELECT value FROM json_each(?))",
                      {sql_json(kept)}));
    return store_end(&txn);
}

int queue_claim(store_t *store, int64_t *id, trnd_error_t *error)
{
    txn_t txn = store_write_lazily(store, error);
    *id = txn_integer(&txn, SQL("UPDATE jobs SET state = 'running', started = " SQL_NOW
                                " WHERE id = (SELECT id FROM jobs WHERE state = 'queued'"
                                " ORDER BY turn, id LIMIT 1) RETURNING id"));
    txn_run(&txn, SQL("UPDATE users SET served_turn = max(served_turn, turn)"
                      " FROM items JOIN jobs USING (id) WHERE users.id = owner AND items.id = ?",
                      {sql_integer(*id)}));
    return store_end(&txn);
}

static json_t *select_running(txn_t *txn, int64_t id)
{
    json_t *job = txn_row(txn, SQL("SELECT kind, name, owner, params AS 'params:json', threads,"
                                   " memory, parts FROM items JOIN jobs USING (id)"
                                   " WHERE id = ? AND state = 'running'",
                                   {sql_integer(id)}));
    if (job == NULL) {
        TXN_REFUSE(txn, TRND_ERR_CONFLICT, "the job was cancelled");
    }
    return job;
}

int queue_read_order(store_t *store, int64_t id, json_t **order, trnd_error_t *error)
{
    txn_t txn = store_read(store, error);
    json_t *job = select_running(&txn, id);
    json_object_update_new(
        job,
        txn_row(&txn,
                SQL("SELECT json_group_object(param,"
                    " json_object('id', id, 'name', name, 'sha256', sha256)) AS 'inputs:json'"
                    " FROM needs JOIN items ON id = input JOIN inputs USING (id) WHERE job = ?",
                    {sql_integer(id)})));
    return store_end_with(&txn, job, order);
}

int queue_save_input(store_t *store, int64_t input, const char *path, trnd_error_t *error)
{
    txn_t txn = store_read(store, error);
    blob_reader_t *reader = blob_open(&txn, input, INPUT_PARSED);
    if (reader == NULL) {
        TXN_REFUSE(&txn, TRND_ERR_NOT_FOUND, "an input was deleted");
    }
    int ret = store_end(&txn);
    if (ret == TRND_OK) {
        ret = blob_save(reader, path, error);
    }
    blob_close(reader);
    return ret;
}

json_t *queue_origin(int64_t id, const json_t *job, const char *table)
{
    return json_pack("{sI sO sO ss}", "job", (json_int_t)id, "kind", json_object_get(job, "kind"),
                     "params", json_object_get(job, "params"), "table", table);
}

/* The model takes its job's name, and records the job as its origin. */
static int64_t insert_model(txn_t *txn, int64_t id, const json_t *job, const input_draft_t *model,
                            int64_t quota)
{
    json_object_set_new(model->facts, "origin", queue_origin(id, job, "model"));
    const item_new_t item = {json_get_integer(job, "owner"), json_get_text(job, "name"), quota};
    return input_insert(txn, item, model);
}

int queue_succeed(store_t *store, int64_t id, const job_results_t *results, int64_t quota,
                  trnd_error_t *error)
{
    txn_t txn = store_write(store, error);
    json_t *job = select_running(&txn, id);
    item_fill(&txn, id, &results->blobs, quota);
    const int64_t model =
        results->model.facts != NULL ? insert_model(&txn, id, job, &results->model, quota) : 0;
    txn_run(&txn, SQL("UPDATE jobs SET state = 'succeeded', finished = " SQL_NOW
                      ", model = nullif(?, 0), tables = ?, summary = ? WHERE id = ?",
                      {sql_integer(model), sql_json(results->tables), sql_json(results->summary),
                       sql_integer(id)}));
    json_decref(job);
    return store_end(&txn);
}

int queue_fail(store_t *store, int64_t id, const trnd_error_t *cause, trnd_error_t *error)
{
    json_t *why = json_from_error(cause);
    txn_t txn = store_write(store, error);
    json_decref(select_running(&txn, id));
    txn_run(&txn,
            SQL("UPDATE jobs SET state = 'failed', finished = " SQL_NOW ", error = ? WHERE id = ?",
                {sql_json(why), sql_integer(id)}));
    json_decref(why);
    return store_end(&txn);
}

/* A few HTTP threads serve all connections, and none of them ever waits.
 *
 *     head -> admit -> body -> handler, at once ----------------------------> reply
 *                           '-> parked: handler, on a lane's thread ---------^
 *                           '-> parked: until a job ends -> handler again ---'
 *
 * A request that must wait is parked: the library sets its connection aside, and some other thread
 * has the request to itself until it unparks it. Uploads and quick writes have a lane each, so that
 * neither holds up the other, and a job's status needs no lane at all.
 *
 * A reply says what is on the disk. Handlers reply only after their transaction has been synced, so
 * whatever got a 2xx survives any crash that follows.
 *
 * A refusal is heard. The library cannot reply in the middle of a body, and closing on a client
 * that is still sending would reset the connection. So the body of a refused request is read and
 * thrown away, unless the client is waiting for leave to send it, or it is too large to be worth
 * that.
 *
 * Stopping is safe. The library must not stop while a request is parked, so nothing more is parked,
 * the daemon cuts short what the parked ones wait for, and only when all are back does it stop.
 */
#include "server/http/server.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/http/admit.h"
#include "server/http/assets.h"
#include "server/http/lane.h"
#include "server/http/reply.h"
#include "server/http/routes.h"
#include "server/system/log.h"

enum {
    HTTP_THREADS = 4,
    CONNECTION_BYTES = 64 << 10, /* for its head, and each piece of a body */
    MOST_DISCARDED_BYTES = 256 << 20,
    LAST_REPLIES_SECONDS = 1,
};

static const size_t lane_threads[LANE_COUNT] = {[LANE_SHORT] = 8, [LANE_LONG] = 4};

struct server {
    const daemon_t *daemon;
    assets_t *assets;
    lane_t *lanes[LANE_COUNT];
    struct MHD_Daemon *library;
    atomic_bool stopping; /* set under the lock */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t parked;
    size_t owed; /* requests that were parked, and whose replies are not yet sent */
};

/* A request, with what only this file knows of it. */
typedef struct {
    request_t request;
    server_t *server;
    bool was_parked;
    uint64_t discarded;
} exchange_t;

/* Parking */

static bool park(exchange_t *exchange)
{
    server_t *server = exchange->server;
    pthread_mutex_lock(&server->lock);
    const bool allowed = !server->stopping;
    if (allowed) {
        server->parked++;
        server->owed += !exchange->was_parked;
        exchange->was_parked = true;
        MHD_suspend_connection(exchange->request.connection);
    }
    pthread_mutex_unlock(&server->lock);
    return allowed;
}

static void unpark(void *argument)
{
    const exchange_t *exchange = argument;
    server_t *server = exchange->server;
    pthread_mutex_lock(&server->lock);
    MHD_resume_connection(exchange->request.connection);
    server->parked--;
    pthread_cond_signal(&server->changed);
    pthread_mutex_unlock(&server->lock);
}

/* Handling */

static void refuse_as_stopping(request_t *request)
{
    reply_refusal(request, MHD_HTTP_SERVICE_UNAVAILABLE, "trnd is stopping: try again shortly");
}

static void handle(exchange_t *exchange)
{
    request_t *request = &exchange->request;
    if (request->route->handle(request) == TRND_OK) {
        return;
    }
    if (exchange->server->stopping) {
        refuse_as_stopping(request);
    } else {
        reply_problem(request);
    }
}

static void handle_on_lane(void *argument)
{
    exchange_t *exchange = argument;
    if (exchange->server->stopping) {
        refuse_as_stopping(&exchange->request);
    } else {
        handle(exchange);
    }
    unpark(exchange);
}

/* Returns whether the request now has its reply. If not, it is parked, and no longer ours. */
static bool dispatch(exchange_t *exchange)
{
    server_t *server = exchange->server;
    request_t *request = &exchange->request;
    if (request->route->lane != AT_ONCE) {
        if (park(exchange)) {
            lane_add(server->lanes[request->route->lane], exchange);
            return false;
        }
        refuse_as_stopping(request);
        return true;
    }
    while (request->status == 0) {
        request->may_wait = !server->stopping;
        handle(exchange);
        if (request->status == 0 && park(exchange)) {
            request->waiter.call_back = unpark;
            request->waiter.listener = exchange;
            waiting_add(server->daemon->waiting, &request->waiter);
            return false;
        }
    }
    return true;
}

/* Reading changes nothing, so it is logged only if it fails on our side. A route's pattern stands
 * in for the path, which holds whatever the client put there. */
static void record(const request_t *request)
{
    const route_t *route = request->route;
    char name[64];
    g_snprintf(name, sizeof name, "%s %s", route ? route->method : "no",
               route ? route->pattern : "route");
    metrics_count_request(request->daemon->metrics, name, request->status);

    const bool our_fault = request->status >= MHD_HTTP_INTERNAL_SERVER_ERROR;
    if (our_fault || (route != NULL && !g_str_equal(route->method, "GET"))) {
        log_event("request", "{ss so* sI si sI ss*}", "route", name, "id",
                  request->item.id != 0 ? json_integer(request->item.id) : NULL, "user",
                  (json_int_t)request->caller.user, "status", request->status, "milliseconds",
                  (json_int_t)(g_get_monotonic_time() - request->arrived) / 1000, "error",
                  our_fault ? request->error.message : NULL);
    }
}

static enum MHD_Result send_reply(const request_t *request)
{
    record(request);
    return MHD_queue_response(request->connection, request->status, request->response);
}

/* The library's calls */

/* The library misses a hang-up that comes together with the last bytes, and would keep the upload's
 * file until the connection timed out. Shutting a side that is shut already only wakes it again. */
static void notice_hang_up(const request_t *request)
{
    const int socket =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    char byte;
    if (request->intake.spool != NULL && recv(socket, &byte, 1, MSG_PEEK | MSG_DONTWAIT) == 0) {
        shutdown(socket, SHUT_RD);
    }
}

static enum MHD_Result on_head(exchange_t *exchange, const char *method)
{
    request_t *request = &exchange->request;
    if (admit_head(request, method) == TRND_OK) {
        notice_hang_up(request);
        return MHD_YES;
    }
    if (request->status == 0) {
        reply_problem(request);
    }
    const bool at_once = request_header(request, MHD_HTTP_HEADER_EXPECT) != NULL ||
                         admit_declared_size(request) > MOST_DISCARDED_BYTES;
    return at_once ? send_reply(request) : MHD_YES;
}

static enum MHD_Result on_piece(exchange_t *exchange, const char *bytes, size_t size)
{
    request_t *request = &exchange->request;
    /* The library times only silence, which a client that drips its body never keeps. */
    const size_t seconds = (size_t)(g_get_monotonic_time() - request->arrived) / G_USEC_PER_SEC;
    const size_t allowed = request->daemon->settings->upload_seconds;
    if (request->status != 0) {
        exchange->discarded += size;
    } else if (seconds >= allowed) {
        reply_refusal(request, MHD_HTTP_REQUEST_TIMEOUT,
                      "the body took over %zu s to arrive (upload_seconds)", allowed);
    } else if (admit_piece(request, bytes, size) != TRND_OK) {
        reply_problem(request);
    }
    if (request->status != 0) {
        intake_free(&request->intake);
    }
    notice_hang_up(request);
    return seconds < 2 * allowed && exchange->discarded <= MOST_DISCARDED_BYTES ? MHD_YES : MHD_NO;
}

/* Called for the head, for each piece of the body, at its end, and after each unparking. */
static enum MHD_Result on_request(void *argument, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *piece, size_t *piece_size, void **state)
{
    (void)version;
    server_t *server = argument;
    exchange_t *exchange = *state;
    if (exchange == NULL) {
        exchange = *state = g_new(exchange_t, 1);
        *exchange = (exchange_t){{server->daemon, server->assets, connection,
                                  g_get_monotonic_time(), .path = g_strdup(path)},
                                 .server = server};
        return on_head(exchange, method);
    }
    if (*piece_size > 0) {
        const size_t size = *piece_size;
        *piece_size = 0;
        return on_piece(exchange, piece, size);
    }
    const bool has_reply = exchange->request.status != 0 || dispatch(exchange);
    return has_reply ? send_reply(&exchange->request) : MHD_YES;
}

static void on_end(void *argument, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode how)
{
    (void)connection, (void)how;
    server_t *server = argument;
    exchange_t *exchange = g_steal_pointer(state);
    if (exchange == NULL) {
        return;
    }
    if (exchange->was_parked) {
        pthread_mutex_lock(&server->lock);
        server->owed--;
        pthread_cond_signal(&server->changed);
        pthread_mutex_unlock(&server->lock);
    }
    request_free(&exchange->request);
    g_free(exchange);
}

/* Starting and stopping */

/* An upload holds a file as well as its socket, and the rest of the daemon needs some. */
static unsigned affordable_connections(size_t wanted)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = MAX(files.rlim_cur, MIN(files.rlim_max, 3 * wanted + 256));
    setrlimit(RLIMIT_NOFILE, &files);
    return (unsigned)MIN(wanted, files.rlim_cur * 3 / 4);
}

int server_start(server_t **server, const daemon_t *daemon, int socket, trnd_error_t *error)
{
    const settings_t *settings = daemon->settings;
    server_t *self = *server = g_new0(server_t, 1);
    self->daemon = daemon;
    self->assets = assets_load();
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);
    for (size_t i = 0; i < LANE_COUNT; i++) {
        self->lanes[i] = lane_new(lane_threads[i], handle_on_lane);
    }

    const int own_socket = dup(socket); /* the library closes it */
    if (own_socket < 0) {
        return TRND_FAIL_ERRNO(error, "cannot start serving");
    }
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, own_socket, NULL},
        {MHD_OPTION_THREAD_POOL_SIZE, HTTP_THREADS, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, affordable_connections(settings->connections), NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, (intptr_t)settings->idle_seconds, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_end, self},
        {MHD_OPTION_END, 0, NULL},
    };
    self->library =
        MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                         on_request, self, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    return self->library != NULL ? TRND_OK : TRND_FAIL_ERRNO(error, "cannot start serving");
}

/* It goes on accepting meanwhile, so that a newcomer hears 503 and is not left hanging. */
static void drain(server_t *server)
{
    pthread_mutex_lock(&server->lock);
    server->stopping = true;
    pthread_mutex_unlock(&server->lock);
    daemon_stop(server->daemon);

    pthread_mutex_lock(&server->lock);
    while (server->parked > 0) {
        pthread_cond_wait(&server->changed, &server->lock);
    }
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += LAST_REPLIES_SECONDS;
    for (int late = 0; server->owed > 0 && late == 0;) {
        late = pthread_cond_timedwait(&server->changed, &server->lock, &until);
    }
    pthread_mutex_unlock(&server->lock);
}

void server_free(server_t *server)
{
    if (server == NULL) {
        return;
    }
    if (server->library != NULL) {
        drain(server);
        MHD_stop_daemon(server->library);
    }
    for (size_t i = 0; i < LANE_COUNT; i++) {
        lane_free(server->lanes[i]);
    }
    assets_free(server->assets);
    pthread_cond_destroy(&server->changed);
    pthread_mutex_destroy(&server->lock);
    g_free(server);
}

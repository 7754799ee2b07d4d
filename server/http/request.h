/* One request, as its handler sees it. */
#ifndef TRND_HTTP_REQUEST_H
#define TRND_HTTP_REQUEST_H

#include <microhttpd.h>

#include "server/daemon/intake.h"
#include "server/store/tokens.h"

typedef struct {
    const daemon_t *daemon;
    struct assets *assets;
    struct MHD_Connection *connection;
    int64_t arrived; /* by g_get_monotonic_time */

    char *path;
    const struct route *route;
    caller_t caller;       /* zeros on a route that is open to all */
    item_ref_t item;       /* the caller, with the path's collection and id where it has them */
    const char *name;      /* what the path has for {name}, or an upload's name */
    json_t *query;         /* an object of strings */
    GString *text;         /* the body, on a route that takes JSON */
    intake_t intake;       /* the body, on a route that takes a file */
    const json_t *options; /* for reading that file */

    /* A handler fails, replies, or sets `waiter.job` to be called again when that job has ended. */
    trnd_error_t error;
    unsigned status;
    struct MHD_Response *response;
    waiter_t waiter;
    bool may_wait;

    json_t *owned; /* what lives as long as the request */
} request_t;

/* NULL if the request has no such header. */
const char *request_header(const request_t *request, const char *name);

/* Fills in `query`. */
TRND_MUST_USE int request_parse_query(request_t *request);

/* Finds out who is asking, from the token. */
TRND_MUST_USE int request_identify(request_t *request);

/* In what follows, the results live as long as the request. Any `name` is checked to be fit to show
 * in a list, and `params` ends with one that has no name. */

/* Moves these parameters out of the query, checked and with their defaults. */
TRND_MUST_USE int request_take_query(request_t *request, const param_t *params,
                                     const json_t **taken);

/* As above, for a query that should have nothing else. */
TRND_MUST_USE int request_read_query(request_t *request, const param_t *params,
                                     const json_t **query);

/* The body as a JSON object. An empty body is an empty object. */
TRND_MUST_USE int request_parse_body(request_t *request, json_t **body);

/* Checks such an object, and fills in the defaults. */
TRND_MUST_USE int request_check(request_t *request, const param_t *params, const json_t *given,
                                const json_t **checked);

/* Both of those. */
TRND_MUST_USE int request_read_body(request_t *request, const param_t *params, const json_t **body);

/* The `limit` and `offset` of any list. They leave the query. */
TRND_MUST_USE int request_take_page(request_t *request, page_t *page);

/* Takes over a reference, and returns it. */
json_t *request_own(request_t *request, json_t *json);

void request_free(request_t *request);

#endif

/* Which handler answers which request, for whom, and on which thread. */
#ifndef TRND_HTTP_ROUTES_H
#define TRND_HTTP_ROUTES_H

#include "server/http/request.h"

#define API "/api/v1"

typedef enum {
    FOR_ANYONE,
    FOR_USERS,
    FOR_ADMINS,
} audience_t;

/* A handler that waits would stall every other connection of its HTTP thread. */
typedef enum {
    LANE_SHORT, /* waits for the disk or reads many rows: milliseconds */
    LANE_LONG,  /* waits for a child process */
    LANE_COUNT,
    AT_ONCE = LANE_COUNT, /* reads a few rows, on the HTTP thread */
} lane_name_t;

typedef enum {
    TAKES_NOTHING,
    TAKES_JSON,
    TAKES_FILE,
} body_t;

typedef int handler_fn(request_t *request);

typedef struct route {
    const char *method;
    /* {collection} is one of inputs, {id} is a number, and {name} is all the rest of the path. */
    const char *pattern;
    audience_t audience;
    lane_name_t lane;
    body_t body;
    handler_fn *handle;
} route_t;

/* Sets the request's route, and what its path says. Where only the method is wrong, it replies. */
TRND_MUST_USE int route_find(request_t *request, const char *method);

#endif

/* Replies. Those that return a code return TRND_OK, for a handler to end with. */
#ifndef TRND_HTTP_REPLY_H
#define TRND_HTTP_REPLY_H

#include "server/http/request.h"

/* Takes over `response`, and adds the headers that every reply has. */
int reply_with(request_t *request, unsigned status, const char *media_type,
               struct MHD_Response *response);

/* Takes over `text`. */
int reply_text(request_t *request, unsigned status, const char *media_type, GString *text);

/* Takes over `json`. */
int reply_json(request_t *request, unsigned status, json_t *json);

/* As reply_json, for an item that was just made; Location points to it. */
int reply_new_item(request_t *request, unsigned status, const char *collection, json_t *item);

int reply_empty(request_t *request, unsigned status);

/* Adds to the reply, or replaces one of its headers. */
void reply_header(request_t *request, const char *name, const char *value);

/* The problem document (RFC 9457) for an error. */
json_t *problem_of(const trnd_error_t *error);

/* Replies with that of request->error. */
void reply_problem(request_t *request);

/* For a refusal that is a matter of HTTP alone, and so has no code of ours. */
void reply_refusal(request_t *request, unsigned status, const char *format, ...) TRND_PRINTF(3);

#endif

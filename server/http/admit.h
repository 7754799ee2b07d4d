/* What a request must pass before its handler sees it. */
#ifndef TRND_HTTP_ADMIT_H
#define TRND_HTTP_ADMIT_H

#include "server/http/request.h"

/* Judges a request by its head alone: its route, who is asking, and the size of its body. */
TRND_MUST_USE int admit_head(request_t *request, const char *method);

/* Keeps one more piece of the body, where its route wants it. */
TRND_MUST_USE int admit_piece(request_t *request, const char *bytes, size_t size);

/* What the head says of the body's size; 0 if nothing. */
uint64_t admit_declared_size(const request_t *request);

#endif

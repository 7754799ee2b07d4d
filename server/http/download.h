/* Replies of any size, read from the store only as fast as the client takes them. */
#ifndef TRND_HTTP_DOWNLOAD_H
#define TRND_HTTP_DOWNLOAD_H

#include "server/http/request.h"

/* One of the tables of the request's item, as its query asks. */
TRND_MUST_USE int download_table(request_t *request, const char *table);

/* The file that the request's input was made from. */
TRND_MUST_USE int download_original(request_t *request, const char *file_name);

#endif

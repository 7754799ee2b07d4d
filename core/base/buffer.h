/* One block of memory that grows, for data whose size shows only as it is read. Unlike GLib's
 * arrays, it reports a lack of memory and does not abort. */
#ifndef TRND_BASE_BUFFER_H
#define TRND_BASE_BUFFER_H

#include <stddef.h>

#include "core/base/error.h"

/* Empty when zeroed. */
typedef struct {
    void *data;
    size_t capacity; /* in bytes */
} trnd_buffer_t;

/* Makes room for `count` items in all. The data may move, and what is added is not zeroed. */
TRND_MUST_USE int trnd_buffer_reserve(trnd_buffer_t *buffer, size_t count, size_t size,
                                      trnd_error_t *error);

void trnd_buffer_free(trnd_buffer_t *buffer);

#endif

/* A few threads that take work in the order in which it comes. GLib has such a pool, but hands work
 * over by locks that ThreadSanitizer cannot see. */
#ifndef TRND_HTTP_LANE_H
#define TRND_HTTP_LANE_H

#include <stddef.h>

typedef struct lane lane_t;

lane_t *lane_new(size_t threads, void (*work)(void *item));

void lane_add(lane_t *lane, void *item);

/* Finishes the work that it has. */
void lane_free(lane_t *lane);

#endif

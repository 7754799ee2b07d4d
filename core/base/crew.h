/* The threads behind the parallel loops of context.h. */
#ifndef TRND_BASE_CREW_H
#define TRND_BASE_CREW_H

#include <stddef.h>

/* Takes pieces of some work until none is left. `seat` tells the threads at it apart. */
typedef void trnd_crew_fn(void *shared, size_t seat);

/* Calls `work` with seat 0 on this thread, and with each further seat below `seats` on any thread
 * that comes free in time. Returns when all those calls have. */
void trnd_crew_share(size_t seats, trnd_crew_fn *work, void *shared);

#endif

/* Counts and times since the daemon started, as Prometheus text. They are totals for the whole lab,
 * and name no user and nothing that a user owns. Safe from any thread. */
#ifndef TRND_SYSTEM_METRICS_H
#define TRND_SYSTEM_METRICS_H

#include <glib.h>
#include <stdint.h>

typedef struct metrics metrics_t;

metrics_t *metrics_new(void);

/* Each text is one of a fixed few, never a user's. */
void metrics_count_request(metrics_t *metrics, const char *route, unsigned status);
void metrics_count_job(metrics_t *metrics, const char *kind, const char *state, double seconds);

/* Everything, with the queue as it now stands. */
GString *metrics_render(metrics_t *metrics, int64_t queued, int64_t running);

void metrics_free(metrics_t *metrics);

#endif

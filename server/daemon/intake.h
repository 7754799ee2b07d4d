/* The one way in for every input, whether uploaded, simulated or saved from a result: the file is
 * spooled to a scratch folder, read by a child process, and stored whole or not at all. */
#ifndef TRND_DAEMON_INTAKE_H
#define TRND_DAEMON_INTAKE_H

#include "server/daemon/daemon.h"

/* Empty when zeroed. */
typedef struct {
    const daemon_t *daemon;
    path_t folder;
    FILE *spool;
    uint64_t bytes;
    bool has_line_end;
} intake_t;

typedef struct {
    item_new_t item;
    trnd_input_kind_t kind;
    const json_t *options; /* of input_params, or NULL */
    json_t *origin;        /* or NULL */
} intake_order_t;

/* `expected` is the file's size, or 0 if that is unknown; one that cannot fit is refused now. Free
 * `intake` whatever the outcome. */
TRND_MUST_USE int intake_begin(intake_t *intake, const daemon_t *daemon, int64_t owner,
                               uint64_t expected, trnd_error_t *error);

TRND_MUST_USE int intake_write(intake_t *intake, const void *bytes, size_t size,
                               trnd_error_t *error);

/* Takes as long as the file takes to read. Sets `*input` as input_show does. */
TRND_MUST_USE int intake_finish(intake_t *intake, const intake_order_t *order, json_t **input,
                                trnd_error_t *error);

void intake_free(intake_t *intake);

#endif

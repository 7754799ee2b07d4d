/* Running another process, and holding it to its caps.
 *
 * A child gets none of the daemon's descriptors and almost none of its environment, and is killed
 * by the kernel if the daemon dies.
 */
#ifndef TRND_SYSTEM_CHILD_H
#define TRND_SYSTEM_CHILD_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "core/base/error.h"

/* As argv[0]: this very program, even if an upgrade has since replaced its file. */
#define CHILD_SELF "/proc/self/exe"

typedef struct {
    size_t memory;            /* resident bytes; 0 for no cap */
    size_t seconds;           /* on the clock */
    const char *seconds_name; /* the setting, for the message */
} child_caps_t;

/* A process and our ends of its pipes. There is none when zeroed. */
typedef struct {
    pid_t pid;
    int input;
    int output;
    int errors;
} process_t;

typedef struct {
    const char *const *argv; /* ending with NULL; argv[0] is looked for on PATH */
    child_caps_t caps;
    size_t threads;  /* that it may start, for the room that their stacks and buffers reserve */
    bool background; /* it yields the processor to whatever someone is waiting for */
    int stop;        /* a descriptor that becomes readable when it is to be killed, or -1 */
    void (*on_line)(void *listener, const char *line); /* of its standard output; or NULL */
    void *listener;
    process_t *standby; /* to use up, if there is one, in place of starting a job-task; or NULL */
} child_t;

/* Returns when the child has gone. If it did not exit with status 0, the error is
 *
 *     TRND_ERR_LIMIT      it passed a cap
 *     TRND_ERR_CONFLICT   it was stopped
 *     TRND_ERR_SYSTEM     it crashed or failed; the message has its last words
 */
TRND_MUST_USE int child_run(const child_t *child, trnd_error_t *error);

/* Loading the program takes longer than a small job. So this starts `trnd standby`, unless there is
 * one already, which waits for the words of a job-task on its input. It ends with this thread. */
void standby_start(process_t *standby);

void standby_dismiss(process_t *standby);

/* The bytes of memory that there are to share among processes. */
size_t machine_memory(void);

/* Waits that long unless `stop` becomes readable, and tells whether it did. */
bool stop_within(int stop, int milliseconds);

#endif

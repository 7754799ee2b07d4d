/* The program's commands. Each takes the words from its own name on, prints its own help for
 * --help, and leaves the printing of an error and the exit status to main. */
#ifndef TRND_CLI_COMMAND_H
#define TRND_CLI_COMMAND_H

#include <jansson.h>

#include "core/base/error.h"
#include "server/jobs/kind.h"

typedef struct {
    const char *name;
    const char *help; /* one line; NULL for a command that only the daemon starts */
    int (*run)(int argc, char **argv, trnd_error_t *error);
} command_t;

/* To add a command, write server/cli/commands/NAME.c and define `const command_t command_NAME` in
 * it. The build lists that folder. */

typedef struct {
    const char *usage; /* what follows "trnd ", such as "backup FILE" */
    const char *help;
    const param_t *params; /* its options, ending with one that has no name */
    size_t word_count;     /* how many words it takes besides options, after its name */
} command_syntax_t;

/* Parses a command line into `*options`, an object that is checked and has the defaults, and into
 * `words`, which point into argv. For --help it prints the help and exits. */
TRND_MUST_USE int command_parse(const command_syntax_t *syntax, int argc, char **argv,
                                json_t **options, const char **words, trnd_error_t *error);

/* For a command whose options depend on its first word, and so has help of its own to print. */
bool command_wants_help(int argc, char **argv);

#endif

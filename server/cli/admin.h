/* What the commands that work on a data folder have in common. */
#ifndef TRND_CLI_ADMIN_H
#define TRND_CLI_ADMIN_H

#include "server/cli/command.h"
#include "server/daemon/settings.h"

/* The first of such a command's options. */
/* clang-format off */
#define ADMIN_OPTIONS                                                                  \
    {"data", PARAM_TEXT, .help = "The data folder; by default, ~/.local/share/trnd."}, \
    {"config", PARAM_TEXT, .help = "A file of settings, which may name the data folder."}
/* clang-format on */

/* Those alone. */
extern const param_t admin_params[];

/* As command_parse, and loads the settings. Free `settings` whatever the outcome. */
TRND_MUST_USE int admin_parse(const command_syntax_t *syntax, int argc, char **argv,
                              settings_t *settings, const char **words, trnd_error_t *error);

#endif

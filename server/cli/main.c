#include <stdio.h>
#include <stdlib.h>

#include "core/base/context.h"
#include "server/cli/command.h"
#include "server/cli/startup.h"

enum {
    EXIT_BAD_INPUT = 2
};

#define ENTRY(name) extern const command_t command_##name;
#include "commands.inc"
#undef ENTRY

static const command_t *const commands[] = {
#define ENTRY(name) &command_##name,
#include "commands.inc"
#undef ENTRY
};

static void print_help(FILE *stream)
{
    fputs("Usage: trnd COMMAND [OPTION]...\n\n"
          "Finds out which transcription factors regulate which genes.\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (commands[i]->help != NULL) {
            fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->help);
        }
    }
    fputs("\n`trnd COMMAND --help` explains one; `trnd --version` gives the version.\n"
          "Exit status: 0 done, 2 bad usage or input, 1 anything else.\n",
          stream);
}

static int dispatch(int argc, char **argv, trnd_error_t *error)
{
    if (argc < 2) {
        print_help(stderr);
        return TRND_FAIL(error, TRND_ERR_USAGE, "name a command");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(argv[1], commands[i]->name)) {
            return commands[i]->run(argc - 1, argv + 1, error);
        }
    }
    if (g_str_equal(argv[1], "--version")) {
        puts("trnd " TRND_VERSION);
    } else if (g_str_equal(argv[1], "help") || command_wants_help(argc, argv)) {
        print_help(stdout);
    } else {
        return TRND_FAIL(error, TRND_ERR_USAGE, "there is no command \"%s\"; see trnd --help",
                         argv[1]);
    }
    return TRND_OK;
}

int main(int argc, char **argv)
{
    startup_finish();
    trnd_error_t error = {0};
    int ret = trnd_numerics_init(&error);
    if (ret == TRND_OK) {
        ret = dispatch(argc, argv, &error);
    }
    if (ret == TRND_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        ret = TRND_FAIL_ERRNO(&error, "cannot write the output");
    }
    if (ret == TRND_OK) {
        return EXIT_SUCCESS;
    }
    fprintf(stderr, "trnd: %s\n", error.message);
    const bool users_to_mend = ret == TRND_ERR_USAGE || ret == TRND_ERR_INPUT ||
                               ret == TRND_ERR_LIMIT || ret == TRND_ERR_NOT_FOUND;
    return users_to_mend ? EXIT_BAD_INPUT : EXIT_FAILURE;
}

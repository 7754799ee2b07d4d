#include "server/cli/admin.h"

const param_t admin_params[] = {ADMIN_OPTIONS, {0}};

int admin_parse(const command_syntax_t *syntax, int argc, char **argv, settings_t *settings,
                const char **words, trnd_error_t *error)
{
    *settings = (settings_t){0};
    json_t *options;
    int ret = command_parse(syntax, argc, argv, &options, words, error);
    if (ret == TRND_OK) {
        ret = settings_load(settings, options, error);
    }
    json_decref(options);
    return ret;
}

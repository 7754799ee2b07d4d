#include "server/cli/command.h"

#include <stdlib.h>
#include <string.h>

#include "server/jobs/params.h"

enum {
    HELP_WIDTH = 80,
    HELP_INDENT = 6,
};

/* What GLib fills in for one parameter. */
typedef struct {
    char *option;
    char *negation; /* --no-OPTION, for a boolean that is true by default */
    gboolean on;
    gboolean off;
    char **texts;
} slot_t;

static char *option_name(const param_t *param)
{
    return g_strdelimit(g_strdup(param->name), "_", '-');
}

static bool is_on_by_default(const param_t *param)
{
    return param->type == PARAM_BOOLEAN && g_strcmp0(param->preset, "true") == 0;
}

static void print_wrapped(const char *text, int indent)
{
    while (*text != '\0') {
        const size_t room = (size_t)(HELP_WIDTH - indent);
        size_t length = strcspn(text, "\n");
        const char *space = length > room ? memrchr(text, ' ', room + 1) : NULL;
        if (space != NULL) {
            length = (size_t)(space - text);
        }
        printf("%*s%.*s\n", length > 0 ? indent : 0, "", (int)length, text);
        text += length + (text[length] != '\0');
    }
}

static void print_option(const param_t *param)
{
    static const char *const values[] = {
        [PARAM_INPUT] = " FILE", [PARAM_INTEGER] = " N", [PARAM_NUMBER] = " NUMBER",
        [PARAM_BOOLEAN] = "",    [PARAM_TEXT] = " TEXT",
    };
    char *name = option_name(param);
    printf("  --%s%s%s%s%s\n", is_on_by_default(param) ? "[no-]" : "", name, values[param->type],
           param->list ? ",..." : "", param->required ? "  (required)" : "");
    g_free(name);

    GString *help = g_string_new(param->help);
    for (size_t i = 0; param->choices != NULL && param->choices[i] != NULL; i++) {
        g_string_append_printf(help, "%s %s%s", i == 0 ? " Choices:" : "", param->choices[i],
                               param->choices[i + 1] != NULL ? "," : ".");
    }
    if (param->preset != NULL && param->type != PARAM_BOOLEAN) {
        g_string_append_printf(help, " Default: %s.", param->preset);
    }
    print_wrapped(help->str, HELP_INDENT);
    g_string_free(help, TRUE);
}

static void print_options(const param_t *params, bool advanced, const char *heading)
{
    for (const param_t *param = params; param->name != NULL; param++) {
        if (param->advanced == advanced) {
            fputs(heading, stdout);
            heading = "";
            print_option(param);
        }
    }
}

static void print_help(const command_syntax_t *syntax)
{
    printf("Usage: trnd %s [OPTION]...\n\n", syntax->usage);
    print_wrapped(syntax->help, 0);
    print_options(syntax->params, false, "\nOptions:\n");
    print_options(syntax->params, true, "\nSeldom needed:\n");
}

static void declare_option(GOptionContext *parser, const param_t *param, slot_t *slot)
{
    GOptionEntry entries[3] = {0};
    slot->option = option_name(param);
    if (param->type == PARAM_BOOLEAN) {
        entries[0] = (GOptionEntry){slot->option, .arg = G_OPTION_ARG_NONE, .arg_data = &slot->on};
    } else {
        /* As file names, GLib hands the bytes over whatever the locale. */
        entries[0] = (GOptionEntry){slot->option, .arg = G_OPTION_ARG_FILENAME_ARRAY,
                                    .arg_data = &slot->texts};
    }
    if (is_on_by_default(param)) {
        slot->negation = g_strconcat("no-", slot->option, NULL);
        entries[1] =
            (GOptionEntry){slot->negation, .arg = G_OPTION_ARG_NONE, .arg_data = &slot->off};
    }
    g_option_context_add_main_entries(parser, entries, NULL);
}

static int take_option(const param_t *param, const slot_t *slot, json_t *given, trnd_error_t *error)
{
    if (slot->on || slot->off) {
        json_object_set_new(given, param->name, json_boolean(!slot->off));
    } else if (slot->texts != NULL) {
        if (slot->texts[1] != NULL && !param->list) {
            return TRND_FAIL(error, TRND_ERR_USAGE, "--%s is given twice", slot->option);
        }
        char *text = g_strjoinv(",", slot->texts);
        json_object_set_new(given, param->name, param_parse(param, text));
        g_free(text);
    }
    return TRND_OK;
}

/* Takes the options out of argv and into `given`. */
static int parse_options(const command_syntax_t *syntax, int *argc, char **argv, json_t *given,
                         trnd_error_t *error)
{
    size_t count = 0;
    while (syntax->params[count].name != NULL) {
        count++;
    }
    slot_t *slots = g_new0(slot_t, count + 1);
    GOptionContext *parser = g_option_context_new(NULL);
    g_option_context_set_help_enabled(parser, FALSE);
    for (size_t i = 0; i < count; i++) {
        declare_option(parser, &syntax->params[i], &slots[i]);
    }

    int ret = TRND_OK;
    GError *failure = NULL;
    if (!g_option_context_parse(parser, argc, &argv, &failure)) {
        ret = TRND_FAIL(error, TRND_ERR_USAGE, "%s; --help lists the options", failure->message);
        g_error_free(failure);
    }
    g_option_context_free(parser);
    for (size_t i = 0; i < count; i++) {
        if (ret == TRND_OK) {
            ret = take_option(&syntax->params[i], &slots[i], given, error);
        }
        g_strfreev(slots[i].texts);
        g_free(slots[i].negation);
        g_free(slots[i].option);
    }
    g_free(slots);
    return ret;
}

bool command_wants_help(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (g_str_equal(argv[i], "--help") || g_str_equal(argv[i], "-h")) {
            return true;
        }
    }
    return false;
}

int command_parse(const command_syntax_t *syntax, int argc, char **argv, json_t **options,
                  const char **words, trnd_error_t *error)
{
    if (command_wants_help(argc, argv)) {
        print_help(syntax);
        exit(EXIT_SUCCESS);
    }
    *options = NULL;
    json_t *given = json_object();
    int ret = parse_options(syntax, &argc, argv, given, error);
    if (ret == TRND_OK && (size_t)argc - 1 > syntax->word_count) {
        ret =
            TRND_FAIL(error, TRND_ERR_USAGE, "\"%s\" has no place here; usage: trnd %s [OPTION]...",
                      argv[syntax->word_count + 1], syntax->usage);
    } else if (ret == TRND_OK && (size_t)argc - 1 < syntax->word_count) {
        ret = TRND_FAIL(error, TRND_ERR_USAGE, "usage: trnd %s [OPTION]...", syntax->usage);
    }
    if (ret == TRND_OK) {
        for (size_t i = 0; i < syntax->word_count; i++) {
            words[i] = argv[i + 1];
        }
        ret = params_check(syntax->params, given, options, error);
    }
    json_decref(given);
    return ret;
}

/* trnd user: letting people in, from the server's own command line. */
#include "server/cli/admin.h"
#include "server/jobs/fields.h"
#include "server/store/instance.h"
#include "server/store/tokens.h"
#include "server/store/users.h"

static const param_t params[] = {
    ADMIN_OPTIONS,
    {"admin", PARAM_BOOLEAN, .help = "With add: let the user add and disable others."},
    {0},
};

static const command_syntax_t syntax = {
    "user add|token|link NAME",
    "add    adds a user, and prints their token\n"
    "token  prints a new token for a user\n"
    "link   prints a link that signs a user in to the page, once\n\n"
    "These work whether or not the daemon is running.",
    params,
    2,
};

/* Takes over `made`. */
static void print_token(json_t *made)
{
    if (made != NULL) {
        puts(json_get_text(made, "token"));
        json_decref(made);
    }
}

static int add(store_t *store, const settings_t *settings, const char *name, trnd_error_t *error)
{
    json_t *user = NULL;
    const int ret =
        user_add(store, name, json_get_boolean(settings->options, "admin"), &user, error);
    print_token(user);
    return ret;
}

static int make_token(store_t *store, const settings_t *settings, const char *name,
                      trnd_error_t *error)
{
    (void)settings;
    int64_t user;
    json_t *token = NULL;
    int ret = user_find(store, name, &user, error);
    if (ret == TRND_OK) {
        ret = token_make(store, user, "from the command line", &token, error);
    }
    print_token(token);
    return ret;
}

static int make_link(store_t *store, const settings_t *settings, const char *name,
                     trnd_error_t *error)
{
    int64_t user;
    json_t *instance = NULL;
    json_t *link = NULL;
    int ret = user_find(store, name, &user, error);
    if (ret == TRND_OK) {
        ret = instance_show(store, &instance, error);
    }
    const char *url = settings->url != NULL ? settings->url : json_get_text(instance, "url");
    if (ret == TRND_OK && !g_str_has_prefix(url, "http")) {
        ret = TRND_FAIL(error, TRND_ERR_INPUT,
                        "the page's address is not known: start `trnd serve` first or, behind a "
                        "proxy, set `url` in the settings");
    }
    if (ret == TRND_OK) {
        ret = sign_in_link_make(store, user, &link, error);
    }
    if (ret == TRND_OK) {
        printf("%s%s\n", url, json_get_text(link, "link"));
    }
    json_decref(link);
    json_decref(instance);
    return ret;
}

typedef struct {
    const char *word;
    int (*act)(store_t *store, const settings_t *settings, const char *name, trnd_error_t *error);
} action_t;

static const action_t actions[] = {{"add", add}, {"token", make_token}, {"link", make_link}, {0}};

static int act(const settings_t *settings, const char *word, const char *name, trnd_error_t *error)
{
    const action_t *action = actions;
    while (action->word != NULL && !g_str_equal(action->word, word)) {
        action++;
    }
    if (action->word == NULL) {
        return TRND_FAIL(error, TRND_ERR_USAGE, "usage: trnd %s [OPTION]...", syntax.usage);
    }
    store_t *store = NULL;
    int ret = action->act == add ? TRND_OK : data_folder_require(settings->data, error);
    if (ret == TRND_OK) {
        ret = store_open(&store, settings->data, STORE_VISITOR, error);
    }
    if (ret == TRND_OK) {
        ret = action->act(store, settings, name, error);
    }
    store_close(store);
    /* A name that is taken is the user's to mend, like any other bad input. */
    return ret == TRND_ERR_CONFLICT ? TRND_ERR_INPUT : ret;
}

static int run(int argc, char **argv, trnd_error_t *error)
{
    settings_t settings;
    const char *words[2];
    int ret = admin_parse(&syntax, argc, argv, &settings, words, error);
    if (ret == TRND_OK) {
        ret = act(&settings, words[0], words[1], error);
    }
    settings_free(&settings);
    return ret;
}

const command_t command_user = {"user", "Add a user, or make a token or a sign-in link", run};

/* trnd serve: the daemon, until it is told to stop. */
#include <signal.h>
#include <unistd.h>

#include "server/cli/admin.h"
#include "server/http/listener.h"
#include "server/http/server.h"
#include "server/jobs/fields.h"
#include "server/store/instance.h"
#include "server/store/tokens.h"
#include "server/store/users.h"
#include "server/system/log.h"

static const param_t params[] = {
    ADMIN_OPTIONS,
    {"listen", PARAM_TEXT, .help = "HOST:PORT or unix:PATH; by default, 127.0.0.1:8470."},
    {0},
};

static const command_syntax_t syntax = {
    "serve",
    "Serves the page and the REST API, and runs the queue of jobs, until SIGTERM or Ctrl-C. "
    "A first start on a terminal prints a link that signs you in.",
    params,
    0,
};

/* Before any thread starts, so that all of them leave these signals to sigwait. */
static sigset_t block_stop_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signals;
}

/* The link is a secret, so it goes to a terminal or nowhere. */
static int welcome(store_t *store, const char *url, trnd_error_t *error)
{
    if (!isatty(STDOUT_FILENO)) {
        return TRND_OK;
    }
    int64_t founder;
    json_t *link = NULL;
    int ret = user_find_founder(store, g_get_user_name(), &founder, error);
    if (ret == TRND_OK && founder != 0) {
        ret = sign_in_link_make(store, founder, &link, error);
    }
    if (link != NULL) {
        printf("\nOpen this link to sign in. It works once.\n\n    %s%s\n\n", url,
               json_get_text(link, "link"));
        fflush(stdout);
    }
    json_decref(link);
    return ret;
}

static int serve(const settings_t *settings, trnd_error_t *error)
{
    const sigset_t stop_signals = block_stop_signals();
    /* These come with an error from the write itself, which says more. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    daemon_t daemon;
    listener_t listener = {.socket = -1};
    server_t *server = NULL;
    int ret = daemon_open(&daemon, settings, error);
    if (ret == TRND_OK) {
        ret = listener_open(&listener, settings->listen, error);
    }
    const char *url = settings->url != NULL ? settings->url : listener.url;
    if (ret == TRND_OK) {
        ret = instance_set_url(daemon.store, url, error);
    }
    if (ret == TRND_OK) {
        ret = daemon_start(&daemon, error);
    }
    if (ret == TRND_OK) {
        ret = server_start(&server, &daemon, listener.socket, error);
    }
    if (ret == TRND_OK) {
        log_event("listening", "{ss ss ss}", "url", listener.url, "data", settings->data, "version",
                  TRND_VERSION);
        ret = welcome(daemon.store, url, error);
    }
    if (ret == TRND_OK) {
        int number = 0;
        sigwait(&stop_signals, &number);
        log_event("stopping", "{si}", "signal", number);
    }
    server_free(server);
    listener_close(&listener);
    daemon_close(&daemon);
    return ret;
}

static int run(int argc, char **argv, trnd_error_t *error)
{
    settings_t settings;
    int ret = admin_parse(&syntax, argc, argv, &settings, NULL, error);
    if (ret == TRND_OK) {
        ret = serve(&settings, error);
    }
    settings_free(&settings);
    return ret;
}

const command_t command_serve = {"serve", "Start the daemon, with its page and REST API", run};

#include "server/http/listener.h"

#include <glib.h>
#include <netdb.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define UNIX_PREFIX "unix:"

static int bind_and_listen(listener_t *listener, const struct sockaddr *place, socklen_t size,
                           const char *address, trnd_error_t *error)
{
    listener->socket = socket(place->sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    /* Without this, a restart has to wait for the last daemon's connections to time out. */
    setsockopt(listener->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(listener->socket, place, size) != 0 || listen(listener->socket, SOMAXCONN) != 0) {
        return TRND_FAIL_ERRNO(error, "cannot listen on %s", address);
    }
    return TRND_OK;
}

/* A socket that nobody listens on is what a killed daemon leaves. */
static void remove_if_stale(const struct sockaddr_un *place)
{
    struct stat status;
    if (lstat(place->sun_path, &status) == 0 && S_ISSOCK(status.st_mode)) {
        const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
        if (connect(probe, (const struct sockaddr *)place, sizeof *place) != 0 &&
            errno == ECONNREFUSED) {
            unlink(place->sun_path);
        }
        close(probe);
    }
}

static int open_unix(listener_t *listener, const char *address, trnd_error_t *error)
{
    const char *path = address + strlen(UNIX_PREFIX);
    struct sockaddr_un place = {.sun_family = AF_UNIX};
    if (*path == '\0' ||
        g_strlcpy(place.sun_path, path, sizeof place.sun_path) >= sizeof place.sun_path) {
        return TRND_FAIL_FIELD(error, "listen", "the path of a Unix socket must be 1 to %zu bytes",
                               sizeof place.sun_path - 1);
    }
    remove_if_stale(&place);
    const int ret =
        bind_and_listen(listener, (const struct sockaddr *)&place, sizeof place, address, error);
    if (ret != TRND_OK) {
        return ret;
    }
    listener->file = g_strdup(path);
    listener->url = g_strdup(address);
    /* Like a port on loopback, it is open to a proxy that runs as another user. Tokens guard it. */
    return chmod(path, 0666) == 0 ? TRND_OK : TRND_FAIL_ERRNO(error, "cannot open up %s", path);
}

static char *url_of(int socket)
{
    struct sockaddr_storage place = {0};
    socklen_t size = sizeof place;
    char host[NI_MAXHOST] = "";
    char port[NI_MAXSERV] = "";
    getsockname(socket, (struct sockaddr *)&place, &size);
    getnameinfo((struct sockaddr *)&place, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    return g_uri_join(G_URI_FLAGS_NONE, "http", NULL, host, (int)g_ascii_strtoll(port, NULL, 10),
                      "/", NULL, NULL);
}

static int open_tcp(listener_t *listener, const char *address, trnd_error_t *error)
{
    char *uri = g_strconcat("http://", address, NULL);
    char *host = NULL;
    int port = -1;
    g_uri_split_network(uri, G_URI_FLAGS_NONE, NULL, &host, &port, NULL);
    char service[16];
    g_snprintf(service, sizeof service, "%d", port);

    struct addrinfo *found = NULL;
    int ret;
    if (port < 0 || host == NULL || *host == '\0' ||
        getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found) != 0) {
        ret = TRND_FAIL_FIELD(error, "listen",
                              "`listen` must be HOST:PORT, such as 127.0.0.1:8470, or unix:PATH; "
                              "not %s",
                              address);
    } else {
        ret = bind_and_listen(listener, found->ai_addr, found->ai_addrlen, address, error);
        freeaddrinfo(found);
    }
    if (ret == TRND_OK) {
        listener->url = url_of(listener->socket);
    }
    g_free(host);
    g_free(uri);
    return ret;
}

int listener_open(listener_t *listener, const char *address, trnd_error_t *error)
{
    *listener = (listener_t){.socket = -1};
    return g_str_has_prefix(address, UNIX_PREFIX) ? open_unix(listener, address, error)
                                                  : open_tcp(listener, address, error);
}

void listener_close(listener_t *listener)
{
    if (listener->file != NULL) {
        unlink(listener->file);
    }
    if (listener->socket >= 0) {
        close(listener->socket);
    }
    g_free(listener->file);
    g_free(listener->url);
}

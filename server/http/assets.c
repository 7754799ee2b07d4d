#include "server/http/assets.h"

#include <pthread.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#include "server/http/handlers.h"
#include "server/http/reply.h"
#include "server/system/log.h"

#define FRONT_PAGE "index.html"

typedef struct {
    const char *media_type;
    char *bytes;
    size_t size;
    char etag[32];
    GByteArray *gzipped; /* made when first asked for, which keeps the start quick */
} asset_t;

struct assets {
    GHashTable *by_path;
    pthread_mutex_t lock; /* for `gzipped` */
};

/* NULL for a file that is not to be served. */
static const char *media_type_of(const char *name)
{
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".txt", "text/plain; charset=utf-8"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
        {".woff2", "font/woff2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_str_has_suffix(name, types[i][0])) {
            return types[i][1];
        }
    }
    return NULL;
}

static void load_file(assets_t *assets, const char *file, const char *path)
{
    asset_t asset = {.media_type = media_type_of(path)};
    if (asset.media_type != NULL && g_file_get_contents(file, &asset.bytes, &asset.size, NULL)) {
        /* Weak, because the compressed and the plain form share it. */
        g_snprintf(asset.etag, sizeof asset.etag, "W/\"%zx-%lx\"", asset.size,
                   crc32_z(0, (const Bytef *)asset.bytes, asset.size));
        g_hash_table_insert(assets->by_path, g_strdup(path), g_memdup2(&asset, sizeof asset));
    }
}

/* `path` is "" for the root, and otherwise starts with a slash. */
static void load_folder(assets_t *assets, const char *root, const char *path)
{
    GDir *listing = g_dir_open(path_in(root, "%s", path).text, 0, NULL);
    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        const path_t inner = path_in(path, "%s", name);
        load_file(assets, path_in(root, "%s", inner.text).text, inner.text + 1);
        load_folder(assets, root, inner.text);
    }
    g_clear_pointer(&listing, g_dir_close);
}

static void free_asset(void *argument)
{
    asset_t *asset = argument;
    g_clear_pointer(&asset->gzipped, g_byte_array_unref);
    g_free(asset->bytes);
    g_free(asset);
}

assets_t *assets_load(void)
{
    /* For bin/trnd, build/trnd and build/address/trnd. */
    static const char *const places[] = {"../share/trnd/static", "../static", "../../static"};
    assets_t *assets = g_new0(assets_t, 1);
    assets->by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_asset);
    pthread_mutex_init(&assets->lock, NULL);

    char *beside = g_path_get_dirname(path_of_program().text);
    for (size_t i = 0; i < G_N_ELEMENTS(places) && g_hash_table_size(assets->by_path) == 0; i++) {
        const path_t root = path_in(beside, "%s", places[i]);
        if (file_exists(path_in(root.text, FRONT_PAGE).text)) {
            load_folder(assets, root.text, "");
        }
    }
    if (g_hash_table_size(assets->by_path) == 0) {
        log_event("page.missing", "{ss}", "expected", path_in(beside, "%s", places[0]).text);
    }
    g_free(beside);
    return assets;
}

void assets_free(assets_t *assets)
{
    if (assets != NULL) {
        g_hash_table_unref(assets->by_path);
        pthread_mutex_destroy(&assets->lock);
        g_free(assets);
    }
}

/* NULL if memory runs out. */
static GByteArray *gzip(const char *bytes, size_t size)
{
    enum {
        WITH_GZIP_HEADER = MAX_WBITS + 16
    };
    z_stream stream = {.next_in = (const Bytef *)bytes, .avail_in = (uInt)size};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, WITH_GZIP_HEADER, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        return NULL;
    }
    stream.avail_out = (uInt)deflateBound(&stream, size);
    GByteArray *gzipped = g_byte_array_sized_new(stream.avail_out);
    stream.next_out = gzipped->data;
    deflate(&stream, Z_FINISH);
    gzipped->len = (guint)stream.total_out;
    deflateEnd(&stream);
    return gzipped;
}

static bool header_has(const request_t *request, const char *name, const char *word)
{
    const char *value = request_header(request, name);
    return value != NULL && strstr(value, word) != NULL;
}

int api_page(request_t *request)
{
    assets_t *assets = request->assets;
    const char *path = request->name[0] != '\0' ? request->name : FRONT_PAGE;
    asset_t *asset = g_hash_table_lookup(assets->by_path, path);
    if (asset == NULL) {
        return TRND_FAIL(&request->error, TRND_ERR_NOT_FOUND, "the page has no such file");
    }

    const GByteArray *gzipped = NULL;
    if (header_has(request, MHD_HTTP_HEADER_ACCEPT_ENCODING, "gzip")) {
        pthread_mutex_lock(&assets->lock);
        asset->gzipped = asset->gzipped != NULL ? asset->gzipped : gzip(asset->bytes, asset->size);
        gzipped = asset->gzipped;
        pthread_mutex_unlock(&assets->lock);
    }
    /* The library leaves out the body of a 304. */
    const bool unchanged = header_has(request, MHD_HTTP_HEADER_IF_NONE_MATCH, asset->etag);
    void *bytes = gzipped != NULL ? (void *)gzipped->data : asset->bytes;
    reply_with(request, unchanged ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK, asset->media_type,
               MHD_create_response_from_buffer(gzipped != NULL ? gzipped->len : asset->size, bytes,
                                               MHD_RESPMEM_PERSISTENT));
    if (gzipped != NULL) {
        reply_header(request, MHD_HTTP_HEADER_CONTENT_ENCODING, "gzip");
    }
    reply_header(request, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_ACCEPT_ENCODING);
    reply_header(request, MHD_HTTP_HEADER_ETAG, asset->etag);
    reply_header(request, MHD_HTTP_HEADER_CACHE_CONTROL, "no-cache");
    return TRND_OK;
}

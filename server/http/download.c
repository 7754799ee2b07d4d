/* A failure after the first bytes closes the connection short of the reply's end, which any client
 * can tell from a whole reply. */
#include "server/http/download.h"

#include <string.h>

#include "server/daemon/tables.h"
#include "server/http/reply.h"
#include "server/store/inputs.h"

enum {
    PIECE_BYTES = 64 << 10,
    /* Made before replying. So most tables are sent whole, with a length, and never take the time
     * of an HTTP thread. */
    HEAD_BYTES = 512 << 10,
};

typedef struct {
    stored_export_t stored;
    GString *head;
} table_stream_t;

static void suggest_name(request_t *request, const char *file_name)
{
    char *escaped = g_uri_escape_string(file_name, NULL, FALSE);
    char *plain =
        g_strcanon(g_strdup(file_name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ".-", '_');
    char *value =
        g_strdup_printf("attachment; filename=\"%s\"; filename*=UTF-8''%s", plain, escaped);
    reply_header(request, MHD_HTTP_HEADER_CONTENT_DISPOSITION, value);
    g_free(value);
    g_free(plain);
    g_free(escaped);
}

static int read_head(table_stream_t *stream, bool *whole, trnd_error_t *error)
{
    GString *head = stream->head;
    size_t filled = 1;
    int ret = TRND_OK;
    while (ret == TRND_OK && filled > 0 && head->len < HEAD_BYTES) {
        const size_t length = head->len;
        g_string_set_size(head, length + PIECE_BYTES);
        ret = stored_export_read(&stream->stored, head->str + length, PIECE_BYTES, &filled, error);
        g_string_truncate(head, length + filled);
    }
    *whole = filled == 0;
    return ret;
}

static ssize_t read_table(void *argument, uint64_t position, char *into, size_t size)
{
    table_stream_t *stream = argument;
    if (position < stream->head->len) {
        const size_t count = MIN(size, stream->head->len - position);
        memcpy(into, stream->head->str + position, count);
        return (ssize_t)count;
    }
    trnd_error_t error;
    size_t filled;
    if (stored_export_read(&stream->stored, into, size, &filled, &error) != TRND_OK) {
        return MHD_CONTENT_READER_END_WITH_ERROR;
    }
    return filled > 0 ? (ssize_t)filled : MHD_CONTENT_READER_END_OF_STREAM;
}

static void free_table(void *argument)
{
    table_stream_t *stream = argument;
    stored_export_close(&stream->stored);
    if (stream->head != NULL) {
        g_string_free(stream->head, TRUE);
    }
    g_free(stream);
}

int download_table(request_t *request, const char *table)
{
    table_stream_t *stream = g_new0(table_stream_t, 1);
    stream->head = g_string_new(NULL);
    bool whole = false;
    int ret = stored_export_open(&stream->stored, request->daemon->store, request->item, table,
                                 request->query, &request->error);
    if (ret == TRND_OK) {
        ret = read_head(stream, &whole, &request->error);
    }
    if (ret != TRND_OK) {
        free_table(stream);
        return ret;
    }

    const char *media_type = export_media_type(stream->stored.export);
    char *file_name = g_strdup_printf("%s.%s", table, export_extension(stream->stored.export));
    if (whole) {
        reply_text(request, MHD_HTTP_OK, media_type, g_steal_pointer(&stream->head));
        free_table(stream);
    } else {
        reply_with(request, MHD_HTTP_OK, media_type,
                   MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, PIECE_BYTES, read_table,
                                                     stream, free_table));
    }
    suggest_name(request, file_name);
    g_free(file_name);
    return TRND_OK;
}

static ssize_t read_original(void *reader, uint64_t position, char *into, size_t size)
{
    const size_t count = MIN(size, blob_size(reader) - position);
    trnd_error_t error;
    return blob_read(reader, position, count, into, &error) == TRND_OK
               ? (ssize_t)count
               : MHD_CONTENT_READER_END_WITH_ERROR;
}

static void free_original(void *reader)
{
    blob_close(reader);
}

int download_original(request_t *request, const char *file_name)
{
    blob_reader_t *reader;
    const int ret = item_open_blob(request->daemon->store, request->item, INPUT_ORIGINAL, &reader,
                                   &request->error);
    if (ret != TRND_OK) {
        blob_close(reader);
        return ret;
    }
    reply_with(request, MHD_HTTP_OK, "application/octet-stream",
               MHD_create_response_from_callback(blob_size(reader), PIECE_BYTES, read_original,
                                                 reader, free_original));
    suggest_name(request, file_name);
    return TRND_OK;
}

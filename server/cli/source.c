#include "server/cli/source.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    COPY_STEP = 1 << 20,
    LARGE_FILE = 256 << 20,
};

void source_add_options(param_t *params)
{
    while (params->name != NULL) {
        params++;
    }
    for (const param_t *param = input_params; param->name != NULL; param++) {
        *params++ = *param;
    }
}

json_t *source_take_options(json_t *options)
{
    json_t *taken = json_object();
    for (const param_t *param = input_params; param->name != NULL; param++) {
        json_object_set(taken, param->name, json_object_get(options, param->name));
        json_object_del(options, param->name);
    }
    return taken;
}

/* A pipe can be read only once, and a file is read twice: to parse it and to hash it. The copy
 * stops just past the limit, for the reader to refuse. */
static int spool_pipe(const char *path, uint64_t limit, char **copy_path, trnd_error_t *error)
{
    const int pipe = open(path, O_RDONLY | O_CLOEXEC);
    const int copy = pipe < 0 ? -1 : g_file_open_tmp("trnd-XXXXXX", copy_path, NULL);
    ssize_t moved = copy < 0 ? -1 : 1;
    for (uint64_t total = 0; moved > 0 && total <= limit; total += (uint64_t)moved) {
        moved = splice(pipe, NULL, copy, NULL, COPY_STEP, 0);
    }
    const int ret = moved < 0 ? TRND_FAIL_ERRNO(error, "cannot copy the pipe") : TRND_OK;
    if (copy >= 0) {
        close(copy);
    }
    if (pipe >= 0) {
        close(pipe);
    }
    return ret;
}

/* A regular file. */
typedef struct {
    const source_t *source;
    const char *path;
    const json_t *options;
    trnd_limits_t limits;
} reading_t;

static int parse(void *shared, trnd_context_t *context)
{
    const reading_t *reading = shared;
    const source_t *source = reading->source;
    return input_parse(source->input, reading->path, source->kind, reading->options,
                       &reading->limits, source->threads, &context->error);
}

static int hash(void *shared, trnd_context_t *context)
{
    const reading_t *reading = shared;
    char *sha256 = reading->source->sha256;
    return sha256 != NULL ? input_hash(reading->path, sha256, &context->error) : TRND_OK;
}

static int read_path(const source_t *source, const char *path, const json_t *options,
                     trnd_error_t *error)
{
    reading_t reading = {source, path, options, TRND_DEFAULT_LIMITS};
    struct stat about;
    if (stat(path, &about) != 0 || access(path, R_OK) != 0) {
        return TRND_FAIL(error, TRND_ERR_INPUT, "%s", g_strerror(errno));
    }
    if (!S_ISREG(about.st_mode) && !S_ISFIFO(about.st_mode)) {
        return TRND_FAIL(error, TRND_ERR_INPUT, "this is a %s, not a file",
                         S_ISDIR(about.st_mode) ? "folder" : "device");
    }
    char *copy = NULL;
    int ret = S_ISFIFO(about.st_mode) ? spool_pipe(path, reading.limits.file_bytes, &copy, error)
                                      : TRND_OK;
    if (ret == TRND_OK) {
        /* Hashing beside the parse saves time, unless it holds up the refusal of a huge file. */
        trnd_context_t context = {.threads = about.st_size < LARGE_FILE ? source->threads : 1};
        reading.path = copy != NULL ? copy : path;
        ret = trnd_parallel_pair(parse, hash, &reading, &context);
        *error = context.error;
    }
    if (copy != NULL) {
        unlink(copy);
        g_free(copy);
    }
    return ret;
}

int source_read(const source_t *source, trnd_error_t *error)
{
    *source->input = (trnd_input_t){0};
    char *path = g_strdup(source->word);
    json_t *options = json_deep_copy(source->options);
    char *mark = strrchr(path, '#');
    if (mark != NULL && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        *mark = '\0';
        json_object_set_new(options, "sheet", json_string(mark + 1));
    }
    const int ret = read_path(source, path, options, error);
    if (ret != TRND_OK) {
        trnd_error_prefix(error, "%s: ", source->word);
    }
    json_decref(options);
    g_free(path);
    return ret;
}

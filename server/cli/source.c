#include "server/cli/source.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    COPY_STEP = 1 << 20
};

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

static int read_path(trnd_input_t *input, const char *path, trnd_input_kind_t kind,
                     const json_t *options, char sha256[JOB_HASH_SIZE], trnd_error_t *error)
{
    const trnd_limits_t limits = TRND_DEFAULT_LIMITS;
    struct stat about;
    if (stat(path, &about) != 0 || access(path, R_OK) != 0) {
        return TRND_FAIL(error, TRND_ERR_INPUT, "%s", g_strerror(errno));
    }
    if (S_ISDIR(about.st_mode)) {
        return TRND_FAIL(error, TRND_ERR_INPUT, "this is a folder, not a file");
    }
    char *copy = NULL;
    int ret = S_ISFIFO(about.st_mode) ? spool_pipe(path, limits.file_bytes, &copy, error) : TRND_OK;
    if (ret == TRND_OK) {
        ret = input_read(input, copy != NULL ? copy : path, kind, options, &limits, sha256, error);
    }
    if (copy != NULL) {
        unlink(copy);
        g_free(copy);
    }
    return ret;
}

int source_read(trnd_input_t *input, const char *word, trnd_input_kind_t kind,
                const json_t *options, char sha256[JOB_HASH_SIZE], trnd_error_t *error)
{
    *input = (trnd_input_t){0};
    char *path = g_strdup(word);
    json_t *own_options = json_deep_copy(options);
    char *mark = strrchr(path, '#');
    if (mark != NULL && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        *mark = '\0';
        json_object_set_new(own_options, "sheet", json_string(mark + 1));
    }
    const int ret = read_path(input, path, kind, own_options, sha256, error);
    if (ret != TRND_OK) {
        trnd_error_prefix(error, "%s: ", word);
    }
    json_decref(own_options);
    g_free(path);
    return ret;
}

#include "server/cli/output.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/export/export.h"
#include "server/export/format.h"

int output_open(output_t *output, const char *folder, trnd_error_t *error)
{
    *output = (output_t){
        .folder = folder,
        .made_folder = !g_file_test(folder, G_FILE_TEST_EXISTS),
        .names = g_ptr_array_new_with_free_func(g_free),
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    if (g_mkdir_with_parents(folder, 0777) != 0 || access(folder, W_OK) != 0) {
        return TRND_FAIL_FIELD(error, "out", "cannot write in the folder \"%s\": %s", folder,
                               g_strerror(errno));
    }
    return TRND_OK;
}

/* Takes `name`. The staging folder comes only now, so an interrupted job leaves none behind. */
static int add_name(output_t *output, char *name, trnd_error_t *error)
{
    guint earlier;
    if (g_ptr_array_find_with_equal_func(output->names, name, g_str_equal, &earlier)) {
        g_ptr_array_remove_index(output->names, earlier);
    }
    g_ptr_array_add(output->names, name);
    if (output->staging.text[0] == '\0') {
        path_t staging = path_in(output->folder, ".trnd-XXXXXX");
        if (g_mkdtemp(staging.text) == NULL) {
            return TRND_FAIL_ERRNO(error, "cannot write in %s", output->folder);
        }
        output->staging = staging;
    }
    return TRND_OK;
}

static int begin_file(output_t *output, char *name, FILE **file, trnd_error_t *error)
{
    pthread_mutex_lock(&output->lock);
    const int ret = add_name(output, name, error);
    pthread_mutex_unlock(&output->lock);
    if (ret != TRND_OK) {
        return ret;
    }
    *file = fopen(path_in(output->staging.text, "%s", name).text, "we");
    return *file == NULL ? TRND_FAIL_ERRNO(error, "cannot write %s", name) : TRND_OK;
}

static int end_file(const output_t *output, FILE *file, int ret, trnd_error_t *error)
{
    const bool failed = ferror(file);
    if ((fclose(file) != 0 || failed) && ret == TRND_OK) {
        return TRND_FAIL_ERRNO(error, "cannot write in %s", output->folder);
    }
    return ret;
}

int output_table(output_t *output, const char *name, const trnd_table_t *table, const char *format,
                 trnd_context_t *context)
{
    trnd_error_t *error = &context->error;
    const format_t *found = format_find(format, table);
    if (found == NULL) {
        return TRND_FAIL_FIELD(error, "export", "the table %s does not come as %s", name, format);
    }
    FILE *file = NULL;
    const int ret =
        begin_file(output, g_strconcat(name, ".", found->extension, NULL), &file, error);
    if (ret != TRND_OK) {
        return ret;
    }
    return end_file(output, file, export_write_parallel(table, format, file, context), error);
}

int output_text(output_t *output, const char *file_name, const char *text, trnd_error_t *error)
{
    FILE *file = NULL;
    const int ret = begin_file(output, g_strdup(file_name), &file, error);
    if (ret != TRND_OK) {
        return ret;
    }
    fputs(text, file);
    return end_file(output, file, TRND_OK, error);
}

bool output_replaces(const output_t *output, const char *path)
{
    struct stat wanted;
    bool same = false;
    for (guint i = 0; !same && i < output->names->len && stat(path, &wanted) == 0; i++) {
        const char *name = output->names->pdata[i];
        struct stat there;
        same = lstat(path_in(output->folder, "%s", name).text, &there) == 0 &&
               there.st_dev == wanted.st_dev && there.st_ino == wanted.st_ino;
    }
    return same;
}

int output_finish(output_t *output, trnd_error_t *error)
{
    for (guint i = 0; i < output->names->len; i++) {
        const char *name = output->names->pdata[i];
        const path_t place = path_in(output->folder, "%s", name);
        if (rename(path_in(output->staging.text, "%s", name).text, place.text) != 0) {
            return TRND_FAIL_ERRNO(error, "cannot write %s", place.text);
        }
    }
    return TRND_OK;
}

void output_free(output_t *output)
{
    if (output->staging.text[0] != '\0') {
        folder_remove(output->staging.text);
    }
    if (output->made_folder) {
        rmdir(output->folder); /* succeeds only if nothing was finished */
    }
    if (output->names != NULL) {
        g_ptr_array_free(output->names, TRUE);
    }
    *output = (output_t){0};
}

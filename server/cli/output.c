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
    };
    if (g_mkdir_with_parents(folder, 0777) != 0 || access(folder, W_OK) != 0) {
        return TRND_FAIL_FIELD(error, "out", "cannot write in the folder \"%s\": %s", folder,
                               g_strerror(errno));
    }
    return TRND_OK;
}

/* Takes `name`. The staging folder comes only now, so an interrupted job leaves none behind. */
static int begin_file(output_t *output, char *name, FILE **file, trnd_error_t *error)
{
    guint earlier;
    if (g_ptr_array_find_with_equal_func(output->names, name, g_str_equal, &earlier)) {
        g_ptr_array_remove_index(output->names, earlier);
    }
    g_ptr_array_add(output->names, name);
    if (output->staging == NULL) {
        output->staging = g_build_filename(output->folder, ".trnd-XXXXXX", NULL);
        if (g_mkdtemp(output->staging) == NULL) {
            return TRND_FAIL_ERRNO(error, "cannot write in %s", output->folder);
        }
    }
    char *path = g_build_filename(output->staging, name, NULL);
    *file = fopen(path, "we");
    const int ret = *file == NULL ? TRND_FAIL_ERRNO(error, "cannot write %s", name) : TRND_OK;
    g_free(path);
    return ret;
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
        char *place = g_build_filename(output->folder, output->names->pdata[i], NULL);
        struct stat there;
        same = lstat(place, &there) == 0 && there.st_dev == wanted.st_dev &&
               there.st_ino == wanted.st_ino;
        g_free(place);
    }
    return same;
}

int output_finish(output_t *output, trnd_error_t *error)
{
    int ret = TRND_OK;
    for (guint i = 0; ret == TRND_OK && i < output->names->len; i++) {
        char *staged = g_build_filename(output->staging, output->names->pdata[i], NULL);
        char *place = g_build_filename(output->folder, output->names->pdata[i], NULL);
        if (rename(staged, place) != 0) {
            ret = TRND_FAIL_ERRNO(error, "cannot write %s", place);
        }
        g_free(place);
        g_free(staged);
    }
    return ret;
}

void output_free(output_t *output)
{
    if (output->staging != NULL) {
        for (guint i = 0; i < output->names->len; i++) {
            char *staged = g_build_filename(output->staging, output->names->pdata[i], NULL);
            unlink(staged);
            g_free(staged);
        }
        rmdir(output->staging);
        g_free(output->staging);
    }
    if (output->made_folder) {
        rmdir(output->folder); /* succeeds only if nothing was finished */
    }
    if (output->names != NULL) {
        g_ptr_array_free(output->names, TRUE);
    }
    *output = (output_t){0};
}

#include "server/system/files.h"

#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

path_t path_in(const char *folder, const char *format, ...)
{
    char name[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);

    path_t path;
    g_snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

path_t path_of_program(void)
{
    path_t path;
    const ssize_t length = readlink("/proc/self/exe", path.text, PATH_MAX);
    path.text[MAX(length, 0)] = '\0';
    /* The kernel's way of saying that an upgrade has put another file in its place. */
    if (g_str_has_suffix(path.text, " (deleted)")) {
        *strrchr(path.text, ' ') = '\0';
    }
    return path;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

int file_open(FILE **file, const char *path, const char *mode, trnd_error_t *error)
{
    *file = fopen(path, mode);
    return *file != NULL ? TRND_OK : TRND_FAIL_ERRNO(error, "cannot open %s", basename(path));
}

int file_close(FILE *file, const char *path, int ret, trnd_error_t *error)
{
    if (file == NULL) {
        return ret;
    }
    const bool failed_before = ferror(file) != 0;
    if ((fclose(file) != 0 || failed_before) && ret == TRND_OK) {
        ret = TRND_FAIL_ERRNO(error, "cannot write a scratch file");
    }
    if (ret != TRND_OK) {
        remove(path);
    }
    return ret;
}

int file_write_json(const char *path, const json_t *json, trnd_error_t *error)
{
    /* Named by the writer, since several may race to write the same file. */
    char *draft = g_strdup_printf("%s.%08x", path, g_random_int());
    int ret = TRND_OK;
    if (json_dump_file(json, draft, JSON_COMPACT) != 0 || rename(draft, path) != 0) {
        ret = TRND_FAIL_ERRNO(error, "cannot write %s", basename(path));
    }
    g_free(draft);
    return ret;
}

int file_read_json(const char *path, json_t **json, trnd_error_t *error)
{
    char *text = NULL;
    size_t size;
    *json = g_file_get_contents(path, &text, &size, NULL) ? json_loadb(text, size, 0, NULL) : NULL;
    g_free(text);
    return *json != NULL ? TRND_OK
                         : TRND_FAIL(error, TRND_ERR_SYSTEM, "cannot read %s", basename(path));
}

static bool sync_path(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return false;
    }
    const bool synced = fsync(fd) == 0;
    close(fd);
    return synced;
}

int file_install(const char *from, const char *to, trnd_error_t *error)
{
    char *folder = g_path_get_dirname(to);
    int ret = TRND_OK;
    if (!sync_path(from) || rename(from, to) != 0 || !sync_path(folder)) {
        ret = TRND_FAIL_ERRNO(error, "cannot write %s", basename(to));
    }
    g_free(folder);
    return ret;
}

int folder_make(const char *path, trnd_error_t *error)
{
    return g_mkdir_with_parents(path, 0700) == 0
               ? TRND_OK
               : TRND_FAIL_ERRNO(error, "cannot make the folder %s", basename(path));
}

int folder_make_temporary(path_t *folder, const char *parent, trnd_error_t *error)
{
    *folder = path_in(parent, "trnd-XXXXXX");
    if (g_mkdtemp(folder->text) == NULL) {
        folder->text[0] = '\0';
        return TRND_FAIL_ERRNO(error, "cannot make a scratch folder");
    }
    return TRND_OK;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    enum {
        OPEN_FOLDERS = 4
    };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

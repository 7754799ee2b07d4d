#include "server/store/folder.h"

#include <fcntl.h>
#include <glib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* Each lock is one byte of the lock file. */
enum {
    LOCK_OCCUPANT,
    LOCK_WRITER,
};

enum {
    SPARE_BYTES = 32 << 20,
    RESERVE_BYTES = 4 << 20, /* held as unused space of the lock file */
};

static struct flock lock_of(int byte, short type)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

static bool is_empty(const char *path)
{
    GDir *listing = g_dir_open(path, 0, NULL);
    const bool empty = listing != NULL && g_dir_read_name(listing) == NULL;
    g_clear_pointer(&listing, g_dir_close);
    return empty;
}

int data_folder_open(data_folder_t *folder, const char *path, trnd_error_t *error)
{
    folder->locks = -1;
    umask(S_IRWXG | S_IRWXO);
    struct stat status;
    if (g_mkdir_with_parents(path, S_IRWXU) != 0 || stat(path, &status) != 0 ||
        realpath(path, folder->path.text) == NULL) {
        return TRND_FAIL_ERRNO(error, "cannot use %s as the data folder", path);
    }
    /* Files that root made there would lock the daemon out. */
    if (status.st_uid != geteuid()) {
        return TRND_FAIL(error, TRND_ERR_INPUT,
                         "the data folder %s belongs to another user: run trnd as its owner", path);
    }
    /* A folder with other things in it may be meant for others too; our files are private anyway.
     */
    if (is_empty(path) && chmod(path, S_IRWXU) != 0) {
        return TRND_FAIL_ERRNO(error, "cannot make %s private", path);
    }

    folder->database = path_in(folder->path.text, DATA_FOLDER_DATABASE);
    folder->locks = open(path_in(path, "trnd.lock").text, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    return folder->locks >= 0 ? TRND_OK : TRND_FAIL_ERRNO(error, "cannot write to %s", path);
}

int data_folder_require(const char *path, trnd_error_t *error)
{
    if (file_exists(path_in(path, DATA_FOLDER_DATABASE).text)) {
        return TRND_OK;
    }
    return TRND_FAIL(error, TRND_ERR_INPUT, "cannot find a database in %s: %s", path,
                     g_strerror(errno));
}

int data_folder_occupy(const data_folder_t *folder, trnd_error_t *error)
{
    struct flock lock = lock_of(LOCK_OCCUPANT, F_WRLCK);
    if (fcntl(folder->locks, F_SETLK, &lock) == 0) {
        return TRND_OK;
    }
    if (fcntl(folder->locks, F_GETLK, &lock) != 0) {
        return TRND_FAIL_ERRNO(error, "cannot lock %s", folder->path.text);
    }
    return TRND_FAIL(error, TRND_ERR_CONFLICT,
                     "another trnd (process %d) is already using %s: stop it first", lock.l_pid,
                     folder->path.text);
}

int data_folder_start_writing(const data_folder_t *folder, trnd_error_t *error)
{
    struct flock lock = lock_of(LOCK_WRITER, F_WRLCK);
    return fcntl(folder->locks, F_SETLKW, &lock) == 0
               ? TRND_OK
               : TRND_FAIL_ERRNO(error, "cannot lock the database");
}

void data_folder_stop_writing(const data_folder_t *folder)
{
    struct flock lock = lock_of(LOCK_WRITER, F_UNLCK);
    fcntl(folder->locks, F_SETLK, &lock);
}

int data_folder_check_room(const data_folder_t *folder, uint64_t bytes, trnd_error_t *error)
{
    struct statvfs disk;
    if (fstatvfs(folder->locks, &disk) != 0) {
        return TRND_FAIL_ERRNO(error, "cannot measure the disk");
    }
    const uint64_t spare = MIN(SPARE_BYTES, disk.f_blocks * disk.f_frsize / 4);
    if (disk.f_bavail * disk.f_frsize < bytes + spare) {
        return TRND_FAIL(error, TRND_ERR_DISK_FULL,
                         "the server's disk is full, and nothing was stored: delete what you no "
                         "longer need, or tell the admin");
    }
    struct stat status;
    if (fstat(folder->locks, &status) == 0 && status.st_blocks * S_BLKSIZE < RESERVE_BYTES) {
        fallocate(folder->locks, FALLOC_FL_KEEP_SIZE, 0, RESERVE_BYTES);
    }
    return TRND_OK;
}

void data_folder_release_reserve(const data_folder_t *folder)
{
    G_GNUC_UNUSED const int failed = ftruncate(folder->locks, 0);
}

void data_folder_close(data_folder_t *folder)
{
    if (folder->locks >= 0) {
        close(folder->locks);
        folder->locks = -1;
    }
}

#include "server/daemon/daemon.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include "server/store/queue.h"
#include "server/system/log.h"

int daemon_open(daemon_t *daemon, const settings_t *settings, trnd_error_t *error)
{
    *daemon = (daemon_t){
        .settings = settings,
        .metrics = metrics_new(),
        .waiting = waiting_new(),
        .stop = eventfd(0, EFD_CLOEXEC),
    };
    const int ret = store_open(&daemon->store, settings->data, STORE_OCCUPANT, error);
    if (ret != TRND_OK) {
        return ret;
    }
    daemon->scratch = path_in(store_folder(daemon->store)->path.text, "trnd-scratch");
    folder_remove(daemon->scratch.text);
    blobs_recover(daemon->store);
    return folder_make(daemon->scratch.text, error);
}

static void announce(void *waiting, int64_t job)
{
    waiting_announce(waiting, job);
}

int daemon_start(daemon_t *daemon, trnd_error_t *error)
{
    const settings_t *settings = daemon->settings;
    const pool_options_t options = {
        .store = daemon->store,
        .metrics = daemon->metrics,
        .executor = settings->slurm ? &executor_slurm : &executor_local,
        .slurm_options = (const char *const *)settings->slurm_options,
        .folder = settings->job_folder != NULL ? settings->job_folder
                                               : store_folder(daemon->store)->path.text,
        .workers = settings->workers,
        .job_memory = settings->job_memory,
        .job_seconds = settings->job_seconds,
        .quota = settings->quota,
        .on_ended = announce,
        .listener = daemon->waiting,
    };
    if (access(options.folder, W_OK | X_OK) != 0) {
        return TRND_FAIL_ERRNO(error, "cannot use %s as `job_folder`", options.folder);
    }
    const int ret = pool_start(&daemon->pool, &options, error);
    trnd_error_t shortage;
    if (data_folder_check_room(store_folder(daemon->store), 0, &shortage) != TRND_OK) {
        log_error("disk.full", &shortage);
    }
    return ret;
}

void daemon_stop(const daemon_t *daemon)
{
    /* The pool first, so that it takes no failure that follows for a job's own. */
    pool_stop(daemon->pool);
    store_wind_down(daemon->store);
    eventfd_write(daemon->stop, 1);
    waiting_close(daemon->waiting);
}

void daemon_close(daemon_t *daemon)
{
    if (daemon->settings != NULL) {
        pool_free(daemon->pool);
        waiting_free(daemon->waiting);
        metrics_free(daemon->metrics);
        folder_remove(daemon->scratch.text);
        store_close(daemon->store);
        close(daemon->stop);
    }
}

int daemon_run_child(const daemon_t *daemon, const char *const *argv, trnd_error_t *error)
{
    const settings_t *settings = daemon->settings;
    const child_t child = {
        .argv = argv,
        .caps = {settings->job_memory, settings->upload_seconds, "upload_seconds"},
        .threads = 1,
        .stop = daemon->stop,
    };
    return child_run(&child, error);
}

item_new_t daemon_new_item(const daemon_t *daemon, int64_t owner, const char *name)
{
    return (item_new_t){.owner = owner, .name = name, .quota = daemon->settings->quota};
}

static void drop_job(const daemon_t *daemon, int64_t job)
{
    pool_drop(daemon->pool, job);
    waiting_announce(daemon->waiting, job);
}

int daemon_cancel(const daemon_t *daemon, item_ref_t job, trnd_error_t *error)
{
    const int ret = queue_cancel(daemon->store, job, error);
    if (ret == TRND_OK) {
        drop_job(daemon, job.id);
    }
    return ret;
}

int daemon_delete(const daemon_t *daemon, item_ref_t item, trnd_error_t *error)
{
    int ret = item_delete(daemon->store, item, error);
    if (ret == TRND_ERR_DISK_FULL) {
        ret = item_delete(daemon->store, item, error);
    }
    if (ret == TRND_OK) {
        drop_job(daemon, item.id); /* no job shares an id with an input */
        blobs_sweep(daemon->store);
    }
    return ret;
}

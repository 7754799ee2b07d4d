/* The daemon's settings. config/trnd.conf explains each. */
#ifndef TRND_DAEMON_SETTINGS_H
#define TRND_DAEMON_SETTINGS_H

#include "server/jobs/kind.h"

typedef struct {
    const char *data;
    const char *listen;
    const char *url; /* NULL unless it was set */
    size_t connections;
    size_t idle_seconds;
    size_t upload_seconds;

    size_t workers;
    size_t threads;
    size_t job_memory; /* in bytes, as is the quota */
    size_t job_seconds;
    trnd_limits_t limits;
    int64_t quota;
    int64_t quota_queued_jobs;

    bool slurm;
    const char *job_folder; /* NULL unless it was set */
    char **slurm_options;

    json_t *values;  /* owns the texts */
    json_t *options; /* of the command, all of them */
} settings_t;

/* Reads the file that a command's `config` option names, if it names one. The command's other
 * options override settings of the same name. Free `settings` whatever the outcome. */
TRND_MUST_USE int settings_load(settings_t *settings, json_t *options, trnd_error_t *error);

void settings_free(settings_t *settings);

#endif

/* One run of a job kind, from its parameters to its tables. The same for `trnd run` and the daemon:
 *
 *     job_init       checks the parameters and fills in defaults
 *     job->inputs    the caller reads or loads each one
 *     job_check      matches the inputs, and refuses what cannot work
 *     job_run        makes the tables
 *     job_summary    says what was done
 *     job_free
 *
 * A step that fails leaves its error in job->context.error.
 */
#ifndef TRND_JOBS_JOB_H
#define TRND_JOBS_JOB_H

#include <jansson.h>

#include "core/base/context.h"
#include "core/read/study.h"
#include "server/jobs/kind.h"

enum {
    JOB_MOST_INPUTS = 12,
    JOB_MOST_TABLES = 16,
    JOB_MOST_STAGES = 32,
    JOB_HASH_SIZE = 65, /* SHA-256 in hex, and a NUL */
};

typedef struct {
    const char *param;      /* the parameter that names it; job->params has its id or path */
    trnd_input_kind_t kind; /* that it must be */
    /* The caller fills in these three, and the job frees them. */
    char *name;                 /* for messages and the summary; from g_malloc */
    char sha256[JOB_HASH_SIZE]; /* of the original file */
    trnd_input_t parsed;        /* job_check does not need its `values` */
} job_input_t;

typedef struct {
    const char *name;
    const char *help;
    trnd_table_t table;
} job_table_t;

typedef struct {
    const char *name;
    double seconds;
} job_stage_t;

/* Points into itself, so it must not be moved. */
struct job {
    const job_kind_t *kind;
    json_t *params; /* checked, with the defaults filled in */
    size_t input_count;
    job_input_t inputs[JOB_MOST_INPUTS]; /* those that were given */

    trnd_context_t context;
    trnd_study_t study;
    trnd_table_t parts; /* see job_kind_t; job_run makes them unless the caller has */

    size_t table_count;
    job_table_t tables[JOB_MOST_TABLES]; /* the first is the main one */
    trnd_report_t report;

    trnd_progress_fn
        *progress; /* the caller's, or NULL; told of each stage, and ten times a second */
    void *listener;
    size_t stage_count;
    job_stage_t stages[JOB_MOST_STAGES];
    job_stage_t *stage; /* the one under way */
    double stage_started;
    double last_told;
};

/* `params` is a JSON object, or NULL; an input in it is an integer id or a string. `threads` of 0,
 * the default, becomes all the processors. Free `job` whatever the outcome. */
TRND_MUST_USE int job_init(job_t *job, const char *kind, const json_t *params);

/* Refuses the job if it cannot work, or would need over `memory_limit` bytes (0: no limit). */
TRND_MUST_USE int job_check(job_t *job, size_t memory_limit);

/* After job_check: the bytes that the job's process should need at its peak. */
size_t job_memory(const job_t *job);

/* After job_check: how many parts the job has; 0 if its kind cannot be spread. */
size_t job_count_parts(const job_t *job);

/* After job_check: does one part alone, into job->parts. */
TRND_MUST_USE int job_run_part(job_t *job, size_t part);

/* After job_check. */
TRND_MUST_USE int job_run(job_t *job);

/* {kind, version, params, seed, inputs, the report's facts, tables, seconds, machine}. After
 * job_check alone it has what matched, and no tables. */
json_t *job_summary(job_t *job);

void job_free(job_t *job);

/* For kinds. The name is one of the kind's parameters, and of the right type. */

/* Whether the parameter was given or has a default. */
bool job_has(const job_t *job, const char *name);
size_t job_count(const job_t *job, const char *name);     /* an integer; 0 if absent */
double job_number(const job_t *job, const char *name);    /* 0 if absent */
bool job_boolean(const job_t *job, const char *name);     /* false if absent */
const char *job_text(const job_t *job, const char *name); /* NULL if absent */
size_t job_choice(const job_t *job, const char *name);    /* the index within its choices */

size_t job_list_size(const job_t *job, const char *name); /* 0 if absent */
double job_list_number(const job_t *job, const char *name, size_t index);
const char *job_list_text(const job_t *job, const char *name, size_t index);
size_t job_list_choice(const job_t *job, const char *name, size_t index);

/* NULL if it was not given. */
const trnd_input_t *job_input(const job_t *job, const char *name);

/* Adds a result table for the kind to fill; job_run checks it afterwards. `name` and `help` are
 * literals. */
trnd_table_t *job_add_table(job_t *job, const char *name, const char *help,
                            const trnd_column_t *columns, size_t column_count);

#endif

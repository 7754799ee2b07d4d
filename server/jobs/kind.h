/* The registry of job kinds.
 *
 * A kind is a function from inputs and parameters to named tables and a report. Its row, a
 * job_kind_t, is all that the rest of the program knows of it: the command line, the validation of
 * requests, the API description and the page's forms come from there.
 *
 * To add a kind, write server/jobs/kinds/NAME.c and define `const job_kind_t job_kind_NAME` in it.
 * The build lists that folder.
 */
#ifndef TRND_JOBS_KIND_H
#define TRND_JOBS_KIND_H

#include <jansson.h>

#include "core/read/input.h"

typedef struct job job_t;

typedef enum {
    PARAM_INPUT, /* an id in JSON, a path on the command line */
    PARAM_INTEGER,
    PARAM_NUMBER,
    PARAM_BOOLEAN,
    PARAM_TEXT,
} param_type_t;

typedef struct {
    const char *name;
    param_type_t type;
    const char *help;
    const char *preset;         /* the default, as on the command line; NULL if there is none */
    double least, most;         /* the range of a number */
    const char *const *choices; /* for text: all that it may be, ending with NULL */
    trnd_input_kind_t input;    /* for an input */
    bool list;                  /* an array in JSON, comma-separated on the command line */
    bool required;
    bool advanced; /* folded away in a form */
} param_t;

/* The parts of a study (study.h) that a kind takes. Each brings its input and the parameters that
 * go with it, so that all kinds describe them alike. */
enum {
    JOB_EXPRESSION = 1 << 0, /* also `samples`, `centre_batches` and `average_replicates` */
    JOB_NETWORK = 1 << 1,    /* also `more_links`, `evidence` and `regulator_kinds` */
    JOB_OPERONS = 1 << 2,
    JOB_GENES = 1 << 3, /* also `regulators` */
    JOB_GENOME = 1 << 4,
};

typedef struct {
    const char *name;
    const char *question; /* what a biologist asks of it */
    const char *help;
    unsigned needs;        /* parts of a study that must be given */
    unsigned takes;        /* parts that may be */
    size_t fewest_samples; /* below which it is refused, and near which it warns */
    const param_t *params; /* its own, ending with one that has no name */

    /* Refuses a job that cannot work, before it is queued. The study is matched but not loaded, and
     * this runs within the daemon: look at names and sizes only. Optional. */
    int (*check)(job_t *job);

    /* The bytes that `run` needs beyond the study itself, at its peak; known as for `check`.
     * Optional, where that is little. */
    size_t (*memory)(const job_t *job);

    /* Adds tables and facts to the job. A table named "model" is also stored as a model. */
    int (*run)(job_t *job);

    /* For work that a cluster can spread over its nodes: both or neither. run_parts does the parts
     * from `first` up to `end`, and makes one table of them. `run` comes after, and finds the rows
     * of all parts, in order, in job->parts. */
    size_t (*count_parts)(const job_t *job);
    int (*run_parts)(job_t *job, size_t first, size_t end, trnd_table_t *parts);
} job_kind_t;

/* Every kind, ending with NULL. */
extern const job_kind_t *const job_kinds[];

/* Sets `*kind`; an error lists the kinds that there are. */
TRND_MUST_USE int job_kind_find(const char *name, const job_kind_t **kind, trnd_error_t *error);

enum {
    JOB_MOST_PARAMS = 48
};

/* Lists all of a kind's parameters: the study's, its own, `seed`, `threads`, and a nameless one to
 * end the list. Returns how many have a name.
 */
size_t job_kind_params(const job_kind_t *kind, param_t params[JOB_MOST_PARAMS]);

/* The registry as the API shows it: [{name, question, help, params: [...]}]. */
json_t *job_kinds_describe(void);

#endif

/* Jobs on a Slurm cluster.
 *
 * A node sees only the job's folder, and runs `trnd node-task` on it: the local executor, with its
 * caps and its messages. Progress and the outcome come back as files, since Slurm forgets a job
 * minutes after it ends. A job that has parts takes two steps: an array with a task for each part,
 * then one job that joins them.
 *
 * Never twice. Slurm is asked about a step by its name, which is known before it is submitted; an
 * id would be lost if the daemon died just after sbatch. A mark in the folder says that a
 * submission may have happened. Finding it, a new daemon submits again only once Slurm has answered
 * that it is not running the step, and the folder shows that the step is not done.
 */
#include <glib.h>
#include <string.h>

#include "server/jobs/fields.h"
#include "server/jobs/pool/executor.h"
#include "server/jobs/pool/job_task.h"
#include "server/jobs/pool/task.h"

enum {
    LOOK_MILLISECONDS = 200,     /* at the folder */
    MOST_LOOKS_TO_A_QUERY = 150, /* squeue burdens the whole cluster, so it is asked ever less */
    COMMAND_SECONDS = 120,
    LARGEST_ARRAY = 1000, /* Slurm's default limit */
    BYTES_TO_A_CORE = 128 << 20,
    SPARE_BYTES = 256 << 20,
    SPARE_MINUTES = 2, /* so that our own limit, with its clearer message, comes first */
};

#define PROGRESS_FILE "progress"
#define ERRORS_FILE "errors"

typedef struct {
    const assignment_t *assignment;
    size_t parts; /* of an array; 0 for the step that makes the outcome */
    char name[80];
    long progress_read; /* bytes */
    bool live;          /* at the last query */
    char ending[32];    /* how Slurm says that it ended */
} step_t;

static step_t step_of(const assignment_t *assignment, size_t parts)
{
    step_t step = {.assignment = assignment, .parts = parts};
    g_snprintf(step.name, sizeof step.name, "%s%s", assignment->label, parts > 0 ? "-parts" : "");
    return step;
}

static int command(step_t *step, const char *const *argv,
                   void (*on_line)(void *listener, const char *line), trnd_error_t *error)
{
    const child_t child = {
        .argv = argv,
        .caps = {.seconds = COMMAND_SECONDS, .seconds_name = argv[0]},
        .stop = step->assignment->stop,
        .on_line = on_line,
        .listener = step,
    };
    return child_run(&child, error);
}

/* Submitting */

G_GNUC_PRINTF(2, 3) static void add_word(GPtrArray *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(words, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void add_resources(GPtrArray *words, const json_t *order)
{
    const size_t estimate = json_get_count(order, "memory");
    const size_t cores = CLAMP(estimate / BYTES_TO_A_CORE, 1, json_get_count(order, "threads"));
    const size_t bytes = MIN(estimate * 3 / 2 + SPARE_BYTES, json_get_count(order, "most_memory"));
    add_word(words, "--cpus-per-task=%zu", cores);
    add_word(words, "--mem=%zuM", bytes >> 20);
    add_word(words, "--time=%zu", json_get_count(order, "most_seconds") / 60 + SPARE_MINUTES);
}

static int submit(step_t *step, trnd_error_t *error)
{
    const assignment_t *assignment = step->assignment;
    GPtrArray *words = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    add_word(words, "sbatch");
    add_resources(words, assignment->order);
    for (const char *const *option = assignment->slurm_options; option && *option; option++) {
        add_word(words, "%s", *option);
    }
    add_word(words, "--job-name=%s", step->name);
    add_word(words, "--chdir=%s", assignment->folder);
    add_word(words, "--output=/dev/null"); /* Slurm would take a % in the folder for a pattern */
    if (step->parts > 0) {
        add_word(words, "--array=0-%zu", step->parts - 1);
    }
    char *program = g_shell_quote(path_of_program().text);
    add_word(words,
             "--wrap=exec %s node-task . --threads=${SLURM_CPUS_PER_TASK:-1} %s 2>>" ERRORS_FILE,
             program, step->parts > 0 ? "--part=$SLURM_ARRAY_TASK_ID" : ">>" PROGRESS_FILE);

    const int ret = command(step, (const char *const *)words->pdata, NULL, error);
    if (ret != TRND_OK) {
        trnd_error_prefix(error, "sbatch did not take the job: ");
    }
    g_free(program);
    g_ptr_array_unref(words);
    return ret;
}

/* Following */

static void note_state(void *listener, const char *state)
{
    static const char *const endings[] = {
        "BOOT_FAIL",     "CANCELLED", "COMPLETED", "DEADLINE", "FAILED",
        "OUT_OF_MEMORY", "NODE_FAIL", "PREEMPTED", "TIMEOUT",  NULL};
    step_t *step = listener;
    if (!g_strv_contains(endings, state)) {
        step->live = true;
    } else if (step->ending[0] == '\0' || !g_str_equal(state, "COMPLETED")) {
        g_strlcpy(step->ending, state, sizeof step->ending);
    }
}

/* Whether Slurm answers that it is not running the step. No answer is not a no. */
static bool is_gone(step_t *step)
{
    const char *const argv[] = {"squeue", "--me",     "--all",       "--noheader", "--states=all",
                                "--name", step->name, "--format=%T", NULL};
    trnd_error_t ignored;
    step->live = false;
    return command(step, argv, note_state, &ignored) == TRND_OK && !step->live;
}

static void relay_lines(step_t *step)
{
    const assignment_t *assignment = step->assignment;
    FILE *file = fopen(path_in(assignment->folder, PROGRESS_FILE).text, "re");
    if (file == NULL) {
        return;
    }
    char line[256];
    fseek(file, step->progress_read, SEEK_SET);
    while (fgets(line, sizeof line, file) != NULL && !feof(file)) {
        step->progress_read = ftell(file);
        assignment->on_progress(assignment->listener, g_strchomp(line));
    }
    fclose(file);
}

/* Tells of the progress that the folder shows, and returns whether the step is done. It lists the
 * folder, because NFS may go on saying for a minute that a file that it once missed is absent. */
static bool look(step_t *step)
{
    const assignment_t *assignment = step->assignment;
    bool has_outcome = false;
    size_t parts_done = 0;
    GDir *listing = g_dir_open(assignment->folder, 0, NULL);
    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        has_outcome |= g_str_equal(name, TASK_OUTCOME);
        parts_done += g_str_has_suffix(name, ".part") ? 1 : 0;
    }
    g_clear_pointer(&listing, g_dir_close);

    if (step->parts == 0) {
        relay_lines(step);
    } else if (parts_done > 0) {
        char line[64];
        g_snprintf(line, sizeof line, "%.3f parts", (double)parts_done / (double)step->parts);
        assignment->on_progress(assignment->listener, line);
    }
    return has_outcome || (step->parts > 0 && parts_done == step->parts);
}

static int fail_as_gone(const step_t *step, trnd_error_t *error)
{
    char *said = NULL;
    g_file_get_contents(path_in(step->assignment->folder, ERRORS_FILE).text, &said, NULL, NULL);
    const int ret =
        TRND_FAIL(error, TRND_ERR_SYSTEM, "Slurm ended the job without a result (%s). %s",
                  step->ending[0] != '\0' ? step->ending : "it no longer knows why",
                  said != NULL ? g_strstrip(said) : "Can the nodes reach `job_folder`?");
    g_free(said);
    return ret;
}

/* Waits until the step is done, or has gone without being done. */
static int follow(step_t *step, trnd_error_t *error)
{
    size_t next_query = 0;
    for (size_t looks = 0; !look(step); looks++) {
        if (looks == next_query) {
            if (is_gone(step) && !look(step)) {
                return fail_as_gone(step, error);
            }
            next_query += CLAMP(looks / 4, 5, MOST_LOOKS_TO_A_QUERY);
        }
        if (stop_within(step->assignment->stop, LOOK_MILLISECONDS)) {
            return TRND_FAIL(error, TRND_ERR_CONFLICT, "it was stopped");
        }
    }
    return TRND_OK;
}

static int see_through(step_t step, trnd_error_t *error)
{
    const path_t mark = path_in(step.assignment->folder, "%s.submitted", step.name);
    if (look(&step) || file_exists(mark.text)) {
        const int ret = follow(&step, error);
        if (ret != TRND_ERR_SYSTEM) {
            return ret;
        }
    }
    FILE *file;
    int ret = file_open(&file, mark.text, "we", error);
    ret = file_close(file, mark.text, ret, error);
    if (ret == TRND_OK) {
        ret = submit(&step, error);
    }
    return ret == TRND_OK ? follow(&step, error) : ret;
}

static void cancel(step_t step)
{
    trnd_error_t ignored; /* with its folder gone, it will fail of itself */
    G_GNUC_UNUSED const int ret = command(
        &step, (const char *[]){"scancel", "--me", "--name", step.name, NULL}, NULL, &ignored);
}

static void abandon(const assignment_t *assignment)
{
    cancel(step_of(assignment, 0));
    cancel(step_of(assignment, 1));
}

static int run(const assignment_t *assignment, trnd_error_t *error)
{
    const size_t parts = json_get_count(assignment->order, "parts");
    assignment->on_progress(assignment->listener, "0 waiting for Slurm");
    int ret = TRND_OK;
    if (parts > 1 && parts <= LARGEST_ARRAY) {
        ret = see_through(step_of(assignment, parts), error);
    }
    return ret == TRND_OK ? see_through(step_of(assignment, 0), error) : ret;
}

const executor_t executor_slurm = {.run = run, .abandon = abandon};

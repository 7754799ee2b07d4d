/* Memory is capped twice. The parent looks at the child's resident size while it waits, which
 * measures what the machine feels and gives an exact cause. A limit on address space, set far above
 * that because OpenBLAS and malloc reserve much more than they touch, catches the one huge
 * allocation that would do its harm between two looks. */
#include "server/system/child.h"

#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "server/system/files.h"

enum {
    LOOK_MILLISECONDS = 50,
    NICENESS = 10,
    LONGEST_LINE = 400,
};

#define RESERVED_BY_PROCESS ((rlim_t)1 << 30)
#define RESERVED_BY_THREAD ((rlim_t)256 << 20)

/* All that the child needs before its exec, since until then it cannot allocate. */
typedef struct {
    const char *file;
    char **argv;
    char **environment;
    char *complaint; /* for its standard error, if the file cannot be run */
    int input[2];    /* pipes */
    int output[2];
    int errors[2];
    pid_t parent;
} launch_t;

/* One of the child's outputs, cut into lines. */
typedef struct {
    int fd; /* -1 once it has ended */
    size_t length;
    char line[LONGEST_LINE + 1];
    void (*on_line)(void *listener, const char *line);
    void *listener;
} stream_t;

static rlim_t address_space(const child_t *child)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    (void)child;
    return 0; /* a sanitizer reserves terabytes */
#else
    const rlim_t reserved = RESERVED_BY_PROCESS + child->threads * RESERVED_BY_THREAD;
    return child->caps.memory > 0 ? 2 * child->caps.memory + reserved : 0;
#endif
}

static void confine(const launch_t *launch)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != launch->parent) {
        _exit(EXIT_FAILURE);
    }
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    dup2(launch->output[1], STDOUT_FILENO);
    dup2(launch->errors[1], STDERR_FILENO);
    dup2(launch->input[0], STDIN_FILENO);
    closefrom(STDERR_FILENO + 1);
}

/* By vfork, because fork would copy the daemon's page tables while all its threads stood still, and
 * posix_spawn cannot tie the child's life to ours. Until the exec the child borrows our memory, so
 * it makes system calls and nothing else; the daemon has no signal handler that could run in it. */
/* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork, clang-analyzer-unix.Vfork) */
static pid_t start_process(const launch_t *launch)
{
    const pid_t pid = vfork();
    if (pid == 0) {
        confine(launch);
        execvpe(launch->file, launch->argv, launch->environment);
        G_GNUC_UNUSED const ssize_t written =
            write(STDERR_FILENO, launch->complaint, strlen(launch->complaint));
        _exit(EXIT_FAILURE);
    }
    return pid;
}
/* NOLINTEND(clang-analyzer-security.insecureAPI.vfork, clang-analyzer-unix.Vfork) */

/* The daemon comes first: for the processor, and if the machine itself runs short of memory. */
static void demote(const child_t *child, pid_t pid)
{
    const rlim_t most = address_space(child);
    if (most > 0) {
        prlimit(pid, RLIMIT_AS, &(struct rlimit){most, most}, NULL);
    }
    if (child->background) {
        setpriority(PRIO_PROCESS, (id_t)pid, getpriority(PRIO_PROCESS, 0) + NICENESS);
    }
    FILE *score = fopen(path_in("/proc", "%d/oom_score_adj", pid).text, "we");
    if (score != NULL) {
        fputs("1000", score);
        fclose(score);
    }
}

static char **clean_environment(void)
{
    static const char *const kept[] = {"PATH",         "LD_LIBRARY_PATH",   "SLURM_CONF",
                                       "TRND_CPU",     "OPENBLAS_CORETYPE", "G_SLICE",
                                       "ASAN_OPTIONS", "TSAN_OPTIONS",      "UBSAN_OPTIONS"};
    /* Or OpenBLAS starts a thread for each processor as it loads. */
    char **environment = g_environ_setenv(NULL, "OPENBLAS_NUM_THREADS", "1", TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++) {
        if (g_getenv(kept[i]) != NULL) {
            environment = g_environ_setenv(environment, kept[i], g_getenv(kept[i]), TRUE);
        }
    }
    return environment;
}

/* Closes the pipes, and returns the status of a process that has ended or been killed. */
static int reap(process_t *process)
{
    int status = 0;
    if (process->pid > 0) {
        waitpid(process->pid, &status, 0);
    }
    close(process->input);
    close(process->output);
    close(process->errors);
    *process = (process_t){0};
    return status;
}

static int spawn(const char *const *argv, process_t *process, trnd_error_t *error)
{
    launch_t launch = {
        .file = argv[0],
        .argv = g_strdupv((char **)argv),
        .environment = clean_environment(),
        .complaint = g_strdup_printf("cannot run %s\n", argv[0]),
        .input = {-1, -1},
        .output = {-1, -1},
        .errors = {-1, -1},
        .parent = getpid(),
    };
    if (g_str_equal(launch.file, CHILD_SELF)) {
        g_strlcpy(launch.argv[0], "trnd", sizeof CHILD_SELF);
    }
    const bool has_pipes = pipe2(launch.input, O_CLOEXEC) == 0 &&
                           pipe2(launch.output, O_CLOEXEC) == 0 &&
                           pipe2(launch.errors, O_CLOEXEC) == 0;
    *process = (process_t){has_pipes ? start_process(&launch) : -1, launch.input[1],
                           launch.output[0], launch.errors[0]};
    const int ret = process->pid > 0 ? TRND_OK : TRND_FAIL_ERRNO(error, "cannot start a process");
    if (ret != TRND_OK) {
        reap(process);
    }
    close(launch.input[0]);
    close(launch.output[1]);
    close(launch.errors[1]);
    g_free(launch.complaint);
    g_strfreev(launch.environment);
    g_strfreev(launch.argv);
    return ret;
}

void standby_start(process_t *standby)
{
    if (standby->pid == 0) {
        trnd_error_t told_by_the_job;
        spawn((const char *[]){CHILD_SELF, "standby", NULL}, standby, &told_by_the_job);
    }
}

void standby_dismiss(process_t *standby)
{
    if (standby->pid != 0) {
        kill(standby->pid, SIGKILL);
        reap(standby);
    }
}

/* False if the standby has died. */
static bool instruct(const process_t *standby, const char *const *words)
{
    bool heard = true;
    for (; heard && *words != NULL; words++) {
        heard = write(standby->input, *words, strlen(*words) + 1) > 0;
    }
    return heard;
}

static int begin(const child_t *child, process_t *process, trnd_error_t *error)
{
    process_t *standby = child->standby != NULL ? child->standby : &(process_t){0};
    if (standby->pid != 0 && instruct(standby, child->argv + 1)) {
        *process = *standby;
        *standby = (process_t){0};
        return TRND_OK;
    }
    standby_dismiss(standby);
    return spawn(child->argv, process, error);
}

static void stream_read(stream_t *stream)
{
    char bytes[4096];
    const ssize_t count = read(stream->fd, bytes, sizeof bytes);
    if (count <= 0) {
        stream->fd = -1;
    }
    for (ssize_t i = 0; i < count; i++) {
        if (bytes[i] != '\n' && stream->length < LONGEST_LINE) {
            stream->line[stream->length++] = bytes[i];
        } else if (bytes[i] == '\n' && stream->length > 0) {
            stream->line[stream->length] = '\0';
            stream->length = 0;
            if (stream->on_line != NULL) {
                stream->on_line(stream->listener, stream->line);
            }
        }
    }
}

static size_t resident_bytes(pid_t pid)
{
    char *sizes = NULL;
    size_t pages = 0;
    if (g_file_get_contents(path_in("/proc", "%d/statm", pid).text, &sizes, NULL, NULL)) {
        pages = g_ascii_strtoull(sizes + strcspn(sizes, " "), NULL, 10);
    }
    g_free(sizes);
    return pages * (size_t)getpagesize();
}

/* Relays the child's output until it ends, which it does by exiting, or has to be killed. */
static int watch(const child_t *child, pid_t pid, stream_t *output, stream_t *errors,
                 trnd_error_t *error)
{
    const child_caps_t *caps = &child->caps;
    const int64_t deadline = g_get_monotonic_time() + (int64_t)caps->seconds * G_USEC_PER_SEC;
    while (output->fd >= 0 || errors->fd >= 0) {
        struct pollfd events[] = {
            {output->fd, POLLIN, 0}, {errors->fd, POLLIN, 0}, {child->stop, POLLIN, 0}};
        poll(events, G_N_ELEMENTS(events), LOOK_MILLISECONDS);
        if (events[0].revents != 0) {
            stream_read(output);
        }
        if (events[1].revents != 0) {
            stream_read(errors);
        }
        if (events[2].revents != 0) {
            return TRND_FAIL(error, TRND_ERR_CONFLICT, "it was stopped");
        }
        if (caps->memory > 0 && resident_bytes(pid) > caps->memory) {
            return TRND_FAIL(error, TRND_ERR_LIMIT,
                             "it passed the memory limit of %zu MiB (job_memory_mb)",
                             caps->memory >> 20);
        }
        if (g_get_monotonic_time() > deadline) {
            return TRND_FAIL(error, TRND_ERR_LIMIT, "it passed the time limit of %zu s (%s)",
                             caps->seconds, caps->seconds_name);
        }
    }
    return TRND_OK;
}

static int check_status(int status, const char *last_words, trnd_error_t *error)
{
    const char *joint = last_words[0] != '\0' ? ": " : "";
    if (WIFSIGNALED(status)) {
        return TRND_FAIL(error, TRND_ERR_SYSTEM, "its process was ended by signal %d (%s)%s%s",
                         WTERMSIG(status), g_strsignal(WTERMSIG(status)), joint, last_words);
    }
    if (WEXITSTATUS(status) != 0) {
        return TRND_FAIL(error, TRND_ERR_SYSTEM, "its process exited with status %d%s%s",
                         WEXITSTATUS(status), joint, last_words);
    }
    return TRND_OK;
}

int child_run(const child_t *child, trnd_error_t *error)
{
    process_t process;
    int ret = begin(child, &process, error);
    if (ret != TRND_OK) {
        return ret;
    }
    demote(child, process.pid);
    close(g_steal_fd(&process.input)); /* which lets a standby go */
    stream_t output = {process.output, .on_line = child->on_line, .listener = child->listener};
    stream_t errors = {.fd = process.errors};
    ret = watch(child, process.pid, &output, &errors, error);
    if (ret != TRND_OK) {
        kill(process.pid, SIGKILL);
        kill(-process.pid, SIGKILL); /* its group, which has any child of its own */
    }
    const int status = reap(&process);
    return ret == TRND_OK ? check_status(status, errors.line, error) : ret;
}

bool stop_within(int stop, int milliseconds)
{
    return poll(&(struct pollfd){stop, POLLIN, 0}, 1, milliseconds) > 0;
}

size_t machine_memory(void)
{
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

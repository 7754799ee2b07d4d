#include "server/daemon/settings.h"

#include "server/jobs/fields.h"
#include "server/jobs/params.h"
#include "server/system/child.h"

enum {
    MEBIBYTE = 1 << 20,
    PROCESSORS_TO_A_WORKER = 4,
};

static const char *const executors[] = {"local", "slurm", NULL};

/* Those with no default here get one from the machine. */
static const param_t settings_params[] = {
    {"data", .type = PARAM_TEXT},
    {"listen", PARAM_TEXT, .preset = "127.0.0.1:8470"},
    {"url", .type = PARAM_TEXT},
    {"connections", PARAM_INTEGER, .preset = "4096", .least = 16, .most = 1e6},
    {"idle_seconds", PARAM_INTEGER, .preset = "60", .least = 1, .most = 1e6},
    {"upload_seconds", PARAM_INTEGER, .preset = "3600", .least = 1, .most = 1e6},

    {"workers", PARAM_INTEGER, .least = 1, .most = 1024},
    {"threads", PARAM_INTEGER, .least = 1, .most = 1024},
    {"job_memory_mb", PARAM_INTEGER, .least = 1, .most = 1e9},
    {"job_seconds", PARAM_INTEGER, .preset = "86400", .least = 1, .most = 1e8},

    {"max_file_mb", PARAM_INTEGER, .preset = "2048", .least = 1, .most = 1e5},
    {"max_genes", PARAM_INTEGER, .preset = "100000", .least = 1, .most = 1e9},
    {"max_samples", PARAM_INTEGER, .preset = "20000", .least = 1, .most = 1e9},
    {"max_links", PARAM_INTEGER, .preset = "5000000", .least = 1, .most = 1e9},
    {"quota_mb", PARAM_INTEGER, .preset = "102400", .least = 1, .most = 1e9},
    {"quota_queued_jobs", PARAM_INTEGER, .preset = "10000", .least = 1, .most = 1e6},

    {"executor", PARAM_TEXT, .preset = "local", .choices = executors},
    {"job_folder", .type = PARAM_TEXT},
    {"slurm_options", .type = PARAM_TEXT},
    {0},
};

static void take_group(GKeyFile *file, const char *group, json_t *given)
{
    char **keys = g_key_file_get_keys(file, group, NULL, NULL);
    for (char **key = keys; *key != NULL; key++) {
        char *text = g_strstrip(g_key_file_get_value(file, group, *key, NULL));
        const param_t *param = params_find(settings_params, *key);
        json_object_set_new(
            given, *key, param != NULL && *text != '\0' ? param_parse(param, text) : json_null());
        g_free(text);
    }
    g_strfreev(keys);
}

/* Lines of NAME = VALUE. Headings such as [limits] are allowed, and mean nothing. */
static int read_file(const char *path, json_t *given, trnd_error_t *error)
{
    GError *failure = NULL;
    GKeyFile *file = g_key_file_new();
    char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, &failure)) {
        char *headed = g_strconcat("[trnd]\n", text, NULL);
        g_key_file_load_from_data(file, headed, (gsize)-1, G_KEY_FILE_NONE, &failure);
        g_free(headed);
    }
    char **groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group != NULL; group++) {
        take_group(file, *group, given);
    }
    const int ret =
        failure == NULL ? TRND_OK : TRND_FAIL(error, TRND_ERR_INPUT, "%s", failure->message);
    g_strfreev(groups);
    g_free(text);
    g_key_file_unref(file);
    g_clear_error(&failure);
    return ret;
}

static void add_machine_defaults(json_t *values)
{
    const json_int_t processors = g_get_num_processors();
    json_object_update_missing_new(
        values,
        json_pack("{so sI sI}", "data", json_sprintf("%s/trnd", g_get_user_data_dir()), "workers",
                  MAX(2, processors / PROCESSORS_TO_A_WORKER), "threads", processors));
    /* The workers together leave a quarter of the memory to everything else. */
    const json_int_t memory = (json_int_t)machine_memory() / MEBIBYTE * 3 / 4;
    const bool local = g_str_equal(json_get_text(values, "executor"), "local");
    const json_int_t sharers = local ? json_get_integer(values, "workers") : 1;
    json_object_update_missing_new(values, json_pack("{sI}", "job_memory_mb", memory / sharers));
}

static int fill(settings_t *settings, json_t *values, trnd_error_t *error)
{
    *settings = (settings_t){
        .data = json_get_text(values, "data"),
        .listen = json_get_text(values, "listen"),
        .url = json_find_text(values, "url"),
        .connections = json_get_count(values, "connections"),
        .idle_seconds = json_get_count(values, "idle_seconds"),
        .upload_seconds = json_get_count(values, "upload_seconds"),
        .workers = json_get_count(values, "workers"),
        .threads = json_get_count(values, "threads"),
        .job_memory = json_get_count(values, "job_memory_mb") * MEBIBYTE,
        .job_seconds = json_get_count(values, "job_seconds"),
        .limits = {.file_bytes = json_get_count(values, "max_file_mb") * MEBIBYTE,
                   .genes = json_get_count(values, "max_genes"),
                   .samples = json_get_count(values, "max_samples"),
                   .links = json_get_count(values, "max_links")},
        .quota = json_get_integer(values, "quota_mb") * MEBIBYTE,
        .quota_queued_jobs = json_get_integer(values, "quota_queued_jobs"),
        .slurm = g_str_equal(json_get_text(values, "executor"), "slurm"),
        .job_folder = json_find_text(values, "job_folder"),
        .values = values,
    };
    const char *options = json_find_text(values, "slurm_options");
    if (options != NULL && !g_shell_parse_argv(options, NULL, &settings->slurm_options, NULL)) {
        return TRND_FAIL_FIELD(error, "slurm_options", "`slurm_options` has an unclosed quote");
    }
    if (settings->url != NULL && !g_regex_match_simple("^https?://.+/$", settings->url, 0, 0)) {
        return TRND_FAIL_FIELD(error, "url",
                               "`url` must start with https:// or http://, and end with /");
    }
    if (settings->job_folder != NULL && !g_path_is_absolute(settings->job_folder)) {
        return TRND_FAIL_FIELD(error, "job_folder", "`job_folder` must start with /");
    }
    return TRND_OK;
}

int settings_load(settings_t *settings, json_t *options, trnd_error_t *error)
{
    *settings = (settings_t){0};
    const char *path = json_find_text(options, "config");
    json_t *given = json_object();
    json_t *values;
    int ret = path != NULL ? read_file(path, given, error) : TRND_OK;
    for (const param_t *param = settings_params; param->name != NULL; param++) {
        if (json_object_get(options, param->name) != NULL) {
            json_object_set(given, param->name, json_object_get(options, param->name));
        }
    }
    if (ret == TRND_OK) {
        ret = params_check(settings_params, given, &values, error);
    }
    if (ret == TRND_OK) {
        add_machine_defaults(values);
        ret = fill(settings, values, error);
    }
    if (ret != TRND_OK && path != NULL) {
        trnd_error_prefix(error, "%s: ", path);
    }
    settings->options = json_incref(options);
    json_decref(given);
    return ret;
}

void settings_free(settings_t *settings)
{
    g_strfreev(settings->slurm_options);
    json_decref(settings->values);
    json_decref(settings->options);
    *settings = (settings_t){0};
}

#include "server/system/metrics.h"

#include <inttypes.h>
#include <pthread.h>

static const double BUCKET_SECONDS[] = {0.1, 1, 10, 60, 600, 3600, 21600};

typedef struct {
    uint64_t count;
    double seconds;
    uint64_t within[G_N_ELEMENTS(BUCKET_SECONDS)];
} series_t;

struct metrics {
    pthread_mutex_t lock;
    GHashTable *requests; /* a series for each set of labels */
    GHashTable *jobs;
};

metrics_t *metrics_new(void)
{
    metrics_t *metrics = g_new0(metrics_t, 1);
    pthread_mutex_init(&metrics->lock, NULL);
    metrics->requests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    metrics->jobs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return metrics;
}

static void observe(metrics_t *metrics, GHashTable *family, const char *labels, double seconds)
{
    pthread_mutex_lock(&metrics->lock);
    series_t *series = g_hash_table_lookup(family, labels);
    if (series == NULL) {
        series = g_new0(series_t, 1);
        g_hash_table_insert(family, g_strdup(labels), series);
    }
    series->count++;
    series->seconds += seconds;
    for (size_t i = 0; i < G_N_ELEMENTS(BUCKET_SECONDS); i++) {
        series->within[i] += seconds <= BUCKET_SECONDS[i];
    }
    pthread_mutex_unlock(&metrics->lock);
}

void metrics_count_request(metrics_t *metrics, const char *route, unsigned status)
{
    char labels[128];
    g_snprintf(labels, sizeof labels, "route=\"%s\",status=\"%u\"", route, status);
    observe(metrics, metrics->requests, labels, 0);
}

void metrics_count_job(metrics_t *metrics, const char *kind, const char *state, double seconds)
{
    char labels[128];
    g_snprintf(labels, sizeof labels, "kind=\"%s\",state=\"%s\"", kind, state);
    observe(metrics, metrics->jobs, labels, seconds);
}

static void render_head(GString *text, const char *name, const char *type, const char *help)
{
    g_string_append_printf(text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void render_requests(void *labels, void *value, void *text)
{
    const series_t *series = value;
    g_string_append_printf(text, "trnd_requests_total{%s} %" PRIu64 "\n", (char *)labels,
                           series->count);
}

static void render_jobs(void *key, void *value, void *text)
{
    const char *labels = key;
    const series_t *series = value;
    for (size_t i = 0; i < G_N_ELEMENTS(BUCKET_SECONDS); i++) {
        g_string_append_printf(text, "trnd_job_seconds_bucket{%s,le=\"%g\"} %" PRIu64 "\n", labels,
                               BUCKET_SECONDS[i], series->within[i]);
    }
    g_string_append_printf(text,
                           "trnd_job_seconds_bucket{%s,le=\"+Inf\"} %" PRIu64 "\n"
                           "trnd_job_seconds_sum{%s} %.3f\n"
                           "trnd_job_seconds_count{%s} %" PRIu64 "\n",
                           labels, series->count, labels, series->seconds, labels, series->count);
}

GString *metrics_render(metrics_t *metrics, int64_t queued, int64_t running)
{
    GString *text = g_string_new(NULL);
    render_head(text, "trnd_queue_depth", "gauge", "Jobs that wait for a worker.");
    g_string_append_printf(text, "trnd_queue_depth %" PRId64 "\n", queued);
    render_head(text, "trnd_jobs_running", "gauge", "Jobs that a worker has.");
    g_string_append_printf(text, "trnd_jobs_running %" PRId64 "\n", running);

    pthread_mutex_lock(&metrics->lock);
    render_head(text, "trnd_job_seconds", "histogram", "From a job's start to its end.");
    g_hash_table_foreach(metrics->jobs, render_jobs, text);
    render_head(text, "trnd_requests_total", "counter", "Requests that were answered.");
    g_hash_table_foreach(metrics->requests, render_requests, text);
    pthread_mutex_unlock(&metrics->lock);
    return text;
}

void metrics_free(metrics_t *metrics)
{
    if (metrics != NULL) {
        g_hash_table_unref(metrics->requests);
        g_hash_table_unref(metrics->jobs);
        pthread_mutex_destroy(&metrics->lock);
        g_free(metrics);
    }
}

/* How a kind reads its parameters, which job_init has checked. */
#include "server/jobs/job.h"
#include "server/jobs/params.h"

static const json_t *value_of(const job_t *job, const char *name)
{
    return json_object_get(job->params, name);
}

static size_t choice_of(const job_t *job, const char *name, const char *text)
{
    param_t params[JOB_MOST_PARAMS];
    job_kind_params(job->kind, params);
    return choice_index(params_find(params, name)->choices, text);
}

bool job_has(const job_t *job, const char *name)
{
    return value_of(job, name) != NULL;
}

size_t job_count(const job_t *job, const char *name)
{
    return (size_t)json_integer_value(value_of(job, name));
}

double job_number(const job_t *job, const char *name)
{
    return json_number_value(value_of(job, name));
}

bool job_boolean(const job_t *job, const char *name)
{
    return json_is_true(value_of(job, name));
}

const char *job_text(const job_t *job, const char *name)
{
    return json_string_value(value_of(job, name));
}

size_t job_choice(const job_t *job, const char *name)
{
    return choice_of(job, name, job_text(job, name));
}

size_t job_list_size(const job_t *job, const char *name)
{
    return json_array_size(value_of(job, name));
}

double job_list_number(const job_t *job, const char *name, size_t index)
{
    return json_number_value(json_array_get(value_of(job, name), index));
}

const char *job_list_text(const job_t *job, const char *name, size_t index)
{
    return json_string_value(json_array_get(value_of(job, name), index));
}

size_t job_list_choice(const job_t *job, const char *name, size_t index)
{
    return choice_of(job, name, job_list_text(job, name, index));
}

const trnd_input_t *job_input(const job_t *job, const char *name)
{
    for (size_t i = 0; i < job->input_count; i++) {
        if (g_str_equal(job->inputs[i].param, name)) {
            return &job->inputs[i].parsed;
        }
    }
    return NULL;
}

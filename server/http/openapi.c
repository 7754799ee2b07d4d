/* The API's description as it is served: schema/openapi.json, with each collection's paths spelt
 * out, and with the parameters of jobs and uploads from the tables that check them. */
#include <string.h>

#include "server/http/handlers.h"
#include "server/http/reply.h"
#include "server/jobs/input.h"
#include "server/jobs/params.h"
#include "server/store/inputs.h"

#define COLLECTION "/{collection}"

static const char *const description[] = {
#include "openapi.inc"
};

static json_t *schema_of(const param_t *param, json_t *described)
{
    static const char *const types[] = {
        [PARAM_INPUT] = "integer",   [PARAM_INTEGER] = "integer", [PARAM_NUMBER] = "number",
        [PARAM_BOOLEAN] = "boolean", [PARAM_TEXT] = "string",
    };
    json_t *schema = json_pack("{ss sO* sO* sO*}", "type", types[param->type], "enum",
                               json_object_get(described, "choices"), "minimum",
                               json_object_get(described, "minimum"), "maximum",
                               json_object_get(described, "maximum"));
    if (param->list) {
        schema = json_pack("{ss so}", "type", "array", "items", schema);
    }
    json_object_set_new(schema, "description", json_string(param->help));
    json_object_set(schema, "default", json_object_get(described, "default"));
    return schema;
}

/* The schema of an object of these parameters. */
static json_t *object_schema(const param_t *params)
{
    json_t *described = params_describe(params);
    json_t *properties = json_object();
    json_t *required = json_array();
    for (size_t i = 0; params[i].name != NULL; i++) {
        json_object_set_new(properties, params[i].name,
                            schema_of(&params[i], json_array_get(described, i)));
        if (params[i].required) {
            json_array_append_new(required, json_string(params[i].name));
        }
    }
    json_decref(described);
    return json_pack("{ss so so sb}", "type", "object", "required", required, "properties",
                     properties, "additionalProperties", false);
}

static void add_kinds(json_t *job_request)
{
    json_t *choices = json_array();
    for (const job_kind_t *const *kind = job_kinds; *kind != NULL; kind++) {
        param_t params[JOB_MOST_PARAMS];
        job_kind_params(*kind, params);
        json_array_append_new(choices,
                              json_pack("{ss ss s{s{ss} so}}", "title", (*kind)->name,
                                        "description", (*kind)->help, "properties", "kind", "const",
                                        (*kind)->name, "params", object_schema(params)));
    }
    json_object_set_new(job_request, "oneOf", choices);
}

static void add_upload_options(json_t *parameters)
{
    json_t *options = object_schema(input_params);
    const char *name;
    json_t *schema;
    json_object_foreach (json_object_get(options, "properties"), name, schema) {
        json_array_append_new(parameters,
                              json_pack("{ss ss sO sO}", "name", name, "in", "query", "description",
                                        json_object_get(schema, "description"), "schema", schema));
    }
    json_decref(options);
}

/* Where a path has {collection}, that is its first parameter. */
static json_t *spell_out_collections(json_t *paths)
{
    json_t *spelt = json_object();
    for (const char *const *collection = input_collections; *collection != NULL; collection++) {
        const char *path;
        json_t *item;
        json_object_foreach (paths, path, item) {
            if (g_str_has_prefix(path, COLLECTION)) {
                json_t *copy = json_deep_copy(item);
                json_array_remove(json_object_get(copy, "parameters"), 0);
                char *own_path = g_strconcat("/", *collection, path + strlen(COLLECTION), NULL);
                json_object_set_new(spelt, own_path, copy);
                g_free(own_path);
            } else {
                json_object_set(spelt, path, item);
            }
        }
    }
    return spelt;
}

int api_description(request_t *request)
{
    json_t *whole = json_loads(description[0], 0, NULL);
    json_t *paths = json_object_get(whole, "paths");
    json_t *schemas = json_object_get(json_object_get(whole, "components"), "schemas");
    json_t *upload = json_object_get(json_object_get(paths, COLLECTION), "post");
    add_kinds(json_object_get(schemas, "JobRequest"));
    add_upload_options(json_object_get(upload, "parameters"));
    json_object_set_new(whole, "paths", spell_out_collections(paths));
    return reply_json(request, MHD_HTTP_OK, whole);
}

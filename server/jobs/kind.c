#include "server/jobs/kind.h"

#include <string.h>

#include "server/jobs/params.h"

#define ENTRY(name) extern const job_kind_t job_kind_##name;
#include "kinds.inc"
#undef ENTRY

const job_kind_t *const job_kinds[] = {
#define ENTRY(name) &job_kind_##name,
#include "kinds.inc"
#undef ENTRY
    NULL,
};

typedef struct {
    unsigned part;
    bool is_the_part; /* so a kind that needs the part requires this parameter */
    param_t param;
} study_param_t;

static const study_param_t study_params[] = {
    {JOB_EXPRESSION,
     true,
     {"expression", PARAM_INPUT, "The expression table: genes by samples.",
      .input = TRND_INPUT_EXPRESSION}},
    {JOB_NETWORK,
     true,
     {"network", PARAM_INPUT, "The links from regulators to targets that are already known.",
      .input = TRND_INPUT_NETWORK}},
    {JOB_OPERONS,
     true,
     {"operons", PARAM_INPUT, "Which genes are transcribed together, or a GFF3 to predict it from.",
      .input = TRND_INPUT_OPERONS}},
    {JOB_GENES,
     true,
     {"genes", PARAM_INPUT, "A GFF3 or gene table, which joins names to locus tags and places.",
      .input = TRND_INPUT_GENES}},
    {JOB_GENOME,
     true,
     {"genome", PARAM_INPUT, "The genome's sequence, for its promoters; it needs `genes`.",
      .input = TRND_INPUT_GENOME}},
    {JOB_GENES,
     false,
     {"regulators", PARAM_INPUT,
      "A list of regulators, or a table of the genes that code for each.",
      .input = TRND_INPUT_REGULATORS}},
    {JOB_EXPRESSION,
     false,
     {"samples", PARAM_INPUT, "A table of the samples, with columns such as condition or batch.",
      .input = TRND_INPUT_SAMPLES}},
    {JOB_EXPRESSION,
     false,
     {"centre_batches", PARAM_TEXT,
      "The column of the sample table that names batches, to remove the differences between them.",
      .advanced = true}},
    {JOB_EXPRESSION,
     false,
     {"average_replicates", PARAM_TEXT,
      "A column of the sample table: samples with the same entry are averaged into one.",
      .advanced = true}},
    {JOB_NETWORK,
     false,
     {"more_links", PARAM_INPUT, "A second network to add to the first, such as an earlier result.",
      .input = TRND_INPUT_NETWORK, .advanced = true}},
    {JOB_NETWORK,
     false,
     {"evidence", PARAM_TEXT, "Use only the known links whose evidence is at least this strong.",
      .choices = trnd_evidence_names, .advanced = true}},
    {JOB_NETWORK,
     false,
     {"regulator_kinds", PARAM_TEXT, "Use only these kinds of regulator; by default, all.",
      .choices = trnd_regulator_kind_names, .list = true, .advanced = true}},
};

static const param_t common_params[] = {
    {"seed", PARAM_INTEGER, "The same inputs and seed give the same result.", .preset = "1",
     .advanced = true},
    {"threads", PARAM_INTEGER, "How many processors to use, which changes no result; 0 for all.",
     .preset = "0", .most = 1024, .advanced = true},
    {0},
};

int job_kind_find(const char *name, const job_kind_t **kind, trnd_error_t *error)
{
    GString *known = g_string_new(NULL);
    *kind = NULL;
    for (const job_kind_t *const *each = job_kinds; *each != NULL; each++) {
        g_string_append_printf(known, "%s%s", each == job_kinds ? "" : ", ", (*each)->name);
        if (strcmp((*each)->name, name) == 0) {
            *kind = *each;
        }
    }
    int ret = TRND_OK;
    if (*kind == NULL) {
        ret = TRND_FAIL_FIELD(error, "kind",
                              "there is no kind of job called \"%.60s\"; there are: %s", name,
                              known->str);
    }
    g_string_free(known, TRUE);
    return ret;
}

size_t job_kind_params(const job_kind_t *kind, param_t params[JOB_MOST_PARAMS])
{
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(study_params); i++) {
        const study_param_t *each = &study_params[i];
        if ((kind->needs | kind->takes) & each->part) {
            params[count] = each->param;
            params[count++].required = each->is_the_part && (kind->needs & each->part);
        }
    }
    for (const param_t *own = kind->params; own != NULL && own->name != NULL; own++) {
        g_assert(count + G_N_ELEMENTS(common_params) < JOB_MOST_PARAMS);
        params[count++] = *own;
    }
    memcpy(params + count, common_params, sizeof common_params);
    return count + G_N_ELEMENTS(common_params) - 1;
}

json_t *job_kinds_describe(void)
{
    json_t *list = json_array();
    for (const job_kind_t *const *kind = job_kinds; *kind != NULL; kind++) {
        param_t params[JOB_MOST_PARAMS];
        job_kind_params(*kind, params);
        json_array_append_new(list, json_pack("{ss ss ss so}", "name", (*kind)->name, "question",
                                              (*kind)->question, "help", (*kind)->help, "params",
                                              params_describe(params)));
    }
    return list;
}

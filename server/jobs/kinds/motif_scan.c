/* The kind `motif-scan`: asks a model which regulators form motifs with chosen operons. */
#include <inttypes.h>

#include "server/jobs/tables/motifs.h"
#include "server/jobs/tables/scan.h"

enum {
    MOST_NAMED = 1000,
    MOST_SHOWN = 10,
};

static const param_t params[] = {
    {"model", PARAM_INPUT,
     "A classifier from motif-train, which writes it as model.tsv. With no model, `reconstruct` "
     "with `of_targets` answers at once.",
     .input = TRND_INPUT_MODEL, .required = true},
    {"targets", PARAM_TEXT, "The genes or operons to find regulators for.", .list = true},
    {"cutoff", PARAM_NUMBER, "The highest output to accept: -1 is surely a motif, 1 surely not.",
     .preset = "-0.9", .least = -1, .most = 1},
    {"motifs", PARAM_TEXT,
     "Motifs to classify and rank, each as its two regulators and its targets between colons, such "
     "as MarA:IscR:acrE:mdlA; their targets are scanned too.",
     .list = true},
    {"size", PARAM_INTEGER, "The most candidates, and links to operons, to list; all are counted.",
     .preset = "10000", .least = 1, .most = 1000000, .advanced = true},
    {"random_operons", PARAM_INTEGER, "How many random operons to scan for comparison.",
     .preset = "100", .most = 10000, .advanced = true},
    {0},
};

/* The parameters, with their names looked up. It must not be moved. */
typedef struct {
    trnd_model_t model;
    trnd_scan_options_t options;
    bool *is_target;      /* by operon */
    trnd_names_t unknown; /* targets */
    trnd_arena_t arena;
    trnd_error_t *error;
} request_t;

/* The names that are not found are gathered, so that a long list is mended in one go. */
static uint32_t find_target(const job_t *job, request_t *request, const char *name)
{
    const uint32_t operon = trnd_study_find_operon(&job->study, name);
    if (operon != TRND_NONE) {
        request->is_target[operon] = true;
    } else {
        trnd_names_add(&request->unknown, name);
    }
    return operon;
}

static int refuse_unknown(const request_t *request, const char *field)
{
    const uint32_t count = request->unknown.count;
    if (count == 0) {
        return TRND_OK;
    }
    GString *names = g_string_new(NULL);
    for (uint32_t i = 0; i < MIN(count, MOST_SHOWN); i++) {
        g_string_append_printf(names, "%s\"%.30s\"", i > 0 ? ", " : "",
                               trnd_names_text(&request->unknown, i));
    }
    if (count > MOST_SHOWN) {
        g_string_append_printf(names, " and %u more", count - MOST_SHOWN);
    }
    const int ret = TRND_FAIL_FIELD(
        request->error, field,
        "cannot scan %s: a target must name one gene or operon that is measured and "
        "varies; `genes` and `operons` bring further names",
        names->str);
    g_string_free(names, true);
    return ret;
}

static int find_regulator(const job_t *job, request_t *request, const char *name,
                          uint32_t *regulator)
{
    *regulator = trnd_study_find_regulator(&job->study, name);
    const char *why = *regulator == TRND_NONE
                          ? "the network has no regulator of that name"
                          : trnd_scan_why_left_out(&request->model, &job->study, *regulator);
    return why == NULL ? TRND_OK
                       : TRND_FAIL_FIELD(request->error, "motifs", "cannot judge \"%.100s\": %s",
                                         name, why);
}

static bool repeats_a_node(const trnd_study_t *study, const trnd_motif_t *motif)
{
    const uint32_t nodes[] = {trnd_regulator_operon(study, motif->regulators[0]),
                              trnd_regulator_operon(study, motif->regulators[1]), motif->targets[0],
                              motif->targets[1]};
    bool repeats = motif->regulators[0] == motif->regulators[1];
    for (size_t i = 1; i < G_N_ELEMENTS(nodes); i++) {
        for (size_t j = 0; j < i; j++) {
            repeats |= nodes[i] != TRND_NONE && nodes[i] == nodes[j];
        }
    }
    return repeats;
}

static int parse_motif(const job_t *job, request_t *request, const char *text, trnd_motif_t *motif)
{
    const size_t targets = trnd_motif_target_count(request->model.motif);
    char **names = g_strsplit(text, ":", -1);
    int ret = TRND_OK;
    if (g_strv_length(names) != 2 + targets) {
        ret = TRND_FAIL_FIELD(request->error, "motifs",
                              "the model is for %s, so write REGULATOR:REGULATOR:TARGET%s, not "
                              "\"%.200s\"",
                              trnd_motif_names[request->model.motif], targets == 2 ? ":TARGET" : "",
                              text);
    }
    motif->targets[1] = TRND_NONE;
    for (size_t i = 0; ret == TRND_OK && i < 2; i++) {
        ret = find_regulator(job, request, g_strstrip(names[i]), &motif->regulators[i]);
    }
    for (size_t i = 0; ret == TRND_OK && i < targets; i++) {
        motif->targets[i] = find_target(job, request, g_strstrip(names[2 + i]));
        ret = refuse_unknown(request, "motifs");
    }
    if (ret == TRND_OK && repeats_a_node(&job->study, motif)) {
        ret = TRND_FAIL_FIELD(request->error, "motifs",
                              "\"%.200s\" is no motif: two of its parts lie in one operon", text);
    }
    g_strfreev(names);
    return ret;
}

static int find_names(const job_t *job, request_t *request)
{
    trnd_scan_options_t *options = &request->options;
    const size_t operons = job->study.operon_count;
    uint32_t *targets = TRND_NEW(&request->arena, uint32_t, operons);
    trnd_motif_t *named = TRND_NEW(&request->arena, trnd_motif_t, options->named_count);
    request->is_target = TRND_NEW(&request->arena, bool, operons);
    int ret = trnd_arena_check(&request->arena, request->error);
    for (size_t i = 0; ret == TRND_OK && i < job_list_size(job, "targets"); i++) {
        find_target(job, request, job_list_text(job, "targets", i));
    }
    if (ret == TRND_OK) {
        ret = refuse_unknown(request, "targets");
    }
    for (size_t i = 0; ret == TRND_OK && i < options->named_count; i++) {
        ret = parse_motif(job, request, job_list_text(job, "motifs", i), &named[i]);
    }
    for (uint32_t operon = 0; ret == TRND_OK && operon < operons; operon++) {
        if (request->is_target[operon]) {
            targets[options->target_count++] = operon;
        }
    }
    options->targets = targets;
    options->named = named;
    trnd_names_free(&request->unknown);
    return ret;
}

/* Free the request's arena whatever the outcome. */
static int request_init(request_t *request, const job_t *job, trnd_error_t *error)
{
    *request = (request_t){.error = error};
    request->options = (trnd_scan_options_t){
        .model = &request->model,
        .named_count = job_list_size(job, "motifs"),
        .random_count = job_count(job, "random_operons"),
        .most_kept = job_count(job, "size"),
        .cutoff = (float)job_number(job, "cutoff"),
    };
    if (!job_has(job, "targets") && !job_has(job, "motifs")) {
        return TRND_FAIL_FIELD(error, "targets", "give `targets` to scan, or `motifs` to classify");
    }
    if (request->options.named_count > MOST_NAMED) {
        return TRND_FAIL_FIELD(error, "motifs", "`motifs` has %zu items, past the limit of %d",
                               request->options.named_count, MOST_NAMED);
    }
    int ret = trnd_model_read(&request->model, &job_input(job, "model")->table, error);
    if (ret != TRND_OK) {
        g_strlcpy(error->field, "model", sizeof error->field);
        return ret;
    }
    ret = trnd_model_suits(&request->model, &job->study, error);
    return ret == TRND_OK ? find_names(job, request) : ret;
}

static void report_scan(job_t *job, const trnd_model_t *model, const trnd_scan_t *scan)
{
    trnd_report_t *report = &job->report;
    trnd_report_text(report, "model.motif", trnd_motif_names[model->motif]);
    trnd_report_text(report, "model.features", trnd_feature_set_names[model->features]);
    trnd_report_number(report, "model.auroc", model->performance[TRND_AUROC].value);
    trnd_report_count(report, "scan.regulators", scan->plan.regulator_count);
    trnd_report_count(report, "scan.candidates", scan->all.tested);
    trnd_report_count(report, "scan.accepted", scan->all.accepted);
    trnd_report_count(report, "scan.random_candidates", scan->random.tested);
    trnd_report_count(report, "scan.random_accepted", scan->random.accepted);
    if (scan->kept.count < scan->all.accepted) {
        trnd_report_note(report,
                         "The table candidates lists the best %zu of %" PRIu64
                         " that were accepted; `size` allows more.",
                         scan->kept.count, scan->all.accepted);
    } else if (scan->all.accepted == 0) {
        trnd_report_note(report, "No candidate passed the cutoff; a higher `cutoff` lists the "
                                 "nearest misses.");
    }
    if (model->by_operon && job_input(job, "operons") == NULL) {
        trnd_report_warning(
            report,
            "The model was trained on operons, but this scan has no `operons`. Each "
            "gene then draws support from the others of its operon, and too much is accepted.");
    }
    motif_warn_of_chance(job, model);
}

static int run(job_t *job)
{
    request_t request;
    trnd_scan_t scan;
    int ret = request_init(&request, job, &job->context.error);
    if (ret == TRND_OK) {
        ret = trnd_scan_run(&scan, &job->study, &request.options, &request.arena, &job->context);
    }
    if (ret == TRND_OK) {
        trnd_context_stage(&job->context, "tables");
        report_scan(job, &request.model, &scan);
        ret = scan_add_tables(job, &request.options, &scan);
    }
    trnd_arena_free(&request.arena);
    return ret;
}

static int check(job_t *job)
{
    request_t request;
    int ret = request_init(&request, job, &job->context.error);
    if (ret == TRND_OK) {
        ret = trnd_scan_check(&job->study, &request.options, &job->context.error);
    }
    trnd_arena_free(&request.arena);
    return ret;
}

static size_t memory(const job_t *job)
{
    const size_t each_listed = 64 * sizeof(trnd_cell_t);
    request_t request;
    trnd_error_t error;
    size_t bytes = job_count(job, "size") * each_listed;
    if (request_init(&request, job, &error) == TRND_OK) {
        bytes += trnd_scan_memory(&job->study, &request.options, job->context.threads);
    }
    trnd_arena_free(&request.arena);
    return bytes;
}

const job_kind_t job_kind_motif_scan = {
    .name = "motif-scan",
    .question = "What regulates these genes?",
    .help = "Tries every pair of regulators on the given genes with a model from motif-train, and "
            "ranks the motifs and the links that it accepts.",
    .needs = JOB_EXPRESSION | JOB_NETWORK,
    .takes = JOB_OPERONS | JOB_GENES,
    .fewest_samples = TRND_MOTIF_FEWEST_SAMPLES,
    .params = params,
    .check = check,
    .memory = memory,
    .run = run,
};

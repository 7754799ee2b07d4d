/* trnd simulate: a made-up organism's files. */
#include "core/simulate/organism.h"
#include "server/cli/command.h"
#include "server/cli/output.h"
#include "server/jobs/fields.h"

enum {
    GENES_A_REGULATOR = 25
};

static const param_t params[] = {
    {"out", PARAM_TEXT, "The folder to write the files to.", .required = true},
    {"genes", PARAM_INTEGER, "How many genes.", "2000", .least = 10, .most = 100000},
    {"samples", PARAM_INTEGER, "How many samples: the first half control, the rest treated.", "120",
     .least = 2, .most = 20000},
    {"regulators", PARAM_INTEGER, "How many regulators; by default one for 25 genes.", .least = 1,
     .most = 30000},
    {"seed", PARAM_INTEGER, "The same seed gives the same organism.", .preset = "1"},
    {"changed", PARAM_INTEGER, "How many regulators differ between control and treated.",
     .preset = "0"},
    {"known", PARAM_NUMBER, "The share of the regulator-operon pairs that network.tsv gives away.",
     "0.5", .most = 1, .advanced = true},
    {"density", PARAM_NUMBER, "About how many regulators an operon has.", "1", .least = 0.1,
     .most = 100, .advanced = true},
    {0},
};

static const command_syntax_t syntax = {
    .usage = "simulate",
    .help = "Makes up a bacterium with a planted network. It writes expression.tsv, network.tsv "
            "(the known part), truth.tsv (all of it) and operons.tsv; also genes.tsv, genome.fna, "
            "regulators.tsv, samples.tsv and the true activities.tsv.",
    .params = params,
};

static trnd_organism_plan_t make_plan(const json_t *options)
{
    const size_t genes = json_get_count(options, "genes");
    const size_t regulators = json_get_count(options, "regulators");
    return (trnd_organism_plan_t){
        .genes = genes,
        .samples = json_get_count(options, "samples"),
        .regulators = regulators > 0 ? regulators : MAX(genes / GENES_A_REGULATOR, 2),
        .changed = json_get_count(options, "changed"),
        .density = json_number_value(json_object_get(options, "density")),
        .known = json_number_value(json_object_get(options, "known")),
        .seed = json_get_count(options, "seed"),
    };
}

static int write_organism(const trnd_organism_t *organism, const char *folder,
                          trnd_context_t *context)
{
    trnd_error_t *error = &context->error;
    output_t output;
    int ret = output_open(&output, folder, error);
    for (size_t i = 0; ret == TRND_OK && i < TRND_ORGANISM_TABLES; i++) {
        ret = output_table(&output, trnd_organism_table_names[i], &organism->tables[i], "tsv",
                           context);
    }
    if (ret == TRND_OK) {
        ret = output_text(&output, "genome.fna", organism->fasta->str, error);
    }
    if (ret == TRND_OK) {
        ret = output_finish(&output, error);
    }
    output_free(&output);
    return ret;
}

static int run(int argc, char **argv, trnd_error_t *error)
{
    json_t *options;
    int ret = command_parse(&syntax, argc, argv, &options, NULL, error);
    if (ret != TRND_OK) {
        return ret;
    }
    const char *folder = json_find_text(options, "out");
    const trnd_organism_plan_t plan = make_plan(options);
    trnd_organism_t organism;
    ret = trnd_organism_init(&organism, &plan, error);
    if (ret == TRND_OK) {
        trnd_context_t context = {.threads = g_get_num_processors()};
        ret = write_organism(&organism, folder, &context);
        *error = context.error;
    }
    if (ret == TRND_OK) {
        printf("%s: %zu genes, %zu samples, %zu regulators; %zu of %zu links known\n", folder,
               plan.genes, plan.samples, plan.regulators,
               organism.tables[TRND_ORGANISM_NETWORK].row_count,
               organism.tables[TRND_ORGANISM_TRUTH].row_count);
    }
    trnd_organism_free(&organism);
    json_decref(options);
    return ret;
}

const command_t command_simulate = {"simulate", "Make up an organism with a planted network", run};

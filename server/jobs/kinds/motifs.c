/* The kind `motifs`: a census of a network's feed-forward loops and bi-fans. */
#include <inttypes.h>
#include <math.h>

#include "core/motif/census.h"
#include "core/motif/list.h"
#include "core/motif/loop_type.h"
#include "server/jobs/job.h"
#include "server/jobs/tables/motifs.h"

static const param_t params[] = {
    {"random_networks", PARAM_INTEGER,
     "How many random networks with the same degrees to compare the counts with.", .preset = "1000",
     .most = 100000},
    {"size", PARAM_INTEGER, "The most motifs to list of each kind; all are counted.",
     .preset = "100000", .most = 5000000, .advanced = true},
    {"skip", PARAM_INTEGER, "How many motifs to pass over before each list starts.", .preset = "0",
     .advanced = true},
    {0},
};

typedef struct {
    job_t *job;
    trnd_graph_t graph;
    trnd_arena_t arena;
} work_t;

static void add_random_networks(job_t *job, const trnd_census_t *censuses, size_t count)
{
    trnd_table_t *table = job_add_table(
        job, "random_networks", "The counts in each random network.",
        &(trnd_column_t){"network", TRND_INTEGER, "The number of the random network."}, 1);
    for (size_t row = 0; row < TRND_CENSUS_ROWS; row++) {
        trnd_table_add_column(
            table, (trnd_column_t){trnd_census_names[row], TRND_INTEGER, "How many it has."});
    }
    for (size_t i = 1; i <= count; i++) {
        trnd_value_t values[1 + TRND_CENSUS_ROWS] = {{.integer = (int64_t)i}};
        for (size_t row = 0; row < TRND_CENSUS_ROWS; row++) {
            values[1 + row].integer = (int64_t)censuses[i].counts[row];
        }
        trnd_table_add_row(table, values, G_N_ELEMENTS(values));
    }
}

static int add_census(work_t *work)
{
    static const trnd_column_t columns[] = {
        {"motif", TRND_TEXT, "The pattern; an induced one has no further link among its operons."},
        {"count", TRND_INTEGER, "How many the network has."},
        {"random_mean", TRND_REAL, "The mean count in random networks with the same degrees."},
        {"random_sd", TRND_REAL, "The standard deviation of the count in those networks."},
        {"z", TRND_REAL, "How many standard deviations the count lies above that mean."},
        {"p", TRND_REAL, "The chance that a random network has at least as many."},
    };
    job_t *job = work->job;
    const size_t random_count = job_count(job, "random_networks");
    trnd_context_stage(&job->context, "census");
    trnd_census_t *censuses = TRND_NEW(&work->arena, trnd_census_t, 1 + random_count);
    int ret = trnd_arena_check(&work->arena, &job->context.error);
    if (ret == TRND_OK) {
        ret = trnd_census_take(&work->graph.network, random_count, censuses, &job->context);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    trnd_table_t *table = job_add_table(job, "census", "Each motif's count, against chance.",
                                        columns, G_N_ELEMENTS(columns));
    for (trnd_census_row_t row = 0; row < TRND_CENSUS_ROWS; row++) {
        const trnd_significance_t chance = trnd_census_significance(censuses, random_count, row);
        TRND_TABLE_ADD(table, {.text = trnd_census_names[row]},
                       {.integer = (int64_t)censuses[0].counts[row]}, {.real = chance.mean},
                       {.real = chance.deviation}, {.real = chance.z}, {.real = chance.p});
    }
    TRND_TABLE_ADD(table, {.text = "self_regulation"},
                   {.integer = (int64_t)work->graph.self_links.link_count}, {.real = NAN},
                   {.real = NAN}, {.real = NAN}, {.real = NAN});
    add_random_networks(job, censuses, random_count);
    return TRND_OK;
}

/* The numbers of the motifs to list. */
typedef struct {
    uint64_t first;
    uint64_t end;
} page_t;

static page_t choose_page(job_t *job, const trnd_motif_list_t *list)
{
    const uint64_t first = MIN(job_count(job, "skip"), list->motif_count);
    const uint64_t end = MIN(first + job_count(job, "size"), list->motif_count);
    if (end - first < list->motif_count) {
        trnd_report_note(&job->report,
                         "The table %s lists %" PRIu64 " of %" PRIu64
                         " motifs; `skip` and `size` choose which.",
                         trnd_motif_names[list->kind], end - first, list->motif_count);
    }
    return (page_t){first, end};
}

static const char *target_of(const work_t *work, uint32_t node)
{
    return motif_operon(&work->job->study, work->graph.operon_of[node]);
}

static const char *target_name_of(const work_t *work, uint32_t node)
{
    return motif_operon_name(&work->job->study, work->graph.operon_of[node]);
}

static const char *sign_of(const work_t *work, uint32_t from, uint32_t to)
{
    return trnd_sign_text(trnd_network_find(&work->graph.network, from, to)->sign);
}

static void add_loops(const work_t *work, trnd_motif_list_t *list)
{
    static const trnd_column_t columns[] = {
        {"regulator_1", TRND_TEXT, "The regulator that controls the other and the target."},
        {"regulator_2", TRND_TEXT, "The regulator in between."},
        {"target_1", TRND_TEXT, "The operon that both control."},
        {"type", TRND_TEXT, "Coherent if the two paths to the target have the same sign."},
        {"sign_r1_r2", TRND_TEXT, "The sign of the link between the regulators."},
        {"sign_r1_t1", TRND_TEXT, "The sign of the first regulator's link to the target."},
        {"sign_r2_t1", TRND_TEXT, "The sign of the second regulator's link to the target."},
        {"target_1_name", TRND_TEXT, "A readable name for the target."},
    };
    trnd_table_t *table = job_add_table(work->job, "feed_forward", "The feed-forward loops.",
                                        columns, G_N_ELEMENTS(columns));
    const char **names = work->graph.regulator_names;
    for (page_t page = choose_page(work->job, list); page.first < page.end; page.first++) {
        const trnd_motif_t loop = trnd_motif_list_get(list, page.first);
        const uint32_t a = loop.regulators[0];
        const uint32_t b = loop.regulators[1];
        const uint32_t y = loop.targets[0];
        TRND_TABLE_ADD(table, {.text = names[a]}, {.text = names[b]}, {.text = target_of(work, y)},
                       {.text = trnd_loop_type_names[trnd_loop_type(list->network, &loop)]},
                       {.text = sign_of(work, a, b)}, {.text = sign_of(work, a, y)},
                       {.text = sign_of(work, b, y)}, {.text = target_name_of(work, y)});
    }
}

static int add_loop_types(job_t *job, const trnd_network_t *network)
{
    static const trnd_column_t columns[] = {
        {"type", TRND_TEXT, "Mangan and Alon's type; unsigned if a link is dual or has no sign."},
        {"count", TRND_INTEGER, "How many of all the feed-forward loops have it."},
    };
    trnd_table_t *table = job_add_table(job, "feed_forward_types", "The loops by their signs.",
                                        columns, G_N_ELEMENTS(columns));
    uint64_t counts[TRND_LOOP_TYPES];
    const int ret = trnd_loop_count_types(network, counts, &job->context.error);
    for (size_t type = 0; ret == TRND_OK && type < TRND_LOOP_TYPES; type++) {
        TRND_TABLE_ADD(table, {.text = trnd_loop_type_names[type]},
                       {.integer = (int64_t)counts[type]});
    }
    return ret;
}

static void add_fans(const work_t *work, trnd_motif_list_t *list)
{
    static const trnd_column_t columns[] = {
        {"regulator_1", TRND_TEXT, "One regulator."},
        {"regulator_2", TRND_TEXT, "The other regulator."},
        {"target_1", TRND_TEXT, "One operon that both control."},
        {"target_2", TRND_TEXT, "Another."},
        {"sign_r1_t1", TRND_TEXT, "The sign of the first regulator's link to the first target."},
        {"sign_r2_t1", TRND_TEXT, "The sign of the second regulator's link to the first target."},
        {"sign_r1_t2", TRND_TEXT, "The sign of the first regulator's link to the second target."},
        {"sign_r2_t2", TRND_TEXT, "The sign of the second regulator's link to the second target."},
        {"target_1_name", TRND_TEXT, "A readable name for the first target."},
        {"target_2_name", TRND_TEXT, "A readable name for the second target."},
    };
    trnd_table_t *table =
        job_add_table(work->job, "bi_fan", "The bi-fans.", columns, G_N_ELEMENTS(columns));
    const char **names = work->graph.regulator_names;
    for (page_t page = choose_page(work->job, list); page.first < page.end; page.first++) {
        const trnd_motif_t fan = trnd_motif_list_get(list, page.first);
        const uint32_t a = fan.regulators[0];
        const uint32_t b = fan.regulators[1];
        const uint32_t y = fan.targets[0];
        const uint32_t z = fan.targets[1];
        TRND_TABLE_ADD(table, {.text = names[a]}, {.text = names[b]}, {.text = target_of(work, y)},
                       {.text = target_of(work, z)}, {.text = sign_of(work, a, y)},
                       {.text = sign_of(work, b, y)}, {.text = sign_of(work, a, z)},
                       {.text = sign_of(work, b, z)}, {.text = target_name_of(work, y)},
                       {.text = target_name_of(work, z)});
    }
}

static void add_self_links(const work_t *work)
{
    static const trnd_column_t columns[] = {
        {"regulator", TRND_TEXT, "A regulator that controls its own operon."},
        {"operon", TRND_TEXT, "That operon."},
        {"sign", TRND_TEXT, "Whether it activates (+) or represses (-) itself."},
    };
    trnd_table_t *table =
        job_add_table(work->job, "self_regulation", "The self-links, which no other motif uses.",
                      columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < work->graph.self_links.link_count; i++) {
        const trnd_link_t *link = &work->graph.self_links.links[i];
        TRND_TABLE_ADD(table, {.text = work->graph.regulator_names[link->regulator]},
                       {.text = target_of(work, link->target)},
                       {.text = trnd_sign_text(link->sign)});
    }
}

static int add_lists(work_t *work)
{
    trnd_context_t *context = &work->job->context;
    const trnd_network_t *network = &work->graph.network;
    trnd_context_stage(context, "lists");
    trnd_motif_list_t loops;
    trnd_motif_list_t fans;
    int ret =
        trnd_motif_list_init(&loops, network, TRND_FEED_FORWARD, &work->arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_motif_list_init(&fans, network, TRND_BI_FAN, &work->arena, &context->error);
    }
    if (ret == TRND_OK) {
        add_loops(work, &loops);
        ret = add_loop_types(work->job, network);
        add_fans(work, &fans);
        add_self_links(work);
    }
    return ret;
}

static int run(job_t *job)
{
    work_t work = {.job = job};
    int ret = trnd_graph_init(&work.graph, &job->study, false, &work.arena, &job->context.error);
    if (ret == TRND_OK) {
        motif_report_graph(job, &work.graph);
        ret = add_census(&work);
    }
    if (ret == TRND_OK) {
        ret = add_lists(&work);
    }
    trnd_arena_free(&work.arena);
    return ret;
}

static size_t memory(const job_t *job)
{
    const size_t regulators = job->study.regulator_count;
    const size_t nodes = job->study.operon_count + regulators;
    const size_t links = job->study.network.link_count;
    const size_t each_listed = 40 * sizeof(trnd_cell_t);
    return job->context.threads * trnd_census_memory(regulators, nodes, links) +
           trnd_motif_list_memory(nodes, links) + links * sizeof(trnd_link_t) +
           job_count(job, "size") * each_listed;
}

const job_kind_t job_kind_motifs = {
    .name = "motifs",
    .question = "Which wiring patterns does my network favour?",
    .help = "Counts and lists the feed-forward loops and bi-fans among a network's operons, and "
            "compares the counts with those of random networks.",
    .needs = JOB_NETWORK,
    .takes = JOB_OPERONS | JOB_GENES,
    .params = params,
    .memory = memory,
    .run = run,
};

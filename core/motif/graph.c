#include "core/motif/graph.h"

#include <string.h>

const char *const trnd_motif_names[] = {"feed_forward", "bi_fan", NULL};

typedef struct {
    uint32_t count;
    uint32_t *of_operon;
    uint32_t *of_regulator; /* TRND_NONE for one that is left out */
} nodes_t;

/* The node of an operon, which is added if it is new. TRND_NONE is always new. */
static uint32_t node_of(trnd_graph_t *graph, nodes_t *nodes, uint32_t operon)
{
    if (operon != TRND_NONE && nodes->of_operon[operon] != TRND_NONE) {
        return nodes->of_operon[operon];
    }
    if (operon != TRND_NONE) {
        nodes->of_operon[operon] = nodes->count;
    }
    graph->operon_of[nodes->count] = operon;
    return nodes->count++;
}

static const char *join_names(const char *earlier, const char *name, trnd_arena_t *arena)
{
    if (earlier == NULL) {
        return name;
    }
    const size_t size = strlen(earlier) + strlen(name) + 2;
    char *joined = TRND_NEW(arena, char, size);
    if (joined != NULL) {
        g_snprintf(joined, size, "%s/%s", earlier, name);
    }
    return joined;
}

static void add_regulators(trnd_graph_t *graph, const trnd_study_t *study, bool only_operons,
                           nodes_t *nodes, trnd_arena_t *arena)
{
    for (size_t regulator = 0; regulator < study->regulator_count; regulator++) {
        const uint32_t operon = trnd_regulator_operon(study, regulator);
        uint32_t node = TRND_NONE;
        if (trnd_regulon_size(&study->network, regulator) > 0 &&
            (operon != TRND_NONE || !only_operons)) {
            node = node_of(graph, nodes, operon);
            graph->regulator_names[node] =
                join_names(graph->regulator_names[node], study->regulators[regulator].name, arena);
        }
        nodes->of_regulator[regulator] = node;
    }
}

/* Turns the study's links into the graph's. The self-links gather at the end of `links`. */
static int add_links(trnd_graph_t *graph, const trnd_study_t *study, const nodes_t *nodes,
                     size_t regulator_count, trnd_arena_t *arena, trnd_error_t *error)
{
    const size_t room = study->network.link_count;
    trnd_link_t *links = TRND_NEW(arena, trnd_link_t, room);
    size_t count = 0;
    size_t own = 0;
    int ret = trnd_arena_check(arena, error);
    for (size_t i = 0; ret == TRND_OK && i < room; i++) {
        trnd_link_t link = study->network.links[i];
        link.regulator = nodes->of_regulator[link.regulator];
        link.target = nodes->of_operon[study->operon_of[link.target]];
        if (link.regulator != TRND_NONE) {
            links[link.regulator == link.target ? room - ++own : count++] = link;
        }
    }
    if (ret == TRND_OK) {
        ret = trnd_network_init(&graph->network, regulator_count, nodes->count, links, count, arena,
                                error);
    }
    if (ret == TRND_OK) {
        ret = trnd_network_init(&graph->self_links, regulator_count, nodes->count,
                                links + room - own, own, arena, error);
    }
    return ret;
}

int trnd_graph_init(trnd_graph_t *graph, const trnd_study_t *study, bool only_operons,
                    trnd_arena_t *arena, trnd_error_t *error)
{
    *graph = (trnd_graph_t){
        .operon_of = TRND_NEW(arena, uint32_t, study->operon_count + study->regulator_count),
        .regulator_names = TRND_NEW(arena, const char *, study->regulator_count),
    };
    nodes_t nodes = {
        .of_operon = TRND_NEW(arena, uint32_t, study->operon_count),
        .of_regulator = TRND_NEW(arena, uint32_t, study->regulator_count),
    };
    const int ret = trnd_arena_check(arena, error);
    if (ret != TRND_OK) {
        return ret;
    }

    memset(nodes.of_operon, 0xff, study->operon_count * sizeof *nodes.of_operon);
    add_regulators(graph, study, only_operons, &nodes, arena);
    const size_t regulator_count = nodes.count;
    for (uint32_t operon = 0; operon < study->operon_count; operon++) {
        node_of(graph, &nodes, operon);
    }
    return add_links(graph, study, &nodes, regulator_count, arena, error);
}

/* GraphML, as trnd, Cytoscape, igraph and NetworkX write it, through GLib's parser of markup. */
#include <string.h>

#include "core/read/formats/links.h"

typedef struct {
    const trnd_reader_t *reader;
    GHashTable *attributes; /* a key's name, by its id */
    GHashTable *node_names; /* by id, which is often only a number */
    char *node;             /* the open node, edge and datum */
    char *source;
    char *target;
    char *key;
    trnd_sign_t sign;
    bool has_sign;
    bool undirected; /* unless an edge says otherwise */
    size_t undirected_edges;
    int ret;
} graph_t;

/* An element's attribute, or NULL. */
static const char *attribute(const char *wanted, const char **names, const char **values)
{
    for (size_t i = 0; names[i] != NULL; i++) {
        if (strcmp(names[i], wanted) == 0) {
            return values[i];
        }
    }
    return NULL;
}

static void take(char **value, const char *wanted, const char **names, const char **values)
{
    g_free(*value);
    *value = g_strdup(attribute(wanted, names, values));
}

static void open_element(GMarkupParseContext *parser, const char *element, const char **names,
                         const char **values, void *shared, GError **failure)
{
    (void)parser;
    (void)failure;
    graph_t *graph = shared;
    if (strcmp(element, "key") == 0) {
        const char *id = attribute("id", names, values);
        g_hash_table_insert(graph->attributes, g_strdup(id != NULL ? id : ""),
                            g_strdup(attribute("attr.name", names, values)));
    } else if (strcmp(element, "graph") == 0) {
        graph->undirected = g_strcmp0(attribute("edgedefault", names, values), "undirected") == 0;
    } else if (strcmp(element, "node") == 0) {
        take(&graph->node, "id", names, values);
    } else if (strcmp(element, "edge") == 0) {
        take(&graph->source, "source", names, values);
        take(&graph->target, "target", names, values);
        graph->sign = TRND_SIGN_UNKNOWN;
        graph->has_sign = false;
        const char *directed = attribute("directed", names, values);
        graph->undirected_edges +=
            directed != NULL ? strcmp(directed, "false") == 0 : graph->undirected;
    } else if (strcmp(element, "data") == 0) {
        take(&graph->key, "key", names, values);
    }
}

static void read_datum(GMarkupParseContext *parser, const char *text, size_t length, void *shared,
                       GError **failure)
{
    (void)failure;
    graph_t *graph = shared;
    const GSList *open = g_markup_parse_context_get_element_stack(parser);
    const char *name =
        graph->key != NULL ? g_hash_table_lookup(graph->attributes, graph->key) : NULL;
    if (name == NULL || open == NULL || open->next == NULL || strcmp(open->data, "data") != 0) {
        return;
    }
    g_autofree char *value = g_strstrip(g_strndup(text, length));
    if (strcmp(open->next->data, "node") == 0 && graph->node != NULL && *value != '\0' &&
        strcmp(name, "name") == 0) {
        g_hash_table_insert(graph->node_names, g_strdup(graph->node), g_steal_pointer(&value));
    } else if (strcmp(open->next->data, "edge") == 0 &&
               trnd_field_is(name, graph->has_sign ? "sign" : "sign effect interaction")) {
        graph->has_sign = trnd_sign_read(value, &graph->sign);
    }
}

static const char *name_of(const graph_t *graph, const char *id)
{
    const char *name = g_hash_table_lookup(graph->node_names, id);
    return name != NULL ? name : id;
}

static void close_element(GMarkupParseContext *parser, const char *element, void *shared,
                          GError **failure)
{
    (void)parser;
    graph_t *graph = shared;
    if (strcmp(element, "edge") != 0 || graph->ret != TRND_OK) {
        return;
    }
    if (graph->source == NULL || graph->target == NULL) {
        g_set_error_literal(failure, G_MARKUP_ERROR, G_MARKUP_ERROR_MISSING_ATTRIBUTE,
                            "an edge lacks its source or target");
        return;
    }
    graph->ret = trnd_links_add(graph->reader, &(trnd_link_row_t){name_of(graph, graph->source),
                                                                  name_of(graph, graph->target),
                                                                  .sign = graph->sign});
}

int trnd_links_read_graphml(const trnd_reader_t *reader)
{
    static const GMarkupParser handlers = {open_element, close_element, read_datum, NULL, NULL};
    graph_t graph = {
        .reader = reader,
        .attributes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .node_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    trnd_report_text(reader->report, "format", "GraphML");
    GMarkupParseContext *parser = g_markup_parse_context_new(&handlers, 0, &graph, NULL);
    trnd_text_t *text = reader->text;
    GError *failure = NULL;
    while (graph.ret == TRND_OK && trnd_text_next(text) &&
           g_markup_parse_context_parse(parser, text->line, (gssize)text->length, &failure) &&
           g_markup_parse_context_parse(parser, "\n", 1, &failure)) {
    }
    if (graph.ret == TRND_OK &&
        (failure != NULL || !g_markup_parse_context_end_parse(parser, &failure))) {
        graph.ret = TRND_FAIL_LINE(reader->error, text->line_number, 0, "malformed GraphML: %s",
                                   failure->message);
    }
    if (graph.undirected_edges > 0) {
        trnd_report_warning(
            reader->report,
            "%zu edges have no direction, and may be the wrong way round; the source was "
            "taken as the regulator. Save the graph as a directed one.",
            graph.undirected_edges);
    }
    g_clear_error(&failure);
    g_markup_parse_context_free(parser);
    g_hash_table_unref(graph.attributes);
    g_hash_table_unref(graph.node_names);
    g_free(graph.node);
    g_free(graph.source);
    g_free(graph.target);
    g_free(graph.key);
    return graph.ret;
}

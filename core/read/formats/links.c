#include "core/read/formats/links.h"

/* The table's texts start with the words of its three columns of choices, in these places. */
enum {
    FIRST_SIGN = 0,
    FIRST_EVIDENCE = FIRST_SIGN + TRND_SIGN_DUAL + 1,
    FIRST_KIND = FIRST_EVIDENCE + TRND_EVIDENCE_CONFIRMED + 1,
    CHOICES = FIRST_KIND + TRND_MOLECULE + 1,
};

static const char *const sign_symbols[] = {"?", "+", "-", "+-", NULL};

void trnd_links_start(const trnd_reader_t *reader)
{
    const char *const *lists[] = {sign_symbols, trnd_evidence_names, trnd_regulator_kind_names};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const char *const *word = lists[i]; *word != NULL; word++) {
            trnd_names_add(&reader->table->texts, *word);
        }
    }
    g_assert(reader->table->texts.count == CHOICES);
}

int trnd_links_add(const trnd_reader_t *reader, const trnd_link_row_t *link)
{
    trnd_table_t *table = reader->table;
    trnd_cell_t *cells = trnd_table_extend(table, 1);
    if (cells == NULL) {
        return TRND_FAIL_MEMORY(reader->error);
    }
    cells[TRND_NETWORK_REGULATOR] = trnd_table_text_cell(table, link->regulator);
    cells[TRND_NETWORK_TARGET] = trnd_table_text_cell(table, link->target);
    cells[TRND_NETWORK_SIGN].integer = FIRST_SIGN + link->sign;
    cells[TRND_NETWORK_EVIDENCE].integer = FIRST_EVIDENCE + link->evidence;
    cells[TRND_NETWORK_KIND].integer = FIRST_KIND + link->kind;
    cells[TRND_NETWORK_TARGET_NAME] = trnd_table_text_cell(table, link->target_name);
    cells[TRND_NETWORK_REGULATOR_GENES] = trnd_table_text_cell(table, link->regulator_genes);
    return trnd_limit_check(table->row_count, reader->options->limits.links, "links",
                            reader->error);
}

/* What is known of one of the table's texts. */
typedef struct {
    uint32_t end;     /* as a regulator: where its targets end, once they are gathered */
    uint32_t kind;    /* as a regulator: its kind's text */
    uint32_t last_by; /* as a target: the last regulator seen to have it, plus one */
} node_t;

typedef struct {
    size_t links;
    size_t regulators;
    size_t targets;
    size_t rows_with[CHOICES];
} sizes_t;

/* Lists the targets by regulator. A regulator is of one kind, though only some rows may say which.
 */
static void gather(trnd_table_t *table, node_t *nodes, uint32_t *targets, sizes_t *sizes)
{
    for (size_t row = 0; row < table->row_count; row++) {
        const trnd_cell_t *cells = trnd_table_row(table, row);
        node_t *regulator = &nodes[cells[TRND_NETWORK_REGULATOR].integer];
        regulator->end++;
        regulator->kind = MAX(regulator->kind, (uint32_t)cells[TRND_NETWORK_KIND].integer);
    }
    for (uint32_t text = 0, start = 0; text < table->texts.count; text++) {
        const uint32_t count = nodes[text].end;
        sizes->regulators += count > 0;
        sizes->rows_with[nodes[text].kind] += count;
        nodes[text].end = start;
        start += count;
    }
    for (size_t row = 0; row < table->row_count; row++) {
        trnd_cell_t *cells = trnd_table_row(table, row);
        node_t *regulator = &nodes[cells[TRND_NETWORK_REGULATOR].integer];
        targets[regulator->end++] = (uint32_t)cells[TRND_NETWORK_TARGET].integer;
        if (cells[TRND_NETWORK_KIND].integer != regulator->kind) {
            cells[TRND_NETWORK_KIND].integer = regulator->kind;
        }
        sizes->rows_with[cells[TRND_NETWORK_SIGN].integer]++;
        sizes->rows_with[cells[TRND_NETWORK_EVIDENCE].integer]++;
    }
}

static void count_pairs(node_t *nodes, uint32_t node_count, const uint32_t *targets, sizes_t *sizes)
{
    for (uint32_t regulator = 0, i = 0; regulator < node_count; regulator++) {
        for (; i < nodes[regulator].end; i++) {
            node_t *target = &nodes[targets[i]];
            sizes->targets += target->last_by == 0;
            sizes->links += target->last_by != regulator + 1;
            target->last_by = regulator + 1;
        }
    }
}

static void report_rows(trnd_report_t *report, const char *prefix, const char *name, size_t count)
{
    if (count > 0) {
        g_autofree char *key = g_strconcat(prefix, ".", name, NULL);
        trnd_report_count(report, key, count);
    }
}

static void report_sizes(trnd_report_t *report, const sizes_t *sizes, size_t rows)
{
    trnd_report_count(report, "links", sizes->links);
    trnd_report_count(report, "regulators", sizes->regulators);
    trnd_report_count(report, "targets", sizes->targets);
    trnd_report_count(report, "rows", rows);
    const size_t *signs = sizes->rows_with + FIRST_SIGN;
    report_rows(report, "signs", "activating", signs[TRND_SIGN_ACTIVATES]);
    report_rows(report, "signs", "repressing", signs[TRND_SIGN_REPRESSES]);
    report_rows(report, "signs", "dual", signs[TRND_SIGN_DUAL]);
    report_rows(report, "signs", "unknown", signs[TRND_SIGN_UNKNOWN]);
    for (size_t i = 0; trnd_evidence_names[i] != NULL; i++) {
        report_rows(report, "evidence", trnd_evidence_names[i],
                    sizes->rows_with[FIRST_EVIDENCE + i]);
    }
    for (size_t i = 0; trnd_regulator_kind_names[i] != NULL; i++) {
        report_rows(report, "kinds", trnd_regulator_kind_names[i],
                    sizes->rows_with[FIRST_KIND + i]);
    }
    if (rows > sizes->links) {
        trnd_report_note(report,
                         "Rows that repeat a pair: %zu. A pair counts once, with no sign if its "
                         "rows disagree.",
                         rows - sizes->links);
    }
}

int trnd_links_finish(const trnd_reader_t *reader)
{
    trnd_table_t *table = reader->table;
    trnd_arena_t arena = {0};
    node_t *nodes = TRND_NEW(&arena, node_t, table->texts.count);
    uint32_t *targets = TRND_NEW(&arena, uint32_t, table->row_count);
    const int ret = trnd_arena_check(&arena, reader->error);
    if (ret == TRND_OK) {
        sizes_t sizes = {0};
        gather(table, nodes, targets, &sizes);
        count_pairs(nodes, table->texts.count, targets, &sizes);
        report_sizes(reader->report, &sizes, table->row_count);
    }
    trnd_arena_free(&arena);
    return ret;
}

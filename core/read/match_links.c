/* A network file's links, over the study's regulators and genes. */
#include <string.h>

#include "core/read/match.h"

/* What a name in the file stands for, looked up once however many rows it stands in. */
typedef struct {
    uint32_t regulator;
    uint32_t gene;
    const char *second_name; /* that `gene` was found with; NULL until then */
    bool regulator_is_known;
} meaning_t;

/* A file's rows as links. One whose regulator or target the study lacks has TRND_NONE there. */
typedef struct {
    const trnd_study_t *study;
    const trnd_table_t *table;
    meaning_t *meanings; /* by index in the table's texts */
} cursor_t;

static cursor_t new_cursor(const trnd_study_t *study, const trnd_table_t *table,
                           trnd_arena_t *arena)
{
    return (cursor_t){study, table, TRND_NEW(arena, meaning_t, table->texts.count)};
}

static trnd_link_t link_at(const cursor_t *cursor, size_t row)
{
    const trnd_table_t *table = cursor->table;
    meaning_t *source = &cursor->meanings[trnd_table_integer(table, row, TRND_NETWORK_REGULATOR)];
    if (!source->regulator_is_known) {
        const char *name = trnd_table_text(table, row, TRND_NETWORK_REGULATOR);
        source->regulator = trnd_study_find_regulator(cursor->study, name);
        source->regulator_is_known = true;
    }
    meaning_t *target = &cursor->meanings[trnd_table_integer(table, row, TRND_NETWORK_TARGET)];
    const char *second_name = trnd_table_text(table, row, TRND_NETWORK_TARGET_NAME);
    if (target->second_name != second_name) {
        const char *id = trnd_table_text(table, row, TRND_NETWORK_TARGET);
        target->gene = trnd_match_gene(cursor->study, id, second_name);
        target->second_name = second_name;
    }

    trnd_link_t link = {.regulator = source->regulator, .target = target->gene};
    const char *sign = trnd_table_text(table, row, TRND_NETWORK_SIGN);
    link.sign = (int8_t)((strchr(sign, '+') != NULL) - (strchr(sign, '-') != NULL));
    const char *evidence = trnd_table_text(table, row, TRND_NETWORK_EVIDENCE);
    for (uint8_t level = 0; trnd_evidence_names[level] != NULL; level++) {
        link.evidence = g_str_equal(evidence, trnd_evidence_names[level]) ? level : link.evidence;
    }
    return link;
}

/* A dual link is listed with both signs, so that no single-signed repeat of it can outvote it. */
static size_t add_link(trnd_link_t *links, size_t count, trnd_link_t link, const cursor_t *cursor,
                       size_t row)
{
    if (g_str_equal(trnd_table_text(cursor->table, row, TRND_NETWORK_SIGN), "+-")) {
        link.sign = 1;
        links[count++] = link;
        link.sign = -1;
    }
    links[count++] = link;
    return count;
}

int trnd_study_match_network(const trnd_study_t *study, const trnd_input_t *input,
                             trnd_arena_t *arena, trnd_network_t *network, trnd_error_t *error)
{
    const cursor_t cursor = new_cursor(study, &input->table, arena);
    trnd_link_t *links = TRND_NEW(arena, trnd_link_t, 2 * input->table.row_count);
    size_t count = 0;
    for (size_t row = 0; !arena->failed && row < input->table.row_count; row++) {
        const trnd_link_t link = link_at(&cursor, row);
        if (link.regulator != TRND_NONE && trnd_is_one(link.target)) {
            count = add_link(links, count, link, &cursor, row);
        }
    }
    return trnd_network_init(network, study->regulator_count, study->gene_count, links, count,
                             arena, error);
}

/* The network as the file lists it. Targets that the study lacks are numbered on from its genes, in
 * the order of `others`, so that repeats merge and are counted alike for all. */
typedef struct {
    trnd_network_t network;
    trnd_names_t others;
    size_t matched_targets;
} listed_t;

static int list_links(trnd_study_t *study, listed_t *listed, trnd_arena_t *scratch,
                      trnd_error_t *error)
{
    const trnd_table_t *table = &study->inputs.network->table;
    const cursor_t cursor = new_cursor(study, table, scratch);
    trnd_link_t *links = TRND_NEW(scratch, trnd_link_t, 2 * table->row_count);
    bool *is_target = TRND_NEW(scratch, bool, study->gene_count);
    size_t count = 0;
    for (size_t row = 0; !scratch->failed && row < table->row_count; row++) {
        trnd_link_t link = link_at(&cursor, row);
        if (!trnd_is_one(link.target)) {
            const char *name = trnd_table_text(table, row, TRND_NETWORK_TARGET);
            if (link.target == TRND_AMBIGUOUS) {
                trnd_names_add(&study->match->ambiguous, name);
            }
            link.target = (uint32_t)study->gene_count + trnd_names_add(&listed->others, name);
        } else if (!is_target[link.target]) {
            is_target[link.target] = true;
            listed->matched_targets++;
        }
        count = add_link(links, count, link, &cursor, row);
    }
    return trnd_network_init(&listed->network, study->regulator_count,
                             study->gene_count + listed->others.count, links, count, scratch,
                             error);
}

static bool passes_filters(const trnd_study_t *study, const trnd_link_t *link)
{
    const unsigned kind = 1U << study->regulators[link->regulator].kind;
    return link->evidence >= study->inputs.least_evidence && !(study->inputs.excluded_kinds & kind);
}

static gint compare_other_links(gconstpointer left, gconstpointer right, gpointer others)
{
    const trnd_link_t *a = left;
    const trnd_link_t *b = right;
    if (a->regulator != b->regulator) {
        return a->regulator < b->regulator ? -1 : 1;
    }
    return trnd_name_compare(trnd_names_text(others, a->target),
                             trnd_names_text(others, b->target));
}

/* The targets of `links` are indices in `others`. */
static void list_unmeasured(trnd_study_t *study, trnd_link_t *links, size_t count,
                            trnd_names_t *others)
{
    g_qsort_with_data(links, (gint)count, sizeof *links, compare_other_links, others);
    for (const trnd_link_t *link = links; link < links + count; link++) {
        const char *target = trnd_names_text(others, link->target);
        const bool ambiguous = trnd_names_find(&study->match->ambiguous, target) != TRND_NONE;
        TRND_TABLE_ADD(&study->unmeasured, {.text = study->regulators[link->regulator].name},
                       {.text = target}, {.text = trnd_sign_text(link->sign)},
                       {.text = ambiguous
                                    ? "the name fits several genes"
                                    : "the gene is not in the expression table, or does not vary"});
    }
}

/* Splits the listed links between the study's network and its unmeasured links. */
static int keep_links(trnd_study_t *study, listed_t *listed, trnd_error_t *error)
{
    trnd_link_t *links = listed->network.links;
    trnd_link_t *kept = TRND_NEW(&study->arena, trnd_link_t, listed->network.link_count);
    size_t kept_count = 0;
    size_t other_count = 0;
    for (size_t i = 0; kept != NULL && i < listed->network.link_count; i++) {
        trnd_link_t link = links[i];
        study->regulators[link.regulator].listed_targets++;
        if (!passes_filters(study, &link)) {
            continue;
        }
        study->regulators[link.regulator].kept_targets++;
        if (link.target < study->gene_count) {
            kept[kept_count++] = link;
        } else {
            link.target -= (uint32_t)study->gene_count;
            links[other_count++] = link;
        }
    }
    list_unmeasured(study, links, other_count, &listed->others);
    const int ret = trnd_table_check(&study->unmeasured, error);
    if (ret != TRND_OK) {
        return ret;
    }
    return trnd_network_init(&study->network, study->regulator_count, study->gene_count, kept,
                             kept_count, &study->arena, error);
}

static bool targets_are_samples(const trnd_study_t *study, const trnd_names_t *targets)
{
    size_t found = 0;
    for (uint32_t i = 0; i < targets->count; i++) {
        found += trnd_study_find_sample(study, trnd_names_text(targets, i)) != TRND_NONE;
    }
    return found > 0 && found > study->network.link_count;
}

static int check_overlap(const trnd_study_t *study, const listed_t *listed, trnd_error_t *error)
{
    const trnd_study_inputs_t *inputs = &study->inputs;
    if (targets_are_samples(study, &listed->others)) {
        return TRND_FAIL_FIELD(
            error, "expression",
            "the expression table is transposed: the network's targets are among "
            "its columns. Read it again with `rows` set to samples or, if it was turned, to genes");
    }
    if (study->network.link_count > 0) {
        return TRND_OK;
    }
    if (study->unmeasured.row_count == 0) {
        const char *field =
            inputs->least_evidence > TRND_EVIDENCE_UNKNOWN ? "evidence" : "regulator_kinds";
        return TRND_FAIL_FIELD(error, field,
                               "none of the network's %zu links passes `%s`; the file may not say",
                               listed->network.link_count, field);
    }
    if (inputs->expression == NULL) {
        return TRND_FAIL_FIELD(error, "network",
                               "each of the network's targets fits several genes");
    }
    return trnd_match_refuse("network", "target of the network", &inputs->network->table,
                             TRND_NETWORK_TARGET, &inputs->expression->table, TRND_EXPRESSION_GENE,
                             "Give a GFF3 or a gene table that joins the two as `genes`", error);
}

static void report_unmatched(const trnd_study_t *study, const listed_t *listed,
                             trnd_report_t *report)
{
    const char *gene = study->inputs.expression != NULL ? "measured gene" : "single gene";
    const size_t unmatched = listed->others.count;
    const size_t targets = listed->matched_targets + unmatched;
    if (4 * unmatched > targets) {
        trnd_report_warning(report,
                            "%zu of the network's %zu targets match no %s; the summary lists "
                            "them. If the files name genes differently, give an annotation as "
                            "`genes`.",
                            unmatched, targets, gene);
    } else if (unmatched > 0) {
        trnd_report_note(
            report, "Targets that match no %s: %zu of the network's %zu. The summary lists them.",
            gene, unmatched, targets);
    }
}

static void report_links(const trnd_study_t *study, const listed_t *listed, trnd_report_t *report)
{
    const size_t kept = study->network.link_count;
    const size_t unmeasured = study->unmeasured.row_count;
    size_t linked = 0;
    size_t in_network = 0;
    for (size_t regulator = 0; regulator < study->regulator_count; regulator++) {
        linked += trnd_regulon_size(&study->network, regulator) > 0;
        in_network += study->regulators[regulator].listed_targets > 0;
    }
    trnd_report_count(report, "matched.regulators", linked);
    trnd_report_count(report, "matched.links", kept);
    trnd_report_count(report, "left_out.regulators", in_network - linked);
    trnd_report_count(report, "left_out.unmeasured_links", unmeasured);
    trnd_report_count(report, "left_out.filtered_links",
                      listed->network.link_count - kept - unmeasured);
    trnd_report_count(report, "left_out.repeated_links",
                      study->inputs.network->table.row_count - listed->network.link_count);
    trnd_match_report_names(report, "left_out.targets", &listed->others);
    report_unmatched(study, listed, report);
}

int trnd_match_links(trnd_study_t *study, trnd_report_t *report, trnd_error_t *error)
{
    static const trnd_column_t columns[] = {
        {"regulator", TRND_TEXT, "As the network spells it."},
        {"target", TRND_TEXT, "As the network spells it."},
        {"sign", TRND_TEXT, "The known effect: + activates, - represses, ? both or unknown."},
        {"reason", TRND_TEXT, "Why the link has no score."},
    };
    trnd_table_init(&study->unmeasured, columns, G_N_ELEMENTS(columns));
    if (study->inputs.network == NULL) {
        return trnd_network_init(&study->network, study->regulator_count, study->gene_count,
                                 TRND_NEW(&study->arena, trnd_link_t, 0), 0, &study->arena, error);
    }

    trnd_arena_t scratch = {0};
    listed_t listed = {0};
    int ret = list_links(study, &listed, &scratch, error);
    if (ret == TRND_OK) {
        ret = keep_links(study, &listed, error);
    }
    if (ret == TRND_OK) {
        ret = check_overlap(study, &listed, error);
    }
    if (ret == TRND_OK) {
        report_links(study, &listed, report);
    }
    trnd_names_free(&listed.others);
    trnd_arena_free(&scratch);
    return ret;
}

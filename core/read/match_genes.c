/* The study's genes: the loci that were measured or, with no expression table, all of them. */
#include <stdlib.h>

#include "core/read/match.h"

/* A row of the expression table, or a locus that stands in for one. */
typedef struct {
    const char *id;
    uint32_t locus;
    uint32_t row;
} entry_t;

static int compare_entries(const void *left, const void *right)
{
    return trnd_name_compare(((const entry_t *)left)->id, ((const entry_t *)right)->id);
}

static uint32_t measured_row(const trnd_study_t *study, const char *id)
{
    if (study->inputs.expression == NULL) {
        return TRND_NONE;
    }
    const uint32_t text = trnd_names_find(&study->inputs.expression->table.texts, id);
    return text != TRND_NONE ? study->match->gene_of_text[text] : TRND_NONE;
}

uint32_t trnd_match_gene(const trnd_study_t *study, const char *id, const char *name)
{
    uint32_t gene = measured_row(study, id);
    if (gene != TRND_NONE) {
        return gene;
    }
    const uint32_t owner = trnd_loci_find(study->match, TRND_LAYERS, id).owner;
    const trnd_locus_t *locus = trnd_is_one(owner) ? trnd_locus(study->match, owner) : NULL;
    gene = locus != NULL ? locus->gene : owner;

    /* An annotated gene that was not measured is just that: its old name may now be another's. */
    const bool settled = locus != NULL && locus->annotation_row != TRND_NONE && gene == TRND_NONE;
    if (trnd_is_one(gene) || settled || name[0] == '\0') {
        return gene;
    }
    const uint32_t by_name = trnd_match_gene(study, name, "");
    return by_name != TRND_NONE ? by_name : gene;
}

static trnd_gene_t describe_gene(const trnd_study_t *study, const entry_t *entry)
{
    const trnd_locus_t *locus = trnd_locus(study->match, entry->locus);
    trnd_gene_t gene = {
        .id = entry->id,
        .name = locus->name[0] != '\0' ? locus->name : locus->id,
        .product = "",
        .contig = "",
    };
    if (locus->annotation_row != TRND_NONE) {
        const trnd_table_t *table = &study->inputs.genes->table;
        gene.product = trnd_table_text(table, locus->annotation_row, TRND_GENES_PRODUCT);
        gene.contig = trnd_table_text(table, locus->annotation_row, TRND_GENES_CONTIG);
        gene.start = trnd_table_integer(table, locus->annotation_row, TRND_GENES_START);
        gene.end = trnd_table_integer(table, locus->annotation_row, TRND_GENES_END);
        gene.strand = (int)trnd_table_integer(table, locus->annotation_row, TRND_GENES_STRAND);
    }
    return gene;
}

/* Sorts the entries, and makes a gene of each locus among them. The first entry gives it its id. */
static int number_genes(trnd_study_t *study, entry_t *entries, size_t count, trnd_error_t *error)
{
    study->genes = TRND_NEW(&study->arena, trnd_gene_t, count);
    const int ret = trnd_arena_check(&study->arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    /* The readers sort their rows, so there is seldom anything to do. */
    for (size_t i = 1; i < count; i++) {
        if (compare_entries(&entries[i - 1], &entries[i]) > 0) {
            qsort(entries, count, sizeof *entries, compare_entries);
            break;
        }
    }
    for (const entry_t *entry = entries; entry < entries + count; entry++) {
        trnd_locus_t *locus = trnd_locus(study->match, entry->locus);
        if (!trnd_is_one(locus->gene)) {
            locus->gene = (uint32_t)study->gene_count;
            study->genes[study->gene_count++] = describe_gene(study, entry);
        }
    }
    return TRND_OK;
}

static void index_rows(trnd_study_t *study, const entry_t *entries, size_t count)
{
    trnd_match_t *match = study->match;
    const trnd_table_t *table = &study->inputs.expression->table;
    for (size_t text = 0; text < table->texts.count; text++) {
        match->gene_of_text[text] = TRND_NONE;
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t gene = trnd_locus(match, entries[i].locus)->gene;
        match->gene_of_text[trnd_table_integer(table, entries[i].row, TRND_EXPRESSION_GENE)] = gene;
        match->first_row[gene]++;
    }
    for (size_t gene = 0; gene < study->gene_count; gene++) {
        match->first_row[gene + 1] += match->first_row[gene];
    }
    for (size_t i = count; i-- > 0;) {
        match->rows[--match->first_row[trnd_locus(match, entries[i].locus)->gene]] = entries[i].row;
    }
}

static int list_measured_genes(trnd_study_t *study, trnd_arena_t *scratch, trnd_report_t *report,
                               trnd_error_t *error)
{
    trnd_match_t *match = study->match;
    const trnd_table_t *table = &study->inputs.expression->table;
    const size_t count = table->row_count;
    match->gene_of_text = TRND_NEW(&study->arena, uint32_t, table->texts.count);
    match->rows = TRND_NEW(&study->arena, uint32_t, count);
    match->first_row = TRND_NEW(&study->arena, size_t, count + 1);
    uint32_t *locus_of_row = TRND_NEW(scratch, uint32_t, count);
    entry_t *entries = TRND_NEW(scratch, entry_t, count);
    int ret = trnd_arena_check(scratch, error);
    if (ret == TRND_OK) {
        ret = trnd_match_rows(study, locus_of_row, error);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    for (uint32_t row = 0; row < count; row++) {
        entries[row] =
            (entry_t){trnd_table_text(table, row, TRND_EXPRESSION_GENE), locus_of_row[row], row};
    }
    ret = number_genes(study, entries, count, error);
    if (ret != TRND_OK) {
        return ret;
    }
    index_rows(study, entries, count);
    if (study->gene_count < count) {
        trnd_report_note(report, "Probes of one gene were averaged: %zu rows gave %zu genes.",
                         count, study->gene_count);
    }
    return TRND_OK;
}

/* Gives a locus to each name in a column that has none yet. Spellings of one name share it. */
static void add_remaining_names(trnd_match_t *match, const trnd_input_t *input, size_t column)
{
    for (size_t row = 0; input != NULL && row < input->table.row_count; row++) {
        const char *id = trnd_table_text(&input->table, row, column);
        const trnd_hit_t hit = trnd_loci_find(match, TRND_LAYERS, id);
        if (hit.owner == TRND_NONE) {
            trnd_loci_add(match, TRND_LAYER_REST, id, "");
        } else if (trnd_is_one(hit.owner) && hit.rank >= TRND_LAYER_REST * TRND_RANKS &&
                   trnd_name_compare(id, trnd_locus(match, hit.owner)->id) > 0) {
            trnd_locus(match, hit.owner)->id = id; /* araC rather than AraC */
        }
    }
}

static int list_all_genes(trnd_study_t *study, trnd_arena_t *scratch, trnd_error_t *error)
{
    trnd_match_t *match = study->match;
    add_remaining_names(match, study->inputs.network, TRND_NETWORK_TARGET);
    add_remaining_names(match, study->inputs.operons, TRND_OPERONS_GENE);

    entry_t *entries = TRND_NEW(scratch, entry_t, match->loci->len);
    const int ret = trnd_arena_check(scratch, error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (uint32_t locus = 0; locus < match->loci->len; locus++) {
        entries[locus] = (entry_t){.id = trnd_locus(match, locus)->id, .locus = locus};
    }
    return number_genes(study, entries, match->loci->len, error);
}

static void report_annotated(const trnd_study_t *study, trnd_report_t *report)
{
    size_t annotated = 0;
    for (uint32_t i = 0; i < study->match->loci->len; i++) {
        const trnd_locus_t *locus = trnd_locus(study->match, i);
        annotated += locus->annotation_row != TRND_NONE && trnd_is_one(locus->gene);
    }
    trnd_report_count(report, "matched.annotated_genes", annotated);
    if (2 * annotated < study->gene_count) {
        trnd_report_warning(report, "The annotation knows only %zu of the %zu genes.", annotated,
                            study->gene_count);
    }
}

int trnd_match_genes(trnd_study_t *study, trnd_report_t *report, trnd_error_t *error)
{
    trnd_arena_t scratch = {0};
    trnd_loci_init(study->match, &study->inputs);
    const int ret = study->inputs.expression != NULL
                        ? list_measured_genes(study, &scratch, report, error)
                        : list_all_genes(study, &scratch, error);
    trnd_arena_free(&scratch);
    if (ret == TRND_OK) {
        trnd_report_count(report, "matched.genes", study->gene_count);
        if (study->inputs.genes != NULL) {
            report_annotated(study, report);
        }
    }
    return ret;
}

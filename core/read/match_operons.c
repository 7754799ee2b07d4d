/* The study's operons: each gene in exactly one. */
#include <stdlib.h>

#include "core/read/match.h"

/* An operon as the file has it. */
typedef struct {
    const char *name;
    size_t size;
    bool is_numbered;
    uint32_t number;
} listed_t;

/* A table of transcription units puts a gene in several: the largest is its operon. */
static bool is_better(const listed_t *operon, const listed_t *rival)
{
    return rival == NULL || operon->size > rival->size ||
           (operon->size == rival->size && trnd_name_compare(operon->name, rival->name) < 0);
}

/* Points choice[gene] into `listed`, which goes by index in the table's texts. Returns how many
 * genes the table places. */
static size_t choose_operons(trnd_study_t *study, const trnd_table_t *table, listed_t *listed,
                             listed_t **choice)
{
    for (size_t row = 0; row < table->row_count; row++) {
        listed_t *operon = &listed[trnd_table_integer(table, row, TRND_OPERONS_OPERON)];
        operon->name = trnd_table_text(table, row, TRND_OPERONS_OPERON);
        operon->size++;
    }
    size_t placed = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        listed_t *operon = &listed[trnd_table_integer(table, row, TRND_OPERONS_OPERON)];
        const char *id = trnd_table_text(table, row, TRND_OPERONS_GENE);
        const uint32_t gene =
            trnd_match_gene(study, id, trnd_table_text(table, row, TRND_OPERONS_GENE_NAME));
        if (gene == TRND_AMBIGUOUS) {
            trnd_names_add(&study->match->ambiguous, id);
        } else if (gene != TRND_NONE && is_better(operon, choice[gene])) {
            placed += choice[gene] == NULL;
            choice[gene] = operon;
        }
    }
    return placed;
}

static uint32_t add_operon(trnd_study_t *study, const char *name)
{
    study->operons[study->operon_count].name = name;
    return (uint32_t)study->operon_count++;
}

/* Numbers operons as their genes come, and counts the genes of each. */
static void number_operons(trnd_study_t *study, listed_t *const *choice)
{
    for (size_t gene = 0; gene < study->gene_count; gene++) {
        listed_t *operon = choice[gene];
        if (operon != NULL && !operon->is_numbered) {
            operon->number = add_operon(study, operon->name);
            operon->is_numbered = true;
            trnd_aliases_add(&study->match->operons, TRND_ALIAS_ID, operon->name, operon->number);
        }
        study->operon_of[gene] =
            operon != NULL ? operon->number : add_operon(study, study->genes[gene].name);
        study->operons[study->operon_of[gene]].gene_count++;
    }
}

/* Genes with no place come last. */
static int compare_transcription(const void *left, const void *right, void *genes)
{
    const uint32_t first = *(const uint32_t *)left;
    const uint32_t second = *(const uint32_t *)right;
    const trnd_gene_t *a = (const trnd_gene_t *)genes + first;
    const trnd_gene_t *b = (const trnd_gene_t *)genes + second;
    const int64_t a_place = a->start == 0 ? INT64_MAX : a->strand < 0 ? -a->end : a->start;
    const int64_t b_place = b->start == 0 ? INT64_MAX : b->strand < 0 ? -b->end : b->start;
    if (a_place != b_place) {
        return a_place < b_place ? -1 : 1;
    }
    return (first > second) - (first < second);
}

static void list_members(trnd_study_t *study, uint32_t *members, uint32_t *next)
{
    uint32_t start = 0;
    for (size_t operon = 0; operon < study->operon_count; operon++) {
        study->operons[operon].genes = members + start;
        next[operon] = start;
        start += (uint32_t)study->operons[operon].gene_count;
    }
    for (uint32_t gene = 0; gene < study->gene_count; gene++) {
        members[next[study->operon_of[gene]]++] = gene;
    }
    for (size_t operon = 0; operon < study->operon_count; operon++) {
        const size_t count = study->operons[operon].gene_count;
        qsort_r(members + next[operon] - count, count, sizeof *members, compare_transcription,
                study->genes);
    }
}

static int report_placed(const trnd_study_t *study, size_t placed, trnd_report_t *report,
                         trnd_error_t *error)
{
    const trnd_study_inputs_t *inputs = &study->inputs;
    if (placed == 0 && inputs->expression != NULL) {
        return trnd_match_refuse(
            "operons", "gene of the operons", &inputs->operons->table, TRND_OPERONS_GENE,
            &inputs->expression->table, TRND_EXPRESSION_GENE,
            "Give a GFF3 or a gene table that joins the two as `genes`", error);
    }
    trnd_report_count(report, "matched.operons", study->operon_count);
    trnd_report_count(report, "matched.genes_in_operon_table", placed);
    return TRND_OK;
}

int trnd_match_operons(trnd_study_t *study, trnd_report_t *report, trnd_error_t *error)
{
    static const trnd_table_t no_table = {0};
    const trnd_table_t *table =
        study->inputs.operons != NULL ? &study->inputs.operons->table : &no_table;
    study->operons = TRND_NEW(&study->arena, trnd_operon_t, study->gene_count);
    study->operon_of = TRND_NEW(&study->arena, uint32_t, study->gene_count);
    uint32_t *members = TRND_NEW(&study->arena, uint32_t, study->gene_count);

    trnd_arena_t scratch = {0};
    listed_t *listed = TRND_NEW(&scratch, listed_t, table->texts.count);
    listed_t **choice = TRND_NEW(&scratch, listed_t *, study->gene_count);
    uint32_t *next = TRND_NEW(&scratch, uint32_t, study->gene_count);
    int ret = study->arena.failed ? TRND_FAIL_MEMORY(error) : trnd_arena_check(&scratch, error);
    if (ret == TRND_OK) {
        const size_t placed = choose_operons(study, table, listed, choice);
        number_operons(study, choice);
        list_members(study, members, next);
        if (study->inputs.operons != NULL) {
            ret = report_placed(study, placed, report, error);
        }
    }
    trnd_arena_free(&scratch);
    return ret;
}

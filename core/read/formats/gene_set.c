#include "core/read/formats/gene_set.h"

#include <string.h>

enum {
    LONGEST_LISTS = 4096 /* bytes: merging a list takes time in its length */
};

static const char *text_of(const trnd_gene_set_t *set, trnd_cell_t cell)
{
    return trnd_names_text(&set->reader->table->texts, (uint32_t)cell.integer);
}

/* Of two texts for one place, keeps the first in order of name that is not empty. */
static void pick(trnd_gene_set_t *set, trnd_cell_t *cell, const char *offered)
{
    const char *kept = text_of(set, *cell);
    if (*offered != '\0' && (*kept == '\0' || strcmp(offered, kept) < 0)) {
        *cell = trnd_table_text_cell(set->reader->table, offered);
    }
}

static void unite(trnd_gene_set_t *set, trnd_cell_t *cell, const char *offered)
{
    if (*offered != '\0') {
        *cell = trnd_table_text_cell(set->reader->table,
                                     TRND_LIST_READ(&set->merged, text_of(set, *cell), offered));
    }
}

static void take_place(trnd_table_t *table, trnd_cell_t *gene, const trnd_gene_piece_t *piece)
{
    const bool placed = piece->start > 0;
    gene[TRND_GENES_CONTIG] = trnd_table_text_cell(table, placed ? piece->contig : "");
    gene[TRND_GENES_START].integer = piece->start;
    gene[TRND_GENES_END].integer = placed ? piece->end : 0;
    gene[TRND_GENES_STRAND].integer = placed ? piece->strand : 0;
}

/* A gene with copies on two contigs or strands gets one of those places, not their span. */
static void merge_place(trnd_gene_set_t *set, trnd_cell_t *gene, const trnd_gene_piece_t *piece)
{
    int64_t *start = &gene[TRND_GENES_START].integer;
    int64_t *end = &gene[TRND_GENES_END].integer;
    int64_t order = *start == 0 ? -1 : strcmp(piece->contig, text_of(set, gene[TRND_GENES_CONTIG]));
    order = order != 0 ? order : gene[TRND_GENES_STRAND].integer - piece->strand;
    if (order < 0) {
        take_place(set->reader->table, gene, piece);
    } else if (order == 0) {
        *start = MIN(*start, piece->start);
        *end = MAX(*end, piece->end);
    }
}

static void merge(trnd_gene_set_t *set, trnd_cell_t *gene, const trnd_gene_piece_t *piece)
{
    const char *name = text_of(set, gene[TRND_GENES_NAME]);
    const int order = *name != '\0' && *piece->name != '\0' ? strcmp(name, piece->name) : 0;
    if (order != 0) {
        unite(set, &gene[TRND_GENES_SYNONYMS], order < 0 ? piece->name : name);
    }
    pick(set, &gene[TRND_GENES_NAME], piece->name);
    unite(set, &gene[TRND_GENES_SYNONYMS], piece->synonyms);
    unite(set, &gene[TRND_GENES_CODES_FOR], piece->codes_for);
    pick(set, &gene[TRND_GENES_PRODUCT], piece->product);
    if (piece->start > 0) {
        merge_place(set, gene, piece);
    }
}

static void fill(trnd_table_t *table, trnd_cell_t *gene, const trnd_gene_piece_t *piece)
{
    gene[TRND_GENES_NAME] = trnd_table_text_cell(table, piece->name);
    gene[TRND_GENES_SYNONYMS] = trnd_table_text_cell(table, piece->synonyms);
    gene[TRND_GENES_PRODUCT] = trnd_table_text_cell(table, piece->product);
    gene[TRND_GENES_CODES_FOR] = trnd_table_text_cell(table, piece->codes_for);
    take_place(table, gene, piece);
}

int trnd_gene_set_add(trnd_gene_set_t *set, const trnd_gene_piece_t *piece)
{
    const trnd_reader_t *reader = set->reader;
    trnd_table_t *table = reader->table;
    bool is_new;
    trnd_cell_t *gene = trnd_row_of_key(&set->keys, table, piece->id, &is_new);
    if (gene == NULL) {
        return TRND_FAIL_MEMORY(reader->error);
    }
    if (is_new) {
        fill(table, gene, piece);
    } else {
        merge(set, gene, piece);
    }
    const size_t length = strlen(text_of(set, gene[TRND_GENES_SYNONYMS])) +
                          strlen(text_of(set, gene[TRND_GENES_CODES_FOR]));
    if (length > LONGEST_LISTS) {
        return TRND_FAIL_LINE(reader->error, piece->line, 0,
                              "\"%.60s\" has too many other names to be one gene", piece->id);
    }
    return trnd_limit_check(table->row_count, reader->options->limits.genes, "genes",
                            reader->error);
}

void trnd_gene_set_close(trnd_gene_set_t *set)
{
    /* Merging leaves earlier texts behind. Where they are many, a copy sheds them. */
    trnd_table_t *table = set->reader->table;
    if (table->texts.count > table->row_count * table->column_count) {
        trnd_table_t copy = {0};
        trnd_table_append(&copy, table);
        trnd_table_free(table);
        *table = copy;
    }
    trnd_row_keys_free(&set->keys);
    trnd_list_free(&set->merged);
}

/* Genes as an annotation gives them: often in several pieces, such as a gene and its product.
 * Pieces with one id are merged into one row, to the same result in any order. */
#ifndef TRND_READ_GENE_SET_H
#define TRND_READ_GENE_SET_H

#include "core/read/formats/formats.h"
#include "core/read/text/list.h"

/* No string is NULL. The lists are as a table keeps them (list.h). */
typedef struct {
    const char *id;
    const char *name;
    const char *synonyms;
    const char *contig;
    int64_t start; /* 0 if unknown */
    int64_t end;
    int strand;
    const char *product;
    const char *codes_for;
    size_t line;
} trnd_gene_piece_t;

/* Empty when zeroed but for the reader, whose table has the columns of genes (input.h). */
typedef struct {
    const trnd_reader_t *reader;
    trnd_row_keys_t keys;
    trnd_list_t merged;
} trnd_gene_set_t;

TRND_MUST_USE int trnd_gene_set_add(trnd_gene_set_t *set, const trnd_gene_piece_t *piece);

/* Leaves the table complete, and frees the rest. */
void trnd_gene_set_close(trnd_gene_set_t *set);

/* These two fill the reader's table, and report only the format. */
TRND_MUST_USE int trnd_genes_read_table(const trnd_reader_t *reader);
TRND_MUST_USE int trnd_genes_read_gff(const trnd_reader_t *reader);

static inline TRND_MUST_USE int trnd_genes_read(const trnd_reader_t *reader)
{
    return reader->records != NULL ? trnd_genes_read_table(reader) : trnd_genes_read_gff(reader);
}

#endif

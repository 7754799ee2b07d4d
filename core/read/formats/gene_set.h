/* Genes as an annotation gives them: often in several pieces, such as a gene and its product.
 * Pieces with one id are merged, to the same result in any order. */
#ifndef TRND_READ_GENE_SET_H
#define TRND_READ_GENE_SET_H

#include "core/read/formats/formats.h"

/* No string is NULL. The lists are as a file writes them (field.h). */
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
} trnd_gene_piece_t;

/* Empty when zeroed. */
typedef struct {
    trnd_names_t ids;
    trnd_names_t texts;
    GArray *genes; /* of trnd_gene_piece_t, by id */
} trnd_gene_set_t;

TRND_MUST_USE int trnd_gene_set_add(trnd_gene_set_t *set, const trnd_gene_piece_t *piece,
                                    const trnd_reader_t *reader);

static inline trnd_gene_piece_t *trnd_gene_set_gene(const trnd_gene_set_t *set, size_t index)
{
    return &g_array_index(set->genes, trnd_gene_piece_t, index);
}

void trnd_gene_set_free(trnd_gene_set_t *set);

/* Fills the set from the reader's GFF3 or gene table. */
TRND_MUST_USE int trnd_gene_set_read(trnd_gene_set_t *set, const trnd_reader_t *reader);

TRND_MUST_USE int trnd_gene_set_read_gff(trnd_gene_set_t *set, const trnd_reader_t *reader);

#endif

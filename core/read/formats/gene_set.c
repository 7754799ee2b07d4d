#include "core/read/formats/gene_set.h"

#include <string.h>

enum {
    LONGEST_LISTS = 4096 /* bytes: merging a list takes time in its length */
};

/* Of two texts for one place, the first in order of name that is not empty. */
static const char *pick(trnd_gene_set_t *set, const char *kept, const char *offered)
{
    const bool better = *offered != '\0' && (*kept == '\0' || strcmp(offered, kept) < 0);
    return better ? trnd_names_keep(&set->texts, offered) : kept;
}

static const char *unite(trnd_gene_set_t *set, const char *kept, const char *offered)
{
    if (*offered == '\0') {
        return kept;
    }
    g_autofree char *both = g_strconcat(kept, TRND_LIST_SEPARATOR, offered, NULL);
    g_autofree char *list = trnd_field_list(both);
    return trnd_names_keep(&set->texts, list);
}

static void merge_place(trnd_gene_set_t *set, trnd_gene_piece_t *gene,
                        const trnd_gene_piece_t *piece)
{
    /* A gene with copies on two contigs or strands gets one of those places, not their span. */
    int order = gene->start == 0 ? -1 : strcmp(piece->contig, gene->contig);
    order = order != 0 ? order : gene->strand - piece->strand;
    if (order < 0) {
        gene->contig = trnd_names_keep(&set->texts, piece->contig);
        gene->strand = piece->strand;
        gene->start = piece->start;
        gene->end = piece->end;
    } else if (order == 0) {
        gene->start = MIN(gene->start, piece->start);
        gene->end = MAX(gene->end, piece->end);
    }
}

int trnd_gene_set_add(trnd_gene_set_t *set, const trnd_gene_piece_t *piece,
                      const trnd_reader_t *reader)
{
    if (set->genes == NULL) {
        set->genes = g_array_new(FALSE, FALSE, sizeof(trnd_gene_piece_t));
    }
    const uint32_t index = trnd_names_add(&set->ids, piece->id);
    if (index == set->genes->len) {
        const trnd_gene_piece_t empty = {
            trnd_names_text(&set->ids, index), "", "", "", 0, 0, 0, "", ""};
        g_array_append_val(set->genes, empty);
    }
    trnd_gene_piece_t *gene = trnd_gene_set_gene(set, index);
    const char *earlier_name = gene->name;
    gene->name = pick(set, gene->name, piece->name);
    if (*earlier_name != '\0' && *piece->name != '\0' && strcmp(earlier_name, piece->name) != 0) {
        gene->synonyms =
            unite(set, gene->synonyms, gene->name == earlier_name ? piece->name : earlier_name);
    }
    gene->synonyms = unite(set, gene->synonyms, piece->synonyms);
    gene->codes_for = unite(set, gene->codes_for, piece->codes_for);
    gene->product = pick(set, gene->product, piece->product);
    if (piece->start > 0) {
        merge_place(set, gene, piece);
    }
    if (strlen(gene->synonyms) + strlen(gene->codes_for) > LONGEST_LISTS) {
        return TRND_FAIL_LINE(reader->error, reader->text->line_number, 0,
                              "\"%.60s\" has too many other names to be one gene", gene->id);
    }
    return trnd_limit_check(set->ids.count, reader->options->limits.genes, "genes", reader->error);
}

void trnd_gene_set_free(trnd_gene_set_t *set)
{
    trnd_names_free(&set->ids);
    trnd_names_free(&set->texts);
    g_clear_pointer(&set->genes, g_array_unref);
}

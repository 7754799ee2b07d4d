/* Locus tags are numbered along the genome, so where no places are given the order of the ids is a
 * useful guess. The ranker then learns from the known network whether it means anything. */
#include "core/infer/ranker/layout.h"

#include <stdlib.h>
#include <string.h>

enum {
    WIDEST_SHARED_PROMOTER = 700, /* bases between two first codons */
};

typedef struct {
    uint32_t operon;
    const trnd_gene_t *leader; /* its first gene, by place if it has one */
} entry_t;

static int compare_entries(const void *a, const void *b)
{
    const trnd_gene_t *left = ((const entry_t *)a)->leader;
    const trnd_gene_t *right = ((const entry_t *)b)->leader;
    const int contigs = strcmp(left->contig, right->contig);
    if (contigs != 0) {
        return contigs;
    }
    if (left->start != right->start) {
        return left->start < right->start ? -1 : 1;
    }
    return (left > right) - (left < right); /* a study's genes are in the order of their ids */
}

static const trnd_gene_t *leader(const trnd_study_t *study, const trnd_operon_t *operon)
{
    for (size_t i = 0; i < operon->gene_count; i++) {
        if (study->genes[operon->genes[i]].start > 0) {
            return &study->genes[operon->genes[i]];
        }
    }
    return &study->genes[operon->genes[0]];
}

static bool on_one_contig(const trnd_gene_t *left, const trnd_gene_t *right)
{
    return left->start > 0 && right->start > 0 && strcmp(left->contig, right->contig) == 0;
}

static bool back_to_back(const trnd_gene_t *left, const trnd_gene_t *right)
{
    return on_one_contig(left, right) && left->strand < 0 && right->strand > 0 &&
           right->start - left->end < WIDEST_SHARED_PROMOTER;
}

int trnd_layout_init(trnd_layout_t *layout, const trnd_study_t *study, trnd_arena_t *arena,
                     trnd_error_t *error)
{
    const size_t count = study->operon_count;
    *layout = (trnd_layout_t){
        .guessed = true,
        .count = count,
        .in_order = TRND_NEW(arena, uint32_t, count),
        .place_of = TRND_NEW(arena, uint32_t, count),
        .contig_of = TRND_NEW(arena, uint32_t, count),
        .facing = TRND_NEW(arena, uint32_t, count),
    };
    entry_t *entries = TRND_NEW(arena, entry_t, count);
    const int ret = trnd_arena_check(arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (uint32_t operon = 0; operon < count; operon++) {
        entries[operon] = (entry_t){operon, leader(study, &study->operons[operon])};
        layout->guessed &= entries[operon].leader->start == 0;
        layout->facing[operon] = TRND_NONE;
    }
    qsort(entries, count, sizeof(*entries), compare_entries);

    uint32_t contig = 0;
    for (uint32_t place = 0; place < count; place++) {
        const entry_t *entry = &entries[place];
        if (place > 0 && !layout->guessed) {
            const entry_t *before = entry - 1;
            contig += !on_one_contig(before->leader, entry->leader);
            if (back_to_back(before->leader, entry->leader)) {
                layout->facing[before->operon] = entry->operon;
                layout->facing[entry->operon] = before->operon;
            }
        }
        layout->in_order[place] = entry->operon;
        layout->place_of[entry->operon] = place;
        layout->contig_of[entry->operon] = contig;
    }
    return TRND_OK;
}

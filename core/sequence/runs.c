#include "core/sequence/runs.h"

#include <stdlib.h>
#include <string.h>

enum {
    WIDEST_GAP = 50 /* bases between two genes of a run, or that they overlap */
};

int trnd_gene_compare_places(const void *left, const void *right)
{
    const trnd_gene_t *a = *(const trnd_gene_t *const *)left;
    const trnd_gene_t *b = *(const trnd_gene_t *const *)right;
    const int64_t keys[] = {strcmp(a->contig, b->contig), a->strand - b->strand,
                            (a->start - b->start) * a->strand, a->end - b->end};
    size_t key = 0;
    while (key + 1 < G_N_ELEMENTS(keys) && keys[key] == 0) {
        key++;
    }
    return (keys[key] > 0) - (keys[key] < 0);
}

bool trnd_gene_follows(const trnd_gene_t *gene, const trnd_gene_t *before)
{
    const bool placed = gene->start > 0 && before->start > 0 && gene->strand != 0;
    const int64_t gap = gene->strand > 0 ? gene->start - before->end : before->start - gene->end;
    return placed && gene->strand == before->strand && strcmp(gene->contig, before->contig) == 0 &&
           ABS(gap) <= WIDEST_GAP;
}

/* Sets members[] to the genes in order of place, and leads[gene] to each run, at its first gene. */
static void find_runs(const trnd_study_t *study, const trnd_gene_t **genes, uint32_t *members,
                      trnd_operon_t *leads)
{
    for (size_t gene = 0; gene < study->gene_count; gene++) {
        genes[gene] = &study->genes[gene];
    }
    qsort(genes, study->gene_count, sizeof(*genes), trnd_gene_compare_places);
    trnd_operon_t *run = NULL;
    for (size_t i = 0; i < study->gene_count; i++) {
        members[i] = (uint32_t)(genes[i] - study->genes);
        if (i == 0 || !trnd_gene_follows(genes[i], genes[i - 1])) {
            run = &leads[members[i]];
            *run = (trnd_operon_t){.name = genes[i]->name, .genes = &members[i]};
        }
        run->gene_count++;
    }
}

int trnd_study_group_runs(const trnd_study_t *study, trnd_arena_t *arena, trnd_study_t *grouped,
                          trnd_error_t *error)
{
    *grouped = *study;
    grouped->operon_count = 0;
    grouped->operons = TRND_NEW(arena, trnd_operon_t, study->gene_count);
    grouped->operon_of = TRND_NEW(arena, uint32_t, study->gene_count);
    uint32_t *members = TRND_NEW(arena, uint32_t, study->gene_count);
    const trnd_gene_t **genes = TRND_NEW(arena, const trnd_gene_t *, study->gene_count);
    const int ret = trnd_arena_check(arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    find_runs(study, genes, members, grouped->operons);
    for (size_t gene = 0; gene < study->gene_count; gene++) {
        const trnd_operon_t run = grouped->operons[gene];
        for (size_t i = 0; i < run.gene_count; i++) {
            grouped->operon_of[run.genes[i]] = (uint32_t)grouped->operon_count;
        }
        if (run.gene_count > 0) {
            grouped->operons[grouped->operon_count++] = run;
        }
    }
    return TRND_OK;
}

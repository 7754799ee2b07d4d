#include "core/sequence/promoters.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/sequence/runs.h"

static bool on_one_strand(const trnd_place_t *a, const trnd_place_t *b)
{
    return a->contig == b->contig && a->strand == b->strand;
}

/* The short way round a circle, so that an operon may span the origin. */
static bool is_upstream(const trnd_place_t *a, const trnd_place_t *b)
{
    const int64_t ahead = (b->at - a->at) * a->strand;
    const bool wraps = a->contig->circular && 2 * ABS(ahead) > a->contig->length;
    return wraps ? ahead < 0 : ahead > 0;
}

uint32_t trnd_operon_leader(const trnd_genome_t *genome, size_t operon)
{
    const trnd_operon_t *members = &genome->study->operons[operon];
    uint32_t leader = TRND_NONE;
    for (size_t i = 0; i < members->gene_count; i++) {
        const trnd_place_t *start = &genome->starts[members->genes[i]];
        if (start->contig != NULL &&
            (leader == TRND_NONE || (on_one_strand(start, &genome->starts[leader]) &&
                                     is_upstream(start, &genome->starts[leader])))) {
            leader = members->genes[i];
        }
    }
    return leader;
}

/* Lists the genes that have a place, each strand in its own direction, and beside each the gene
 * that leads it. Returns how many there are. */
static size_t list_leaders(const trnd_genome_t *genome, const trnd_gene_t **genes,
                           uint32_t *leaders, uint32_t *leader_of_operon)
{
    const trnd_study_t *study = genome->study;
    size_t count = 0;
    for (size_t g = 0; g < study->gene_count; g++) {
        if (genome->starts[g].contig != NULL) {
            genes[count++] = &study->genes[g];
        }
    }
    qsort(genes, count, sizeof *genes, trnd_gene_compare_places);
    for (size_t operon = 0; operon < study->operon_count; operon++) {
        leader_of_operon[operon] = trnd_operon_leader(genome, operon);
    }
    for (size_t i = 0; i < count; i++) {
        const bool joined =
            study->inputs.operons == NULL && i > 0 && trnd_gene_follows(genes[i], genes[i - 1]);
        leaders[i] =
            joined ? leaders[i - 1] : leader_of_operon[study->operon_of[genes[i] - study->genes]];
    }
    return count;
}

int trnd_operon_starts(const trnd_genome_t *genome, const trnd_study_t *study, trnd_place_t *starts,
                       trnd_error_t *error)
{
    trnd_arena_t arena = {0};
    const trnd_gene_t **genes = TRND_NEW(&arena, const trnd_gene_t *, genome->study->gene_count);
    uint32_t *leaders = TRND_NEW(&arena, uint32_t, genome->study->gene_count);
    uint32_t *leader_of_operon = TRND_NEW(&arena, uint32_t, genome->study->operon_count);
    const int ret = trnd_arena_check(&arena, error);
    if (ret == TRND_OK) {
        const size_t count = list_leaders(genome, genes, leaders, leader_of_operon);
        memset(starts, 0, study->operon_count * sizeof *starts);
        /* The two studies may spell a gene differently, but they agree on its place. */
        for (size_t g = 0; g < study->gene_count; g++) {
            const trnd_gene_t *gene = &study->genes[g];
            const trnd_gene_t **found =
                bsearch(&gene, genes, count, sizeof *genes, trnd_gene_compare_places);
            if (found != NULL) {
                starts[study->operon_of[g]] = genome->starts[leaders[found - genes]];
            }
        }
    }
    trnd_arena_free(&arena);
    return ret;
}

/* Reads `count` bases from `offset` steps on. */
static void read_bases(const trnd_place_t *place, int64_t offset, int64_t count,
                       uint8_t *restrict bases)
{
    const int64_t first = place->at + place->strand * offset;
    const int64_t last = first + place->strand * (count - 1);
    const char *letters = place->contig->letters;
    if (MIN(first, last) < 0 || MAX(first, last) >= place->contig->length) {
        for (int64_t i = 0; i < count; i++) {
            bases[i] = trnd_place_base(place, offset + i);
        }
    } else if (place->strand > 0) {
        for (int64_t i = 0; i < count; i++) {
            bases[i] = trnd_base_of(letters[first + i]);
        }
    } else {
        for (int64_t i = 0; i < count; i++) {
            bases[i] = trnd_base_complement(trnd_base_of(letters[first - i]));
        }
    }
}

typedef struct {
    const trnd_promoters_t *promoters;
    atomic_size_t weak;   /* A and T */
    atomic_size_t strong; /* C and G */
} cutting_t;

static int cut(void *shared, size_t first, size_t end, size_t worker, trnd_context_t *context)
{
    (void)worker, (void)context;
    cutting_t *cutting = shared;
    const trnd_promoters_t *promoters = cutting->promoters;
    const size_t length = promoters->length;
    uint32_t weak = 0;
    uint32_t strong = 0;
    for (size_t p = first; p < end; p++) {
        uint8_t *bases = promoters->bases + p * length;
        if (promoters->starts[p].contig == NULL) {
            memset(bases, TRND_NO_BASE, length);
            continue;
        }
        read_bases(&promoters->starts[p], -(int64_t)promoters->upstream, (int64_t)length, bases);
        for (size_t i = 0; i < length; i++) {
            weak += (uint32_t)((bases[i] == 0) | (bases[i] == 3));
            strong += (uint32_t)((bases[i] == 1) | (bases[i] == 2));
        }
    }
    cutting->weak += weak;
    cutting->strong += strong;
    return TRND_OK;
}

int trnd_promoters_init(trnd_promoters_t *promoters, const trnd_place_t *starts, size_t count,
                        size_t upstream, size_t downstream, trnd_arena_t *arena,
                        trnd_context_t *context)
{
    const size_t length = upstream + downstream;
    *promoters = (trnd_promoters_t){count, starts, upstream, length, NULL, {0}};
    promoters->bases = TRND_NEW(arena, uint8_t, count * length);
    /* One of each base to begin with, so that none has a share of 0. */
    cutting_t cutting = {promoters, .weak = 2, .strong = 2};
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(count, TRND_PROMOTERS_PER_TASK, cut, &cutting, context);
    }
    const double total = 2 * (double)(cutting.weak + cutting.strong);
    promoters->background[0] = promoters->background[3] = (double)cutting.weak / total;
    promoters->background[1] = promoters->background[2] = (double)cutting.strong / total;
    return ret;
}

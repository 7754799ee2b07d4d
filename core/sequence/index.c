#include "core/sequence/index.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    TRIPLES = TRND_BASES * TRND_BASES * TRND_BASES,
    /* Bacterial sites are densest with their centres between these two, counted from the gene. */
    DENSE_FROM = -100,
    DENSE_TO = -15,
    LOCUS_CENTRE = -70,
    LOCUS_SPAN = 300,
};

static const float UPSTREAM_DECAY = 200; /* bases in which the density falls by e */
static const float DOWNSTREAM_DECAY = 25;
static const float WITHIN_GENES = 0.3F; /* the density there, beside that between genes */

typedef struct {
    trnd_index_t *index;
    const trnd_genome_t *genome;
    uint8_t **in_gene; /* by contig and base */
    float density[TRND_WINDOWS];
    float commonness[TRIPLES]; /* bits by which two bases make the third more likely */
} build_t;

static void mark_genes(build_t *build)
{
    const trnd_genome_t *genome = build->genome;
    for (size_t g = 0; g < genome->study->gene_count; g++) {
        const trnd_gene_t *gene = &genome->study->genes[g];
        const trnd_contig_t *contig = genome->starts[g].contig;
        if (contig != NULL && gene->end >= gene->start) {
            memset(build->in_gene[contig - genome->contigs] + gene->start - 1, 1,
                   (size_t)(MIN(gene->end, contig->length) - gene->start + 1));
        }
    }
}

static void fill_density(float *density)
{
    for (int window = 0; window < TRND_WINDOWS; window++) {
        const int centre = window + TRND_WINDOW / 2 - TRND_INDEX_UPSTREAM;
        density[window] = expf((float)MIN(centre - DENSE_FROM, 0) / UPSTREAM_DECAY +
                               (float)MIN(DENSE_TO - centre, 0) / DOWNSTREAM_DECAY);
    }
}

/* A Markov chain of order 2, over both strands. */
static void fit_commonness(const trnd_promoters_t *promoters, float *commonness)
{
    size_t seen[TRND_BASES + 1][TRND_BASES + 1][TRND_BASES + 1] = {0};
    for (size_t i = 0; i + 2 < promoters->count * promoters->length; i++) {
        seen[promoters->bases[i]][promoters->bases[i + 1]][promoters->bases[i + 2]]++;
    }
    for (size_t pair = 0; pair < TRIPLES / TRND_BASES; pair++) {
        const size_t a = pair / TRND_BASES;
        const size_t b = pair % TRND_BASES;
        double counts[TRND_BASES];
        double total = 0;
        for (size_t c = 0; c < TRND_BASES; c++) {
            counts[c] = (double)(seen[a][b][c] + seen[3 - c][3 - b][3 - a] + 1);
            total += counts[c];
        }
        for (size_t c = 0; c < TRND_BASES; c++) {
            commonness[pair * TRND_BASES + c] =
                (float)log2(counts[c] / total / promoters->background[c]);
        }
    }
}

static void fill_chances(const build_t *build, size_t promoter)
{
    const trnd_place_t *start = &build->index->promoters.starts[promoter];
    const uint8_t *bases = trnd_promoter_bases(&build->index->promoters, promoter);
    const uint8_t *in_gene = build->in_gene[start->contig - build->genome->contigs];
    int unknown[TRND_INDEX_LENGTH + 1] = {0}; /* running totals */
    int coding[TRND_INDEX_LENGTH + 1] = {0};
    for (int i = 0; i < TRND_INDEX_LENGTH; i++) {
        const int64_t at = trnd_place_step(start, i - TRND_INDEX_UPSTREAM);
        unknown[i + 1] = unknown[i] + (bases[i] == TRND_NO_BASE);
        coding[i + 1] = coding[i] + (at >= 0 && in_gene[at]);
    }

    float *chances = trnd_matrix_row(&build->index->chances, promoter);
    float total = 0;
    for (size_t w = 0; w < TRND_WINDOWS; w++) {
        const float within = (float)(coding[w + TRND_WINDOW] - coding[w]) / TRND_WINDOW;
        const bool whole = unknown[w + TRND_WINDOW] == unknown[w];
        chances[w] = whole ? build->density[w] * (1 - (1 - WITHIN_GENES) * within) : 0;
        total += chances[w];
    }
    for (size_t w = 0; w < TRND_WINDOWS && total > 0; w++) {
        chances[w] /= total;
    }
    build->index->locus_of[promoter] = total > 0 ? 0 : TRND_NONE;
}

static void fill_windows(const build_t *build, size_t promoter)
{
    const uint8_t *bases = trnd_promoter_bases(&build->index->promoters, promoter);
    trnd_windows_t *windows = &build->index->windows[promoter];
    float common[TRND_INDEX_LENGTH + 1] = {0}; /* a running total */
    for (size_t i = 0; i + 1 < TRND_INDEX_LENGTH; i++) {
        windows->pairs[i] = (uint8_t)((bases[i] & 3) << 2 | (bases[i + 1] & 3));
        const float bits =
            i < 2 ? 0 : build->commonness[windows->pairs[i - 2] << 2 | (bases[i] & 3)];
        common[i + 1] = common[i] + bits;
    }
    const float *chances = trnd_matrix_row(&build->index->chances, promoter);
    for (size_t w = 0; w < TRND_WINDOWS; w++) {
        /* Half of a window's chance goes to each strand. */
        const float bits = common[w + TRND_WINDOW] - common[w] - log2f(chances[w] / 2);
        windows->costs[w] = (uint8_t)CLAMP(TRND_COSTS_PER_BIT * bits + 0.5F, 0, UINT8_MAX);
    }
}

static int index_promoters(void *shared, size_t first, size_t end, size_t worker,
                           trnd_context_t *context)
{
    (void)worker, (void)context;
    const build_t *build = shared;
    for (size_t promoter = first; promoter < end; promoter++) {
        build->index->locus_of[promoter] = TRND_NONE;
        if (build->index->promoters.starts[promoter].contig != NULL) {
            fill_chances(build, promoter);
        }
        fill_windows(build, promoter);
    }
    return TRND_OK;
}

typedef struct {
    const trnd_contig_t *contig;
    int64_t at;
    uint32_t promoter;
} centre_t;

static int compare_centres(const void *left, const void *right)
{
    const centre_t *a = left;
    const centre_t *b = right;
    const int64_t difference = a->contig != b->contig ? a->contig - b->contig : a->at - b->at;
    return (difference > 0) - (difference < 0);
}

static void number_loci(trnd_index_t *index, centre_t *centres)
{
    size_t count = 0;
    for (uint32_t p = 0; p < index->promoters.count; p++) {
        index->next_at_locus[p] = p;
        const trnd_place_t *start = &index->promoters.starts[p];
        if (index->locus_of[p] != TRND_NONE) {
            centres[count++] = (centre_t){start->contig, trnd_place_step(start, LOCUS_CENTRE), p};
        }
    }
    qsort(centres, count, sizeof *centres, compare_centres);
    const centre_t *opener = centres;
    for (uint32_t i = 0, locus = 0; i < count; i++) {
        if (centres[i].contig != opener->contig || centres[i].at - opener->at >= LOCUS_SPAN) {
            opener = &centres[i];
            locus++;
        }
        const uint32_t promoter = centres[i].promoter;
        index->locus_of[promoter] = locus;
        index->next_at_locus[promoter] = index->next_at_locus[opener->promoter];
        index->next_at_locus[opener->promoter] = promoter;
    }
}

static void deal_promoters(trnd_index_t *index)
{
    size_t count = 0;
    for (size_t fold = 0; fold < TRND_FOLDS; fold++) {
        for (uint32_t p = 0; p < index->promoters.count; p++) {
            if (trnd_index_shows(index, p, ~((trnd_folds_t)1 << fold))) {
                index->dealt[count++] = p;
            }
        }
        index->first[fold + 1] = count;
    }
}

int trnd_index_init(trnd_index_t *index, const trnd_genome_t *genome, const trnd_study_t *study,
                    trnd_arena_t *arena, trnd_context_t *context)
{
    const size_t count = study->operon_count;
    trnd_place_t *starts = TRND_NEW(arena, trnd_place_t, count);
    *index = (trnd_index_t){.dealt = TRND_NEW(arena, uint32_t, count)};
    index->windows = TRND_NEW(arena, trnd_windows_t, count);
    index->chances = trnd_matrix_new(arena, count, TRND_WINDOWS);
    index->locus_of = TRND_NEW(arena, uint32_t, count);
    index->next_at_locus = TRND_NEW(arena, uint32_t, count);

    trnd_arena_t scratch = {0};
    build_t build = {.index = index, .genome = genome};
    centre_t *centres = TRND_NEW(&scratch, centre_t, count);
    build.in_gene = TRND_NEW(&scratch, uint8_t *, genome->contig_count);
    for (size_t i = 0; i < genome->contig_count && !scratch.failed; i++) {
        build.in_gene[i] = TRND_NEW(&scratch, uint8_t, (size_t)genome->contigs[i].length);
    }
    int ret = trnd_arena_check(arena->failed ? arena : &scratch, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_operon_starts(genome, study, starts, &context->error);
    }
    if (ret == TRND_OK) {
        ret = trnd_promoters_init(&index->promoters, starts, count, TRND_INDEX_UPSTREAM,
                                  TRND_INDEX_LENGTH - TRND_INDEX_UPSTREAM, arena, context);
    }
    if (ret == TRND_OK) {
        mark_genes(&build);
        fill_density(build.density);
        fit_commonness(&index->promoters, build.commonness);
        ret =
            trnd_parallel_ranges(count, TRND_PROMOTERS_PER_TASK, index_promoters, &build, context);
    }
    if (ret == TRND_OK) {
        number_loci(index, centres);
        deal_promoters(index);
    }
    trnd_arena_free(&scratch);
    return ret;
}

#include "core/motif/sources.h"

#include "core/measure/kendall.h"

enum {
    PAIRS_PER_TASK = 1024
};

int trnd_sources_init(trnd_sources_t *sources, const trnd_study_t *study, const trnd_cast_t *cast,
                      unsigned wanted, trnd_arena_t *arena, trnd_context_t *context)
{
    trnd_context_stage(context, "profiles");
    *sources = (trnd_sources_t){cast, wanted, .means = trnd_study_operon_means(study, arena)};
    const trnd_matrix_t *means = &sources->means;
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK && trnd_sources_have(sources, TRND_INFORMATION)) {
        ret = trnd_apmi_prepare(means, 0, arena, &sources->information, context);
    }
    if (ret == TRND_OK && trnd_sources_have(sources, TRND_EVIDENCE)) {
        trnd_context_stage(context, "evidence");
        ret = trnd_regulons_init(&sources->regulons, &cast->network, means, arena, context);
    }
    return ret;
}

size_t trnd_sources_memory(const trnd_study_t *study, unsigned wanted)
{
    const size_t operons = study->operon_count;
    const size_t matrices = trnd_sources_need_genes(wanted) ? 2 : 1;
    size_t bytes = matrices * operons * study->sample_count * sizeof(float);
    if (wanted >> TRND_KENDALL & 1) {
        bytes += trnd_kendall_memory(operons, study->sample_count);
    }
    if (wanted >> TRND_EVIDENCE & 1) {
        bytes += trnd_smoothers_memory(operons, study->sample_count) +
                 TRND_REGULON_SMOOTHERS * study->regulator_count * operons * sizeof(float);
    }
    return bytes;
}

typedef struct {
    const trnd_apmi_rows_t *information;
    const trnd_pair_t *pairs;
    float *values;
} informing_t;

static int inform(void *shared, size_t first, size_t end, size_t worker, trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const informing_t *work = shared;
    for (size_t i = first; i < end; i++) {
        const trnd_pair_t pair = work->pairs[i];
        work->values[i] =
            trnd_apmi_pair(work->information, pair.first, work->information, pair.second);
    }
    return TRND_OK;
}

/* Fills the measures from place `first` on. */
static int measure_slice(const trnd_sources_t *sources, const trnd_pair_t *pairs, size_t first,
                         size_t count, float *const *measures, trnd_context_t *context)
{
    trnd_arena_t work = {0};
    const trnd_selection_t selection =
        trnd_pairs_select(&sources->means, pairs + first, count, &work);
    int ret = trnd_arena_check(&work, &context->error);
    if (ret == TRND_OK && measures[TRND_PEARSON] != NULL) {
        ret = trnd_pairs_correlate(&selection, false, measures[TRND_PEARSON] + first, context);
    }
    if (ret == TRND_OK && measures[TRND_SPEARMAN] != NULL) {
        ret = trnd_pairs_correlate(&selection, true, measures[TRND_SPEARMAN] + first, context);
    }
    if (ret == TRND_OK && measures[TRND_KENDALL] != NULL) {
        ret = trnd_kendall(&selection, measures[TRND_KENDALL] + first, context);
    }
    if (ret == TRND_OK && measures[TRND_INFORMATION] != NULL) {
        informing_t informing = {&sources->information, pairs + first,
                                 measures[TRND_INFORMATION] + first};
        ret = trnd_parallel_ranges(count, PAIRS_PER_TASK, inform, &informing, context);
    }
    trnd_arena_free(&work);
    return ret;
}

int trnd_sources_measure(const trnd_sources_t *sources, const trnd_pair_t *pairs, size_t count,
                         size_t slice, trnd_arena_t *arena, float *measures[TRND_MEASURES],
                         trnd_context_t *context)
{
    for (trnd_source_t measure = 0; measure < TRND_MEASURES; measure++) {
        measures[measure] =
            trnd_sources_have(sources, measure) ? TRND_NEW(arena, float, count + TRND_BLOCK) : NULL;
    }
    int ret = trnd_arena_check(arena, &context->error);
    for (size_t first = 0; ret == TRND_OK && first < count; first += slice) {
        ret = measure_slice(sources, pairs, first, MIN(slice, count - first), measures, context);
    }
    return ret;
}

bool trnd_cast_precedes(const trnd_cast_t *cast, uint32_t a, uint32_t b)
{
    const size_t of_a = trnd_regulon_size(&cast->network, a);
    const size_t of_b = trnd_regulon_size(&cast->network, b);
    return of_a != of_b ? of_a > of_b : a < b;
}

static trnd_motif_t in_order(const trnd_cast_t *cast, const trnd_motif_t *motif)
{
    const bool turn = trnd_cast_precedes(cast, motif->regulators[1], motif->regulators[0]);
    return (trnd_motif_t){
        .regulators = {motif->regulators[turn], motif->regulators[!turn]},
        .targets = {MIN(motif->targets[0], motif->targets[1]),
                    MAX(motif->targets[0], motif->targets[1])},
    };
}

/* The distinct pairs of operons that questions have among their nodes. */
typedef struct {
    size_t count;
    trnd_pair_t *pairs;
    uint32_t *of_edge; /* for each question's each edge, its place in `pairs` */
} edges_t;

/* Motifs share most of their edges, so each is measured once. Check the arena before use. */
static edges_t find_edges(const trnd_cast_t *cast, size_t nodes, const trnd_question_t *questions,
                          size_t count, trnd_arena_t *arena)
{
    const size_t each = trnd_pairs_among(nodes);
    edges_t edges = {
        .pairs = TRND_NEW(arena, trnd_pair_t, count * each),
        .of_edge = TRND_NEW(arena, uint32_t, count * each),
    };
    GHashTable *places = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; !arena->failed && i < count; i++) {
        const trnd_motif_t motif = in_order(cast, &questions[i].motif);
        const uint32_t operons[] = {cast->operon_of[motif.regulators[0]],
                                    cast->operon_of[motif.regulators[1]], motif.targets[0],
                                    motif.targets[1]};
        for (size_t y = 1; y < nodes; y++) {
            for (size_t x = 0; x < y; x++) {
                void *key = GSIZE_TO_POINTER(operons[x] * cast->network.target_count + operons[y]);
                size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, key));
                if (place == 0) {
                    edges.pairs[edges.count] = (trnd_pair_t){operons[x], operons[y]};
                    place = ++edges.count;
                    g_hash_table_insert(places, key, GSIZE_TO_POINTER(place));
                }
                edges.of_edge[i * each + trnd_edge(x, y)] = (uint32_t)place - 1;
            }
        }
    }
    g_hash_table_destroy(places);
    return edges;
}

typedef struct {
    const trnd_sources_t *sources;
    size_t targets; /* in a motif */
    const trnd_question_t *questions;
    edges_t edges;
    float *measures[TRND_MEASURES]; /* by place in the edges */
    trnd_block_t *blocks;
} gathering_t;

static void gather_measures(const gathering_t *work, size_t question, trnd_block_t *block,
                            size_t lane)
{
    const size_t each = trnd_pairs_among(2 + work->targets);
    for (size_t measure = 0; measure < TRND_MEASURES; measure++) {
        for (size_t edge = 0; work->measures[measure] != NULL && edge < each; edge++) {
            block->values[measure][edge][lane] =
                work->measures[measure][work->edges.of_edge[question * each + edge]];
        }
    }
}

static void gather_evidence(const trnd_sources_t *sources, size_t targets,
                            const trnd_question_t *question, trnd_block_t *block, size_t lane)
{
    const trnd_motif_t motif = in_order(sources->cast, &question->motif);
    for (size_t target = 0; target < targets; target++) {
        const trnd_viewpoint_t viewpoint =
            trnd_regulons_viewpoint(&sources->regulons, motif.targets[target], question->hidden);
        block->spreads[target][lane] = sources->regulons.spreads[motif.targets[target]];
        for (size_t node = 0; node < 2; node++) {
            float evidence[TRND_REGULON_SMOOTHERS];
            trnd_regulons_evidence(&sources->regulons, &viewpoint, motif.regulators[node],
                                   evidence);
            for (size_t k = 0; k < TRND_REGULON_SMOOTHERS; k++) {
                block->values[TRND_EVIDENCE + k][trnd_edge(node, 2 + target)][lane] = evidence[k];
            }
        }
    }
}

static int gather_block(void *shared, size_t first, size_t end, size_t worker,
                        trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const gathering_t *work = shared;
    trnd_block_t *block = &work->blocks[first / TRND_BLOCK];
    for (size_t i = first; i < end; i++) {
        gather_measures(work, i, block, i - first);
        if (trnd_sources_have(work->sources, TRND_EVIDENCE)) {
            gather_evidence(work->sources, work->targets, &work->questions[i], block, i - first);
        }
    }
    return TRND_OK;
}

int trnd_sources_gather(const trnd_sources_t *sources, trnd_motif_kind_t kind,
                        const trnd_question_t *questions, size_t count, trnd_arena_t *arena,
                        trnd_block_t **blocks, trnd_context_t *context)
{
    *blocks = TRND_NEW(arena, trnd_block_t, (count + TRND_BLOCK - 1) / TRND_BLOCK);
    gathering_t work = {sources, trnd_motif_target_count(kind), questions, .blocks = *blocks};
    trnd_arena_t scratch = {.failed = arena->failed};
    if (trnd_sources_need_genes(sources->wanted)) {
        work.edges = find_edges(sources->cast, 2 + work.targets, questions, count, &scratch);
    }
    int ret = trnd_arena_check(&scratch, &context->error);
    if (ret == TRND_OK && work.edges.count > 0) {
        ret = trnd_sources_measure(sources, work.edges.pairs, work.edges.count, work.edges.count,
                                   &scratch, work.measures, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(count, TRND_BLOCK, gather_block, &work, context);
    }
    trnd_arena_free(&scratch);
    return ret;
}

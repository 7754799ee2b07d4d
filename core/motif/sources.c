#include "core/motif/sources.h"

#include <cblas.h>

#include "core/base/order.h"
#include "core/measure/kendall.h"
#include "core/measure/rank.h"

enum {
    ROWS_PER_TASK = 16,
    PAIRS_PER_TASK = 1024,
};

int trnd_sources_init(trnd_sources_t *sources, const trnd_study_t *study, const trnd_cast_t *cast,
                      unsigned wanted, trnd_arena_t *arena, trnd_context_t *context)
{
    *sources = (trnd_sources_t){.cast = cast, .wanted = wanted};
    const trnd_matrix_t *means = &sources->means;
    sources->means = trnd_matrix_new(arena, study->operon_count, study->sample_count);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        trnd_context_stage(context, "profiles");
        trnd_study_operon_means(study, &sources->means);
    }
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
    const size_t matrices = trnd_sources_need_genes(wanted) ? 3 : 1;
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
    trnd_source_t measure;
    const trnd_apmi_rows_t *information;
    const trnd_pair_t *pairs;
    trnd_selection_t selection;
    float *values;
} measuring_t;

/* Makes the product of two selected rows their correlation. */
static int standardise(void *shared, size_t first, size_t end, size_t worker,
                       trnd_context_t *context)
{
    (void)worker;
    const measuring_t *work = shared;
    trnd_matrix_t rows = trnd_matrix_rows(&work->selection.rows, first, end - first);
    trnd_arena_t arena = {0};
    const trnd_matrix_t values = trnd_matrix_copy(&arena, &rows);
    uint64_t *scratch = TRND_NEW(&arena, uint64_t, 2 * rows.columns);
    uint32_t *order = TRND_NEW(&arena, uint32_t, rows.columns);
    int ret = trnd_arena_check(&arena, &context->error);
    for (size_t i = 0; ret == TRND_OK && work->measure == TRND_SPEARMAN && i < rows.rows; i++) {
        trnd_order_rising(trnd_matrix_row(&values, i), rows.columns, scratch, order);
        trnd_rank_means(trnd_matrix_row(&values, i), order, rows.columns,
                        trnd_matrix_row(&rows, i));
    }
    trnd_matrix_centre_rows(&rows);
    trnd_matrix_unit_rows(&rows);
    trnd_arena_free(&arena);
    return ret;
}

static int correlate(void *shared, size_t first, size_t end, size_t worker, trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const measuring_t *work = shared;
    const trnd_matrix_t *rows = &work->selection.rows;
    for (size_t i = first; i < end; i++) {
        const trnd_pair_t pair = work->selection.pairs[i];
        work->values[i] = cblas_sdot((int)rows->columns, trnd_matrix_row(rows, pair.first), 1,
                                     trnd_matrix_row(rows, pair.second), 1);
    }
    return TRND_OK;
}

static int inform(void *shared, size_t first, size_t end, size_t worker, trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const measuring_t *work = shared;
    for (size_t i = first; i < end; i++) {
        const trnd_pair_t pair = work->pairs[i];
        work->values[i] =
            trnd_apmi_pair(work->information, pair.first, work->information, pair.second);
    }
    return TRND_OK;
}

int trnd_sources_measure(const trnd_sources_t *sources, trnd_source_t measure,
                         const trnd_pair_t *pairs, size_t count, float *values,
                         trnd_context_t *context)
{
    measuring_t work = {measure, &sources->information, pairs, .values = values};
    if (measure == TRND_INFORMATION) {
        return trnd_parallel_ranges(count, PAIRS_PER_TASK, inform, &work, context);
    }
    trnd_arena_t arena = {0};
    work.selection = trnd_pairs_select(&sources->means, pairs, count, &arena);
    const trnd_matrix_t *rows = &work.selection.rows;
    int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK && measure == TRND_KENDALL) {
        ret = trnd_kendall(rows, work.selection.pairs, count, values, context);
    } else if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(rows->rows, ROWS_PER_TASK, standardise, &work, context);
        if (ret == TRND_OK) {
            ret = trnd_parallel_ranges(count, PAIRS_PER_TASK, correlate, &work, context);
        }
    }
    trnd_arena_free(&arena);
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

static int gather_measures(const trnd_sources_t *sources, size_t nodes,
                           const trnd_question_t *questions, size_t count, trnd_block_t *blocks,
                           trnd_context_t *context)
{
    const size_t each = trnd_pairs_among(nodes);
    trnd_arena_t arena = {0};
    const edges_t edges = find_edges(sources->cast, nodes, questions, count, &arena);
    float *values = TRND_NEW(&arena, float, edges.count);
    int ret = trnd_arena_check(&arena, &context->error);
    for (trnd_source_t measure = 0; ret == TRND_OK && measure < TRND_MEASURES; measure++) {
        if (!trnd_sources_have(sources, measure)) {
            continue;
        }
        ret = trnd_sources_measure(sources, measure, edges.pairs, edges.count, values, context);
        for (size_t i = 0; i < count; i++) {
            for (size_t edge = 0; edge < each; edge++) {
                blocks[i / TRND_BLOCK].values[measure][edge][i % TRND_BLOCK] =
                    values[edges.of_edge[i * each + edge]];
            }
        }
    }
    trnd_arena_free(&arena);
    return ret;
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

int trnd_sources_gather(const trnd_sources_t *sources, trnd_motif_kind_t kind,
                        const trnd_question_t *questions, size_t count, trnd_arena_t *arena,
                        trnd_block_t **blocks, trnd_context_t *context)
{
    const size_t targets = trnd_motif_target_count(kind);
    *blocks = TRND_NEW(arena, trnd_block_t, (count + TRND_BLOCK - 1) / TRND_BLOCK);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK && trnd_sources_need_genes(sources->wanted)) {
        ret = gather_measures(sources, 2 + targets, questions, count, *blocks, context);
    }
    if (ret == TRND_OK && trnd_sources_have(sources, TRND_EVIDENCE)) {
        for (size_t i = 0; i < count; i++) {
            gather_evidence(sources, targets, &questions[i], *blocks + i / TRND_BLOCK,
                            i % TRND_BLOCK);
        }
    }
    return ret;
}

/* The sets p, s, k, pc, skp and all are those of Veiga et al. (2008), who also propose mi: each
 * measure for every two nodes, and then the partial correlation of every two given each other node
 * and given both others. */
#include "core/motif/features.h"

#include <string.h>

#include "core/measure/partial.h"

const char *const trnd_feature_set_names[] = {"regulon", "p",   "s",  "k", "pc",
                                              "skp",     "all", "mi", NULL};

enum {
    PEARSON = 1 << TRND_PEARSON,
    SPEARMAN = 1 << TRND_SPEARMAN,
    KENDALL = 1 << TRND_KENDALL,
    INFORMATION = 1 << TRND_INFORMATION,
    EVIDENCE = ((1 << TRND_REGULON_SMOOTHERS) - 1) << TRND_EVIDENCE,
};

static const struct {
    unsigned measures; /* that are features as they stand */
    bool partial;
    bool regulon;
} recipes[TRND_FEATURE_SETS] = {
    [TRND_FEATURES_REGULON] = {.regulon = true},
    [TRND_FEATURES_P] = {.measures = PEARSON},
    [TRND_FEATURES_S] = {.measures = SPEARMAN},
    [TRND_FEATURES_K] = {.measures = KENDALL},
    [TRND_FEATURES_PC] = {.partial = true},
    [TRND_FEATURES_SKP] = {.measures = PEARSON | SPEARMAN | KENDALL},
    [TRND_FEATURES_ALL] = {.measures = PEARSON | SPEARMAN | KENDALL, .partial = true},
    [TRND_FEATURES_MI] = {.measures = INFORMATION},
};

unsigned trnd_feature_sources(trnd_feature_set_t set)
{
    return recipes[set].measures | (recipes[set].partial ? PEARSON : 0) |
           (recipes[set].regulon ? EVIDENCE : 0);
}

size_t trnd_feature_count(trnd_feature_set_t set, trnd_motif_kind_t kind)
{
    const size_t targets = trnd_motif_target_count(kind);
    const size_t partials = recipes[set].partial ? 2 * targets - 1 : 0;
    const size_t each_edge = (size_t)__builtin_popcount(recipes[set].measures) + partials;
    return trnd_pairs_among(2 + targets) * each_edge +
           (recipes[set].regulon ? targets * (TRND_REGULON_SMOOTHERS + 1) : 0);
}

typedef float row_t[TRND_BLOCK];

TRND_INLINE void hold_still(const float *xy, const float *xz, const float *yz, float *restrict into)
{
#pragma omp simd
    for (size_t i = 0; i < TRND_BLOCK; i++) {
        into[i] = trnd_partial_correlation(xy[i], xz[i], yz[i]);
    }
}

TRND_INLINE void add_partials(const row_t *plain, size_t nodes, row_t *next)
{
    const float *given[4][TRND_MOTIF_EDGES];
    for (size_t y = 1; y < nodes; y++) {
        for (size_t x = 0; x < y; x++) {
            for (size_t z = 0; z < nodes; z++) {
                if (z != x && z != y) {
                    hold_still(plain[trnd_edge(x, y)], plain[trnd_edge(x, z)],
                               plain[trnd_edge(y, z)], *next);
                    given[z][trnd_edge(x, y)] = *next++;
                }
            }
        }
    }
    /* Each edge of four nodes, and the other two. */
    static const uint8_t rests[TRND_MOTIF_EDGES][4] = {{0, 1, 2, 3}, {0, 2, 1, 3}, {1, 2, 0, 3},
                                                       {0, 3, 1, 2}, {1, 3, 0, 2}, {2, 3, 0, 1}};
    for (size_t edge = 0; nodes == 4 && edge < TRND_MOTIF_EDGES; edge++) {
        const uint8_t *node = rests[edge];
        const float *const *first = given[node[3]];
        hold_still(first[edge], first[trnd_edge(node[0], node[2])],
                   first[trnd_edge(node[1], node[2])], *next++);
    }
}

/* For each target: both regulators' evidence by each smoother, then its spread. Of two targets, the
 * one with less evidence comes first, as it is the one that decides. */
TRND_INLINE void add_regulon(const trnd_block_t *block, size_t targets, row_t *restrict rows)
{
    const size_t each = TRND_REGULON_SMOOTHERS + 1;
    row_t lead = {0}; /* of the first target over the second */
    for (size_t target = 0; target < targets; target++) {
        for (size_t smoother = 0; smoother < TRND_REGULON_SMOOTHERS; smoother++) {
            const row_t *evidence = block->values[TRND_EVIDENCE + smoother];
#pragma omp simd
            for (size_t i = 0; i < TRND_BLOCK; i++) {
                const float both =
                    evidence[trnd_edge(0, 2 + target)][i] + evidence[trnd_edge(1, 2 + target)][i];
                rows[target * each + smoother][i] = both;
                lead[i] += target == 0 ? both : -both;
            }
        }
        memcpy(rows[target * each + TRND_REGULON_SMOOTHERS], block->spreads[target], sizeof(row_t));
    }
    for (size_t feature = 0; targets == 2 && feature < each; feature++) {
#pragma omp simd
        for (size_t i = 0; i < TRND_BLOCK; i++) {
            const float first = rows[feature][i];
            const float second = rows[each + feature][i];
            const bool swap = isgreater(lead[i], 0);
            rows[feature][i] = swap ? second : first;
            rows[each + feature][i] = swap ? first : second;
        }
    }
}

TRND_INLINE void make(trnd_feature_set_t set, size_t targets, const trnd_block_t *block,
                      row_t *next)
{
    const size_t edges = trnd_pairs_among(2 + targets);
    for (size_t measure = 0; measure < TRND_MEASURES; measure++) {
        if (recipes[set].measures >> measure & 1) {
            for (size_t edge = 0; edge < edges; edge++) {
                memcpy(next++, block->values[measure][edge], sizeof(row_t));
            }
        }
    }
    if (recipes[set].partial) {
        add_partials(block->values[TRND_PEARSON], 2 + targets, next);
    } else if (recipes[set].regulon) {
        add_regulon(block, targets, next);
    }
}

static void make_portable(trnd_feature_set_t set, size_t targets, const trnd_block_t *block,
                          row_t *rows)
{
    make(set, targets, block, rows);
}

TRND_AVX2 static void make_avx2(trnd_feature_set_t set, size_t targets, const trnd_block_t *block,
                                row_t *rows)
{
    make(set, targets, block, rows);
}

TRND_AVX512 static void make_avx512(trnd_feature_set_t set, size_t targets,
                                    const trnd_block_t *block, row_t *rows)
{
    make(set, targets, block, rows);
}

void trnd_features_make(trnd_feature_set_t set, trnd_motif_kind_t kind, const trnd_block_t *block,
                        trnd_cpu_t level, float *features)
{
    static void (*const makers[TRND_CPU_LEVELS])(trnd_feature_set_t, size_t, const trnd_block_t *,
                                                 row_t *) = {make_portable, make_avx2, make_avx512};
    makers[level](set, trnd_motif_target_count(kind), block, (row_t *)features);
}

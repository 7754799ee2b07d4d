/* Left out on purpose: how many regulators an operon has, and how strongly it is expressed. Both
 * harm the prediction of links that are found later: they detect which genes have been well
 * studied. */
#include "core/infer/ranker/features.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum {
    OWN_REACH = 20,   /* operons on each side of the regulator's gene that count as near */
    TARGET_REACH = 5, /* likewise for a known target */
};

static const float GUESSED_SIGN = 0.7F;

/* A link of unknown sign most likely acts as most of its regulator's links do. */
static void fill_signs(trnd_features_t *features)
{
    const trnd_network_t *network = &features->network;
    for (size_t regulator = 0; regulator < network->regulator_count; regulator++) {
        int64_t balance = 0;
        for (size_t i = network->first[regulator]; i < network->first[regulator + 1]; i++) {
            balance += network->links[i].sign;
        }
        const float guess = balance < 0 ? -GUESSED_SIGN : GUESSED_SIGN;
        for (size_t i = network->first[regulator]; i < network->first[regulator + 1]; i++) {
            const float sign = network->links[i].sign;
            features->signs[i] = sign != 0 ? sign : guess;
        }
    }
}

static void fill_coverage(trnd_features_t *features, const trnd_network_t *over_genes)
{
    const trnd_study_t *study = features->ranker->study;
    const trnd_network_t *network = &features->network;
    for (size_t i = 0; i < over_genes->link_count; i++) {
        const uint32_t operon = study->operon_of[over_genes->links[i].target];
        const trnd_link_t *link =
            trnd_network_find(network, over_genes->links[i].regulator, operon);
        features->coverage[link - network->links] += 1 / (float)study->operons[operon].gene_count;
    }
}

/* An operon's mean says less of a regulator that reaches only part of it, so the kernel's labels
 * are the links' coverage. */
static int predict(trnd_features_t *features, trnd_arena_t *arena, trnd_context_t *context)
{
    const trnd_smoothers_t *smoothers = &features->ranker->smoothers;
    const trnd_network_t *network = &features->network;
    features->kernel = trnd_matrix_new(arena, network->regulator_count, network->target_count);
    features->linear = trnd_matrix_new(arena, network->regulator_count, network->target_count);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_smoother_apply(&smoothers->kernel, network, features->coverage,
                                  &features->kernel, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_smoother_apply(&smoothers->linear, network, features->signs, &features->linear,
                                  context);
    }
    return ret;
}

int trnd_features_init(trnd_features_t *features, const trnd_ranker_t *ranker,
                       const trnd_network_t *network, trnd_arena_t *arena, trnd_context_t *context)
{
    const trnd_study_t *study = ranker->study;
    *features = (trnd_features_t){
        .ranker = ranker,
        .count = ranker->promoters != NULL ? TRND_FEATURES : TRND_FEATURE_PROMOTER,
        .level = trnd_cpu_level(),
        .coverage = TRND_NEW(arena, float, network->link_count),
        .signs = TRND_NEW(arena, float, network->link_count),
    };
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_network_group(network, study->operon_of, study->operon_count, arena,
                                 &features->network, &context->error);
    }
    if (ret == TRND_OK) {
        ret = trnd_partners_init(&features->partners, &features->network, arena, &context->error);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    fill_coverage(features, network);
    fill_signs(features);
    ret = predict(features, arena, context);
    if (ret == TRND_OK && ranker->promoters != NULL) {
        ret = trnd_promoter_evidence_init(&features->promoters, ranker->promoters,
                                          &features->network, arena, context);
    }
    return ret;
}

trnd_sheet_t *trnd_sheets_new(const trnd_features_t *features, size_t count, trnd_arena_t *arena)
{
    const trnd_network_t *network = &features->network;
    trnd_sheet_t *sheets = TRND_NEW(arena, trnd_sheet_t, count);
    for (size_t i = 0; sheets != NULL && i < count; i++) {
        sheets[i] = (trnd_sheet_t){
            .values = trnd_matrix_new(arena, features->count, network->target_count),
            .others = TRND_NEW(arena, float, network->target_count),
            .log_odds = TRND_NEW(arena, float, network->target_count),
            .scratch = TRND_NEW(arena, float, MAX(network->regulator_count, network->target_count)),
        };
    }
    return sheets;
}

float trnd_regulon_scale(float targets)
{
    return logf((targets + 0.5F) / 12.5F) / 1.5F;
}

static float *feature(const trnd_sheet_t *sheet, trnd_feature_t which)
{
    return trnd_matrix_row(&sheet->values, which);
}

/* 0 for a regulon of one operon in 200. */
static float regulon_share(size_t targets, size_t operons)
{
    return logf(200 * ((float)targets + 0.5F) / (float)operons) / 1.5F;
}

static void fill_sizes(const trnd_features_t *features, size_t regulator, trnd_sheet_t *sheet)
{
    const trnd_study_t *study = features->ranker->study;
    const size_t size = trnd_regulon_size(&features->network, regulator);
    const float share = regulon_share(size, study->operon_count);
    for (size_t operon = 0; operon < study->operon_count; operon++) {
        const float length = features->ranker->log_lengths[operon];
        sheet->others[operon] = (float)size;
        feature(sheet, TRND_FEATURE_CONSTANT)[operon] = 1;
        feature(sheet, TRND_FEATURE_REGULON_SHARE)[operon] = share;
        feature(sheet, TRND_FEATURE_OPERON_LENGTH)[operon] = length;
        feature(sheet, TRND_FEATURE_SEVERAL_GENES)[operon] = length > 0 ? 1 : 0;
    }
    for (size_t i = 0; i < size; i++) {
        const uint32_t operon = trnd_regulon(&features->network, regulator)[i].target;
        sheet->others[operon] -= 1;
        feature(sheet, TRND_FEATURE_REGULON_SHARE)[operon] =
            regulon_share(size - 1, study->operon_count);
    }
}

/* `sum` is of the likeness of each of `targets` to each other one. */
static float regulon_unity(float sum, size_t targets)
{
    const float pairs = (float)targets * ((float)targets - 1);
    return trnd_squash(10 * sum / (pairs + 2)) - 1;
}

static void fill_unity(const trnd_features_t *features, size_t regulator, trnd_sheet_t *sheet)
{
    const trnd_matrix_t *white = &features->ranker->smoothers.likeness.matrix;
    const trnd_link_t *regulon = trnd_regulon(&features->network, regulator);
    const size_t size = trnd_regulon_size(&features->network, regulator);
    const int components = (int)white->columns;
    float *total = sheet->scratch; /* there are no more components than operons */
    float sum = 0;
    memset(total, 0, white->columns * sizeof(float));
    for (size_t i = 0; i < size; i++) {
        const float *own = trnd_matrix_row(white, regulon[i].target);
        sum += 2 * cblas_sdot(components, own, 1, total, 1);
        cblas_saxpy(components, 1, own, 1, total, 1);
    }

    float *unities = feature(sheet, TRND_FEATURE_REGULON_UNITY);
    const float unity = regulon_unity(sum, size);
    for (size_t operon = 0; operon < sheet->values.columns; operon++) {
        unities[operon] = unity;
    }
    for (size_t i = 0; i < size; i++) {
        const float *own = trnd_matrix_row(white, regulon[i].target);
        const float to_others =
            cblas_sdot(components, own, 1, total, 1) - cblas_sdot(components, own, 1, own, 1);
        unities[regulon[i].target] = regulon_unity(sum - 2 * to_others, size - 1);
    }
}

TRND_INLINE void fill_regressions(const trnd_features_t *features, size_t regulator,
                                  trnd_sheet_t *sheet)
{
    const trnd_smoothers_t *smoothers = &features->ranker->smoothers;
    const size_t count = sheet->values.columns;
    const float *kernel = trnd_matrix_row(&features->kernel, regulator);
    const float *linear = trnd_matrix_row(&features->linear, regulator);
    const float *others = sheet->others;
    const float *sums = smoothers->kernel.sums;
    const float *kernel_lengths = smoothers->kernel.lengths;
    const float *linear_lengths = smoothers->linear.lengths;
    float *values = sheet->values.values;
    const float each = 1 / (float)count;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const float share = others[i] * each;
        const float excess = kernel[i] - share * sums[i];
        const float kernel_z = trnd_regression_z(excess, kernel_lengths[i], share);
        const float linear_z = fabsf(trnd_regression_z(linear[i], linear_lengths[i], share));
        values[TRND_FEATURE_KERNEL * count + i] = trnd_squash(20 * (share + trnd_hinge(excess)));
        values[TRND_FEATURE_KERNEL_Z * count + i] = trnd_hinge(kernel_z);
        values[TRND_FEATURE_LINEAR_Z * count + i] = linear_z;
        values[TRND_FEATURE_OPPOSED * count + i] =
            1.4F * trnd_hinge(-kernel_z) * trnd_hinge(linear_z - 1);
    }
}

static void regress_portable(const trnd_features_t *features, size_t regulator, trnd_sheet_t *sheet)
{
    fill_regressions(features, regulator, sheet);
}

TRND_AVX2 static void regress_avx2(const trnd_features_t *features, size_t regulator,
                                   trnd_sheet_t *sheet)
{
    fill_regressions(features, regulator, sheet);
}

TRND_AVX512 static void regress_avx512(const trnd_features_t *features, size_t regulator,
                                       trnd_sheet_t *sheet)
{
    fill_regressions(features, regulator, sheet);
}

static void fill_own_likeness(const trnd_features_t *features, size_t regulator,
                              trnd_sheet_t *sheet)
{
    const float *sums = trnd_matrix_row(&features->ranker->own_likeness, regulator);
    const float scale = 4 / (float)MAX(trnd_regulon_size(&features->ranker->coding, regulator), 1);
    for (size_t operon = 0; operon < sheet->values.columns; operon++) {
        feature(sheet, TRND_FEATURE_OWN_LIKENESS)[operon] = scale * fabsf(sums[operon]);
    }
}

static void fill_near_own(const trnd_layout_t *layout, uint32_t own, trnd_sheet_t *sheet)
{
    feature(sheet, TRND_FEATURE_OWN_OPERON)[own] = 4;
    feature(sheet, TRND_FEATURE_OWN_OPERON_Z)[own] = 4 * feature(sheet, TRND_FEATURE_KERNEL_Z)[own];
    for (int steps = -OWN_REACH; steps <= OWN_REACH; steps++) {
        const uint32_t other = trnd_layout_step(layout, own, steps);
        if (other != TRND_NONE && abs(steps) == 1) {
            feature(sheet, TRND_FEATURE_BESIDE_OWN)[other] = 3;
        } else if (other != TRND_NONE && steps != 0) {
            feature(sheet, TRND_FEATURE_NEAR_OWN)[other] = 3 / (float)(abs(steps) - 1);
        }
    }
    if (layout->facing[own] != TRND_NONE) {
        feature(sheet, TRND_FEATURE_FACING_OWN)[layout->facing[own]] = 3;
    }
}

static void fill_near_target(const trnd_layout_t *layout, uint32_t target, trnd_sheet_t *sheet)
{
    for (int steps = -TARGET_REACH; steps <= TARGET_REACH; steps++) {
        const uint32_t other = trnd_layout_step(layout, target, steps);
        if (other != TRND_NONE && steps != 0) {
            feature(sheet, TRND_FEATURE_NEAR_TARGETS)[other] += 1 / (float)abs(steps);
        }
    }
    if (layout->facing[target] != TRND_NONE) {
        feature(sheet, TRND_FEATURE_FACING_TARGET)[layout->facing[target]] = 2;
    }
}

static void fill_places(const trnd_features_t *features, size_t regulator, trnd_sheet_t *sheet)
{
    const trnd_ranker_t *ranker = features->ranker;
    for (size_t i = 0; i < trnd_regulon_size(&ranker->coding, regulator); i++) {
        fill_near_own(&ranker->layout, trnd_regulon(&ranker->coding, regulator)[i].target, sheet);
    }
    for (size_t i = 0; i < trnd_regulon_size(&features->network, regulator); i++) {
        fill_near_target(&ranker->layout, trnd_regulon(&features->network, regulator)[i].target,
                         sheet);
    }
}

void trnd_features_fill(const trnd_features_t *features, size_t regulator, trnd_sheet_t *sheet)
{
    static void (*const regress[TRND_CPU_LEVELS])(const trnd_features_t *, size_t,
                                                  trnd_sheet_t *) = {regress_portable, regress_avx2,
                                                                     regress_avx512};
    memset(sheet->values.values, 0, TRND_FEATURE_PROMOTER * sheet->values.columns * sizeof(float));
    fill_sizes(features, regulator, sheet);
    fill_unity(features, regulator, sheet);
    regress[features->level](features, regulator, sheet);
    fill_own_likeness(features, regulator, sheet);
    fill_places(features, regulator, sheet);
    trnd_partners_lift(&features->partners, regulator, sheet->scratch,
                       feature(sheet, TRND_FEATURE_PARTNERS));
    if (features->ranker->promoters != NULL) {
        trnd_promoter_evidence_fill(&features->promoters, regulator,
                                    feature(sheet, TRND_FEATURE_PROMOTER));
    }
}

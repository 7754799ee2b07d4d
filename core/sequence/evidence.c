/* Of the features, only two are kept for every pair. The rest follow from those, or from the
 * network, when a regulator's are asked for. */
#include "core/sequence/evidence.h"

#include <math.h>
#include <string.h>

static const float AT_SCALE = 10;

struct trnd_promoter_index {
    trnd_discovery_t discovery;
    trnd_matrix_t spectra;
    float *at_shares;      /* by operon, as a feature */
    uint32_t *own_operons; /* by regulator: the one that codes for it, or TRND_NONE */
};

static void measure_at_shares(const trnd_index_t *index, float *shares)
{
    const float usual = (float)(2 * index->promoters.background[0]);
    for (size_t p = 0; p < index->promoters.count; p++) {
        const uint8_t *middles = trnd_promoter_bases(&index->promoters, p) + TRND_WINDOW / 2;
        const float *chances = trnd_matrix_row(&index->chances, p);
        for (size_t w = 0; w < TRND_WINDOWS; w++) {
            shares[p] +=
                AT_SCALE * chances[w] * ((float)(middles[w] == 0 || middles[w] == 3) - usual);
        }
    }
}

/* Unmeasured genes, which the study lacks, also lead operons and lie beside promoters. */
static int index_whole_genome(trnd_discovery_t *discovery, const trnd_study_t *study,
                              trnd_arena_t *arena, trnd_report_t *report, trnd_context_t *context)
{
    const trnd_study_inputs_t inputs = {.operons = study->inputs.operons,
                                        .genes = study->inputs.genes,
                                        .genome = study->inputs.genome};
    trnd_study_t whole = {0};
    trnd_report_t unused = {0};
    trnd_genome_t genome;
    int ret = trnd_study_match(&whole, &inputs, &unused, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_genome_init(&genome, &whole, TRND_TOPOLOGY_AUTO, arena, report, &context->error);
    }
    if (ret == TRND_OK) {
        ret = trnd_discovery_init(discovery, &genome, study, arena, context);
    }
    trnd_report_free(&unused);
    trnd_study_free(&whole);
    return ret;
}

int trnd_promoter_index_new(const trnd_study_t *study, trnd_arena_t *arena,
                            const trnd_promoter_index_t **index, trnd_report_t *report,
                            trnd_context_t *context)
{
    trnd_promoter_index_t *made = TRND_NEW(arena, trnd_promoter_index_t, 1);
    float *at_shares = TRND_NEW(arena, float, study->operon_count);
    uint32_t *own_operons = TRND_NEW(arena, uint32_t, study->regulator_count);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        *made = (trnd_promoter_index_t){.at_shares = at_shares, .own_operons = own_operons};
        ret = index_whole_genome(&made->discovery, study, arena, report, context);
    }
    if (ret == TRND_OK) {
        measure_at_shares(&made->discovery.index, at_shares);
        for (size_t r = 0; r < study->regulator_count; r++) {
            own_operons[r] = trnd_regulator_operon(study, r);
        }
        trnd_report_count(report, "promoters.count", made->discovery.index.first[TRND_FOLDS]);
        ret = trnd_spectra_init(&made->spectra, &made->discovery.index, arena, &context->error);
    }
    *index = made;
    return ret;
}

int trnd_promoter_evidence_init(trnd_promoter_evidence_t *evidence,
                                const trnd_promoter_index_t *index, const trnd_network_t *network,
                                trnd_arena_t *arena, trnd_context_t *context)
{
    *evidence = (trnd_promoter_evidence_t){.index = index, .network = *network};
    const int ret = trnd_crossfit_init(&evidence->crossfit, &index->discovery, network,
                                       index->own_operons, arena, context);
    return ret == TRND_OK ? trnd_spectra_compare(&index->spectra, &index->discovery.index, network,
                                                 arena, &evidence->words, context)
                          : ret;
}

/* A shared promoter is the more telling, the fewer targets the regulator has outside its fold. */
static void mark_shared(const trnd_promoter_evidence_t *evidence, size_t regulator, float *shared)
{
    const trnd_index_t *index = &evidence->index->discovery.index;
    const float *outside = trnd_matrix_row(&evidence->crossfit.members, regulator);
    memset(shared, 0, index->promoters.count * sizeof(float));
    for (size_t i = 0; i < trnd_regulon_size(&evidence->network, regulator); i++) {
        const uint32_t target = trnd_regulon(&evidence->network, regulator)[i].target;
        for (uint32_t other = index->next_at_locus[target]; other != target;
             other = index->next_at_locus[other]) {
            shared[other] =
                log2f(2 * TRND_MOST_MEMBERS / (outside[trnd_index_fold(index, other)] + 1)) / 4;
        }
    }
}

void trnd_promoter_evidence_fill(const trnd_promoter_evidence_t *evidence, size_t regulator,
                                 float *rows)
{
    const trnd_index_t *index = &evidence->index->discovery.index;
    const size_t count = index->promoters.count;
    const float *matches = trnd_matrix_row(&evidence->crossfit.matches, regulator);
    const float *match_trusts = trnd_matrix_row(&evidence->crossfit.trusts, regulator);
    const float *words = trnd_matrix_row(&evidence->words.likeness, regulator);
    const float *word_trusts = trnd_matrix_row(&evidence->words.trusts, regulator);
    for (size_t p = 0; p < count; p++) {
        const size_t fold = trnd_index_fold(index, p);
        const float trusted = matches[p] * match_trusts[fold];
        rows[TRND_PROMOTER_TRUSTED_MATCH * count + p] = trusted;
        rows[TRND_PROMOTER_STRONG_MATCH * count + p] = trusted * trusted / 2;
        rows[TRND_PROMOTER_TRUSTED_WORDS * count + p] = words[p] * word_trusts[fold];
    }
    memcpy(rows + TRND_PROMOTER_MATCH * count, matches, count * sizeof(float));
    memcpy(rows + TRND_PROMOTER_WORDS * count, words, count * sizeof(float));
    memcpy(rows + TRND_PROMOTER_AT_SHARE * count, evidence->index->at_shares,
           count * sizeof(float));
    mark_shared(evidence, regulator, rows + TRND_PROMOTER_SHARED * count);
}

void trnd_promoter_evidence_sites(const trnd_promoter_evidence_t *evidence, size_t regulator,
                                  const uint32_t *operons, size_t count, trnd_site_t *sites)
{
    const trnd_index_t *index = &evidence->index->discovery.index;
    const trnd_pattern_t *pattern = &evidence->crossfit.patterns[regulator];
    double p[TRND_WINDOW * UINT8_MAX + 1];
    size_t known = 0; /* how many of those are set */
    for (size_t i = 0; i < count; i++) {
        if (pattern->width == 0 || !trnd_index_shows(index, operons[i], 0)) {
            sites[i] = (trnd_site_t){0};
            continue;
        }
        const trnd_match_t match = trnd_search_best(pattern, &index->promoters, operons[i]);
        if (match.cost >= known) {
            known = MIN(2 * (size_t)match.cost + 1, G_N_ELEMENTS(p));
            trnd_pattern_p_values(pattern, known - 1, p);
        }
        sites[i] = trnd_match_describe(&match, pattern, &index->promoters, p);
    }
}

void trnd_promoter_evidence_tabulate(const trnd_promoter_evidence_t *evidence, size_t regulator,
                                     const char *name, trnd_table_t *table)
{
    trnd_pattern_tabulate(&evidence->crossfit.patterns[regulator], name, table);
}

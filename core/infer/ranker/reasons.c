#include "core/infer/ranker/reasons.h"

#include "core/infer/ranker/sign.h"

typedef struct {
    const trnd_ranking_t *ranking;
    trnd_shortlist_t *list;
    trnd_reason_t *reasons;
    trnd_network_t places; /* from each regulator to its links' places in the list */
    uint32_t *operons;     /* for each of those */
    trnd_likes_t *likes;   /* likewise */
    trnd_site_t *sites;    /* likewise */
    trnd_signs_t signs;
} explaining_t;

static void explain_operon(const trnd_ranking_t *ranking, const trnd_sheet_t *sheet,
                           const float *typical, size_t operon, trnd_reason_t *reason)
{
    trnd_model_explain(&ranking->model, sheet, typical, operon, reason->bits);
    reason->bits[TRND_SOURCE_REGULON_SIZE] -= ranking->base_log_odds;
    for (size_t source = 0; source < TRND_SOURCES; source++) {
        reason->bits[source] /= (float)G_LN2;
    }
}

/* The step from the operon to the gene is put down to the operon. */
static void explain_gene(const trnd_ranking_t *ranking, const trnd_sheet_t *sheet,
                         const trnd_prediction_t *link, trnd_reason_t *reason)
{
    float rest = trnd_ranking_bits(ranking, sheet, link->regulator, link->target);
    for (size_t source = 0; source < TRND_SOURCES; source++) {
        rest -= reason->bits[source];
    }
    reason->bits[TRND_SOURCE_OPERON] += rest;
}

static void mean_features(const trnd_sheet_t *sheet, float means[TRND_FEATURES])
{
    for (size_t feature = 0; feature < sheet->values.rows; feature++) {
        const float *values = trnd_matrix_row(&sheet->values, feature);
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t operon = 0; operon < sheet->values.columns; operon++) {
            sum += values[operon];
        }
        means[feature] = (float)(sum / (double)sheet->values.columns);
    }
}

static int explain_regulator(void *shared, size_t regulator, size_t worker, trnd_context_t *context)
{
    const explaining_t *explaining = shared;
    const trnd_ranking_t *ranking = explaining->ranking;
    const size_t count = trnd_regulon_size(&explaining->places, regulator);
    if (count == 0) {
        return TRND_OK;
    }
    const size_t first = explaining->places.first[regulator];
    const int ret = trnd_likes_find(ranking, regulator, explaining->operons + first, count,
                                    explaining->likes + first, &context->error);
    if (ret != TRND_OK) {
        return ret;
    }
    if (ranking->features.ranker->promoters != NULL) {
        trnd_promoter_evidence_sites(&ranking->features.promoters, regulator,
                                     explaining->operons + first, count, explaining->sites + first);
    }
    trnd_sheet_t *sheet = &ranking->sheets[worker];
    float typical[TRND_FEATURES];
    trnd_model_apply(&ranking->model, &ranking->features, regulator, sheet);
    mean_features(sheet, typical);

    for (size_t i = first; i < first + count; i++) {
        const size_t place = explaining->places.links[i].target;
        trnd_prediction_t *link = &explaining->list->links[place];
        const size_t operon = explaining->operons[i];
        explaining->reasons[place].likes = explaining->likes[i];
        explaining->reasons[place].site = explaining->sites[i];
        explain_operon(ranking, sheet, typical, operon, &explaining->reasons[place]);
        explain_gene(ranking, sheet, link, &explaining->reasons[place]);

        const trnd_link_t *known = trnd_ranking_operon_link(ranking, regulator, link->target);
        link->by_operon =
            known != NULL && !trnd_network_find(ranking->network, regulator, link->target);
        link->sign = trnd_signs_predict(&explaining->signs, regulator, operon);
    }
    return TRND_OK;
}

int trnd_ranking_explain(const trnd_ranking_t *ranking, trnd_shortlist_t *list,
                         trnd_reason_t *reasons, trnd_context_t *context)
{
    const trnd_features_t *features = &ranking->features;
    const trnd_network_t *network = &features->network;
    trnd_arena_t arena = {0};
    explaining_t explaining = {
        ranking,
        list,
        reasons,
        .operons = TRND_NEW(&arena, uint32_t, list->count),
        .likes = TRND_NEW(&arena, trnd_likes_t, list->count),
        .sites = TRND_NEW(&arena, trnd_site_t, list->count),
    };
    trnd_link_t *places = TRND_NEW(&arena, trnd_link_t, list->count);
    int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK) {
        for (uint32_t place = 0; place < list->count; place++) {
            places[place] = (trnd_link_t){list->links[place].regulator, .target = place};
        }
        ret = trnd_network_init(&explaining.places, network->regulator_count, list->count, places,
                                list->count, &arena, &context->error);
    }
    for (size_t i = 0; ret == TRND_OK && i < list->count; i++) {
        explaining.operons[i] =
            features->ranker->study->operon_of[list->links[places[i].target].target];
    }
    if (ret == TRND_OK) {
        ret = trnd_signs_init(&explaining.signs, features, &arena, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_for(network->regulator_count, explain_regulator, &explaining, context);
    }
    trnd_arena_free(&arena);
    return ret;
}

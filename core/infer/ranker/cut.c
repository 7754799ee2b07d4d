#include "core/infer/ranker/cut.h"

int trnd_ranking_cut(const trnd_ranking_t *ranking, trnd_quota_t quota, trnd_shortlist_t *list,
                     trnd_error_t *error)
{
    const trnd_network_t *network = ranking->network;
    trnd_arena_t arena = {0};
    /* The discoveries so far */
    size_t in_all = 0;
    size_t *by_regulator = TRND_NEW(&arena, size_t, network->regulator_count);
    size_t *by_gene = TRND_NEW(&arena, size_t, network->target_count);
    const int ret = trnd_arena_check(&arena, error);
    size_t kept = 0;
    for (size_t place = 0; ret == TRND_OK && place < list->count; place++) {
        const trnd_prediction_t link = list->links[place];
        bool keeps = trnd_ranking_passes(ranking, link.regulator, link.score) ||
                     in_all < quota.in_all || by_regulator[link.regulator] < quota.by_regulator ||
                     by_gene[link.target] < quota.by_gene;
        if (trnd_is_discovery(ranking, &link)) {
            in_all++;
            by_regulator[link.regulator]++;
            by_gene[link.target]++;
        } else if (quota.known) {
            keeps |= trnd_network_find(network, link.regulator, link.target) != NULL;
        }
        if (keeps) {
            list->links[kept++] = link;
        }
    }
    list->count = kept;
    trnd_arena_free(&arena);
    return ret;
}

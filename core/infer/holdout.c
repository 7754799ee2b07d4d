#include "core/infer/holdout.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/base/random.h"

/* Links each regulator to every gene of the operons that hold one of its targets. */
static int add_operon_mates(const trnd_study_t *study, const trnd_network_t *network,
                            trnd_arena_t *arena, trnd_network_t *wider, trnd_error_t *error)
{
    trnd_network_t pairs;
    int ret =
        trnd_network_group(network, study->operon_of, study->operon_count, arena, &pairs, error);
    if (ret != TRND_OK) {
        return ret;
    }
    size_t count = 0;
    for (size_t i = 0; i < pairs.link_count; i++) {
        count += study->operons[pairs.links[i].target].gene_count;
    }
    trnd_link_t *links = TRND_NEW(arena, trnd_link_t, count);
    for (size_t i = 0, added = 0; links != NULL && i < pairs.link_count; i++) {
        const trnd_operon_t *operon = &study->operons[pairs.links[i].target];
        for (size_t j = 0; j < operon->gene_count; j++) {
            links[added] = pairs.links[i];
            links[added++].target = operon->genes[j];
        }
    }
    return trnd_network_init(wider, study->regulator_count, study->gene_count, links, count, arena,
                             error);
}

int trnd_holdout_init(trnd_holdout_t *holdout, const trnd_study_t *study, bool whole_operons,
                      const trnd_network_t *known, const trnd_network_t *truth, trnd_arena_t *arena,
                      trnd_error_t *error)
{
    *holdout = (trnd_holdout_t){.known = *known, .excluded = *known};
    trnd_link_t *links = TRND_NEW(arena, trnd_link_t, truth->link_count);
    int ret = trnd_arena_check(arena, error);
    if (ret == TRND_OK && whole_operons) {
        ret = add_operon_mates(study, known, arena, &holdout->excluded, error);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    size_t count = 0;
    for (size_t i = 0; i < truth->link_count; i++) {
        const trnd_link_t link = truth->links[i];
        if (trnd_holdout_counts(holdout, link.regulator) &&
            trnd_network_find(&holdout->excluded, link.regulator, link.target) == NULL) {
            links[count++] = link;
        }
    }
    return trnd_network_init(&holdout->hidden, study->regulator_count, study->gene_count, links,
                             count, arena, error);
}

int trnd_holdout_draw(trnd_holdout_t *holdout, const trnd_study_t *study, bool whole_operons,
                      double share, uint64_t seed, trnd_arena_t *arena, trnd_error_t *error)
{
    const trnd_network_t *network = &study->network;
    trnd_network_t units = *network;
    bool *hidden = TRND_NEW(arena, bool, network->link_count);
    trnd_link_t *links = TRND_NEW(arena, trnd_link_t, network->link_count);
    gsl_rng *random = trnd_random_new(arena, seed, 0);
    int ret = trnd_arena_check(arena, error);
    if (ret == TRND_OK && whole_operons) {
        ret = trnd_network_group(network, study->operon_of, study->operon_count, arena, &units,
                                 error);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    for (size_t i = 0; i < units.link_count; i++) {
        hidden[i] = (double)i < round(share * (double)units.link_count);
    }
    if (units.link_count > 0) {
        gsl_ran_shuffle(random, hidden, units.link_count, sizeof *hidden);
    }

    size_t count = 0;
    for (size_t i = 0; i < network->link_count; i++) {
        const trnd_link_t link = network->links[i];
        const size_t unit = whole_operons ? study->operon_of[link.target] : link.target;
        if (!hidden[trnd_network_find(&units, link.regulator, unit) - units.links]) {
            links[count++] = link;
        }
    }
    trnd_network_t known;
    ret = trnd_network_init(&known, study->regulator_count, study->gene_count, links, count, arena,
                            error);
    return ret == TRND_OK
               ? trnd_holdout_init(holdout, study, whole_operons, &known, network, arena, error)
               : ret;
}

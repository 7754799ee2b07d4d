#include "core/infer/own_genes.h"

int trnd_own_genes(const trnd_study_t *study, trnd_arena_t *arena, trnd_network_t *network,
                   trnd_error_t *error)
{
    size_t count = 0;
    for (size_t r = 0; r < study->regulator_count; r++) {
        count += study->regulators[r].gene_count;
    }
    trnd_link_t *links = TRND_NEW(arena, trnd_link_t, count);
    for (uint32_t r = 0, next = 0; links != NULL && r < study->regulator_count; r++) {
        for (size_t i = 0; i < study->regulators[r].gene_count; i++) {
            links[next++] = (trnd_link_t){.regulator = r, .target = study->regulators[r].genes[i]};
        }
    }
    return trnd_network_init(network, study->regulator_count, study->gene_count, links, count,
                             arena, error);
}

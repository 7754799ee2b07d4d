#include <cblas.h>

#include "core/activity/model.h"

int trnd_own_expression(const trnd_matrix_t *expression, const trnd_network_t *network,
                        trnd_arena_t *arena, trnd_activities_t *activities, trnd_context_t *context)
{
    size_t *no_links = TRND_NEW(arena, size_t, network->regulator_count + 1);
    const int ret =
        trnd_activities_init(activities, network, expression->columns, arena, &context->error);
    if (ret != TRND_OK) {
        return ret;
    }
    activities->network =
        (trnd_network_t){network->regulator_count, network->target_count, .first = no_links};
    for (size_t i = 0; i < network->link_count; i++) {
        const trnd_link_t *gene = &network->links[i];
        const uint32_t row = activities->row_of[gene->regulator];
        cblas_saxpy((int)expression->columns,
                    1 / (float)trnd_regulon_size(network, gene->regulator),
                    trnd_matrix_row(expression, gene->target), 1,
                    trnd_matrix_row(&activities->values, row), 1);
        activities->directed[row] = true;
    }
    trnd_matrix_centre_rows(&activities->values);
    return TRND_OK;
}

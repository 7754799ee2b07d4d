#include "core/activity/model.h"

int trnd_activities_init(trnd_activities_t *activities, const trnd_network_t *network,
                         size_t samples, trnd_arena_t *arena, trnd_error_t *error)
{
    size_t rows = 0;
    for (size_t regulator = 0; regulator < network->regulator_count; regulator++) {
        rows += trnd_regulon_size(network, regulator) > 0;
    }
    *activities = (trnd_activities_t){
        .values = trnd_matrix_new(arena, rows, samples),
        .regulator_of = TRND_NEW(arena, uint32_t, rows),
        .row_of = TRND_NEW(arena, uint32_t, network->regulator_count),
        .directed = TRND_NEW(arena, bool, rows),
    };
    const int ret = trnd_arena_check(arena, error);
    for (uint32_t r = 0, row = 0; ret == TRND_OK && r < network->regulator_count; r++) {
        activities->row_of[r] = TRND_NONE;
        if (trnd_regulon_size(network, r) > 0) {
            activities->regulator_of[row] = r;
            activities->row_of[r] = row++;
        }
    }
    return ret;
}

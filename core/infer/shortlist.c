#include "core/infer/shortlist.h"

#include <stdlib.h>

#include "core/base/order.h"

size_t trnd_scores_count(const trnd_scores_t *scores)
{
    size_t count = 0;
    for (size_t i = 0; i < scores->values.rows * scores->values.columns; i++) {
        count += scores->values.values[i] != TRND_UNSCORED;
    }
    return count;
}

int trnd_shortlist_best(const trnd_study_t *study, const trnd_scores_t *scores, size_t size,
                        trnd_arena_t *arena, trnd_shortlist_t *list, trnd_error_t *error)
{
    const trnd_matrix_t *values = &scores->values;
    const size_t count = MIN(size, values->rows * values->columns);
    *list = (trnd_shortlist_t){.links = TRND_NEW(arena, trnd_prediction_t, count)};
    uint32_t *best = TRND_NEW(arena, uint32_t, count);
    uint32_t *regulator_of = TRND_NEW(arena, uint32_t, values->rows);
    int ret = trnd_arena_check(arena, error);
    if (ret == TRND_OK) {
        ret = trnd_order_best(values->values, values->rows * values->columns, count, best, error);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    for (uint32_t regulator = 0; regulator < study->regulator_count; regulator++) {
        if (scores->row_of[regulator] != TRND_NONE) {
            regulator_of[scores->row_of[regulator]] = regulator;
        }
    }
    for (const uint32_t *pair = best; pair < best + count && values->values[*pair] != TRND_UNSCORED;
         pair++) {
        list->links[list->count++] = (trnd_prediction_t){
            .regulator = regulator_of[*pair / values->columns],
            .target = (uint32_t)(*pair % values->columns),
            .score = values->values[*pair],
        };
    }
    return TRND_OK;
}

static int compare_predictions(const void *left, const void *right)
{
    const trnd_prediction_t *a = left;
    const trnd_prediction_t *b = right;
    if (a->score != b->score) {
        return a->score > b->score ? -1 : 1;
    }
    if (a->regulator != b->regulator) {
        return a->regulator < b->regulator ? -1 : 1;
    }
    return (a->target > b->target) - (a->target < b->target);
}

/* What the operon step knows of a pair. */
enum {
    LISTED = 1,
    OPERON_DONE = 2, /* on the first gene of an operon */
};

static void add_mates(const trnd_study_t *study, const trnd_scores_t *scores,
                      const trnd_prediction_t *link, uint8_t *marks, trnd_shortlist_t *list)
{
    const trnd_operon_t *operon = &study->operons[study->operon_of[link->target]];
    const size_t row = scores->row_of[link->regulator] * study->gene_count;
    if (marks[row + operon->genes[0]] & OPERON_DONE) {
        return;
    }
    marks[row + operon->genes[0]] |= OPERON_DONE;
    for (const uint32_t *gene = operon->genes; gene < operon->genes + operon->gene_count; gene++) {
        const float score = scores->values.values[row + *gene];
        if (!(marks[row + *gene] & LISTED) && score != TRND_UNSCORED) {
            list->links[list->count++] =
                (trnd_prediction_t){link->regulator, *gene, score, .by_operon = true};
        }
    }
}

int trnd_shortlist_add_operons(const trnd_study_t *study, const trnd_scores_t *scores,
                               trnd_arena_t *arena, trnd_shortlist_t *list, trnd_error_t *error)
{
    const trnd_shortlist_t scored = *list;
    const size_t pairs = scores->values.rows * study->gene_count;
    size_t room = 0;
    for (size_t i = 0; i < scored.count; i++) {
        room += study->operons[study->operon_of[scored.links[i].target]].gene_count;
    }
    uint8_t *marks = TRND_NEW(arena, uint8_t, pairs);
    trnd_prediction_t *links = TRND_NEW(arena, trnd_prediction_t, MIN(room, pairs));
    const int ret = trnd_arena_check(arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    list->links = links;
    for (size_t i = 0; i < scored.count; i++) {
        links[i] = scored.links[i];
        marks[scores->row_of[links[i].regulator] * study->gene_count + links[i].target] = LISTED;
    }
    for (size_t i = 0; i < scored.count; i++) {
        add_mates(study, scores, &scored.links[i], marks, list);
    }
    qsort(links, list->count, sizeof *links, compare_predictions);
    return TRND_OK;
}

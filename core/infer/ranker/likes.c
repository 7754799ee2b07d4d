#include "core/infer/ranker/likes.h"

enum {
    BLOCK_ROWS = 64
};

/* A little more than the best of so many unrelated operons would reach by chance. */
static float least_likeness(size_t operons, size_t components)
{
    return fminf((1 + sqrtf(2 * logf((float)operons + 1))) / sqrtf((float)components + 1), 0.8F);
}

static uint32_t first_known_gene(const trnd_ranking_t *ranking, size_t regulator, size_t operon)
{
    const uint32_t *gene = ranking->features.ranker->study->operons[operon].genes;
    while (trnd_network_find(ranking->network, regulator, *gene) == NULL) {
        gene++;
    }
    return *gene;
}

/* `correlations` are the operon's with each of the regulator's. */
static trnd_likes_t pick_likes(const trnd_ranking_t *ranking, size_t regulator, size_t operon,
                               const float *correlations, float least)
{
    const trnd_network_t *network = &ranking->features.network;
    const trnd_link_t *regulon = trnd_regulon(network, regulator);
    trnd_likes_t likes = {0};
    size_t best[TRND_MOST_LIKES + 1];
    for (size_t i = 0; i < trnd_regulon_size(network, regulator); i++) {
        const float strength = fabsf(correlations[i]);
        if (strength < least || regulon[i].target == operon) {
            continue;
        }
        size_t place = likes.count;
        for (; place > 0 && fabsf(correlations[best[place - 1]]) < strength; place--) {
            best[place] = best[place - 1];
        }
        best[place] = i;
        likes.count = MIN(likes.count + 1, TRND_MOST_LIKES);
    }
    for (size_t i = 0; i < likes.count; i++) {
        likes.genes[i] = first_known_gene(ranking, regulator, regulon[best[i]].target);
    }
    return likes;
}

static void copy_row(const trnd_matrix_t *source, size_t from, trnd_matrix_t *copies, size_t to)
{
    memcpy(trnd_matrix_row(copies, to), trnd_matrix_row(source, from),
           source->columns * sizeof(float));
}

int trnd_likes_find(const trnd_ranking_t *ranking, size_t regulator, const uint32_t *operons,
                    size_t count, trnd_likes_t *likes, trnd_error_t *error)
{
    const trnd_network_t *network = &ranking->features.network;
    const trnd_matrix_t *white = &ranking->features.ranker->smoothers.likeness.matrix;
    const size_t size = trnd_regulon_size(network, regulator);
    const float least = least_likeness(size, white->columns);
    trnd_arena_t arena = {0};
    trnd_matrix_t targets = trnd_matrix_new(&arena, size, white->columns);
    trnd_matrix_t block = trnd_matrix_new(&arena, MIN(count, BLOCK_ROWS), white->columns);
    trnd_matrix_t correlations = trnd_matrix_new(&arena, block.rows, size);
    const int ret = trnd_arena_check(&arena, error);
    for (size_t i = 0; ret == TRND_OK && i < size; i++) {
        copy_row(white, trnd_regulon(network, regulator)[i].target, &targets, i);
    }
    for (size_t first = 0; ret == TRND_OK && first < count; first += BLOCK_ROWS) {
        block.rows = correlations.rows = MIN(count - first, BLOCK_ROWS);
        for (size_t i = 0; i < block.rows; i++) {
            copy_row(white, operons[first + i], &block, i);
        }
        trnd_matrix_multiply_rows(&block, &targets, &correlations);
        for (size_t i = 0; i < block.rows; i++) {
            likes[first + i] = pick_likes(ranking, regulator, operons[first + i],
                                          trnd_matrix_row(&correlations, i), least);
        }
    }
    trnd_arena_free(&arena);
    return ret;
}

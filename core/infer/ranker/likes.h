/* The known targets that a gene behaves like. */
#ifndef TRND_INFER_RANKER_LIKES_H
#define TRND_INFER_RANKER_LIKES_H

#include "core/infer/ranker/ranking.h"

enum {
    TRND_MOST_LIKES = 3
};

/* Known targets in other operons, one for each, that the gene's operon follows or opposes beyond
 * chance: the most alike first. */
typedef struct {
    size_t count;
    uint32_t genes[TRND_MOST_LIKES];
} trnd_likes_t;

/* Fills likes[i] for operons[i], among one regulator's targets. */
TRND_MUST_USE int trnd_likes_find(const trnd_ranking_t *ranking, size_t regulator,
                                  const uint32_t *operons, size_t count, trnd_likes_t *likes,
                                  trnd_error_t *error);

#endif

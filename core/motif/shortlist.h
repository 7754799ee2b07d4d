/* The best few of a stream of candidates, in memory that does not grow with the stream. */
#ifndef TRND_MOTIF_SHORTLIST_H
#define TRND_MOTIF_SHORTLIST_H

#include "core/motif/graph.h"

typedef struct {
    trnd_motif_t motif;
    float output;
} trnd_candidate_t;

/* A view: an arena owns the array. What it keeps does not depend on the order of the offers. */
typedef struct {
    size_t most;
    size_t count;
    trnd_candidate_t *heap; /* the worst first */
} trnd_shortlist_t;

/* `most` is at least 1. Check the arena before use. */
trnd_shortlist_t trnd_shortlist_new(trnd_arena_t *arena, size_t most);

/* A quick test: an output above this need not be offered. */
static inline float trnd_shortlist_bar(const trnd_shortlist_t *list)
{
    return list->count < list->most ? 1 : list->heap[0].output;
}

/* A lower output is better; of equal ones, the lower targets and then regulators. */
void trnd_shortlist_offer(trnd_shortlist_t *list, const trnd_candidate_t *candidate);

/* Sorts `heap`, best first. Nothing may be offered after that. */
void trnd_shortlist_close(trnd_shortlist_t *list);

#endif

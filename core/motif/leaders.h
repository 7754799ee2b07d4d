/* The best few of a stream of candidates, in memory that does not grow with the stream. */
#ifndef TRND_MOTIF_LEADERS_H
#define TRND_MOTIF_LEADERS_H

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
} trnd_leaders_t;

/* `most` is at least 1. Check the arena before use. */
trnd_leaders_t trnd_leaders_new(trnd_arena_t *arena, size_t most);

/* A quick test: an output above this need not be offered. */
static inline float trnd_leaders_bar(const trnd_leaders_t *leaders)
{
    return leaders->count < leaders->most ? 1 : leaders->heap[0].output;
}

/* A lower output is better; of equal ones, the lower targets and then regulators. */
void trnd_leaders_offer(trnd_leaders_t *leaders, const trnd_candidate_t *candidate);

/* Sorts `heap`, best first. Nothing may be offered after that. */
void trnd_leaders_close(trnd_leaders_t *leaders);

#endif

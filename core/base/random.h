/* Random numbers that depend on the seed and the task, never on the thread that runs it. */
#ifndef TRND_BASE_RANDOM_H
#define TRND_BASE_RANDOM_H

#include <gsl/gsl_rng.h>
#include <stdint.h>

#include "core/base/arena.h"

/* A well-mixed hash of two numbers: a random draw that needs no state, or a seed for a sub-task. */
static inline uint64_t trnd_random_mix(uint64_t seed, uint64_t stream)
{
    /* SplitMix64's finaliser (Steele, Lea and Flood 2014), once for each argument. */
    uint64_t state = 0;
    for (int round = 0; round < 2; round++) {
        state += (round == 0 ? seed : stream) + 0x9e3779b97f4a7c15U;
        state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9U;
        state = (state ^ (state >> 27)) * 0x94d049bb133111ebU;
        state ^= state >> 31;
    }
    return state;
}

/* A GSL generator for the task numbered `stream`. The arena owns it; check the arena before use. */
gsl_rng *trnd_random_new(trnd_arena_t *arena, uint64_t seed, uint64_t stream);

/* Starts a generator again, for another task. */
void trnd_random_restart(gsl_rng *random, uint64_t seed, uint64_t stream);

#endif

#include "core/base/random.h"

gsl_rng *trnd_random_new(trnd_arena_t *arena, uint64_t seed, uint64_t stream)
{
    /* Tausworthe's generator is GSL's fastest good one, and the cheapest to seed. */
    gsl_rng *random = TRND_NEW(arena, gsl_rng, 1);
    void *state = trnd_arena_alloc(arena, 1, gsl_rng_taus2->size);
    if (arena->failed) {
        return NULL;
    }
    *random = (gsl_rng){.type = gsl_rng_taus2, .state = state};
    trnd_random_restart(random, seed, stream);
    return random;
}

void trnd_random_restart(gsl_rng *random, uint64_t seed, uint64_t stream)
{
    gsl_rng_set(random, (uint32_t)trnd_random_mix(seed, stream));
}

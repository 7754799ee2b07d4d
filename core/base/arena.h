/* Blocks of memory that are freed together.
 *
 * A function or a struct takes all its arrays from one arena, checks once, and frees once:
 *
 *     trnd_arena_t arena = {0};
 *     float *sums = TRND_NEW(&arena, float, rows);
 *     size_t *order = TRND_NEW(&arena, size_t, rows);
 *     int ret = trnd_arena_check(&arena, error);
 *     ...
 *     trnd_arena_free(&arena);
 *
 * Sizes come from users' files, so running out is an error to report, never an abort.
 */
#ifndef TRND_BASE_ARENA_H
#define TRND_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

#include "core/base/error.h"

/* Empty when zeroed. Not to be shared between threads. */
typedef struct {
    struct trnd_block *newest;
    bool failed;
} trnd_arena_t;

/* Zeroed and aligned to a cache line. If memory runs out: NULL, and the arena has failed. */
void *trnd_arena_alloc(trnd_arena_t *arena, size_t count, size_t size);
#define TRND_NEW(arena, type, count) ((type *)trnd_arena_alloc(arena, count, sizeof(type)))

/* Frees every block and leaves the arena empty. */
void trnd_arena_free(trnd_arena_t *arena);

static inline TRND_MUST_USE int trnd_arena_check(const trnd_arena_t *arena, trnd_error_t *error)
{
    return arena->failed ? TRND_FAIL_MEMORY(error) : TRND_OK;
}

#endif

#include "core/base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    CACHE_LINE = 64,
    PAGE = 4 << 10,
    HUGE_PAGE = 2 << 20,
};

/* The start of each allocation. Its payload begins at the next cache line. */
struct trnd_block {
    struct trnd_block *older;
};

static char *next_multiple(void *address, size_t step)
{
    return (char *)address + step - (uintptr_t)address % step;
}

static struct trnd_block *new_block(size_t bytes)
{
    void *memory;
    if (bytes < HUGE_PAGE) {
        return posix_memalign(&memory, CACHE_LINE, bytes) == 0 ? memset(memory, 0, bytes) : NULL;
    }
    /* calloc leaves fresh pages untouched, for whichever thread uses them to fault in. Doing that
     * in small pages would cost more than most of what is then done with a matrix. */
    memory = calloc(1, bytes);
    if (memory != NULL) {
        madvise(next_multiple(memory, PAGE), bytes - PAGE, MADV_HUGEPAGE);
    }
    return memory;
}

void *trnd_arena_alloc(trnd_arena_t *arena, size_t count, size_t size)
{
    size_t bytes;
    const bool overflows = __builtin_mul_overflow(count, size, &bytes) ||
                           __builtin_add_overflow(bytes, CACHE_LINE, &bytes);
    struct trnd_block *block = overflows ? NULL : new_block(bytes);
    if (block == NULL) {
        arena->failed = true;
        return NULL;
    }
    block->older = arena->newest;
    arena->newest = block;
    return next_multiple(block, CACHE_LINE);
}

void trnd_arena_free(trnd_arena_t *arena)
{
    while (arena->newest != NULL) {
        struct trnd_block *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
    arena->failed = false;
}

#include "core/base/arena.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    CACHE_LINE = 64,
    HUGE_PAGE = 2 << 20,
};

struct trnd_block {
    struct trnd_block *older;
    alignas(CACHE_LINE) char payload[];
};

void *trnd_arena_alloc(trnd_arena_t *arena, size_t count, size_t size)
{
    size_t bytes;
    void *memory;
    if (__builtin_mul_overflow(count, size, &bytes) ||
        __builtin_add_overflow(bytes, sizeof(struct trnd_block), &bytes) ||
        posix_memalign(&memory, bytes < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE, bytes) != 0) {
        arena->failed = true;
        return NULL;
    }
    if (bytes >= HUGE_PAGE) {
        /* Faulting a matrix in page by page costs more than most of what is then done with it. */
        madvise(memory, bytes, MADV_HUGEPAGE);
    }
    struct trnd_block *block = memset(memory, 0, bytes);
    block->older = arena->newest;
    arena->newest = block;
    return block->payload;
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

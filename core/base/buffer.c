#include "core/base/buffer.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20
};

int trnd_buffer_reserve(trnd_buffer_t *buffer, size_t count, size_t size, trnd_error_t *error)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) {
        return TRND_FAIL_MEMORY(error);
    }
    if (buffer->data != NULL && bytes <= buffer->capacity) {
        return TRND_OK;
    }
    const size_t capacity = bytes + bytes / 2 + 1;
    char *data = realloc(buffer->data, capacity);
    if (data == NULL) {
        return TRND_FAIL_MEMORY(error);
    }
    if (capacity >= HUGE_PAGE) {
        /* As in an arena. The advice covers whole pages, so that realloc can still remap them. */
        const size_t lead = (uintptr_t)data % (size_t)sysconf(_SC_PAGESIZE);
        madvise(data - lead, lead + capacity, MADV_HUGEPAGE);
    }
    *buffer = (trnd_buffer_t){data, capacity};
    return TRND_OK;
}

void trnd_buffer_free(trnd_buffer_t *buffer)
{
    free(buffer->data);
    *buffer = (trnd_buffer_t){0};
}

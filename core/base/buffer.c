#include "core/base/buffer.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20
};

/* A large buffer is a mapping of whole huge pages, as which it grows with no copy. */
static void *grow_mapping(const trnd_buffer_t *buffer, size_t capacity)
{
    const bool mapped = buffer->capacity >= HUGE_PAGE;
    void *data =
        mapped ? mremap(buffer->data, buffer->capacity, capacity, MREMAP_MAYMOVE)
               : mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED) {
        return NULL;
    }
    madvise(data, capacity, MADV_HUGEPAGE);
    if (!mapped && buffer->data != NULL) {
        memcpy(data, buffer->data, buffer->capacity);
        free(buffer->data);
    }
    return data;
}

int trnd_buffer_reserve(trnd_buffer_t *buffer, size_t count, size_t size, trnd_error_t *error)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) {
        return TRND_FAIL_MEMORY(error);
    }
    if (buffer->data != NULL && bytes <= buffer->capacity) {
        return TRND_OK;
    }
    size_t capacity = bytes + bytes / 2 + 1;
    void *data;
    if (capacity < HUGE_PAGE) {
        data = realloc(buffer->data, capacity);
    } else {
        capacity += HUGE_PAGE - capacity % HUGE_PAGE;
        data = grow_mapping(buffer, capacity);
    }
    if (data == NULL) {
        return TRND_FAIL_MEMORY(error);
    }
    *buffer = (trnd_buffer_t){data, capacity};
    return TRND_OK;
}

void trnd_buffer_free(trnd_buffer_t *buffer)
{
    if (buffer->capacity >= HUGE_PAGE) {
        munmap(buffer->data, buffer->capacity);
    } else {
        free(buffer->data);
    }
    *buffer = (trnd_buffer_t){0};
}

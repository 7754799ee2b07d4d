/* How a blob is cut into rows. These numbers are stored. */
#ifndef TRND_STORE_CHUNKS_H
#define TRND_STORE_CHUNKS_H

#include <stdint.h>

enum {
    /* A row of this size just fills a page, so reading anywhere in a blob costs one look-up. */
    CHUNK_BYTES = 8128,
    CHUNKS_TO_A_BLOB = 1 << 24,
};

static inline int64_t chunk_id(int64_t blob, uint64_t place)
{
    return blob * CHUNKS_TO_A_BLOB + (int64_t)place;
}

#endif

/* A set of strings, numbered from 0 in the order in which they were first added. */
#ifndef TRND_BASE_NAMES_H
#define TRND_BASE_NAMES_H

#include <glib.h>
#include <stdint.h>

#include "core/base/buffer.h"

/* The index of nothing: no such name, gene, operon or regulator. */
#define TRND_NONE UINT32_MAX

/* Empty when zeroed. Strings never move, and live until the set is freed. Any number of threads
 * may read a set that none is adding to. */
typedef struct {
    uint32_t count;
    uint32_t capacity;
    const char **texts;         /* by index */
    struct trnd_name_key *keys; /* by index */
    struct trnd_name_group *groups;
    GStringChunk *storage;
    GArray *taken; /* of trnd_buffer_t */
} trnd_names_t;

/* The index of `text`, which is copied if it is new. */
uint32_t trnd_names_add(trnd_names_t *names, const char *text);

/* The same with no copy, for a long text: if it is new, the set takes the buffer and leaves it
 * empty. */
uint32_t trnd_names_take(trnd_names_t *names, trnd_buffer_t *text);

/* The index of `text`, or TRND_NONE. */
uint32_t trnd_names_find(const trnd_names_t *names, const char *text);

static inline const char *trnd_names_text(const trnd_names_t *names, uint32_t index)
{
    return names->texts[index];
}

/* The set's own copy of `text`. */
static inline const char *trnd_names_keep(trnd_names_t *names, const char *text)
{
    const uint32_t index = trnd_names_add(names, text);
    return trnd_names_text(names, index);
}

void trnd_names_free(trnd_names_t *names);

/* The order in which people sort names: like strcmp, but "g2" comes before "g10". */
int trnd_name_compare(const char *a, const char *b);

/* The same for qsort, of strings or of structs that start with one. */
int trnd_name_compare_at(const void *left, const void *right);

#endif

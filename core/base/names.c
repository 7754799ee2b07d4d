/* Every text cell of every table passes through here, so this is not GLib's hash table, which takes
 * twice as long. A hash picks a group of eight slots, or the next that is not full. A byte of the
 * hash tags each slot, and all eight tags are compared at once, so that a search seldom takes a
 * branch that the processor did not foresee. */
#include "core/base/names.h"

#include <stdbool.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/base/cpu.h"
#include "core/base/word.h"

enum {
    STORAGE_STEP = 4096,
    FIRST_CAPACITY = 16,
    NAMES_PER_GROUP = TRND_WORD / 2, /* at most, on average */
};

typedef struct trnd_name_key {
    uint32_t hash;
    uint32_t length;
} name_key_t;

typedef struct trnd_name_group {
    uint8_t tags[TRND_WORD]; /* 0 for a free slot */
    uint32_t indices[TRND_WORD];
} group_t;

static uint8_t tag_of(uint32_t hash)
{
    return (uint8_t)(hash >> 24 | 0x80);
}

static group_t *group_at(const trnd_names_t *names, uint32_t place)
{
    return &names->groups[place & (names->capacity / NAMES_PER_GROUP - 1)];
}

TRND_INLINE uint32_t search(const trnd_names_t *names, const char *text, size_t length,
                            uint32_t hash)
{
    for (uint32_t place = hash;; place++) {
        const group_t *group = group_at(names, place);
        const uint64_t tags = trnd_word_load(group->tags);
        for (uint64_t same = trnd_word_match(tags, tag_of(hash)); same != 0; same &= same - 1) {
            const uint32_t index = group->indices[trnd_word_first(same)];
            if (names->keys[index].length == length &&
                memcmp(names->texts[index], text, length) == 0) {
                return index;
            }
        }
        if (group->tags[TRND_WORD - 1] == 0) {
            return TRND_NONE;
        }
    }
}

TRND_INLINE void enter(trnd_names_t *names, uint32_t index, uint32_t hash)
{
    uint32_t place = hash;
    while (group_at(names, place)->tags[TRND_WORD - 1] != 0) {
        place++;
    }
    group_t *group = group_at(names, place);
    const size_t slot = trnd_word_first(trnd_word_match(trnd_word_load(group->tags), 0));
    group->tags[slot] = tag_of(hash);
    group->indices[slot] = index;
}

static void grow(trnd_names_t *names)
{
    if (names->capacity == 0) {
        names->storage = g_string_chunk_new(STORAGE_STEP);
    }
    names->capacity = MAX(2 * names->capacity, FIRST_CAPACITY);
    g_free(names->groups);
    names->texts = g_renew(const char *, names->texts, names->capacity);
    names->keys = g_renew(name_key_t, names->keys, names->capacity);
    names->groups = g_new0(group_t, names->capacity / NAMES_PER_GROUP);
    for (uint32_t index = 0; index < names->count; index++) {
        enter(names, index, names->keys[index].hash);
    }
}

/* The seed is an address, which changes from run to run, so no file can be made to collide. */
TRND_INLINE uint32_t hash_of(const trnd_names_t *names, const char *text, size_t length)
{
    return (uint32_t)XXH3_64bits_withSeed(text, length, (uintptr_t)names->storage);
}

TRND_INLINE uint32_t add(trnd_names_t *names, const char *text, bool copy)
{
    if (names->count == names->capacity) {
        grow(names);
    }
    const size_t length = strlen(text);
    const uint32_t hash = hash_of(names, text, length);
    const uint32_t found = search(names, text, length, hash);
    if (found != TRND_NONE) {
        return found;
    }
    names->texts[names->count] =
        copy ? g_string_chunk_insert_len(names->storage, text, (gssize)length) : text;
    names->keys[names->count] = (name_key_t){hash, (uint32_t)length};
    enter(names, names->count, hash);
    return names->count++;
}

uint32_t trnd_names_add(trnd_names_t *names, const char *text)
{
    return add(names, text, true);
}

uint32_t trnd_names_take(trnd_names_t *names, trnd_buffer_t *text)
{
    const uint32_t index = add(names, text->data, false);
    if (names->texts[index] == text->data) {
        if (names->taken == NULL) {
            names->taken = g_array_new(FALSE, FALSE, sizeof *text);
            g_array_set_clear_func(names->taken, (GDestroyNotify)trnd_buffer_free);
        }
        g_array_append_val(names->taken, *text);
        *text = (trnd_buffer_t){0};
    }
    return index;
}

uint32_t trnd_names_find(const trnd_names_t *names, const char *text)
{
    const size_t length = strlen(text);
    return names->count > 0 ? search(names, text, length, hash_of(names, text, length)) : TRND_NONE;
}

void trnd_names_free(trnd_names_t *names)
{
    g_free(names->texts);
    g_free(names->keys);
    g_free(names->groups);
    g_clear_pointer(&names->storage, g_string_chunk_free);
    g_clear_pointer(&names->taken, g_array_unref);
    *names = (trnd_names_t){0};
}

int trnd_name_compare(const char *a, const char *b)
{
    return strverscmp(a, b);
}

int trnd_name_compare_at(const void *left, const void *right)
{
    return trnd_name_compare(*(const char *const *)left, *(const char *const *)right);
}

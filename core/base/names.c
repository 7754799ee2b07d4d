#include "core/base/names.h"

#include <string.h>

enum {
    STORAGE_STEP = 4096
};

uint32_t trnd_names_add(trnd_names_t *names, const char *text)
{
    const uint32_t found = trnd_names_find(names, text);
    if (found != TRND_NONE) {
        return found;
    }
    if (names->texts == NULL) {
        names->texts = g_ptr_array_new();
        names->index_of = g_hash_table_new(g_str_hash, g_str_equal);
        names->storage = g_string_chunk_new(STORAGE_STEP);
    }
    char *copy = g_string_chunk_insert(names->storage, text);
    g_ptr_array_add(names->texts, copy);
    /* Indices are stored plus one, so that GLib's NULL for "absent" comes out as TRND_NONE. */
    g_hash_table_insert(names->index_of, copy, GUINT_TO_POINTER(names->count + 1));
    return names->count++;
}

uint32_t trnd_names_find(const trnd_names_t *names, const char *text)
{
    if (names->count == 0) {
        return TRND_NONE;
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(names->index_of, text)) - 1;
}

void trnd_names_free(trnd_names_t *names)
{
    if (names->texts != NULL) {
        g_ptr_array_free(names->texts, TRUE);
        g_hash_table_destroy(names->index_of);
        g_string_chunk_free(names->storage);
    }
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

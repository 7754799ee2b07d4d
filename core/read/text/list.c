#include "core/read/text/list.h"

#include <stdlib.h>
#include <string.h>

#include "core/read/input.h"
#include "core/read/text/field.h"

static void reserve(trnd_list_t *list, size_t bytes)
{
    if (bytes > list->capacity) {
        list->capacity = 2 * bytes;
        list->texts = g_realloc_n(list->texts, list->capacity, 2);
        list->items = g_renew(const char *, list->items, list->capacity / 2);
    }
}

/* Copies the field's items to `into`, and returns where they end. */
static char *add_items(trnd_list_t *list, const char *field, char *into)
{
    char *start = into;
    do {
        if (*field == ',' || *field == ';' || *field == *TRND_LIST_SEPARATOR || *field == '\0') {
            const char *item = trnd_field_end(start, into++);
            if (*item != '\0') {
                list->items[list->count++] = item;
            }
            start = into;
        } else {
            *into++ = *field;
        }
    } while (*field++ != '\0');
    return into;
}

/* Drops each item that repeats the one before, and returns whether the rest are in order. */
static bool drop_repeats(trnd_list_t *list)
{
    bool in_order = true;
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        const int order = trnd_name_compare(list->items[kept - 1], list->items[i]);
        in_order = in_order && order <= 0;
        list->items[kept] = list->items[i];
        kept += order != 0;
    }
    list->count = kept;
    return in_order;
}

const char *trnd_list_read(trnd_list_t *list, const char *const *fields, size_t count)
{
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += *fields[i] != '\0' ? strlen(fields[i]) + 1 : 0;
    }
    reserve(list, bytes);
    list->count = 0;
    char *into = list->texts;
    for (size_t i = 0; i < count; i++) {
        into = *fields[i] != '\0' ? add_items(list, fields[i], into) : into;
    }
    if (list->count <= 1) {
        return list->count == 0 ? "" : list->items[0];
    }
    if (!drop_repeats(list)) {
        qsort(list->items, list->count, sizeof *list->items, trnd_name_compare_at);
        drop_repeats(list);
    }
    const char *joined = into;
    for (size_t i = 0; i < list->count; i++) {
        for (const char *at = list->items[i]; *at != '\0'; at++) {
            *into++ = *at;
        }
        *into++ = *TRND_LIST_SEPARATOR;
    }
    into[-1] = '\0';
    return joined;
}

void trnd_list_free(trnd_list_t *list)
{
    g_free(list->items);
    g_free(list->texts);
    *list = (trnd_list_t){0};
}

/* The items of fields that hold lists, with commas, semicolons or bars between them. */
#ifndef TRND_READ_LIST_H
#define TRND_READ_LIST_H

#include <stddef.h>

/* Empty when zeroed. It keeps its memory from one use to the next. */
typedef struct {
    const char **items; /* each once, cleaned (field.h) and in order of name */
    size_t count;
    char *texts; /* the items, and after them the joined list */
    size_t capacity;
} trnd_list_t;

/* Replaces the items by those of all `fields`. Returns them as a table keeps a list, in a text that
 * is valid until the next call. */
const char *trnd_list_read(trnd_list_t *list, const char *const *fields, size_t count);
#define TRND_LIST_READ(list, ...)                            \
    trnd_list_read(list, (const char *const[]){__VA_ARGS__}, \
                   sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *))

void trnd_list_free(trnd_list_t *list);

#endif

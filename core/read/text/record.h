/* One row of a table, as its fields. */
#ifndef TRND_READ_RECORD_H
#define TRND_READ_RECORD_H

#include "core/read/text/field.h"

typedef struct {
    const char **fields; /* cleaned (field.h) */
    size_t count;
    size_t line; /* where it starts */
} trnd_record_t;

/* "" past the record's end, and so for the column TRND_NONE. */
static inline const char *trnd_record_field(const trnd_record_t *record, size_t column)
{
    return column < record->count ? record->fields[column] : "";
}

/* The count of fields up to the last that is not empty. */
static inline size_t trnd_record_extent(const trnd_record_t *record)
{
    size_t extent = record->count;
    while (extent > 0 && *record->fields[extent - 1] == '\0') {
        extent--;
    }
    return extent;
}

/* The count of fields that are not empty. */
size_t trnd_record_filled(const trnd_record_t *record);

/* The column, apart from `other`, that spells the best of `words` (field.h); or TRND_NONE. */
uint32_t trnd_record_find(const trnd_record_t *record, const char *words, uint32_t other);

bool trnd_record_equal(const trnd_record_t *a, const trnd_record_t *b);

#endif

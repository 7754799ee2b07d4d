#include "core/read/text/record.h"

#include <string.h>

size_t trnd_record_filled(const trnd_record_t *record)
{
    size_t filled = 0;
    for (size_t column = 0; column < record->count; column++) {
        filled += *record->fields[column] != '\0';
    }
    return filled;
}

uint32_t trnd_record_find(const trnd_record_t *record, const char *words, uint32_t other)
{
    uint32_t found = TRND_NONE;
    uint32_t best = TRND_NONE;
    for (uint32_t column = 0; column < record->count; column++) {
        const uint32_t rank = trnd_field_rank(record->fields[column], words);
        if (rank < best && column != other) {
            best = rank;
            found = column;
        }
    }
    return found;
}

bool trnd_record_equal(const trnd_record_t *a, const trnd_record_t *b)
{
    for (size_t column = 0; column < MAX(a->count, b->count); column++) {
        const char *left = trnd_record_field(a, column);
        const char *right = trnd_record_field(b, column);
        if (*left != *right || strcmp(left, right) != 0) {
            return false;
        }
    }
    return true;
}

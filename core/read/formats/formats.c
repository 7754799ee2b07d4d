#include "core/read/formats/formats.h"

trnd_cell_t *trnd_row_of_key(trnd_row_keys_t *keys, trnd_table_t *table, const char *key,
                             bool *is_new)
{
    const trnd_cell_t cell = trnd_table_text_cell(table, key);
    const size_t text = (size_t)cell.integer;
    if (text >= keys->capacity) {
        const size_t capacity = text + text / 2 + 1;
        keys->row_of_text = g_renew(uint32_t, keys->row_of_text, capacity);
        for (; keys->capacity < capacity; keys->capacity++) {
            keys->row_of_text[keys->capacity] = TRND_NONE;
        }
    }
    *is_new = keys->row_of_text[text] == TRND_NONE;
    if (!*is_new) {
        return trnd_table_row(table, keys->row_of_text[text]);
    }
    trnd_cell_t *cells = trnd_table_extend(table, 1);
    if (cells != NULL) {
        keys->row_of_text[text] = (uint32_t)table->row_count - 1;
        cells[0] = cell;
    }
    return cells;
}

void trnd_row_keys_free(trnd_row_keys_t *keys)
{
    g_free(keys->row_of_text);
    *keys = (trnd_row_keys_t){0};
}

size_t trnd_count_distinct(const trnd_table_t *table, size_t column)
{
    bool *seen = g_new0(bool, table->texts.count + 1);
    size_t count = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        const int64_t text = trnd_table_integer(table, row, column);
        count += !seen[text];
        seen[text] = true;
    }
    g_free(seen);
    return count;
}

#include "core/read/formats/formats.h"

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

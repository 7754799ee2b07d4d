#include "core/base/table.h"

#include <string.h>

void trnd_table_init(trnd_table_t *table, const trnd_column_t *columns, size_t column_count)
{
    *table = (trnd_table_t){0};
    for (size_t i = 0; i < column_count; i++) {
        trnd_table_add_column(table, columns[i]);
    }
}

void trnd_table_add_column(trnd_table_t *table, trnd_column_t column)
{
    g_assert(table->row_count == 0);
    table->columns = g_renew(trnd_column_t, table->columns, table->column_count + 1);
    table->columns[table->column_count++] = (trnd_column_t){
        .name = g_strdup(column.name),
        .type = column.type,
        .help = g_strdup(column.help != NULL ? column.help : ""),
    };
}

trnd_cell_t *trnd_table_extend(trnd_table_t *table, size_t count)
{
    const size_t rows = table->row_count + count;
    trnd_error_t error;
    if (table->failed ||
        trnd_buffer_reserve(&table->room, rows, table->column_count * sizeof(trnd_cell_t),
                            &error) != TRND_OK) {
        table->failed = true;
        return NULL;
    }
    table->cells = table->room.data;
    table->row_count = rows;
    return trnd_table_row(table, rows - count);
}

static trnd_cell_t make_cell(trnd_table_t *table, size_t column, trnd_value_t value)
{
    switch (table->columns[column].type) {
    case TRND_TEXT:
        return trnd_table_text_cell(table, value.text);
    case TRND_REAL:
        return (trnd_cell_t){.real = value.real};
    case TRND_BOOLEAN:
        return (trnd_cell_t){.integer = value.boolean};
    default:
        return (trnd_cell_t){.integer = value.integer};
    }
}

void trnd_table_add_row(trnd_table_t *table, const trnd_value_t *values, size_t count)
{
    g_assert(count == table->column_count);
    trnd_cell_t *cells = trnd_table_extend(table, 1);
    for (size_t column = 0; cells != NULL && column < count; column++) {
        cells[column] = make_cell(table, column, values[column]);
    }
}

void trnd_table_append(trnd_table_t *table, const trnd_table_t *other)
{
    if (table->column_count == 0) {
        trnd_table_init(table, other->columns, other->column_count);
    }
    g_assert(table->column_count == other->column_count);
    table->failed |= other->failed;
    trnd_cell_t *cells = trnd_table_extend(table, other->row_count);
    for (size_t row = 0; cells != NULL && row < other->row_count; row++) {
        for (size_t column = 0; column < other->column_count; column++) {
            *cells++ = make_cell(table, column, trnd_table_value(other, row, column));
        }
    }
}

uint32_t trnd_table_find_column(const trnd_table_t *table, const char *name)
{
    for (uint32_t column = 0; column < table->column_count; column++) {
        if (strcmp(table->columns[column].name, name) == 0) {
            return column;
        }
    }
    return TRND_NONE;
}

void trnd_table_free(trnd_table_t *table)
{
    for (size_t column = 0; column < table->column_count; column++) {
        g_free((char *)table->columns[column].name);
        g_free((char *)table->columns[column].help);
    }
    g_free(table->columns);
    trnd_buffer_free(&table->room);
    trnd_names_free(&table->texts);
    *table = (trnd_table_t){0};
}

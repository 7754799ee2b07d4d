#include "server/export/table_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/order.h"
#include "server/export/table_layout.h"

enum {
    FORMAT_VERSION = 1,
    /* Columns past these are the samples of a wide table, which has few rows and is seldom sorted
     * by them. A query indexes such a column when it needs to. */
    MOST_INDEXED = 24,
    ROWS_AT_ONCE = 256,
};

static const char MAGIC[8] = "trndtabl";

int table_header_check(const table_header_t *header, trnd_error_t *error)
{
    if (memcmp(header->magic, MAGIC, sizeof MAGIC) != 0 || header->version != FORMAT_VERSION) {
        return TRND_FAIL(error, TRND_ERR_SYSTEM, "a stored table is damaged, or from a later trnd");
    }
    return TRND_OK;
}

void table_columns_parse(const table_header_t *header, const char *bytes, trnd_table_t *table)
{
    *table = (trnd_table_t){0};
    for (size_t i = 0; i < header->column_count; i++) {
        trnd_column_t column = {.type = (trnd_type_t)bytes[0], .name = bytes + 1};
        column.help = column.name + strlen(column.name) + 1;
        bytes = column.help + strlen(column.help) + 1;
        trnd_table_add_column(table, column);
    }
}

double table_key(trnd_type_t type, trnd_cell_t cell)
{
    if (type != TRND_REAL) {
        return (double)cell.integer;
    }
    return isnormal((float)cell.real) ? (float)cell.real : cell.real;
}

size_t table_index_size(const table_header_t *header, trnd_type_t type)
{
    return 2 * header->row_count + (type == TRND_TEXT ? header->text_count + 1 : 0);
}

static void turn_order(const double *keys, const uint32_t *rising, size_t count, uint32_t *falling)
{
    size_t end = count;
    for (; end > 0 && isnan(keys[rising[end - 1]]); end--) {
        falling[end - 1] = rising[end - 1];
    }
    while (end > 0) {
        size_t first = end - 1;
        while (first > 0 && keys[rising[first - 1]] == keys[rising[first]]) {
            first--;
        }
        memcpy(falling, rising + first, (end - first) * sizeof *falling);
        falling += end - first;
        end = first;
    }
}

int table_index_build(const table_header_t *header, trnd_type_t type, const double *keys,
                      uint32_t *index, trnd_error_t *error)
{
    const size_t rows = header->row_count;
    trnd_arena_t arena = {0};
    uint64_t *scratch = TRND_NEW(&arena, uint64_t, 2 * rows);
    const int ret = trnd_arena_check(&arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    trnd_order_rising_wide(keys, rows, scratch, index);
    turn_order(keys, index, rows, index + rows);
    uint32_t place = 0;
    for (size_t text = 0; type == TRND_TEXT && text <= header->text_count; text++) {
        while (place < rows && keys[index[place]] < (double)text) {
            place++;
        }
        index[2 * rows + text] = place;
    }
    trnd_arena_free(&arena);
    return TRND_OK;
}

/* Writing. A failed write leaves its mark on the stream, which is checked once, at the end. */

typedef struct {
    const trnd_table_t *table;
    table_header_t header;
    const char **texts; /* sorted */
    uint32_t *place_of_text;
    FILE *file;
    trnd_arena_t arena;
} writer_t;

static void sort_texts(writer_t *writer)
{
    const trnd_names_t *names = &writer->table->texts;
    for (uint32_t i = 0; i < names->count; i++) {
        writer->texts[i] = trnd_names_text(names, i);
        writer->header.text_bytes += strlen(writer->texts[i]) + 1;
    }
    qsort(writer->texts, names->count, sizeof *writer->texts, trnd_name_compare_at);
    for (uint32_t i = 0; i < names->count; i++) {
        writer->place_of_text[trnd_names_find(names, writer->texts[i])] = i;
    }
}

static void write_head(writer_t *writer)
{
    GString *columns = g_string_new(NULL);
    for (size_t i = 0; i < writer->table->column_count; i++) {
        const trnd_column_t *column = &writer->table->columns[i];
        g_string_append_c(columns, (char)column->type);
        g_string_append_len(columns, column->name, (gssize)strlen(column->name) + 1);
        g_string_append_len(columns, column->help, (gssize)strlen(column->help) + 1);
    }
    writer->header.column_bytes = columns->len;
    fwrite(&writer->header, sizeof writer->header, 1, writer->file);
    fwrite(columns->str, 1, columns->len, writer->file);
    g_string_free(columns, TRUE);

    uint64_t start = 0;
    for (size_t i = 0; i <= writer->header.text_count; i++) {
        fwrite(&start, sizeof start, 1, writer->file);
        start += i < writer->header.text_count ? strlen(writer->texts[i]) + 1 : 0;
    }
    for (size_t i = 0; i < writer->header.text_count; i++) {
        fwrite(writer->texts[i], 1, strlen(writer->texts[i]) + 1, writer->file);
    }
}

static trnd_cell_t stored_cell(const writer_t *writer, size_t row, size_t column)
{
    trnd_cell_t cell = trnd_table_row(writer->table, row)[column];
    if (writer->table->columns[column].type == TRND_TEXT) {
        cell.integer = writer->place_of_text[cell.integer];
    }
    return cell;
}

static void write_cells(const writer_t *writer, trnd_cell_t *block)
{
    const trnd_table_t *table = writer->table;
    for (size_t first = 0; first < table->row_count; first += ROWS_AT_ONCE) {
        size_t count = 0;
        for (size_t row = first; row < MIN(first + ROWS_AT_ONCE, table->row_count); row++) {
            for (size_t column = 0; column < table->column_count; column++) {
                block[count++] = stored_cell(writer, row, column);
            }
        }
        fwrite(block, sizeof *block, count, writer->file);
    }
}

static int write_indexes(writer_t *writer, trnd_error_t *error)
{
    const table_header_t *header = &writer->header;
    double *keys = TRND_NEW(&writer->arena, double, header->row_count);
    uint32_t *index = TRND_NEW(&writer->arena, uint32_t, table_index_size(header, TRND_TEXT));
    int ret = trnd_arena_check(&writer->arena, error);
    for (size_t column = 0; ret == TRND_OK && column < header->indexed_count; column++) {
        const trnd_type_t type = writer->table->columns[column].type;
        for (size_t row = 0; row < header->row_count; row++) {
            keys[row] = table_key(type, stored_cell(writer, row, column));
        }
        ret = table_index_build(header, type, keys, index, error);
        fwrite(index, sizeof *index, table_index_size(header, type), writer->file);
    }
    return ret;
}

int table_file_write(const trnd_table_t *table, bool indexed, FILE *file, trnd_error_t *error)
{
    writer_t writer = {
        .table = table,
        .header = {.version = FORMAT_VERSION,
                   .indexed_count = indexed ? (uint32_t)MIN(table->column_count, MOST_INDEXED) : 0,
                   .row_count = table->row_count,
                   .column_count = table->column_count,
                   .text_count = table->texts.count},
        .file = file,
    };
    memcpy(writer.header.magic, MAGIC, sizeof MAGIC);
    writer.texts = TRND_NEW(&writer.arena, const char *, table->texts.count);
    writer.place_of_text = TRND_NEW(&writer.arena, uint32_t, table->texts.count);
    trnd_cell_t *block = TRND_NEW(&writer.arena, trnd_cell_t, ROWS_AT_ONCE * table->column_count);
    int ret = trnd_arena_check(&writer.arena, error);
    if (ret == TRND_OK) {
        sort_texts(&writer);
        write_head(&writer);
        write_cells(&writer, block);
        ret = indexed ? write_indexes(&writer, error) : TRND_OK;
    }
    if (ret == TRND_OK && (fflush(file) != 0 || ferror(file))) {
        ret = TRND_FAIL_ERRNO(error, "cannot write a table");
    }
    trnd_arena_free(&writer.arena);
    return ret;
}

/* Reading the whole */

static int read_bytes(FILE *file, void *into, size_t size, trnd_error_t *error)
{
    if (fread(into, 1, size, file) != size) {
        return TRND_FAIL(error, TRND_ERR_SYSTEM, "a stored table is cut short");
    }
    return TRND_OK;
}

static int skip_indexes(const table_header_t *header, const trnd_table_t *table, FILE *file,
                        trnd_error_t *error)
{
    size_t entries = 0;
    for (size_t column = 0; column < header->indexed_count; column++) {
        entries += table_index_size(header, table->columns[column].type);
    }
    if (entries > 0 && fseeko(file, (off_t)(entries * sizeof(uint32_t)), SEEK_CUR) != 0) {
        return TRND_FAIL_ERRNO(error, "cannot read a stored table");
    }
    return TRND_OK;
}

static int read_body(const table_header_t *header, trnd_table_t *table, FILE *file,
                     trnd_arena_t *arena, trnd_error_t *error)
{
    const size_t texts_at = header->column_bytes + (header->text_count + 1) * sizeof(uint64_t);
    char *head = TRND_NEW(arena, char, texts_at + header->text_bytes);
    int ret = trnd_arena_check(arena, error);
    if (ret == TRND_OK) {
        ret = read_bytes(file, head, texts_at + header->text_bytes, error);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    table_columns_parse(header, head, table);
    for (const char *text = head + texts_at; text < head + texts_at + header->text_bytes;
         text += strlen(text) + 1) {
        trnd_names_add(&table->texts, text);
    }
    if (header->row_count == 0) {
        return TRND_OK;
    }
    trnd_cell_t *cells = trnd_table_extend(table, header->row_count);
    if (cells == NULL) {
        return TRND_FAIL_MEMORY(error);
    }
    return read_bytes(file, cells, header->row_count * header->column_count * sizeof *cells, error);
}

int table_file_read(trnd_table_t *table, FILE *file, trnd_error_t *error)
{
    *table = (trnd_table_t){0};
    trnd_arena_t arena = {0};
    table_header_t header;
    int ret = read_bytes(file, &header, sizeof header, error);
    if (ret == TRND_OK) {
        ret = table_header_check(&header, error);
    }
    if (ret == TRND_OK) {
        ret = read_body(&header, table, file, &arena, error);
    }
    trnd_arena_free(&arena);
    return ret == TRND_OK ? skip_indexes(&header, table, file, error) : ret;
}

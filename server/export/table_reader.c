#include "server/export/table_reader.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAGE = 16 << 10,
};

static bool failed(const table_reader_t *reader)
{
    return reader->error.code != TRND_OK;
}

static void read_bytes(table_reader_t *reader, uint64_t offset, size_t size, void *into)
{
    if (!failed(reader) && size > 0) {
        reader->error.code =
            reader->bytes.read(reader->bytes.source, offset, size, into, &reader->error);
    }
    if (failed(reader)) {
        memset(into, 0, size);
    }
}

void *table_reader_alloc(table_reader_t *reader, size_t count, size_t size)
{
    void *memory = failed(reader) ? NULL : trnd_arena_alloc(&reader->arena, count, size);
    if (!failed(reader) && memory == NULL) {
        (void)TRND_FAIL_MEMORY(&reader->error);
    }
    return memory;
}

/* Where the texts begin, after their starts. */
static size_t first_text(const table_reader_t *reader)
{
    return (reader->header.text_count + 1) * sizeof(uint64_t);
}

static void open_file(table_reader_t *reader, table_bytes_t bytes)
{
    *reader = (table_reader_t){.bytes = bytes};
    const table_header_t *header = &reader->header;
    read_bytes(reader, bytes.start, sizeof reader->header, &reader->header);
    if (failed(reader) || table_header_check(header, &reader->error) != TRND_OK) {
        return;
    }
    const size_t text_size = first_text(reader) + header->text_bytes;
    reader->texts_at = bytes.start + sizeof *header + header->column_bytes;
    reader->cells_at = reader->texts_at + text_size;
    /* Not from the arena, which would touch every page. */
    reader->texts = malloc(text_size);
    if (reader->texts == NULL) {
        (void)TRND_FAIL_MEMORY(&reader->error);
    }
    reader->has_page = table_reader_alloc(reader, text_size / PAGE + 1, sizeof(bool));
    char *columns = table_reader_alloc(reader, header->column_bytes, 1);
    if (columns != NULL) {
        read_bytes(reader, bytes.start + sizeof *header, header->column_bytes, columns);
    }
    if (columns != NULL && !failed(reader)) {
        table_columns_parse(header, columns, &reader->shape);
    }
}

static void add_matrix_columns(table_reader_t *reader)
{
    trnd_table_t shape;
    trnd_table_init(&shape, reader->shape.columns, 1);
    table_reader_t names;
    open_file(&names, (table_bytes_t){reader->bytes.read, reader->bytes.source,
                                      .start = table_reader_end(reader)});
    trnd_cell_t *cells = table_reader_alloc(&names, names.header.row_count, sizeof *cells);
    if (cells != NULL) {
        table_reader_rows(&names, 0, names.header.row_count, cells);
    }
    for (size_t i = 0; !failed(&names) && i < names.header.row_count; i++) {
        const char *name = table_reader_text(&names, (size_t)cells[i].integer);
        trnd_table_add_column(&shape, (trnd_column_t){name, TRND_REAL, reader->bytes.matrix_help});
    }
    trnd_table_free(&reader->shape);
    reader->shape = shape;
    reader->error = names.error;
    reader->floats_at = table_reader_end(&names);
    reader->floats = table_reader_alloc(reader, names.header.row_count, sizeof(float));
    table_reader_free(&names);
}

void table_reader_open(table_reader_t *reader, table_bytes_t bytes)
{
    open_file(reader, bytes);
    if (!failed(reader) && bytes.matrix_help != NULL) {
        add_matrix_columns(reader);
    }
    reader->made = table_reader_alloc(reader, reader->shape.column_count, sizeof(uint32_t *));
}

void table_reader_free(table_reader_t *reader)
{
    free(reader->texts);
    trnd_table_free(&reader->shape);
    trnd_arena_free(&reader->arena);
}

static const char *view_texts(table_reader_t *reader, size_t offset, size_t size)
{
    for (size_t page = offset / PAGE; page * PAGE < offset + size; page++) {
        if (!reader->has_page[page]) {
            const uint64_t at = reader->texts_at + page * PAGE;
            read_bytes(reader, at, MIN(PAGE, reader->cells_at - at), reader->texts + page * PAGE);
            reader->has_page[page] = true;
        }
    }
    return reader->texts + offset;
}

const char *table_reader_text(table_reader_t *reader, size_t number)
{
    if (failed(reader)) {
        return "";
    }
    uint64_t span[2];
    memcpy(span, view_texts(reader, number * sizeof *span, sizeof span), sizeof span);
    const char *text =
        failed(reader) ? "" : view_texts(reader, first_text(reader) + span[0], span[1] - span[0]);
    return failed(reader) ? "" : text;
}

const char *table_reader_texts(table_reader_t *reader)
{
    const char *texts = view_texts(reader, first_text(reader), reader->header.text_bytes);
    return failed(reader) ? NULL : texts;
}

static uint64_t row_offset(const table_reader_t *reader, size_t row)
{
    return reader->cells_at + row * reader->header.column_count * sizeof(trnd_cell_t);
}

uint64_t table_reader_end(const table_reader_t *reader)
{
    return row_offset(reader, reader->header.row_count);
}

/* `count` cells of a row, from `column` on. In a matrix, the first column is read alone. */
static void read_cells(table_reader_t *reader, size_t row, size_t column, size_t count,
                       trnd_cell_t *cells)
{
    if (reader->floats == NULL || column == 0) {
        read_bytes(reader, row_offset(reader, row) + column * sizeof *cells, count * sizeof *cells,
                   cells);
        return;
    }
    const size_t place = row * (reader->shape.column_count - 1) + column - 1;
    read_bytes(reader, reader->floats_at + place * sizeof(float), count * sizeof(float),
               reader->floats);
    for (size_t i = 0; i < count; i++) {
        cells[i].real = reader->floats[i];
    }
}

void table_reader_rows(table_reader_t *reader, size_t first, size_t count, trnd_cell_t *cells)
{
    const size_t width = reader->shape.column_count;
    if (reader->floats == NULL) {
        read_cells(reader, first, 0, count * width, cells);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        read_cells(reader, first + i, 0, 1, cells + i * width);
        read_cells(reader, first + i, 1, width - 1, cells + i * width + 1);
    }
}

static double read_key(table_reader_t *reader, size_t row, size_t column)
{
    trnd_cell_t cell;
    read_cells(reader, row, column, 1, &cell);
    return table_key(reader->shape.columns[column].type, cell);
}

static void make_index(table_reader_t *reader, size_t column)
{
    const table_header_t *header = &reader->header;
    const trnd_type_t type = reader->shape.columns[column].type;
    double *keys = table_reader_alloc(reader, header->row_count, sizeof *keys);
    uint32_t *index = table_reader_alloc(reader, table_index_size(header, type), sizeof *index);
    if (keys == NULL || index == NULL) {
        return;
    }
    for (size_t row = 0; row < header->row_count; row++) {
        keys[row] = read_key(reader, row, column);
    }
    if (table_index_build(header, type, keys, index, &reader->error) == TRND_OK) {
        reader->made[column] = index;
    }
}

void table_reader_index(table_reader_t *reader, size_t column, size_t first, size_t count,
                        uint32_t *entries)
{
    const table_header_t *header = &reader->header;
    if (column >= header->indexed_count && reader->made[column] == NULL) {
        make_index(reader, column);
    }
    if (reader->made[column] != NULL) {
        memcpy(entries, reader->made[column] + first, count * sizeof *entries);
        return;
    }
    for (size_t before = 0; before < column; before++) {
        first += table_index_size(header, reader->shape.columns[before].type);
    }
    read_bytes(reader, table_reader_end(reader) + first * sizeof *entries, count * sizeof *entries,
               entries);
}

double table_reader_key(table_reader_t *reader, size_t column, size_t place)
{
    uint32_t row;
    table_reader_index(reader, column, place, 1, &row);
    return read_key(reader, row, column);
}

/* Nearly every line of a large table is a name and then plain numbers. There libcsv splits off only
 * the name, and the numbers are parsed where they lie. Any other line is split in full.
 *
 * Whether a column holds values is settled after the last row, so the order of rows cannot matter.
 */
#include "core/read/expression/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/read/expression/layout.h"
#include "core/read/expression/numbers.h"

enum {
    FIRST_BLOCK = 16 << 10, /* values; each block doubles, up to two huge pages */
    LARGEST_BLOCK = (1 << 20) - 64,
    FIRST_ROWS = 256,
    DESCRIBING_COLUMNS = 100, /* how far a header may pass a limit before it is refused unread */
};

typedef struct {
    bool describes;
    size_t texts;
    const char *first_text;
    size_t first_text_line;
} column_t;

typedef struct {
    trnd_grid_t *grid;
    const trnd_reader_t *reader;
    trnd_layout_t layout;
    column_t *columns;
    size_t lead; /* the columns from here on are expected to be plain numbers */
    trnd_numbers_t numbers;
    size_t row_capacity;
    float *spare; /* what is left of the newest block */
    size_t spare_count;
    size_t block_size;
    size_t lone_texts; /* rows with one field, such as footnotes */
} loader_t;

/* Parses the fields of the current record that come before `end`. */
static void parse_fields(loader_t *loader, size_t end, float *values)
{
    const trnd_record_t *record = &loader->reader->records->record;
    for (size_t i = 0; i < end; i++) {
        column_t *column = &loader->columns[i];
        const char *field = trnd_record_field(record, i);
        double value = NAN;
        if (!column->describes && !trnd_field_number(field, loader->layout.notation, &value)) {
            value = NAN;
            if (!trnd_field_is_missing(field) && column->texts++ == 0) {
                column->first_text = trnd_names_keep(&loader->grid->texts, field);
                column->first_text_line = record->line;
            }
        }
        values[i] = trnd_finite_or_missing(value);
    }
}

static int check_width(const loader_t *loader)
{
    const trnd_records_t *records = loader->reader->records;
    const trnd_record_t *record = &records->record;
    const trnd_layout_t *layout = &loader->layout;
    const size_t needed =
        layout->header.count > 0 ? trnd_record_extent(&layout->header) + layout->shift : 0;
    const size_t found =
        trnd_record_extent(record) > layout->width ? trnd_record_extent(record) : record->count;
    if (trnd_record_extent(record) <= layout->width &&
        found >= MAX(needed, records->filled_width)) {
        return TRND_OK;
    }
    return TRND_FAIL_LINE(loader->reader->error, record->line, 0,
                          "the row of \"%.60s\" has %zu fields and the table %zu columns: %s",
                          record->fields[0], found, layout->width,
                          found > layout->width
                              ? "put a field that holds the delimiter into quotes"
                              : "if the file is not cut short, write NA for each missing value");
}

static int make_room(loader_t *loader)
{
    trnd_grid_t *grid = loader->grid;
    if (grid->row_count == loader->row_capacity) {
        loader->row_capacity = MAX(2 * loader->row_capacity, FIRST_ROWS);
        trnd_grid_row_t *rows = reallocarray(grid->rows, loader->row_capacity, sizeof *rows);
        if (rows == NULL) {
            return TRND_FAIL_MEMORY(loader->reader->error);
        }
        grid->rows = rows;
    }
    if (loader->spare_count < loader->layout.width) {
        loader->block_size = CLAMP(2 * loader->block_size, FIRST_BLOCK, LARGEST_BLOCK);
        loader->spare_count = MAX(loader->block_size, loader->layout.width);
        loader->spare = TRND_NEW(&grid->arena, float, loader->spare_count);
    }
    return trnd_arena_check(&grid->arena, loader->reader->error);
}

/* Until it is known which side is the genes, either may be. */
static int check_limits(const loader_t *loader)
{
    const trnd_limits_t *limits = &loader->reader->options->limits;
    const size_t rows = loader->grid->row_count;
    const size_t columns = MAX(loader->layout.width, DESCRIBING_COLUMNS) - DESCRIBING_COLUMNS;
    trnd_error_t *error = loader->reader->error;
    const int ret = trnd_limit_check(MAX(rows, columns), MAX(limits->genes, limits->samples),
                                     limits->genes >= limits->samples ? "genes" : "samples", error);
    return ret != TRND_OK ? ret
                          : trnd_limit_check(MIN(rows, columns), limits->samples, "samples", error);
}

static int keep_row(loader_t *loader)
{
    trnd_grid_t *grid = loader->grid;
    const trnd_record_t *record = &loader->reader->records->record;
    g_autofree char *number =
        grid->named_rows ? NULL : g_strdup_printf("sample%zu", grid->row_count + 1);
    const char *name = trnd_record_field(record, loader->layout.name_column);
    const char *id = trnd_field_or(trnd_record_field(record, loader->layout.id_column), name);
    grid->rows[grid->row_count++] = (trnd_grid_row_t){
        .id = trnd_names_keep(&grid->texts, number != NULL ? number : id),
        .name = trnd_names_keep(&grid->texts, name),
        .line = record->line,
        .values = loader->spare,
    };
    loader->spare += loader->layout.width;
    loader->spare_count -= loader->layout.width;
    return check_limits(loader);
}

static int read_row(loader_t *loader)
{
    trnd_records_t *records = loader->reader->records;
    const trnd_layout_t *layout = &loader->layout;
    const char *end = records->text->line + records->text->length;
    const char *rest =
        loader->numbers.count > 0 ? trnd_records_split_first(records, loader->lead) : NULL;
    if (rest != NULL &&
        trnd_numbers_parse(loader->numbers, rest, end, loader->spare + loader->lead) &&
        strcmp(trnd_record_field(&records->record, 0), trnd_layout_name(layout, 0)) != 0) {
        parse_fields(loader, loader->lead, loader->spare);
        return keep_row(loader);
    }
    trnd_records_split(records);
    if (records->record.count <= 1 || trnd_record_extent(&records->record) == 0) {
        loader->lone_texts += trnd_record_extent(&records->record);
        return TRND_OK;
    }
    /* Files that were joined end to end repeat their header. */
    if (trnd_record_equal(&records->record, &layout->header)) {
        return TRND_OK;
    }
    parse_fields(loader, layout->width, loader->spare);
    const int ret = check_width(loader);
    return ret == TRND_OK ? keep_row(loader) : ret;
}

static int read_rows(loader_t *loader)
{
    trnd_records_t *records = loader->reader->records;
    const trnd_layout_t *layout = &loader->layout;
    for (size_t i = 0; i < layout->width; i++) {
        const char *field = trnd_record_field(&records->head[layout->first_data], i);
        loader->columns[i].describes = trnd_layout_describes(layout, i);
        if (loader->columns[i].describes ||
            !(trnd_field_is_number(field) || trnd_field_is_missing(field))) {
            loader->lead = i + 1;
        }
    }
    if (records->delimiter == layout->notation.point || records->delimiter == ' ') {
        loader->lead = layout->width; /* quotes and runs of spaces are for libcsv */
    }
    loader->numbers =
        (trnd_numbers_t){layout->width - loader->lead, records->delimiter, layout->notation.point};
    trnd_records_seek(records, layout->first_line);
    int ret = check_limits(loader);
    while (ret == TRND_OK && trnd_records_next_line(records)) {
        ret = make_room(loader);
        if (ret == TRND_OK) {
            ret = read_row(loader);
        }
    }
    if (loader->lone_texts > 0) {
        trnd_report_note(loader->reader->report, "Lines with a single field were passed over: %zu.",
                         loader->lone_texts);
    }
    return ret;
}

/* The count of a column's numbers, up to `enough`. */
static size_t count_numbers(const trnd_grid_t *grid, size_t column, size_t enough)
{
    size_t count = 0;
    for (size_t row = 0; row < grid->row_count && count < enough; row++) {
        count += isnan(grid->rows[row].values[column]) ? 0 : 1;
    }
    return count;
}

static int fail_text(const loader_t *loader, size_t index)
{
    const column_t *column = &loader->columns[index];
    return TRND_FAIL_LINE(loader->reader->error, column->first_text_line, index + 1,
                          "\"%.60s\" under \"%.60s\" is not a number: %s", column->first_text,
                          trnd_layout_name(&loader->layout, index),
                          trnd_field_is_number(column->first_text)
                              ? "use one decimal mark, or set `decimal` to point or comma"
                              : "correct it, or write NA for a missing value");
}

/* Keeps a column of numbers, leaves out one of text or of nothing, and refuses a mix. */
static int judge_column(const loader_t *loader, size_t index)
{
    trnd_grid_t *grid = loader->grid;
    const column_t *column = &loader->columns[index];
    const char *name = trnd_layout_name(&loader->layout, index);
    const size_t numbers = column->describes ? 0 : count_numbers(grid, index, column->texts + 1);
    if (column->texts > 0 &&
        (2 * numbers > column->texts || trnd_field_is_number(column->first_text))) {
        return fail_text(loader, index);
    }
    if (numbers == 0 || column->texts > 0) {
        if (*name != '\0' && index != loader->layout.id_column &&
            index != loader->layout.name_column) {
            trnd_report_item(loader->reader->report, "other_columns", name);
        }
        if (*name != '\0' && !column->describes && grid->column_count > 0) {
            trnd_report_warning(loader->reader->report, "\"%s\" holds %s, and was left out.", name,
                                column->texts > 0 ? "text" : "no value");
        }
        return TRND_OK;
    }
    if (*name == '\0' && grid->named_columns) {
        return TRND_FAIL_LINE(loader->reader->error, grid->header_line, index + 1,
                              "a column of numbers has no name: give it one");
    }
    g_autofree char *number =
        grid->named_columns ? NULL : g_strdup_printf("sample%zu", grid->column_count + 1);
    grid->columns[grid->column_count++] = (trnd_grid_column_t){
        trnd_names_keep(&grid->texts, number != NULL ? number : name), index + 1};
    return TRND_OK;
}

/* Closes the gaps that other columns leave in each row. */
static void keep_value_columns(trnd_grid_t *grid)
{
    const size_t first = grid->columns[0].place;
    const bool gaps = grid->columns[grid->column_count - 1].place - first >= grid->column_count;
    for (size_t row = 0; row < grid->row_count; row++) {
        float *values = grid->rows[row].values += first - 1;
        for (size_t column = 0; gaps && column < grid->column_count; column++) {
            values[column] = values[grid->columns[column].place - first];
        }
    }
}

int trnd_grid_read(trnd_grid_t *grid, const trnd_reader_t *reader)
{
    *grid = (trnd_grid_t){0};
    loader_t loader = {.grid = grid, .reader = reader};
    const trnd_layout_t *layout = &loader.layout;
    int ret = trnd_layout_find(&loader.layout, reader);
    if (ret != TRND_OK) {
        return ret;
    }
    trnd_report_text(reader->report, "format", layout->format);
    grid->named_rows = layout->id_column != TRND_NONE;
    grid->named_columns = layout->header.count > 0;
    grid->genes_in_rows = layout->genes_in_rows;
    grid->corner = trnd_layout_name(layout, layout->id_column);
    grid->header_line = layout->header.line;
    grid->columns = TRND_NEW(&grid->arena, trnd_grid_column_t, layout->width);
    loader.columns = TRND_NEW(&grid->arena, column_t, layout->width);
    ret = trnd_arena_check(&grid->arena, reader->error);
    if (ret == TRND_OK) {
        ret = read_rows(&loader);
    }
    for (size_t i = 0; ret == TRND_OK && i < layout->width; i++) {
        ret = judge_column(&loader, i);
    }
    if (ret == TRND_OK && grid->column_count == 0) {
        ret = TRND_FAIL(reader->error, TRND_ERR_INPUT,
                        "no column holds measurements: an expression table has a row for each "
                        "gene and a column of numbers for each sample");
    }
    if (ret == TRND_OK) {
        keep_value_columns(grid);
    }
    return ret;
}

void trnd_grid_free(trnd_grid_t *grid)
{
    free(grid->rows);
    trnd_names_free(&grid->texts);
    trnd_arena_free(&grid->arena);
    *grid = (trnd_grid_t){0};
}

/* Nearly every line of a large table is a name and then plain numbers. There libcsv splits off only
 * the name, and the numbers are parsed in place, on all threads. Any other line is split in full.
 * Rows are added in the file's order, so the first error is the same on any count of threads. */
#include "core/read/expression/rows.h"

#include <math.h>
#include <string.h>

#include "core/read/expression/batch.h"

#define NO_SLOT SIZE_MAX

enum {
    DESCRIBING_COLUMNS = 100, /* how far a header may pass a limit before it is refused unread */
};

typedef struct {
    trnd_grid_t *grid;
    const trnd_reader_t *reader;
    const trnd_layout_t *layout;
    trnd_column_tally_t *columns;
    trnd_batch_t *batch;
    size_t slot_count;
    size_t lone_texts; /* rows with one field, such as footnotes */
} loader_t;

/* Parses the fields of the current record that come before `end`. */
static void parse_fields(loader_t *loader, size_t end, size_t slot)
{
    float *values = (float *)loader->grid->value_buffer.data + slot * loader->layout->width;
    const trnd_record_t *record = &loader->reader->records->record;
    for (size_t i = 0; i < end; i++) {
        trnd_column_tally_t *column = &loader->columns[i];
        const char *field = trnd_record_field(record, i);
        double value = NAN;
        if (!column->describes && !trnd_field_number(field, loader->layout->notation, &value)) {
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
    const trnd_layout_t *layout = loader->layout;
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

static int take_slot(loader_t *loader, size_t *slot)
{
    *slot = loader->slot_count++;
    return trnd_buffer_reserve(&loader->grid->value_buffer, loader->slot_count,
                               loader->layout->width * sizeof(float), loader->reader->error);
}

/* Until it is known which side is the genes, either may be. */
static int check_limits(const loader_t *loader)
{
    const trnd_limits_t *limits = &loader->reader->options->limits;
    const size_t rows = loader->grid->row_count;
    const size_t columns = MAX(loader->layout->width, DESCRIBING_COLUMNS) - DESCRIBING_COLUMNS;
    trnd_error_t *error = loader->reader->error;
    const int ret = trnd_limit_check(MAX(rows, columns), MAX(limits->genes, limits->samples),
                                     limits->genes >= limits->samples ? "genes" : "samples", error);
    return ret != TRND_OK ? ret
                          : trnd_limit_check(MIN(rows, columns), limits->samples, "samples", error);
}

static int keep_row(loader_t *loader, size_t slot)
{
    trnd_grid_t *grid = loader->grid;
    const int ret = trnd_grid_reserve_rows(grid, grid->row_count + 1, loader->reader->error);
    if (ret != TRND_OK) {
        return ret;
    }
    const trnd_record_t *record = &loader->reader->records->record;
    g_autofree char *number =
        grid->named_rows ? NULL : g_strdup_printf("sample%zu", grid->row_count + 1);
    const char *name = trnd_record_field(record, loader->layout->name_column);
    const char *id = trnd_field_or(trnd_record_field(record, loader->layout->id_column), name);
    grid->rows[grid->row_count++] = (trnd_grid_row_t){
        .id = trnd_names_keep(&grid->texts, number != NULL ? number : id),
        .name = trnd_names_keep(&grid->texts, name),
        .line = record->line,
        .slot = slot,
    };
    return check_limits(loader);
}

/* Adds a line, whose numbers may have been parsed. One with no slot gets one if it proves a row. */
static int read_row(loader_t *loader, trnd_batch_row_t row)
{
    trnd_records_t *records = loader->reader->records;
    const trnd_record_t *record = &records->record;
    const trnd_layout_t *layout = loader->layout;
    if (row.parsed && trnd_records_split_first(records, row.line, loader->batch->lead) &&
        strcmp(record->fields[0], trnd_layout_name(layout, 0)) != 0) {
        parse_fields(loader, loader->batch->lead, row.slot);
        return keep_row(loader, row.slot);
    }
    trnd_records_split(records, row.line);
    if (record->count <= 1 || trnd_record_extent(record) == 0) {
        loader->lone_texts += trnd_record_extent(record);
        return TRND_OK;
    }
    /* Files that were joined end to end repeat their header. */
    if (trnd_record_equal(record, &layout->header)) {
        return TRND_OK;
    }
    int ret = check_width(loader);
    if (ret == TRND_OK && row.slot == NO_SLOT) {
        ret = take_slot(loader, &row.slot);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    parse_fields(loader, layout->width, row.slot);
    return keep_row(loader, row.slot);
}

static int read_batch(loader_t *loader)
{
    trnd_batch_t *batch = loader->batch;
    trnd_context_t context = trnd_reader_context(loader->reader);
    int ret = trnd_batch_parse(batch, &context);
    if (ret != TRND_OK) {
        *loader->reader->error = context.error;
    }
    for (size_t i = 0; ret == TRND_OK && i < batch->count; i++) {
        ret = read_row(loader, batch->rows[i]);
    }
    batch->count = batch->used = 0;
    return ret;
}

/* Whether a line is long enough to be a row, and is sure to be all of it. */
static bool is_whole_row(trnd_line_t line, size_t width)
{
    bool in_quotes = false;
    for (const char *at = strchr(line.text, '"'); at != NULL; at = strchr(at + 1, '"')) {
        in_quotes = !in_quotes;
    }
    return line.length >= width && !in_quotes;
}

static int read_line(loader_t *loader, trnd_line_t line)
{
    const bool whole = is_whole_row(line, loader->layout->width);
    trnd_batch_row_t row = {line, NO_SLOT, false};
    int ret = whole && trnd_batch_has_room(loader->batch, line) ? TRND_OK : read_batch(loader);
    if (ret == TRND_OK && whole) {
        ret = take_slot(loader, &row.slot);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    if (whole && trnd_batch_has_room(loader->batch, line)) {
        trnd_batch_add(loader->batch, line, row.slot);
        return TRND_OK;
    }
    if (whole) {
        trnd_batch_parse_row(loader->batch, &row); /* longer than a batch */
    }
    return read_row(loader, row);
}

/* The first row shows from which column on there are only numbers. */
static void plan_columns(loader_t *loader)
{
    const trnd_records_t *records = loader->reader->records;
    const trnd_layout_t *layout = loader->layout;
    size_t lead = 0;
    for (size_t i = 0; i < layout->width; i++) {
        const char *field = trnd_record_field(&records->head[layout->first_data], i);
        loader->columns[i].describes = trnd_layout_describes(layout, i);
        if (loader->columns[i].describes ||
            !(trnd_field_is_number(field) || trnd_field_is_missing(field))) {
            lead = i + 1;
        }
    }
    if (records->delimiter == layout->notation.point || records->delimiter == ' ') {
        lead = layout->width; /* quotes and runs of spaces are for libcsv */
    }
    loader->batch->values = &loader->grid->value_buffer;
    loader->batch->lead = lead;
    loader->batch->numbers = (trnd_numbers_t){layout->width - lead, records->delimiter,
                                              layout->notation.point, trnd_cpu_level()};
}

int trnd_rows_read(trnd_grid_t *grid, const trnd_layout_t *layout, trnd_column_tally_t *columns,
                   const trnd_reader_t *reader)
{
    trnd_arena_t arena = {0};
    loader_t loader = {grid, reader, layout, columns, .batch = TRND_NEW(&arena, trnd_batch_t, 1)};
    int ret = trnd_arena_check(&arena, reader->error);
    if (ret == TRND_OK) {
        plan_columns(&loader);
        trnd_records_seek(reader->records, layout->first_line);
        ret = check_limits(&loader);
    }
    while (ret == TRND_OK && trnd_records_next_line(reader->records)) {
        ret = read_line(&loader, trnd_text_line(reader->text));
    }
    if (ret == TRND_OK) {
        ret = read_batch(&loader);
    }
    if (loader.lone_texts > 0) {
        trnd_report_note(reader->report, "Lines with a single field were passed over: %zu.",
                         loader.lone_texts);
    }
    trnd_arena_free(&arena);
    return ret;
}

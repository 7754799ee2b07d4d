#include "server/export/export.h"

#include <string.h>

#include "server/export/filter.h"
#include "server/export/format.h"
#include "server/jobs/fields.h"
#include "server/jobs/params.h"

enum {
    JSON_PAGE = 100, /* rows, unless the query gives a limit */
    PLACES_AT_ONCE = 4096,
    CELLS_AT_ONCE = 4096,
};

struct export
{
    table_reader_t reader;
    filter_t filter;
    printer_t printer;

    size_t sort_column; /* or TRND_NONE */
    bool falling;
    size_t place;   /* in that order: the next to look at */
    size_t to_skip; /* of the rows that pass */
    size_t to_print;

    uint32_t rows[PLACES_AT_ONCE]; /* chosen, and waiting to be printed */
    size_t row_count;
    size_t next_row;
    trnd_cell_t *cells;
    trnd_value_t *values;

    size_t taken; /* of the printer's text */
    bool ended;
};

static const param_t query_params[] = {
    {"format", PARAM_TEXT, "", .preset = "json", .choices = format_names},
    {"offset", PARAM_INTEGER, "", .preset = "0"},
    {"limit", PARAM_INTEGER, .help = ""},
    {"sort", PARAM_TEXT, .help = ""},
    {0},
};

/* Sets `*options` to the query's members that are no filters, checked. */
static int take_options(const json_t *query, json_t **options, size_t *filter_count,
                        trnd_error_t *error)
{
    json_t *given = json_object();
    for (const param_t *param = query_params; param->name != NULL; param++) {
        const char *text = json_find_text(query, param->name);
        if (text != NULL) {
            json_object_set_new(given, param->name, param_parse(param, text));
        }
    }
    *filter_count = json_object_size(query) - json_object_size(given);
    const int ret = params_check(query_params, given, options, error);
    json_decref(given);
    return ret;
}

static int add_filters(export_t *export, const json_t *query, bool is_alone, trnd_error_t *error)
{
    int ret = TRND_OK;
    for (void *at = json_object_iter((json_t *)query); ret == TRND_OK && at != NULL;
         at = json_object_iter_next((json_t *)query, at)) {
        const char *key = json_object_iter_key(at);
        if (params_find(query_params, key) == NULL) {
            ret = filter_add(&export->filter, key, json_get_text(query, key), is_alone, error);
        }
    }
    return ret;
}

static int choose_order(export_t *export, const char *sort, trnd_error_t *error)
{
    export->sort_column = export->filter.run_column;
    if (sort[0] == '\0') {
        return TRND_OK;
    }
    export->falling = sort[0] == '-';
    return filter_find_column(&export->reader.shape, sort + export->falling, "sort",
                              &export->sort_column, error);
}

static void choose_page(export_t *export, const json_t *query)
{
    printer_t *printer = &export->printer;
    printer->total = filter_count(&export->filter);
    printer->offset = json_get_count(query, "offset");

    const json_t *limit = json_object_get(query, "limit");
    const size_t unasked = g_str_equal(printer->format->extension, "json") ? JSON_PAGE : SIZE_MAX;
    const size_t left = printer->total - MIN(printer->offset, printer->total);
    export->to_print = MIN(left, limit != NULL ? (size_t)json_integer_value(limit) : unasked);
    if (export->filter.passing == NULL) {
        export->place = export->filter.run.first + printer->offset;
    } else {
        export->to_skip = printer->offset;
    }
}

static int check_reader(const export_t *export, trnd_error_t *error)
{
    if (export->reader.error.code != TRND_OK) {
        *error = export->reader.error;
    }
    return export->reader.error.code;
}

static int begin(export_t *export, const json_t *query, trnd_error_t *error)
{
    table_reader_t *reader = &export->reader;
    printer_t *printer = &export->printer;
    int ret = printer_init(printer, json_find_text(query, "format"), &reader->shape, error);
    if (ret == TRND_OK) {
        ret = choose_order(export, json_get_text(query, "sort"), error);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    choose_page(export, query);
    if (printer->format->needs != FORMAT_NEEDS_NOTHING && printer->link.score != TRND_NONE &&
        reader->header.row_count > 0) {
        printer->least_score = table_reader_key(reader, printer->link.score, 0);
    }
    const size_t columns = reader->shape.column_count;
    export->cells = table_reader_alloc(reader, CELLS_AT_ONCE + columns, sizeof *export->cells);
    export->values = table_reader_alloc(reader, columns, sizeof *export->values);
    printer_head(printer);
    return check_reader(export, error);
}

int export_open(export_t **export, table_bytes_t bytes, const json_t *query, trnd_error_t *error)
{
    export_t *opened = *export = g_new0(export_t, 1);
    table_reader_open(&opened->reader, bytes);
    filter_init(&opened->filter, &opened->reader);

    json_t *options = NULL;
    size_t filters;
    int ret = check_reader(opened, error);
    if (ret == TRND_OK) {
        ret = take_options(query, &options, &filters, error);
    }
    if (ret == TRND_OK) {
        ret = add_filters(opened, query, filters == 1 && json_get_text(options, "sort")[0] == '\0',
                          error);
    }
    if (ret == TRND_OK) {
        ret = begin(opened, options, error);
    }
    json_decref(options);
    return ret;
}

const char *export_media_type(const export_t *export)
{
    return export->printer.format->media_type;
}

const char *export_extension(const export_t *export)
{
    return export->printer.format->extension;
}

/* Keeps the row for printing if it passes and is on the page. */
static void consider_row(export_t *export, size_t row)
{
    if (!filter_passes(&export->filter, row)) {
        return;
    }
    if (export->to_skip > 0) {
        export->to_skip--;
    } else {
        export->rows[export->row_count++] = (uint32_t)row;
        export->to_print--;
    }
}

/* Looks at the next stretch of the order. */
static void choose_rows(export_t *export)
{
    const size_t all = export->reader.header.row_count;
    export->row_count = export->next_row = 0;
    if (export->sort_column == TRND_NONE) {
        while (export->to_print > 0 && export->row_count < PLACES_AT_ONCE) {
            export->place = filter_skip(&export->filter, export->place);
            consider_row(export, export->place++);
        }
        return;
    }
    /* The rows that are kept overwrite those that have been looked at. */
    const size_t count = MIN(PLACES_AT_ONCE, all - export->place);
    table_reader_index(&export->reader, export->sort_column,
                       export->place + (export->falling ? all : 0), count, export->rows);
    for (size_t i = 0; i<count &&export->to_print> 0; i++) {
        consider_row(export, export->rows[i]);
    }
    export->place += count;
}

/* Prints the next chosen row, and those after it that lie near enough to come in the same read. */
static void print_rows(export_t *export)
{
    const trnd_table_t *shape = &export->reader.shape;
    const uint32_t *rows = export->rows + export->next_row;
    const size_t reach = CELLS_AT_ONCE / shape->column_count;
    size_t count = 1;
    while (export->next_row + count < export->row_count && rows[count] > rows[count - 1] &&
           rows[count] - rows[0] <= reach) {
        count++;
    }
    table_reader_rows(&export->reader, rows[0], rows[count - 1] - rows[0] + 1, export->cells);

    for (size_t i = 0; i < count; i++) {
        const trnd_cell_t *cells = export->cells + (rows[i] - rows[0]) * shape->column_count;
        for (size_t column = 0; column < shape->column_count; column++) {
            const trnd_type_t type = shape->columns[column].type;
            if (type == TRND_TEXT) {
                export->values[column].text =
                    table_reader_text(&export->reader, (size_t)cells[column].integer);
            } else {
                export->values[column] = trnd_cell_value(type, cells[column]);
            }
        }
        printer_row(&export->printer, export->values);
    }
    export->next_row += count;
}

int export_read(export_t *export, char *buffer, size_t size, size_t *filled, trnd_error_t *error)
{
    GString *text = export->printer.text;
    if (export->taken == text->len) {
        g_string_truncate(text, 0);
        export->taken = 0;
    }
    while (text->len < size && !export->ended && export->reader.error.code == TRND_OK) {
        if (export->next_row < export->row_count) {
            print_rows(export);
        } else if (export->to_print > 0) {
            choose_rows(export);
        } else {
            printer_tail(&export->printer);
            export->ended = true;
        }
    }
    *filled = MIN(size, text->len - export->taken);
    memcpy(buffer, text->str + export->taken, *filled);
    export->taken += *filled;
    return check_reader(export, error);
}

void export_free(export_t *export)
{
    if (export != NULL) {
        printer_free(&export->printer);
        table_reader_free(&export->reader);
        g_free(export);
    }
}

json_t *export_formats(const trnd_column_t *columns, size_t count)
{
    const trnd_table_t shape = {.columns = (trnd_column_t *)columns, .column_count = count};
    json_t *names = json_array();
    for (const char *const *name = format_names; *name != NULL; name++) {
        if (format_find(*name, &shape) != NULL) {
            json_array_append_new(names, json_string(*name));
        }
    }
    return names;
}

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

struct export_state {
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

static int add_filters(export_t *self, const json_t *query, bool is_alone, trnd_error_t *error)
{
    int ret = TRND_OK;
    for (void *at = json_object_iter((json_t *)query); ret == TRND_OK && at != NULL;
         at = json_object_iter_next((json_t *)query, at)) {
        const char *key = json_object_iter_key(at);
        if (params_find(query_params, key) == NULL) {
            ret = filter_add(&self->filter, key, json_get_text(query, key), is_alone, error);
        }
    }
    return ret;
}

static int choose_order(export_t *self, const char *sort, trnd_error_t *error)
{
    self->sort_column = self->filter.run_column;
    if (sort[0] == '\0') {
        return TRND_OK;
    }
    /* A sample may be called "-Fe". */
    const trnd_table_t *shape = &self->reader.shape;
    self->falling = sort[0] == '-' && (trnd_table_find_column(shape, sort + 1) != TRND_NONE ||
                                       trnd_table_find_column(shape, sort) == TRND_NONE);
    return filter_find_column(shape, sort + self->falling, "sort", &self->sort_column, error);
}

static void choose_page(export_t *self, const json_t *query)
{
    printer_t *printer = &self->printer;
    printer->total = filter_count(&self->filter);
    printer->offset = json_get_count(query, "offset");

    const json_t *limit = json_object_get(query, "limit");
    const size_t unasked = g_str_equal(printer->format->extension, "json") ? JSON_PAGE : SIZE_MAX;
    const size_t left = printer->total - MIN(printer->offset, printer->total);
    self->to_print = MIN(left, limit != NULL ? (size_t)json_integer_value(limit) : unasked);
    if (self->filter.passing == NULL) {
        self->place = self->filter.run.first + printer->offset;
    } else {
        self->to_skip = printer->offset;
    }
}

static int check_reader(const export_t *self, trnd_error_t *error)
{
    if (self->reader.error.code != TRND_OK) {
        *error = self->reader.error;
    }
    return self->reader.error.code;
}

static int begin(export_t *self, const json_t *query, trnd_error_t *error)
{
    table_reader_t *reader = &self->reader;
    printer_t *printer = &self->printer;
    int ret = printer_init(printer, json_find_text(query, "format"), &reader->shape, error);
    if (ret == TRND_OK) {
        ret = choose_order(self, json_get_text(query, "sort"), error);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    choose_page(self, query);
    if (printer->format->needs != FORMAT_NEEDS_NOTHING && printer->link.score != TRND_NONE &&
        reader->header.row_count > 0) {
        printer->least_score = table_reader_key(reader, printer->link.score, 0);
    }
    const size_t columns = reader->shape.column_count;
    self->cells = table_reader_alloc(reader, CELLS_AT_ONCE + columns, sizeof *self->cells);
    self->values = table_reader_alloc(reader, columns, sizeof *self->values);
    printer_head(printer);
    return check_reader(self, error);
}

int export_open(export_t **self, table_bytes_t bytes, const json_t *query, trnd_error_t *error)
{
    export_t *opened = *self = g_new0(export_t, 1);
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

const char *export_media_type(const export_t *self)
{
    return self->printer.format->media_type;
}

const char *export_extension(const export_t *self)
{
    return self->printer.format->extension;
}

/* Keeps the row for printing if it passes and is on the page. */
static void consider_row(export_t *self, size_t row)
{
    if (!filter_passes(&self->filter, row)) {
        return;
    }
    if (self->to_skip > 0) {
        self->to_skip--;
    } else {
        self->rows[self->row_count++] = (uint32_t)row;
        self->to_print--;
    }
}

/* Looks at the next stretch of the order. */
static void choose_rows(export_t *self)
{
    const size_t all = self->reader.header.row_count;
    self->row_count = self->next_row = 0;
    if (self->sort_column == TRND_NONE) {
        while (self->to_print > 0 && self->row_count < PLACES_AT_ONCE) {
            self->place = filter_skip(&self->filter, self->place);
            consider_row(self, self->place++);
        }
        return;
    }
    /* The rows that are kept overwrite those that have been looked at. */
    const size_t count = MIN(PLACES_AT_ONCE, all - self->place);
    table_reader_index(&self->reader, self->sort_column, self->place + (self->falling ? all : 0),
                       count, self->rows);
    for (size_t i = 0; i < count && self->to_print > 0; i++) {
        consider_row(self, self->rows[i]);
    }
    self->place += count;
}

/* Prints the next chosen row, and those after it that lie near enough to come in the same read. */
static void print_rows(export_t *self)
{
    const trnd_table_t *shape = &self->reader.shape;
    const uint32_t *rows = self->rows + self->next_row;
    const size_t reach = CELLS_AT_ONCE / shape->column_count;
    size_t count = 1;
    while (self->next_row + count < self->row_count && rows[count] > rows[count - 1] &&
           rows[count] - rows[0] <= reach) {
        count++;
    }
    table_reader_rows(&self->reader, rows[0], rows[count - 1] - rows[0] + 1, self->cells);

    for (size_t i = 0; i < count; i++) {
        const trnd_cell_t *cells = self->cells + (rows[i] - rows[0]) * shape->column_count;
        for (size_t column = 0; column < shape->column_count; column++) {
            const trnd_type_t type = shape->columns[column].type;
            if (type == TRND_TEXT) {
                self->values[column].text =
                    table_reader_text(&self->reader, (size_t)cells[column].integer);
            } else {
                self->values[column] = trnd_cell_value(type, cells[column]);
            }
        }
        printer_row(&self->printer, self->values);
    }
    self->next_row += count;
}

int export_read(export_t *self, char *buffer, size_t size, size_t *filled, trnd_error_t *error)
{
    GString *text = self->printer.text;
    if (self->taken == text->len) {
        g_string_truncate(text, 0);
        self->taken = 0;
    }
    while (text->len < size && !self->ended && self->reader.error.code == TRND_OK) {
        if (self->next_row < self->row_count) {
            print_rows(self);
        } else if (self->to_print > 0) {
            choose_rows(self);
        } else {
            printer_tail(&self->printer);
            self->ended = true;
        }
    }
    *filled = MIN(size, text->len - self->taken);
    memcpy(buffer, text->str + self->taken, *filled);
    self->taken += *filled;
    return check_reader(self, error);
}

void export_free(export_t *self)
{
    if (self != NULL) {
        printer_free(&self->printer);
        table_reader_free(&self->reader);
        g_free(self);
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

/* From a grid of numbers to genes by samples, in log2. Genes are put in order of name before any
 * sum is taken, so the order of the file's rows leaves no trace. */
#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/read/expression/family.h"
#include "core/read/expression/normalise.h"
#include "core/read/expression/orientation.h"
#include "core/read/expression/quality.h"

enum {
    LISTED_LINES = 10 /* of one gene */
};

typedef struct {
    size_t repeated;
    size_t constant;
    size_t empty;
    char *first_repeat; /* with its lines */
} changes_t;

/* Totals, and what HTSeq and STAR count beside the genes. */
static bool is_summary(const char *id)
{
    return g_str_has_prefix(id, "__") ||
           trnd_field_is(id, "total totals grandtotal sum mean average nunmapped nmultimapping "
                             "nnofeature nambiguous");
}

/* The place of the first value that is not missing, or `count`. */
static size_t first_present(const float *values, size_t count)
{
    size_t first = 0;
    while (first < count && isnan(values[first])) {
        first++;
    }
    return first;
}

static bool differs_from_first(const float *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (islessgreater(values[i], values[0])) {
            return true;
        }
    }
    return false;
}

static void drop_other_rows(trnd_grid_t *grid, trnd_report_t *report)
{
    size_t kept = 0;
    size_t nameless = 0;
    size_t first_line = 0;
    for (size_t i = 0; i < grid->row_count; i++) {
        const trnd_grid_row_t *row = &grid->rows[i];
        if (*row->id == '\0') {
            first_line = nameless++ == 0 ? row->line : first_line;
        } else if (is_summary(row->id)) {
            trnd_report_note(report, "\"%s\" is a summary, not a gene, and was left out.", row->id);
        } else {
            grid->rows[kept++] = *row;
        }
    }
    grid->row_count = kept;
    if (nameless > 0) {
        trnd_report_warning(report, "Rows with no name were left out: %zu, from line %zu on.",
                            nameless, first_line);
    }
}

/* A spreadsheet turns SEPT2 into 2-Sep, and both MARC1 and MARCH1 into 1-Mar. */
static void report_dates(const trnd_grid_t *grid, trnd_report_t *report)
{
    g_autoptr(GRegex) date = g_regex_new(
        "^([0-9]{1,2}[-. ](Feb|Mar|Apr|Sep|Oct|Nov|Dec)\\b|[0-9]+([-/.])[0-9]{1,2}\\3[0-9]+( |$))",
        0, 0, NULL);
    const char *example = NULL;
    size_t count = 0;
    for (size_t row = 0; row < grid->row_count; row++) {
        const char *id = grid->rows[row].id;
        if (g_ascii_isdigit(*id) && g_regex_match(date, id, 0, NULL)) {
            example = count++ == 0 ? id : example;
        }
    }
    if (count > 0) {
        trnd_report_warning(report,
                            "Genes named like dates: %zu, such as \"%s\". If a spreadsheet changed "
                            "them, restore their names.",
                            count, example);
    }
}

static int add_samples(const trnd_grid_t *grid, const trnd_reader_t *reader)
{
    trnd_table_t *samples = &reader->input->samples;
    trnd_table_init(samples, &(trnd_column_t){"sample", TRND_TEXT, ""}, 1);
    for (size_t i = 0; i < grid->column_count; i++) {
        const trnd_grid_column_t *column = &grid->columns[i];
        const uint32_t first = trnd_names_add(&samples->texts, column->name);
        if (first < i || *column->name == '\0') {
            const size_t line = grid->turned ? column->place : grid->header_line;
            return first < i ? TRND_FAIL_LINE(reader->error, line, grid->turned ? 0 : column->place,
                                              "two samples are named \"%.60s\", in %s %zu and %zu: "
                                              "give each its own name",
                                              column->name, grid->turned ? "lines" : "columns",
                                              grid->columns[first].place, column->place)
                             : TRND_FAIL_LINE(reader->error, line, 0, "a sample has no name");
        }
        TRND_TABLE_ADD(samples, {.text = column->name});
    }
    if (!grid->named_columns) {
        trnd_report_warning(reader->report,
                            "The file does not name its samples; they are sample1 and so on.");
    }
    return trnd_table_check(samples, reader->error);
}

static int compare_rows(const void *a, const void *b, void *shared)
{
    const trnd_grid_t *grid = shared;
    const trnd_grid_row_t *left = a;
    const trnd_grid_row_t *right = b;
    int order = trnd_name_compare(left->id, right->id);
    order = order != 0 ? order : strcmp(right->name, left->name);
    return order != 0 ? order
                      : memcmp(trnd_grid_slot(grid, left->slot), trnd_grid_slot(grid, right->slot),
                               grid->column_count * sizeof(float));
}

/* Gives the first of the rows, in each sample, the mean of those that have a value there. */
static void average(const trnd_grid_t *grid, size_t first, size_t end)
{
    for (size_t column = 0; column < grid->column_count; column++) {
        double sum = 0;
        size_t present = 0;
        for (size_t row = first; row < end; row++) {
            if (!isnan(trnd_grid_values(grid, row)[column])) {
                sum += trnd_grid_values(grid, row)[column];
                present++;
            }
        }
        trnd_grid_values(grid, first)[column] = present > 0 ? (float)(sum / (double)present) : NAN;
    }
}

static int compare_lines(const void *a, const void *b)
{
    const size_t left = ((const trnd_grid_row_t *)a)->line;
    const size_t right = ((const trnd_grid_row_t *)b)->line;
    return (left > right) - (left < right);
}

/* Tells where the rows of one gene stand in the file. */
static void report_repeat(const trnd_grid_t *grid, size_t first, size_t end, changes_t *changes,
                          trnd_report_t *report)
{
    g_autofree trnd_grid_row_t *rows = g_memdup2(grid->rows + first, (end - first) * sizeof *rows);
    qsort(rows, end - first, sizeof *rows, compare_lines);
    g_autoptr(GString) text = g_string_new(rows->id);
    g_string_append(text, grid->turned ? " in columns" : " in lines");
    for (size_t i = 0; i < MIN(end - first, LISTED_LINES); i++) {
        g_string_append_printf(text, "%s %zu", i > 0 ? "," : "", rows[i].line);
    }
    g_string_append(text, end - first > LISTED_LINES ? ", ..." : "");
    trnd_report_item(report, "repeated.names", rows->id);
    trnd_report_item(report, "repeated.places", text->str);
    if (changes->repeated++ == 0) {
        changes->first_repeat = g_strdup(text->str);
    }
}

/* Whether a gene is worth keeping. If not, it is listed. */
static bool tells_anything(const trnd_grid_t *grid, size_t row, changes_t *changes,
                           trnd_report_t *report)
{
    const float *values = trnd_grid_values(grid, row);
    const size_t first = first_present(values, grid->column_count);
    if (first == grid->column_count) {
        trnd_report_item(report, "empty.names", grid->rows[row].id);
        changes->empty++;
        return false;
    }
    /* A lone column is a contrast, such as log ratios: it has nothing to vary over. */
    if (grid->column_count > 1 && !differs_from_first(values + first, grid->column_count - first)) {
        trnd_report_item(report, "constant.names", grid->rows[row].id);
        changes->constant++;
        return false;
    }
    return true;
}

static void report_change(trnd_report_t *report, const char *key, size_t count, const char *what)
{
    if (count > 0) {
        trnd_report_count(report, key, count);
        trnd_report_note(report, "%s: %zu.", what, count);
    }
}

/* Leaves one row for each gene that is kept, in order of name. */
static void merge_genes(trnd_grid_t *grid, trnd_report_t *report)
{
    qsort_r(grid->rows, grid->row_count, sizeof *grid->rows, compare_rows, grid);
    changes_t changes = {0};
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < grid->row_count; first = end) {
        /* Equal names are one string. */
        while (end < grid->row_count && grid->rows[end].id == grid->rows[first].id) {
            end++;
        }
        if (end > first + 1) {
            average(grid, first, end);
            report_repeat(grid, first, end, &changes, report);
        }
        if (tells_anything(grid, first, &changes, report)) {
            grid->rows[kept++] = grid->rows[first];
        }
    }
    grid->row_count = kept;
    if (changes.repeated > 0) {
        trnd_report_count(report, "repeated.genes", changes.repeated);
        trnd_report_note(report, "Repeated genes, whose rows were averaged: %zu, such as %s.",
                         changes.repeated, changes.first_repeat);
        g_free(changes.first_repeat);
    }
    report_change(report, "constant.genes", changes.constant,
                  "Genes set aside because they never vary");
    report_change(report, "empty.genes", changes.empty,
                  "Genes set aside because they have no value");
}

/* Moves each row's values to the slot of its own number, so that the matrix needs no copy. */
static void settle_rows(trnd_grid_t *grid, size_t slot_count)
{
    g_assert(grid->row_count > 0 && grid->row_count <= slot_count);
    uint32_t *tenant = g_new(uint32_t, slot_count);
    memset(tenant, 0xff, slot_count * sizeof *tenant); /* TRND_NONE */
    for (uint32_t row = 0; row < grid->row_count; row++) {
        tenant[grid->rows[row].slot] = row;
    }
    for (size_t row = 0; row < grid->row_count; row++) {
        const size_t slot = grid->rows[row].slot;
        if (slot != row) {
            cblas_sswap((int)grid->column_count, trnd_grid_slot(grid, row), 1,
                        trnd_grid_slot(grid, slot), 1);
            tenant[slot] = tenant[row];
            grid->rows[row].slot = row;
        }
        if (slot != row && tenant[slot] != TRND_NONE) {
            grid->rows[tenant[slot]].slot = slot;
        }
    }
    g_free(tenant);
}

/* Hands the grid's values over to the input. The scale is found first: means of counts are not
 * whole. */
static int add_genes(trnd_grid_t *grid, trnd_scale_t *scale, const trnd_reader_t *reader)
{
    const size_t slot_count = grid->row_count;
    drop_other_rows(grid, reader->report);
    const int ret = trnd_scale_find(scale, grid, reader);
    if (ret != TRND_OK) {
        return ret;
    }
    merge_genes(grid, reader->report);
    if (grid->row_count == 0) {
        return TRND_FAIL(reader->error, TRND_ERR_INPUT, "no gene varies between the samples");
    }
    report_dates(grid, reader->report);
    settle_rows(grid, slot_count);
    trnd_input_t *input = reader->input;
    input->buffer = grid->value_buffer;
    input->values = (trnd_matrix_t){grid->row_count, grid->column_count, input->buffer.data};
    grid->value_buffer = (trnd_buffer_t){0};
    for (size_t row = 0; row < grid->row_count; row++) {
        TRND_TABLE_ADD(reader->table, {.text = grid->rows[row].id}, {.text = grid->rows[row].name});
    }
    trnd_report_count(reader->report, "genes", grid->row_count);
    trnd_report_count(reader->report, "samples", grid->column_count);
    return trnd_table_check(reader->table, reader->error);
}

static int check_grid(const trnd_grid_t *grid, const trnd_reader_t *reader)
{
    const trnd_limits_t *limits = &reader->options->limits;
    if (!grid->named_rows) {
        return TRND_FAIL(reader->error, TRND_ERR_INPUT,
                         "the table does not name its genes: add a first column of names");
    }
    const int ret = trnd_limit_check(grid->row_count, limits->genes, "genes", reader->error);
    return ret == TRND_OK
               ? trnd_limit_check(grid->column_count, limits->samples, "samples", reader->error)
               : ret;
}

int trnd_read_expression(const trnd_reader_t *reader)
{
    trnd_grid_t grid;
    trnd_scale_t scale;
    int ret = trnd_family_is(reader->records) ? trnd_family_read(&grid, reader)
                                              : trnd_grid_read(&grid, reader);
    if (ret == TRND_OK) {
        ret = trnd_grid_orient(&grid, reader);
    }
    if (ret == TRND_OK) {
        ret = check_grid(&grid, reader);
    }
    if (ret == TRND_OK) {
        ret = add_samples(&grid, reader);
    }
    if (ret == TRND_OK) {
        ret = add_genes(&grid, &scale, reader);
    }
    trnd_grid_free(&grid);
    if (ret == TRND_OK && scale.kind != TRND_SCALE_LOG) {
        ret = trnd_normalise(scale, reader);
    }
    return ret == TRND_OK ? trnd_quality_report(reader->input, reader->error) : ret;
}

/* From a grid of numbers to genes by samples, in log2. Genes are put in order of name before any
 * sum is taken, so the order of the file's rows leaves no trace. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/read/expression/family.h"
#include "core/read/expression/normalise.h"
#include "core/read/expression/orientation.h"
#include "core/read/expression/quality.h"

typedef struct {
    size_t repeated;
    size_t constant;
    size_t empty;
} changes_t;

/* Totals, and what HTSeq and STAR count beside the genes. */
static bool is_summary(const char *id)
{
    return g_str_has_prefix(id, "__") ||
           trnd_field_is(id, "total totals grandtotal sum mean average nunmapped nmultimapping "
                             "nnofeature nambiguous");
}

static bool has_value(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!isnan(values[i])) {
            return true;
        }
    }
    return false;
}

static bool varies(const float *values, size_t count)
{
    float first = NAN;
    for (size_t i = 0; i < count; i++) {
        if (values[i] < first || values[i] > first) {
            return true;
        }
        first = isnan(first) ? values[i] : first;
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
                            "The file does not name its samples; they are sample1 to sample%zu.",
                            grid->column_count);
    }
    return trnd_table_check(samples, reader->error);
}

static int compare_rows(const void *a, const void *b, void *columns)
{
    const trnd_grid_row_t *left = a;
    const trnd_grid_row_t *right = b;
    int order = trnd_name_compare(left->id, right->id);
    order = order != 0 ? order : strcmp(right->name, left->name);
    return order != 0 ? order
                      : memcmp(left->values, right->values, *(size_t *)columns * sizeof(float));
}

/* In each sample, the mean of those rows that have a value there. */
static void average(const trnd_grid_row_t *rows, size_t count, size_t columns, float *means)
{
    for (size_t column = 0; column < columns; column++) {
        double sum = 0;
        size_t present = 0;
        for (size_t row = 0; row < count; row++) {
            if (!isnan(rows[row].values[column])) {
                sum += rows[row].values[column];
                present++;
            }
        }
        means[column] = present > 0 ? (float)(sum / (double)present) : NAN;
    }
}

/* Adds the gene that has these rows, unless it tells nothing. */
static void add_gene(const trnd_grid_row_t *rows, size_t count, changes_t *changes,
                     trnd_input_t *input)
{
    trnd_matrix_t *matrix = &input->values;
    float *values = trnd_matrix_row(matrix, matrix->rows);
    if (count == 1) {
        memcpy(values, rows->values, matrix->columns * sizeof *values);
    } else {
        average(rows, count, matrix->columns, values);
        trnd_report_item(&input->report, "repeated.names", rows->id);
        changes->repeated++;
    }
    /* A lone column is a contrast, such as log ratios: it has nothing to vary over. */
    if (matrix->columns == 1 ? !isnan(*values) : varies(values, matrix->columns)) {
        TRND_TABLE_ADD(&input->table, {.text = rows->id}, {.text = rows->name});
        matrix->rows++;
    } else if (has_value(values, matrix->columns)) {
        trnd_report_item(&input->report, "constant.names", rows->id);
        changes->constant++;
    } else {
        trnd_report_item(&input->report, "empty.names", rows->id);
        changes->empty++;
    }
}

static void report_change(trnd_report_t *report, const char *key, size_t count, const char *what)
{
    if (count > 0) {
        trnd_report_count(report, key, count);
        trnd_report_note(report, "%s: %zu.", what, count);
    }
}

static int add_genes(trnd_grid_t *grid, const trnd_reader_t *reader)
{
    trnd_input_t *input = reader->input;
    input->values = trnd_matrix_new(&input->arena, grid->row_count, grid->column_count);
    input->values.rows = 0;
    const int ret = trnd_arena_check(&input->arena, reader->error);
    if (ret != TRND_OK) {
        return ret;
    }
    qsort_r(grid->rows, grid->row_count, sizeof *grid->rows, compare_rows, &grid->column_count);
    changes_t changes = {0};
    for (size_t first = 0, end = 0; first < grid->row_count; first = end) {
        /* Equal names are one string. */
        while (end < grid->row_count && grid->rows[end].id == grid->rows[first].id) {
            end++;
        }
        add_gene(&grid->rows[first], end - first, &changes, input);
    }
    report_change(reader->report, "repeated.genes", changes.repeated,
                  "Genes with several rows, which were averaged");
    report_change(reader->report, "constant.genes", changes.constant,
                  "Genes set aside because they never vary");
    report_change(reader->report, "empty.genes", changes.empty,
                  "Genes set aside because they have no value");
    if (input->values.rows == 0) {
        return TRND_FAIL(reader->error, TRND_ERR_INPUT, "no gene varies between the samples");
    }
    return trnd_table_check(&input->table, reader->error);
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
        drop_other_rows(&grid, reader->report);
        ret = add_genes(&grid, reader);
    }
    if (ret == TRND_OK) {
        trnd_report_count(reader->report, "genes", reader->input->values.rows);
        trnd_report_count(reader->report, "samples", reader->input->values.columns);
        ret = trnd_scale_find(&scale, &grid, reader);
    }
    trnd_grid_free(&grid);
    if (ret == TRND_OK && scale.kind != TRND_SCALE_LOG) {
        ret = trnd_normalise(scale, reader);
    }
    return ret == TRND_OK ? trnd_quality_report(reader->input, reader->error) : ret;
}

/* Whether a column holds values is settled after the last row, so the order of rows cannot matter.
 */
#include "core/read/expression/grid.h"

#include <math.h>
#include <string.h>

#include "core/read/expression/rows.h"

/* The count of a column's numbers, up to `enough`. */
static size_t count_numbers(const trnd_grid_t *grid, size_t width, size_t column, size_t enough)
{
    const float *values = grid->value_buffer.data;
    size_t count = 0;
    for (size_t row = 0; row < grid->row_count && count < enough; row++) {
        count += isnan(values[grid->rows[row].slot * width + column]) ? 0 : 1;
    }
    return count;
}

static int fail_text(const trnd_column_tally_t *column, const char *name, size_t index,
                     trnd_error_t *error)
{
    return TRND_FAIL_LINE(error, column->first_text_line, index + 1,
                          "\"%.60s\" under \"%.60s\" is not a number: %s", column->first_text, name,
                          trnd_field_is_number(column->first_text)
                              ? "use one decimal mark, or set `decimal` to point or comma"
                              : "correct it, or write NA for a missing value");
}

static int keep_column(trnd_grid_t *grid, const char *name, size_t index, trnd_error_t *error)
{
    if (*name == '\0' && grid->named_columns) {
        return TRND_FAIL_LINE(error, grid->header_line, index + 1,
                              "a column of numbers has no name: give it one");
    }
    g_autofree char *number =
        grid->named_columns ? NULL : g_strdup_printf("sample%zu", grid->column_count + 1);
    grid->columns[grid->column_count++] = (trnd_grid_column_t){
        trnd_names_keep(&grid->texts, number != NULL ? number : name), index + 1};
    return TRND_OK;
}

/* Keeps a column of numbers, leaves out one of text or of nothing, and refuses a mix. */
static int judge_column(trnd_grid_t *grid, const trnd_layout_t *layout,
                        const trnd_column_tally_t *column, size_t index,
                        const trnd_reader_t *reader)
{
    const char *name = trnd_layout_name(layout, index);
    const size_t numbers =
        column->describes ? 0 : count_numbers(grid, layout->width, index, column->texts + 1);
    if (column->texts == 0 && numbers > 0) {
        return keep_column(grid, name, index, reader->error);
    }
    if (column->texts > 0 &&
        (2 * numbers > column->texts || trnd_field_is_number(column->first_text))) {
        return fail_text(column, name, index, reader->error);
    }
    if (*name != '\0' && index != layout->id_column && index != layout->name_column) {
        trnd_report_item(reader->report, "other_columns", name);
    }
    /* Text before the samples is usual; among them it may be a sample gone wrong. */
    if (*name != '\0' && !column->describes && (grid->column_count > 0 || column->texts == 0)) {
        trnd_report_warning(reader->report, "The column \"%s\" holds %s, and was left out.", name,
                            column->texts > 0 ? "text" : "no value");
    }
    return TRND_OK;
}

/* Closes the gaps that other columns, and lines that were no rows, leave in the matrix. */
static void close_gaps(trnd_grid_t *grid, size_t width)
{
    const size_t first = grid->columns[0].place - 1;
    const bool adjacent = grid->columns[grid->column_count - 1].place == first + grid->column_count;
    for (size_t row = 0; row < grid->row_count; row++) {
        const float *from = (float *)grid->value_buffer.data + grid->rows[row].slot * width;
        float *into = trnd_grid_slot(grid, row);
        grid->rows[row].slot = row;
        if (adjacent) {
            memmove(into, from + first, grid->column_count * sizeof *into);
        }
        for (size_t column = 0; !adjacent && column < grid->column_count; column++) {
            into[column] = from[grid->columns[column].place - 1];
        }
    }
}

int trnd_grid_read(trnd_grid_t *grid, const trnd_reader_t *reader)
{
    *grid = (trnd_grid_t){0};
    trnd_layout_t layout;
    int ret = trnd_layout_find(&layout, reader);
    if (ret != TRND_OK) {
        return ret;
    }
    trnd_report_text(reader->report, "format", layout.format);
    grid->named_rows = layout.id_column != TRND_NONE;
    grid->named_columns = layout.header.count > 0;
    grid->genes_in_rows = layout.genes_in_rows;
    grid->corner = trnd_layout_name(&layout, layout.id_column);
    grid->header_line = layout.header.line;
    grid->columns = TRND_NEW(&grid->arena, trnd_grid_column_t, layout.width);
    trnd_column_tally_t *tallies = TRND_NEW(&grid->arena, trnd_column_tally_t, layout.width);
    ret = trnd_arena_check(&grid->arena, reader->error);
    if (ret == TRND_OK) {
        ret = trnd_rows_read(grid, &layout, tallies, reader);
    }
    for (size_t i = 0; ret == TRND_OK && i < layout.width; i++) {
        ret = judge_column(grid, &layout, &tallies[i], i, reader);
    }
    if (ret == TRND_OK && grid->column_count == 0) {
        ret = TRND_FAIL(reader->error, TRND_ERR_INPUT,
                        "no column holds measurements: an expression table has a row for each "
                        "gene and a column of numbers for each sample");
    }
    if (ret == TRND_OK) {
        close_gaps(grid, layout.width);
    }
    return ret;
}

int trnd_grid_reserve_rows(trnd_grid_t *grid, size_t count, trnd_error_t *error)
{
    const int ret = trnd_buffer_reserve(&grid->row_buffer, count, sizeof *grid->rows, error);
    grid->rows = grid->row_buffer.data;
    return ret;
}

void trnd_grid_free(trnd_grid_t *grid)
{
    trnd_buffer_free(&grid->row_buffer);
    trnd_buffer_free(&grid->value_buffer);
    trnd_names_free(&grid->texts);
    trnd_arena_free(&grid->arena);
    *grid = (trnd_grid_t){0};
}

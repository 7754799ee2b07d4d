/* The user's word comes first, then the format and the names, then the shape: genes usually
 * outnumber samples. A wide table is judged by its values, since genes differ in level far more
 * than samples do. */
#include "core/read/expression/orientation.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_TO_WARN = 5,
    MANY_GENES = 500,    /* more columns than these outweigh "gene" in the corner */
    JUDGED_IF_TALL = 32, /* columns */
    JUDGED_IF_WIDE = 1000,
};

static const double CLEAR_SHARE = 0.4; /* of the variance */
static const double CLEAR_LEAD = 3;

typedef struct {
    double sum;
    double count;
} mean_t;

static double weighted_square(mean_t mean)
{
    return mean.count > 0 ? mean.sum * mean.sum / mean.count : 0;
}

/* The shares of the variance that the rows' levels and the columns' levels explain, in the first
 * `width` columns. */
static void explain_variance(const trnd_grid_t *grid, size_t width, double *by_rows,
                             double *by_columns)
{
    mean_t *columns = g_new0(mean_t, width);
    mean_t all = {0};
    double squares = 0;
    *by_rows = *by_columns = 0;
    for (size_t row = 0; row < grid->row_count; row++) {
        mean_t mean = {0};
        for (size_t column = 0; column < width; column++) {
            /* The root keeps a few huge counts from deciding. */
            const float value = trnd_grid_values(grid, row)[column];
            if (!isnan(value)) {
                const double root = copysignf(sqrtf(fabsf(value)), value);
                mean = (mean_t){mean.sum + root, mean.count + 1};
                columns[column] = (mean_t){columns[column].sum + root, columns[column].count + 1};
                squares += root * root;
            }
        }
        *by_rows += weighted_square(mean);
        all = (mean_t){all.sum + mean.sum, all.count + mean.count};
    }
    for (size_t column = 0; column < width; column++) {
        *by_columns += weighted_square(columns[column]);
    }
    g_free(columns);
    const double level = weighted_square(all);
    *by_rows = (*by_rows - level) / (squares - level);
    *by_columns = (*by_columns - level) / (squares - level);
}

/* Such as GSM18235, SRR1234567 or sample_1. */
static bool is_accession(const char *name)
{
    return g_regex_match_simple("^((GSM|[SED]R[RX])[0-9]{4}|(?i)sample.?[0-9])", name, 0, 0);
}

static bool has_accession_rows(const trnd_grid_t *grid)
{
    for (size_t row = 0; row < grid->row_count; row++) {
        if (!is_accession(grid->rows[row].id)) {
            return false;
        }
    }
    return true;
}

static bool has_sample_corner(const trnd_grid_t *grid)
{
    return trnd_field_is(grid->corner, TRND_SAMPLE_WORDS " time* condition* cell* barcode*");
}

/* Where the values do not tell, the samples are the side that has names such as s07 and wt_rep2. */
static int judge_by_names(const trnd_grid_t *grid, const trnd_reader_t *reader, bool *turn)
{
    g_autoptr(GRegex) sample =
        g_regex_new("^(?!gene|tf)(s[0-9]{1,3}|.*rep.?[0-9]+|.*[a-z][-_ ]r?[0-9]{1,2})$",
                    G_REGEX_CASELESS, 0, NULL);
    size_t rows = 0;
    size_t columns = 0;
    for (size_t row = 0; row < grid->row_count; row++) {
        rows += g_regex_match(sample, grid->rows[row].id, 0, NULL) ? 1 : 0;
    }
    for (size_t column = 0; column < grid->column_count; column++) {
        columns += g_regex_match(sample, grid->columns[column].name, 0, NULL) ? 1 : 0;
    }
    *turn = rows == grid->row_count && 2 * columns < grid->column_count;
    if (*turn || (columns == grid->column_count && 2 * rows < grid->row_count)) {
        return TRND_OK;
    }
    return TRND_FAIL_FIELD(
        reader->error, "rows",
        "the %zu rows (such as \"%.40s\") may be genes or, if the table is "
        "transposed, the %zu columns (such as \"%.40s\"): set `rows` to genes or "
        "samples",
        grid->row_count, grid->rows[0].id, grid->column_count, grid->columns[0].name);
}

static int judge_by_values(const trnd_grid_t *grid, const trnd_reader_t *reader, bool *turn)
{
    const bool gene_corner = trnd_field_is(grid->corner, "gene* locus* probe* orf idref symbol");
    const bool sample_corner = has_sample_corner(grid);
    const bool tall = grid->row_count > grid->column_count;
    if (tall && gene_corner) {
        return TRND_OK;
    }
    double by_rows;
    double by_columns;
    explain_variance(grid, MIN(grid->column_count, tall ? JUDGED_IF_TALL : JUDGED_IF_WIDE),
                     &by_rows, &by_columns);
    if (by_rows > CLEAR_SHARE && by_rows > CLEAR_LEAD * by_columns) {
        return TRND_OK;
    }
    const bool columns_lead = by_columns > CLEAR_SHARE && by_columns > CLEAR_LEAD * by_rows;
    if (!columns_lead && !gene_corner && grid->column_count > grid->row_count) {
        return judge_by_names(grid, reader, turn);
    }
    *turn =
        columns_lead && (tall ? sample_corner : !gene_corner || grid->column_count > MANY_GENES);
    if (!*turn && (columns_lead || sample_corner) && grid->row_count >= FEWEST_TO_WARN) {
        trnd_report_warning(reader->report,
                            "The table may be transposed, since %s. If the rows are samples, set "
                            "`rows` to samples.",
                            columns_lead ? "the columns differ in level far more than the rows do"
                                         : "the word above its first column suggests samples");
    }
    return TRND_OK;
}

static int choose(const trnd_grid_t *grid, const trnd_reader_t *reader, bool *turn)
{
    const char *asked = reader->options->rows;
    if (asked != NULL && strcmp(asked, "auto") != 0) {
        *turn = strcmp(asked, "samples") == 0;
        return TRND_OK;
    }
    if (grid->genes_in_rows || !grid->named_columns || is_accession(grid->columns[0].name)) {
        *turn = false;
        return TRND_OK;
    }
    /* A corner that says "sample" may as well be the label of the header row. */
    *turn = !grid->named_rows || has_accession_rows(grid) ||
            (has_sample_corner(grid) && grid->column_count > grid->row_count);
    return *turn ? TRND_OK : judge_by_values(grid, reader, turn);
}

static int turn_grid(trnd_grid_t *grid, trnd_error_t *error)
{
    const trnd_matrix_t matrix = {grid->row_count, grid->column_count, grid->value_buffer.data};
    const trnd_grid_column_t *genes = grid->columns;
    trnd_buffer_t turned = {0};
    grid->columns = TRND_NEW(&grid->arena, trnd_grid_column_t, matrix.rows);
    if (grid->arena.failed || trnd_grid_reserve_rows(grid, matrix.columns, error) != TRND_OK ||
        trnd_buffer_reserve(&turned, matrix.rows * matrix.columns, sizeof(float), error) !=
            TRND_OK) {
        return TRND_FAIL_MEMORY(error);
    }
    trnd_matrix_transpose(&matrix, &(trnd_matrix_t){matrix.columns, matrix.rows, turned.data});
    trnd_buffer_free(&grid->value_buffer);
    grid->value_buffer = turned;

    for (size_t sample = 0; sample < matrix.rows; sample++) {
        grid->columns[sample] =
            (trnd_grid_column_t){grid->rows[sample].id, grid->rows[sample].line};
    }
    for (size_t gene = 0; gene < matrix.columns; gene++) {
        grid->rows[gene] = (trnd_grid_row_t){genes[gene].name, "", genes[gene].place, gene};
    }
    const bool named_genes = grid->named_columns;
    grid->named_columns = grid->named_rows;
    grid->named_rows = named_genes;
    grid->row_count = matrix.columns;
    grid->column_count = matrix.rows;
    grid->turned = true;
    return TRND_OK;
}

int trnd_grid_orient(trnd_grid_t *grid, const trnd_reader_t *reader)
{
    bool turn;
    const int ret = choose(grid, reader, &turn);
    trnd_report_text(reader->report, "rows", turn ? "samples" : "genes");
    if (ret != TRND_OK || !turn) {
        return ret;
    }
    trnd_report_note(reader->report, "The rows are samples, so the table was turned.");
    return turn_grid(grid, reader->error);
}

/* Networks: telling the layouts apart, and those that have many links in a row. */
#include <math.h>
#include <string.h>

#include "core/read/expression/grid.h"
#include "core/read/formats/links.h"

enum {
    SET_TARGETS = 2 /* the first of them, in SIF and GMT */
};

/* SIF has a regulator, an interaction and targets in each row; GMT has a description in between. */
static int read_sets(const trnd_reader_t *reader, const trnd_header_t *header, bool sif)
{
    trnd_header_start(header, reader->report);
    trnd_report_text(reader->report, "format", sif ? "SIF" : "GMT");
    const trnd_record_t *record = &reader->records->record;
    size_t undirected = 0;
    int ret = TRND_OK;
    while (ret == TRND_OK && trnd_header_next(header)) {
        const char *between = trnd_record_field(record, 1);
        trnd_link_row_t link = {.regulator = record->fields[0]};
        if (sif) {
            trnd_sign_read(between, &link.sign);
        }
        for (size_t column = SET_TARGETS; ret == TRND_OK && column < record->count; column++) {
            link.target = record->fields[column];
            if (*link.regulator != '\0' && *link.target != '\0') {
                undirected += sif && strcmp(between, "pp") == 0;
                ret = trnd_links_add(reader, &link);
            }
        }
    }
    if (undirected > 0) {
        trnd_report_warning(reader->report,
                            "%zu links are protein interactions (pp), which have no direction; "
                            "the first name was taken as the regulator.",
                            undirected);
    }
    return ret;
}

/* Whether the matrix has its regulators in rows. Genes outnumber regulators. */
static int orient_matrix(const trnd_reader_t *reader, const trnd_grid_t *grid, bool *by_rows)
{
    *by_rows = trnd_field_is(grid->corner, TRND_REGULATOR_WORDS " source from");
    if (!*by_rows && !trnd_field_is(grid->corner, "gene* target* locus*")) {
        *by_rows = grid->row_count < grid->column_count;
        if (grid->row_count == grid->column_count) {
            return TRND_FAIL(reader->error, TRND_ERR_INPUT,
                             "the matrix is square, so either side may be the regulators: write "
                             "\"regulator\" or \"target\" above the first column");
        }
    }
    trnd_report_note(reader->report, "The regulators are the matrix's %s.",
                     *by_rows ? "rows" : "columns");
    return TRND_OK;
}

static int add_matrix(const trnd_reader_t *reader, const trnd_grid_t *grid)
{
    size_t zeros = 0;
    size_t others = 0; /* than 0, 1 and -1 */
    bool has_signs = false;
    for (size_t row = 0; row < grid->row_count; row++) {
        for (size_t column = 0; column < grid->column_count; column++) {
            const float value = trnd_grid_values(grid, row)[column];
            zeros += value == 0 || isnan(value);
            others += fabsf(value) > 0 && fabsf(value) != 1;
            has_signs |= value < 0;
        }
    }
    if (others > zeros) {
        return TRND_FAIL(reader->error, TRND_ERR_INPUT,
                         "this file looks like an expression table, but a network is needed here: "
                         "a list with the columns regulator and target, or a matrix that is "
                         "mostly 0");
    }
    bool by_rows;
    int ret = orient_matrix(reader, grid, &by_rows);
    for (size_t row = 0; row < grid->row_count; row++) {
        for (size_t column = 0; ret == TRND_OK && column < grid->column_count; column++) {
            const float value = trnd_grid_values(grid, row)[column];
            const char *names[] = {grid->columns[column].name, grid->rows[row].id};
            if (fabsf(value) > 0) {
                ret = trnd_links_add(
                    reader, &(trnd_link_row_t){names[by_rows], names[!by_rows],
                                               .sign = trnd_sign_of_number(has_signs ? value : 0)});
            }
        }
    }
    return ret;
}

static int read_matrix(const trnd_reader_t *reader)
{
    trnd_grid_t grid;
    int ret = trnd_grid_read(&grid, reader);
    if (ret == TRND_OK && (!grid.named_rows || !grid.named_columns)) {
        ret = TRND_FAIL(reader->error, TRND_ERR_INPUT,
                        "a network as a matrix needs names for its rows and its columns; if this "
                        "is a list of links, name its columns regulator and target");
    }
    if (ret == TRND_OK) {
        trnd_report_text(reader->report, "format", "matrix");
        ret = add_matrix(reader, &grid);
    }
    trnd_grid_free(&grid);
    return ret;
}

static bool is_sign(const char *field)
{
    trnd_sign_t sign;
    return trnd_sign_read(field, &sign);
}

static bool is_interaction(const char *field)
{
    return *field != '\0' && is_sign(field) && !trnd_field_is(field, "na nan none null") &&
           strchr(field, ' ') == strrchr(field, ' ');
}

static bool is_description(const char *field)
{
    return trnd_field_is_missing(field) || strpbrk(field, " /") != NULL;
}

static bool is_value(const char *field)
{
    return *field == '\0' || trnd_field_is_number(field) || strcmp(field, "NA") == 0;
}

static bool is_ragged(const trnd_header_t *header)
{
    const trnd_records_t *records = header->records;
    size_t shortest = SIZE_MAX;
    size_t longest = 0;
    for (size_t i = header->first_data; i < records->head_count; i++) {
        shortest = MIN(shortest, trnd_record_extent(&records->head[i]));
        longest = MAX(longest, trnd_record_extent(&records->head[i]));
    }
    return longest > shortest && longest > SET_TARGETS + 2;
}

/* With no header to go by, the second and third columns show the layout. */
static int read_unnamed(const trnd_reader_t *reader, trnd_header_t *header)
{
    const size_t width = reader->records->filled_width;
    const bool numbered = trnd_header_mostly(header, 0, trnd_field_is_index);
    const bool sets = trnd_header_unique(header, 0) && width > SET_TARGETS;
    if (!numbered && trnd_header_mostly(header, 1, is_value) &&
        trnd_header_mostly(header, 2, is_value)) {
        return read_matrix(reader);
    }
    const bool interactions = trnd_header_mostly(header, 1, is_interaction);
    if (!numbered && width > SET_TARGETS && interactions) {
        return read_sets(reader, header, true);
    }
    if (sets && is_ragged(header)) {
        return read_sets(reader, header, false);
    }
    if (!numbered && width > 1 && !interactions && trnd_header_mostly(header, 2, is_sign)) {
        return trnd_links_read_bare_list(reader, header);
    }
    if (sets && trnd_header_mostly(header, 1, is_description)) {
        return read_sets(reader, header, false);
    }
    return trnd_header_fail(
        header,
        numbered ? "the columns regulator and target, since numbers do not show which is which"
                 : "the columns regulator and target",
        reader->error);
}

static int read_table(const trnd_reader_t *reader)
{
    trnd_header_t header;
    return trnd_links_find_header(&header, reader->records) ? trnd_links_read_list(reader, &header)
                                                            : read_unnamed(reader, &header);
}

int trnd_read_network(const trnd_reader_t *reader)
{
    trnd_links_start(reader);
    const int ret = reader->syntax == TRND_SYNTAX_GRAPHML ? trnd_links_read_graphml(reader)
                    : reader->syntax == TRND_SYNTAX_JSON  ? trnd_links_read_json(reader)
                                                          : read_table(reader);
    return ret == TRND_OK ? trnd_links_finish(reader) : ret;
}

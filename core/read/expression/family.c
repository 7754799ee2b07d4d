/* The file is read twice: for its probes and samples, which size the grid, and for the values. */
#include "core/read/expression/family.h"

#include <string.h>

#include "core/read/expression/numbers.h"

typedef struct {
    trnd_grid_t *grid;
    const trnd_reader_t *reader;
    bool filling; /* the second pass */
    trnd_names_t probes;
    trnd_names_t samples;
    size_t platforms;
    uint32_t sample; /* whose table this is; TRND_NONE for the platform's */
    uint32_t column; /* of the value, or in the platform's table of the gene */
    bool at_header;
} family_t;

bool trnd_family_is(const trnd_records_t *records)
{
    return trnd_records_has_comment(records, "^SERIES") ||
           trnd_records_has_comment(records, "^SAMPLE");
}

static int read_mark(family_t *family, char *line)
{
    family->at_header |= strcasestr(line, "_table_begin") != NULL;
    if (g_str_has_prefix(line, "^SAMPLE") && strchr(line, '=') != NULL) {
        family->sample = trnd_names_add(&family->samples, trnd_field_clean(strchr(line, '=') + 1));
    } else if (g_str_has_prefix(line, "^PLATFORM")) {
        family->sample = TRND_NONE;
        if (!family->filling && family->platforms++ > 0) {
            return TRND_FAIL_LINE(family->reader->error, family->reader->text->line_number, 0,
                                  "the series has a second platform: download the series matrix "
                                  "of one of them");
        }
    }
    return trnd_limit_check(family->samples.count, family->reader->options->limits.samples,
                            "samples", family->reader->error);
}

static int read_value(const family_t *family, const trnd_record_t *record, uint32_t probe)
{
    const char *field = trnd_record_field(record, family->column);
    double value;
    if (trnd_field_number(field, TRND_PLAIN_NOTATION, &value)) {
        trnd_grid_values(family->grid, probe)[family->sample] = trnd_finite_or_missing(value);
    } else if (!trnd_field_is_missing(field)) {
        return TRND_FAIL_LINE(family->reader->error, record->line, family->column + 1,
                              "\"%.60s\" is not a number", field);
    }
    return TRND_OK;
}

static int read_record(family_t *family, const trnd_record_t *record)
{
    const bool of_sample = family->sample != TRND_NONE;
    if (family->at_header) {
        family->at_header = false;
        family->column = trnd_record_find(
            record, of_sample ? "value" : "orf locustag genesymbol symbol genename", TRND_NONE);
        return TRND_OK;
    }
    const char *id = trnd_record_field(record, 0);
    if (!family->filling) {
        if (of_sample) {
            trnd_names_add(&family->probes, id);
        }
        return trnd_limit_check(family->probes.count, family->reader->options->limits.genes,
                                "genes", family->reader->error);
    }
    const uint32_t probe = trnd_names_find(&family->probes, id);
    if (probe != TRND_NONE && !of_sample) {
        family->grid->rows[probe].name =
            trnd_names_keep(&family->grid->texts, trnd_record_field(record, family->column));
    }
    return probe != TRND_NONE && of_sample ? read_value(family, record, probe) : TRND_OK;
}

static int read_pass(family_t *family)
{
    trnd_records_t *records = family->reader->records;
    trnd_text_t *text = records->text;
    trnd_records_seek(records, 1);
    records->delimiter = '\t';
    family->sample = family->column = TRND_NONE;
    int ret = TRND_OK;
    while (ret == TRND_OK && trnd_text_next(text)) {
        if (*text->line == '^' || *text->line == '!') {
            ret = read_mark(family, text->line);
        } else if (*text->line != '#' && *text->line != '\0') {
            trnd_records_split(records, trnd_text_line(text));
            ret = read_record(family, &records->record);
        }
    }
    return ret;
}

static int make_grid(const family_t *family)
{
    trnd_grid_t *grid = family->grid;
    if (family->probes.count == 0) {
        return TRND_FAIL(family->reader->error, TRND_ERR_INPUT, TRND_GEO_EMPTY);
    }
    trnd_error_t *error = family->reader->error;
    const size_t cells = (size_t)family->probes.count * family->samples.count;
    grid->columns = TRND_NEW(&grid->arena, trnd_grid_column_t, family->samples.count);
    if (grid->arena.failed ||
        trnd_grid_reserve_rows(grid, family->probes.count, error) != TRND_OK ||
        trnd_buffer_reserve(&grid->value_buffer, cells, sizeof(float), error) != TRND_OK) {
        return TRND_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < cells; i++) {
        trnd_grid_slot(grid, 0)[i] = NAN;
    }
    for (uint32_t i = 0; i < family->probes.count; i++) {
        const char *id = trnd_names_keep(&grid->texts, trnd_names_text(&family->probes, i));
        grid->rows[grid->row_count++] = (trnd_grid_row_t){id, "", 0, i};
    }
    for (uint32_t i = 0; i < family->samples.count; i++) {
        const char *name = trnd_names_keep(&grid->texts, trnd_names_text(&family->samples, i));
        grid->columns[grid->column_count++] = (trnd_grid_column_t){name, i + 1};
    }
    return TRND_OK;
}

int trnd_family_read(trnd_grid_t *grid, const trnd_reader_t *reader)
{
    *grid = (trnd_grid_t){
        .corner = "", .named_rows = true, .named_columns = true, .genes_in_rows = true};
    trnd_report_text(reader->report, "format", "GEO SOFT");
    family_t family = {.grid = grid, .reader = reader};
    int ret = read_pass(&family);
    if (ret == TRND_OK) {
        ret = make_grid(&family);
    }
    if (ret == TRND_OK) {
        family.filling = true;
        ret = read_pass(&family);
    }
    trnd_names_free(&family.probes);
    trnd_names_free(&family.samples);
    return ret;
}

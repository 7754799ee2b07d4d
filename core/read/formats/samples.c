/* A sample table: any columns, one of which names the samples. */
#include <string.h>

#include "core/read/formats/formats.h"

static const char *const words[] = {TRND_SAMPLE_WORDS " _ unnamed0"};

/* The file's column that becomes the table's `column`. */
static size_t source_of(const trnd_header_t *header, size_t column)
{
    return column == 0 ? header->columns[0] : column - (column <= header->columns[0]);
}

static int add_columns(const trnd_reader_t *reader, const trnd_header_t *header)
{
    for (size_t column = 0; column < header->name_count; column++) {
        const size_t source = source_of(header, column);
        g_autofree char *numbered = g_strdup_printf("column%zu", source + 1);
        const char *name = trnd_field_or(header->names[source], column == 0 ? "sample" : numbered);
        if (trnd_table_find_column(reader->table, name) != TRND_NONE) {
            return TRND_FAIL_LINE(reader->error, header->row.line, source + 1,
                                  "two columns are named \"%.60s\": rename one", name);
        }
        trnd_table_add_column(reader->table, (trnd_column_t){name, TRND_TEXT, ""});
        trnd_report_item(reader->report, "columns", name);
    }
    return TRND_OK;
}

/* A sample may stand twice, if both rows say the same. */
static int add_row(const trnd_reader_t *reader, const trnd_header_t *header, trnd_names_t *samples)
{
    const trnd_record_t *record = &reader->records->record;
    trnd_table_t *table = reader->table;
    const char *sample = trnd_header_field(header, 0);
    if (*sample == '\0') {
        return TRND_FAIL_LINE(reader->error, record->line, header->columns[0] + 1,
                              "the row names no sample");
    }
    const uint32_t row = trnd_names_add(samples, sample);
    trnd_value_t values[TRND_MOST_NAMES];
    for (size_t column = 0; column < table->column_count; column++) {
        values[column].text = trnd_record_field(record, source_of(header, column));
        if (row < table->row_count &&
            strcmp(values[column].text, trnd_table_text(table, row, column)) != 0) {
            return TRND_FAIL_LINE(reader->error, record->line, source_of(header, column) + 1,
                                  "the sample \"%.60s\" stands twice, with \"%.60s\" and "
                                  "\"%.60s\": keep one row",
                                  sample, trnd_table_text(table, row, column), values[column].text);
        }
    }
    if (row >= table->row_count) {
        trnd_table_add_row(table, values, table->column_count);
    }
    return trnd_limit_check(samples->count, reader->options->limits.samples, "samples",
                            reader->error);
}

int trnd_read_samples(const trnd_reader_t *reader)
{
    trnd_header_t header;
    if (!trnd_header_find(&header, reader->records, TRND_ROLES(words, 1))) {
        trnd_header_assume(&header, TRND_ROLES(words, 1));
        header.columns[0] = 0;
        trnd_report_note(reader->report, "The first column, \"%s\", was taken to name the samples.",
                         header.names[0]);
    }
    trnd_header_start(&header, reader->report);
    trnd_names_t samples = {0};
    int ret = add_columns(reader, &header);
    while (ret == TRND_OK && trnd_header_next(&header)) {
        ret = add_row(reader, &header, &samples);
    }
    trnd_report_count(reader->report, "samples", samples.count);
    trnd_names_free(&samples);
    return ret;
}

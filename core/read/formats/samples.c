/* A sample table: any columns, one of which names the samples. */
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
static int add_row(const trnd_reader_t *reader, const trnd_header_t *header, trnd_row_keys_t *keys)
{
    const trnd_record_t *record = &reader->records->record;
    trnd_table_t *table = reader->table;
    const char *sample = trnd_header_field(header, 0);
    if (*sample == '\0') {
        return TRND_FAIL_LINE(reader->error, record->line, header->columns[0] + 1,
                              "the row names no sample");
    }
    bool is_new;
    trnd_cell_t *cells = trnd_row_of_key(keys, table, sample, &is_new);
    for (size_t column = 1; cells != NULL && column < table->column_count; column++) {
        const char *field = trnd_record_field(record, source_of(header, column));
        const trnd_cell_t cell = trnd_table_text_cell(table, field);
        if (!is_new && cell.integer != cells[column].integer) {
            return TRND_FAIL_LINE(
                reader->error, record->line, source_of(header, column) + 1,
                "the sample \"%.60s\" stands twice, with \"%.60s\" and "
                "\"%.60s\": keep one row",
                sample, trnd_names_text(&table->texts, (uint32_t)cells[column].integer), field);
        }
        cells[column] = cell;
    }
    return trnd_limit_check(table->row_count, reader->options->limits.samples, "samples",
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
    trnd_row_keys_t keys = {0};
    int ret = add_columns(reader, &header);
    while (ret == TRND_OK && trnd_header_next(&header)) {
        ret = add_row(reader, &header, &keys);
    }
    trnd_report_count(reader->report, "samples", reader->table->row_count);
    trnd_row_keys_free(&keys);
    return ret;
}

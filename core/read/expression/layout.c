#include "core/read/expression/layout.h"

#include <string.h>

#define GCT "GCT"
#define SOFT "GEO SOFT"

/* What stands above the names of the rows. */
#define CORNER_WORDS                                                                           \
    TRND_LOCUS_WORDS                                                                           \
    " " TRND_SAMPLE_WORDS " " TRND_GENE_NAME_WORDS " _ unnamed0 id ids genes "                 \
    "genenames names probe probes probeset orf orfname feature featureid transcriptid target " \
    "entrez* targetid regulator tf time timepoint timemin timeh condition"

/* Columns of numbers that describe a row, or sum it up. */
#define DESCRIPTION_WORDS                                                                       \
    "chr chrom chromosome start end stop strand length genelength* effectivelength width "      \
    "transcriptlength startposition endposition genestart* geneend* *gccontent entrez* geneid " \
    "gi gweight eweight pvalue padj qvalue fdr total sum mean average median stdev batch "      \
    "replicate"

/* The results of DESeq2, edgeR and limma. */
#define FOLD_WORDS "log2foldchange logfc log2fc"
#define STATISTIC_WORDS "basemean lfcse stat logcpm lr f aveexpr t b adjpval"

enum {
    FEWEST_TO_RISE = 4 /* values: fewer often do by chance */
};

typedef struct {
    size_t numbers;
    size_t texts;
} tally_t;

static bool is_text(const char *field)
{
    return !trnd_field_is_number(field) && !trnd_field_is_missing(field);
}

static bool is_fraction(const char *field)
{
    return trnd_field_is_number(field) && strpbrk(field, ".,") != NULL;
}

/* The first column after the row names that has more numbers than text, well below any title. */
static size_t first_numeric_column(const trnd_records_t *records)
{
    for (size_t column = 1; column < records->width; column++) {
        tally_t tally = {0};
        for (size_t i = records->head_count / 2; i < records->head_count; i++) {
            const char *field = trnd_record_field(&records->head[i], column);
            tally.numbers += trnd_field_is_number(field);
            tally.texts += is_text(field);
        }
        if (tally.numbers > tally.texts) {
            return column;
        }
    }
    return 1;
}

static tally_t tally_row(const trnd_record_t *record, size_t first)
{
    tally_t tally = {0};
    for (size_t column = first; column < record->count; column++) {
        tally.numbers += trnd_field_is_number(record->fields[column]);
        tally.texts += is_text(record->fields[column]);
    }
    return tally;
}

/* R writes no name above its row names, or above row numbers that come before the genes. */
static bool is_short_header(const trnd_records_t *records, const trnd_record_t *record)
{
    const trnd_record_t *row = &records->head[records->head_count - 1];
    return trnd_record_extent(record) + 1 == records->filled_width &&
           (!trnd_field_is(record->fields[0], CORNER_WORDS) ||
            (trnd_field_is_index(row->fields[0]) && is_text(trnd_record_field(row, 1))));
}

static bool has_repeats(const trnd_record_t *record, size_t first)
{
    trnd_names_t seen = {0};
    const size_t extent = trnd_record_extent(record);
    for (size_t column = first; column < extent; column++) {
        trnd_names_add(&seen, record->fields[column]);
    }
    const bool repeats = first + seen.count < extent;
    trnd_names_free(&seen);
    return repeats;
}

/* Samples may be named by numbers, such as minutes. Then the corner shows the header. */
static bool is_header_of_numbers(const trnd_records_t *records, const trnd_record_t *record)
{
    return trnd_field_is(record->fields[0], CORNER_WORDS) || record->count + 1 == records->width;
}

/* Above the data may stand titles, a row of groups and a row of units. The header is the first row
 * that gives each column from `first` on a name of its own. */
static void find_header(trnd_layout_t *layout, const trnd_records_t *records, size_t first)
{
    const size_t span = MAX(records->filled_width, first) - first;
    bool settled = false;
    for (size_t i = 0; i < records->head_count; i++) {
        const trnd_record_t *record = &records->head[i];
        const tally_t tally = tally_row(record, first);
        const size_t filled = tally.numbers + tally.texts;
        const bool wide = filled > 0 && 2 * (filled + 1) > span;
        const bool numeric = tally.numbers > 0 && tally.numbers >= tally.texts;
        if (!settled && wide && (!numeric || is_header_of_numbers(records, record))) {
            layout->header = *record;
            layout->first_data = i + 1;
            settled = trnd_record_filled(record) + 1 >= records->filled_width &&
                      !has_repeats(record, first) &&
                      (filled >= span || is_short_header(records, record));
        } else if (numeric && (wide || layout->header.count > 0)) {
            break;
        }
    }
}

/* Passes over titles, or over a second row of the header. */
static void find_data(trnd_layout_t *layout, const trnd_records_t *records, size_t first)
{
    for (; layout->first_data < records->head_count; layout->first_data++) {
        const trnd_record_t *record = &records->head[layout->first_data];
        const tally_t tally = tally_row(record, first);
        if (layout->header.count > 0 ? tally.numbers > 0 || tally.texts == 0
                                     : tally.numbers > 0 && record->count >= records->width) {
            break;
        }
    }
}

/* Whether the first row could be times or doses: it rises, or it alone has no fractions. */
static bool may_be_header(trnd_records_t *records, size_t first)
{
    const trnd_record_t *row = &records->head[first];
    bool rises = row->count > FEWEST_TO_RISE;
    bool whole = true;
    double last = -1;
    for (size_t column = 1; column < row->count; column++) {
        double value;
        if (!trnd_field_number(row->fields[column], TRND_PLAIN_NOTATION, &value)) {
            return false;
        }
        rises = rises && value > last;
        whole = whole && trnd_field_is_index(row->fields[column]);
        last = value;
    }
    const trnd_header_t rest = {.records = records, .first_data = first + 1};
    return rises ||
           (whole && last > 0 && row->count > 2 && trnd_header_mostly(&rest, 1, is_fraction));
}

/* With no row of names, the last comment may be one. Else the samples are numbered, unless the
 * first row could as well be times or doses. */
static int do_without_header(trnd_layout_t *layout, const trnd_reader_t *reader)
{
    const trnd_records_t *records = reader->records;
    const trnd_record_t *first = &records->head[layout->first_data];
    if (trnd_record_extent(&records->remark) >= records->filled_width) {
        layout->header = records->remark;
    } else if (may_be_header(reader->records, layout->first_data)) {
        return TRND_FAIL_LINE(reader->error, first->line, 1,
                              "\"%.60s\" may be a gene, or start a header of numbers: write "
                              "\"gene\" there, or add a row of sample names above",
                              first->fields[0]);
    }
    return TRND_OK;
}

static uint32_t find_column(const trnd_layout_t *layout, const char *words, uint32_t other)
{
    const uint32_t shift = (uint32_t)layout->shift;
    const uint32_t found =
        trnd_record_find(&layout->header, words, other >= shift ? other - shift : TRND_NONE);
    return found != TRND_NONE ? found + shift : found;
}

static void find_row_names(trnd_layout_t *layout, const trnd_record_t *row)
{
    const char *first = row->fields[0];
    const char *corner = trnd_layout_name(layout, 0);
    layout->id_column = find_column(layout, TRND_LOCUS_WORDS, TRND_NONE);
    const bool row_names = trnd_field_is(corner, "_ unnamed0") && is_text(first);
    if (layout->id_column == TRND_NONE || layout->genes_in_rows || row_names) {
        layout->id_column = 0;
    }
    if (layout->id_column == 0 && trnd_field_is_number(first)) {
        const uint32_t named = find_column(layout, "gene genename id name symbol", TRND_NONE);
        const bool counter = trnd_field_is(corner, "_ unnamed0 x no nr index row");
        if (counter && is_text(trnd_record_field(row, 1))) {
            layout->id_column = 1; /* after the row numbers of pandas or R */
        } else if (named != TRND_NONE && !trnd_field_is(corner, CORNER_WORDS)) {
            layout->id_column = named;
        } else if (!trnd_field_is_index(first) && !trnd_field_is(corner, CORNER_WORDS)) {
            layout->id_column = TRND_NONE;
        }
    }
    layout->first_value = layout->id_column == 1 ? 2 : layout->id_column == 0;
    layout->name_column =
        find_column(layout, "identifier *genesymbol " TRND_GENE_NAME_WORDS, layout->id_column);
}

static const char *format_of(const trnd_records_t *records)
{
    static const char *const marks[][2] = {
        {"#1.2", GCT},
        {"#1.3", GCT},
        {"^DATASET", SOFT},
        {"!Series_", "GEO series matrix"},
        {"!series_matrix", "GEO series matrix"},
        {"# Program:featureCounts", "featureCounts"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (trnd_records_has_comment(records, marks[i][0])) {
            return marks[i][1];
        }
    }
    return NULL;
}

static bool is_gct_blank(const char *field)
{
    return trnd_field_is_missing(field) || strcmp(field, "-666") == 0;
}

/* GCT gives its sizes in the first row: genes, samples, and from version 1.3 on the columns and
 * the rows that describe those. Version 1.2 has one such column. */
static int read_gct_sizes(trnd_layout_t *layout, const trnd_reader_t *reader)
{
    const trnd_records_t *records = reader->records;
    const trnd_record_t *sizes = &records->head[0];
    guint64 columns = 1;
    guint64 rows = 0;
    if (records->head_count < 3 || !trnd_field_is_index(sizes->fields[0]) ||
        (trnd_record_extent(sizes) > 2 &&
         (!g_ascii_string_to_unsigned(sizes->fields[2], 10, 0, G_MAXUINT16, &columns, NULL) ||
          !g_ascii_string_to_unsigned(trnd_record_field(sizes, 3), 10, 0, G_MAXUINT16, &rows,
                                      NULL)))) {
        return TRND_FAIL_LINE(reader->error, sizes->line, 0,
                              "a GCT file gives its sizes here, then a header, then its rows");
    }
    layout->header = records->head[1];
    layout->width = layout->header.count;
    layout->first_value = 1 + columns;
    /* Subsets often keep the old count. A row that describes samples has no description itself. */
    layout->first_data = 2;
    while (layout->first_data < MIN(2 + rows, records->head_count) &&
           (columns == 0 ||
            is_gct_blank(trnd_record_field(&records->head[layout->first_data], columns)))) {
        layout->first_data++;
    }
    const size_t skipped = layout->first_data < records->head_count ? layout->first_data - 2 : rows;
    layout->first_line = layout->header.line + 1 + skipped;
    layout->first_data = MIN(layout->first_data, records->head_count - 1);
    layout->name_column = find_column(layout, "*genesymbol symbol", 0);
    return TRND_OK;
}

/* Fold changes are the measurement only in a table that has no samples beside them. */
static void find_fold_changes(trnd_layout_t *layout, const trnd_record_t *row)
{
    layout->has_statistics = find_column(layout, FOLD_WORDS, TRND_NONE) != TRND_NONE;
    bool samples = false;
    for (size_t column = 0; layout->has_statistics && column < row->count; column++) {
        samples |= !trnd_layout_describes(layout, column) && !is_text(row->fields[column]);
    }
    layout->only_statistics = layout->has_statistics && !samples;
}

static int find_plain_layout(trnd_layout_t *layout, const trnd_reader_t *reader)
{
    const trnd_records_t *records = reader->records;
    const size_t first = first_numeric_column(records);
    find_header(layout, records, first);
    find_data(layout, records, first);
    if (layout->first_data == records->head_count) {
        const trnd_record_t *last = &records->head[records->head_count - 1];
        if (layout->genes_in_rows && records->head_count == 1) {
            return TRND_FAIL(reader->error, TRND_ERR_INPUT, TRND_GEO_EMPTY);
        }
        return TRND_FAIL_LINE(reader->error, last->line, 0,
                              "no row has numbers, such as in place of \"%.60s\": an expression "
                              "table has a row for each gene and a column for each sample",
                              last->fields[last->count - 1]);
    }
    const int ret = layout->header.count == 0 ? do_without_header(layout, reader) : TRND_OK;
    layout->shift = layout->header.count > 0 && is_short_header(records, &layout->header);
    layout->width = MAX(records->width, trnd_record_extent(&layout->header) + layout->shift);
    layout->first_line = records->head[layout->first_data].line;
    find_row_names(layout, &records->head[layout->first_data]);
    find_fold_changes(layout, &records->head[layout->first_data]);
    const size_t above = layout->first_data > 0 ? records->head[layout->first_data - 1].line : 0;
    if (layout->header.count > 0 && above > layout->header.line) {
        trnd_report_warning(reader->report,
                            "Line %zu has no number, and was passed over as part of the header.",
                            above);
    }
    return ret;
}

int trnd_layout_find(trnd_layout_t *layout, const trnd_reader_t *reader)
{
    const char *format = format_of(reader->records);
    *layout = (trnd_layout_t){
        .format = format != NULL ? format : trnd_records_format(reader->records),
        .genes_in_rows = format != NULL,
    };
    const int ret = g_strcmp0(format, GCT) == 0 ? read_gct_sizes(layout, reader)
                                                : find_plain_layout(layout, reader);
    return ret == TRND_OK ? trnd_layout_find_notation(layout, reader) : ret;
}

bool trnd_layout_describes(const trnd_layout_t *layout, size_t column)
{
    const char *name = trnd_layout_name(layout, column);
    if (strcmp(layout->format, SOFT) == 0) {
        return !g_str_has_prefix(name, "GSM");
    }
    if (layout->has_statistics && trnd_field_is(name, FOLD_WORDS " " STATISTIC_WORDS)) {
        return !layout->only_statistics || !trnd_field_is(name, FOLD_WORDS);
    }
    return column < layout->first_value || column == layout->id_column ||
           column == layout->name_column || trnd_field_is(name, DESCRIPTION_WORDS);
}

#include "core/read/text/records.h"

#include <string.h>

enum {
    HEAD_BYTES = 64 << 10,
    FEWEST_HEAD_RECORDS = 20, /* however long they are */
    PREAMBLE_LINES = 200,
    LONGEST_RECORD = 200, /* lines */
    MOST_FIELDS = 1 << 20,
    CHUNK = 4096,
};

/* In order of preference. A ragged one may split lines into any number of fields, as in SIF. */
static const struct {
    char delimiter;
    bool ragged;
    const char *format;
} dialects[] = {
    {'\t', true, "TSV"},
    {';', false, "CSV with semicolons"},
    {',', false, "CSV"},
    {'|', false, "text with bars"},
    {' ', true, "text with spaces"},
};

size_t trnd_record_extent(const trnd_record_t *record)
{
    size_t extent = record->count;
    while (extent > 0 && *record->fields[extent - 1] == '\0') {
        extent--;
    }
    return extent;
}

size_t trnd_record_filled(const trnd_record_t *record)
{
    size_t filled = 0;
    for (size_t column = 0; column < record->count; column++) {
        filled += *record->fields[column] != '\0';
    }
    return filled;
}

uint32_t trnd_record_find(const trnd_record_t *record, const char *words, uint32_t other)
{
    uint32_t found = TRND_NONE;
    uint32_t best = TRND_NONE;
    for (uint32_t column = 0; column < record->count; column++) {
        const uint32_t rank = trnd_field_rank(record->fields[column], words);
        if (rank < best && column != other) {
            best = rank;
            found = column;
        }
    }
    return found;
}

bool trnd_record_equal(const trnd_record_t *a, const trnd_record_t *b)
{
    for (size_t column = 0; column < MAX(a->count, b->count); column++) {
        if (strcmp(trnd_record_field(a, column), trnd_record_field(b, column)) != 0) {
            return false;
        }
    }
    return true;
}

/* Splitting */

static void end_field(void *field, size_t length, void *shared)
{
    trnd_records_t *records = shared;
    /* Spaces line columns up, so a run of them is one delimiter. */
    if ((length > 0 || records->delimiter != ' ') && records->fields->len < MOST_FIELDS) {
        char *copy = g_string_chunk_insert_len(records->field_texts, field, (gssize)length);
        g_ptr_array_add(records->fields, trnd_field_clean(copy));
    }
}

static void end_record(int terminator, void *shared)
{
    (void)terminator;
    ((trnd_records_t *)shared)->record_ended = true;
}

static void feed_line(trnd_records_t *records, trnd_line_t line)
{
    if (csv_parse(&records->parser, line.text, line.length, end_field, end_record, records) !=
            line.length ||
        csv_parse(&records->parser, "\n", 1, end_field, end_record, records) != 1) {
        (void)TRND_FAIL_MEMORY(&records->text->failure);
    }
    records->record.fields = (const char **)records->fields->pdata;
    records->record.count = records->fields->len;
}

/* Starts a record, and returns whether this line is all of it. */
static bool split_line(trnd_records_t *records, trnd_line_t line)
{
    csv_fini(&records->parser, NULL, NULL, NULL);
    csv_set_delim(&records->parser, (unsigned char)records->delimiter);
    g_ptr_array_set_size(records->fields, 0);
    g_string_chunk_clear(records->field_texts);
    records->record_ended = false;
    records->record.line = line.number;
    feed_line(records, line);
    return records->record_ended;
}

/* Whether a text has the delimiters of a whole row. */
static bool spans_table(const trnd_records_t *records, const char *text)
{
    size_t delimiters = 0;
    for (; *text != '\0'; text++) {
        delimiters += *text == records->delimiter;
    }
    return delimiters > 0 && delimiters + 1 >= records->width;
}

/* Whether a field with line breaks is really several rows between two stray quotes. */
static bool swallows_rows(const trnd_records_t *records)
{
    for (size_t column = 0; column < records->record.count; column++) {
        const char *field = records->record.fields[column];
        if (strchr(field, '\n') != NULL && spans_table(records, field)) {
            return true;
        }
    }
    return false;
}

void trnd_records_split(trnd_records_t *records, trnd_line_t line)
{
    if (split_line(records, line)) {
        return;
    }
    trnd_text_t *text = records->text;
    const int more = line.number == text->line_number ? LONGEST_RECORD : 0;
    for (int i = 0; i < more && !records->record_ended && trnd_text_next(text); i++) {
        feed_line(records, trnd_text_line(text));
    }
    if (text->failure.code == TRND_OK && (!records->record_ended || swallows_rows(records))) {
        (void)TRND_FAIL_LINE(&text->failure, line.number, 0,
                             "a quotation mark opens a field and is not closed: remove it");
    }
}

bool trnd_records_split_first(trnd_records_t *records, trnd_line_t line, size_t count)
{
    const char *rest = trnd_line_skip(line, records->delimiter, count);
    if (rest == NULL || count == 0) {
        return false;
    }
    line.length = (size_t)(rest - line.text) - 1;
    return split_line(records, line) && records->record.count == count;
}

/* Lines */

/* GEO marks its notes with ! and ^, and Markdown fences a table with `. A spreadsheet puts a
 * comment with a comma into quotes. */
static const char *comment_start(const char *line)
{
    line += strspn(line, " ");
    line += *line == '"';
    return *line != '\0' && strchr("#!^`", *line) != NULL ? line : NULL;
}

static bool is_blank(const char *line)
{
    return line[strspn(line, " \t,;\"\x1a")] == '\0';
}

bool trnd_records_next_line(trnd_records_t *records)
{
    while (trnd_text_next(records->text)) {
        const char *line = records->text->line;
        if (comment_start(line) != NULL) {
            records->commented_rows += spans_table(records, line);
        } else if (!is_blank(line)) {
            return true;
        }
    }
    return false;
}

bool trnd_records_next(trnd_records_t *records)
{
    while (trnd_records_next_line(records)) {
        trnd_records_split(records, trnd_text_line(records->text));
        if (trnd_record_extent(&records->record) > 0) {
            return records->text->failure.code == TRND_OK;
        }
    }
    return false;
}

void trnd_records_seek(trnd_records_t *records, size_t line)
{
    records->commented_rows = 0;
    trnd_text_rewind(records->text);
    while (records->text->line_number + 1 < line && trnd_text_next(records->text)) {
    }
}

/* The head */

static bool head_has_room(size_t count, size_t bytes)
{
    return count < FEWEST_HEAD_RECORDS || (count < TRND_HEAD_RECORDS && bytes < HEAD_BYTES);
}

/* The commonest width above 1, the wider of equals; `*votes` is how often it stands. */
static size_t usual_width(const size_t *widths, size_t count, size_t *votes)
{
    size_t usual = 1;
    *votes = 0;
    for (size_t i = 0; i < count; i++) {
        size_t same = 0;
        for (size_t j = 0; j < count; j++) {
            same += widths[i] > 1 && widths[j] == widths[i];
        }
        if (same > *votes || (same > 0 && same == *votes && widths[i] > usual)) {
            usual = widths[i];
            *votes = same;
        }
    }
    return usual;
}

/* How many of the first `*count` lines the current delimiter splits alike. */
static size_t count_votes(trnd_records_t *records, bool ragged, size_t *count)
{
    size_t widths[TRND_HEAD_RECORDS] = {0};
    trnd_text_t *text = records->text;
    trnd_text_rewind(text);
    *count = 0;
    for (size_t bytes = 0; head_has_room(*count, bytes) && trnd_records_next_line(records);) {
        split_line(records, trnd_text_line(text));
        widths[(*count)++] = ragged ? MIN(records->record.count, 2) : records->record.count;
        bytes += text->length;
    }
    size_t votes;
    usual_width(widths, *count, &votes);
    return votes;
}

/* Tabs are never part of a text, so they win if half the lines have one. Spaces often are, so
 * they count only where nothing else does. With no winner there is one column. */
static char choose_delimiter(trnd_records_t *records)
{
    char best = '\t';
    size_t most = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(dialects); i++) {
        size_t lines;
        records->delimiter = dialects[i].delimiter;
        const size_t votes = count_votes(records, dialects[i].ragged, &lines);
        if (dialects[i].ragged && most == 0 && 2 * votes >= lines) {
            return records->delimiter;
        }
        if (!dialects[i].ragged && votes > most && 3 * votes >= lines) {
            best = records->delimiter;
            most = votes;
        }
    }
    return best;
}

static trnd_record_t keep_record(trnd_records_t *records)
{
    trnd_record_t kept = records->record;
    kept.fields = g_new(const char *, kept.count);
    for (size_t column = 0; column < kept.count; column++) {
        kept.fields[column] =
            g_string_chunk_insert(records->head_texts, records->record.fields[column]);
    }
    return kept;
}

static void read_preamble(trnd_records_t *records)
{
    trnd_text_t *text = records->text;
    g_autoptr(GString) last = g_string_new(NULL);
    trnd_text_rewind(text);
    while (trnd_text_next(text) && (comment_start(text->line) != NULL || is_blank(text->line))) {
        const char *comment = comment_start(text->line);
        if (comment != NULL && records->preamble->len < PREAMBLE_LINES) {
            g_ptr_array_add(records->preamble, g_string_chunk_insert(records->head_texts, comment));
        }
        if (comment != NULL && *comment == '#') {
            g_string_assign(last, text->line);
            g_string_erase(last, comment - text->line, (gssize)strspn(comment, "#"));
        }
    }
    split_line(records, (trnd_line_t){last->str, last->len, 0});
    records->remark = keep_record(records);
}

static void read_head(trnd_records_t *records)
{
    size_t widths[TRND_HEAD_RECORDS] = {0};
    trnd_text_rewind(records->text);
    for (size_t bytes = 0;
         head_has_room(records->head_count, bytes) && trnd_records_next(records);) {
        widths[records->head_count] = records->record.count;
        records->head[records->head_count++] = keep_record(records);
        bytes += records->text->length;
    }
    size_t votes;
    records->width = usual_width(widths, records->head_count, &votes);
    if (4 * votes < records->head_count) {
        records->width = MIN(records->width, records->head[records->head_count / 2].count);
    }
    for (size_t i = 0; i < records->head_count; i++) {
        if (records->head[i].count == records->width) {
            records->filled_width =
                MAX(records->filled_width, trnd_record_extent(&records->head[i]));
        }
    }
}

int trnd_records_open(trnd_records_t *records, trnd_text_t *text, trnd_error_t *error)
{
    *records = (trnd_records_t){
        .text = text,
        .width = MOST_FIELDS,
        .preamble = g_ptr_array_new(),
        .fields = g_ptr_array_new(),
        .field_texts = g_string_chunk_new(CHUNK),
        .head_texts = g_string_chunk_new(CHUNK),
    };
    csv_init(&records->parser, CSV_APPEND_NULL);
    csv_set_blk_size(&records->parser, CHUNK);
    records->delimiter = choose_delimiter(records);
    read_preamble(records);
    read_head(records);
    return records->head_count > 0 ? TRND_OK
                                   : TRND_FAIL(error, TRND_ERR_INPUT, "the file holds no data");
}

bool trnd_records_has_comment(const trnd_records_t *records, const char *start)
{
    for (size_t i = 0; i < records->preamble->len; i++) {
        if (g_str_has_prefix(records->preamble->pdata[i], start)) {
            return true;
        }
    }
    return false;
}

const char *trnd_records_format(const trnd_records_t *records)
{
    size_t i = 0;
    while (dialects[i].delimiter != records->delimiter) {
        i++;
    }
    return records->width > 1 ? dialects[i].format : "list";
}

void trnd_records_close(trnd_records_t *records)
{
    for (size_t i = 0; i < records->head_count; i++) {
        g_free(records->head[i].fields);
    }
    g_free(records->remark.fields);
    csv_free(&records->parser);
    g_ptr_array_unref(records->preamble);
    g_ptr_array_unref(records->fields);
    g_string_chunk_free(records->field_texts);
    g_string_chunk_free(records->head_texts);
}

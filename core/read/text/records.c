#include "core/read/text/records.h"

#include <string.h>

enum {
    HEAD_BYTES = 64 << 10,
    FEWEST_HEAD_RECORDS = 20, /* however long they are */
    PREAMBLE_LINES = 200,
    LONGEST_RECORD = 200, /* lines */
    AHEAD_BYTES = 4096,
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

/* Splitting */

/* Makes one line the current record, and returns whether it is all of it. */
static bool split_line(trnd_records_t *records, trnd_line_t line)
{
    trnd_splitter_t *splitter = records->splitters;
    const bool ended = trnd_splitter_split(splitter, line.text, line.length, records->delimiter);
    records->record = splitter->record;
    records->record.line = line.number;
    return ended;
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
static bool swallows_rows(const trnd_records_t *records, const trnd_record_t *record)
{
    for (size_t column = 0; column < record->count; column++) {
        const char *field = record->fields[column];
        if (strchr(field, '\n') != NULL && spans_table(records, field)) {
            return true;
        }
    }
    return false;
}

/* For a line that ends within quotes. */
static void split_several(trnd_records_t *records, trnd_splitter_t *splitter, size_t first_line)
{
    trnd_text_t *text = records->text;
    const bool ended =
        first_line == text->line_number &&
        trnd_splitter_split_lines(splitter, text, records->delimiter, LONGEST_RECORD);
    if (splitter->failed) {
        (void)TRND_FAIL_MEMORY(&text->failure);
    } else if (text->failure.code == TRND_OK &&
               (!ended || swallows_rows(records, &splitter->record))) {
        (void)TRND_FAIL_LINE(&text->failure, first_line, 0,
                             "a quotation mark opens a field and is not closed: remove it");
    }
}

static inline void split_record(trnd_records_t *records, trnd_splitter_t *splitter,
                                trnd_line_t line)
{
    splitter->record.line = line.number;
    if (!trnd_splitter_split(splitter, line.text, line.length, records->delimiter)) {
        split_several(records, splitter, line.number);
    }
}

void trnd_records_split(trnd_records_t *records, trnd_line_t line)
{
    split_record(records, records->splitters, line);
    records->record = records->splitters->record;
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
        if (g_ascii_isalnum(*line)) {
            return true;
        }
        if (comment_start(line) != NULL) {
            records->commented_rows += spans_table(records, line);
        } else if (!is_blank(line)) {
            return true;
        }
    }
    return false;
}

static inline bool split_next(trnd_records_t *records, trnd_splitter_t *splitter)
{
    while (trnd_records_next_line(records)) {
        split_record(records, splitter, trnd_text_line(records->text));
        if (trnd_record_extent(&splitter->record) > 0) {
            return records->text->failure.code == TRND_OK;
        }
    }
    return false;
}

/* Short lines are split several at a time: a processor stalls on reading a field that it has only
 * just written. */
static void split_ahead(trnd_records_t *records)
{
    records->taken = records->ready = 0;
    for (size_t bytes = 0; records->ready < TRND_RECORDS_AHEAD && bytes < AHEAD_BYTES &&
                           split_next(records, &records->splitters[records->ready]);
         records->ready++) {
        bytes += records->text->length;
    }
}

bool trnd_records_next(trnd_records_t *records)
{
    if (records->taken == records->ready) {
        split_ahead(records);
    }
    if (records->ready == 0) {
        return false;
    }
    records->record = records->splitters[records->taken++].record;
    return true;
}

void trnd_records_seek(trnd_records_t *records, size_t line)
{
    records->commented_rows = records->taken = records->ready = 0;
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

static trnd_record_t keep_record(trnd_records_t *records, const trnd_record_t *record)
{
    trnd_record_t kept = *record;
    kept.fields = g_new(const char *, kept.count);
    for (size_t column = 0; column < kept.count; column++) {
        kept.fields[column] = g_string_chunk_insert(records->head_texts, record->fields[column]);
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
    const size_t length = last->len;
    g_string_set_size(last, length + TRND_LINE_PADDING);
    if (length > 0) {
        split_line(records, (trnd_line_t){last->str, length, 0});
        records->remark = keep_record(records, &records->record);
    }
}

static void read_head(trnd_records_t *records)
{
    size_t widths[TRND_HEAD_RECORDS] = {0};
    trnd_text_rewind(records->text);
    for (size_t bytes = 0;
         head_has_room(records->head_count, bytes) && split_next(records, records->splitters);) {
        widths[records->head_count] = records->splitters->record.count;
        records->head[records->head_count++] = keep_record(records, &records->splitters->record);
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
        .width = TRND_MOST_FIELDS,
        .preamble = g_ptr_array_new(),
        .head_texts = g_string_chunk_new(CHUNK),
    };
    for (size_t i = 0; i < TRND_RECORDS_AHEAD; i++) {
        trnd_splitter_init(&records->splitters[i]);
    }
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
    for (size_t i = 0; i < TRND_RECORDS_AHEAD; i++) {
        trnd_splitter_free(&records->splitters[i]);
    }
    g_ptr_array_unref(records->preamble);
    g_string_chunk_free(records->head_texts);
}

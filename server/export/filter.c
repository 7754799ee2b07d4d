#include "server/export/filter.h"

#include <math.h>
#include <string.h>

#include "core/base/number.h"

enum {
    ENTRIES_AT_ONCE = 8192,
    MOST_COLUMNS_NAMED = 24,
};

static size_t word_count(const table_reader_t *reader)
{
    return (reader->header.row_count + 63) / 64;
}

static void mark_rows(table_reader_t *reader, size_t column, run_t run, uint64_t *marks)
{
    uint32_t rows[ENTRIES_AT_ONCE];
    for (size_t first = run.first; first < run.end; first += ENTRIES_AT_ONCE) {
        const size_t count = MIN(ENTRIES_AT_ONCE, run.end - first);
        table_reader_index(reader, column, first, count, rows);
        for (size_t i = 0; i < count; i++) {
            marks[rows[i] / 64] |= 1ULL << rows[i] % 64;
        }
    }
}

/* Adds a run's rows to `marks`. For a run that is most of the table, the rest is quicker to read.
 */
static void mark_run(table_reader_t *reader, size_t column, run_t run, uint64_t *marks)
{
    const size_t rows = reader->header.row_count;
    if (run.end <= run.first + rows / 2) {
        mark_rows(reader, column, run, marks);
        return;
    }
    uint64_t *rest = table_reader_alloc(reader, word_count(reader), sizeof *rest);
    if (rest != NULL) {
        mark_rows(reader, column, (run_t){0, run.first}, rest);
        mark_rows(reader, column, (run_t){run.end, rows}, rest);
        for (size_t word = 0; word < word_count(reader); word++) {
            marks[word] |= ~rest[word];
        }
    }
}

/* The first place whose key is above `bound`, or is equal to it if `or_equal`. */
static size_t bisect_keys(table_reader_t *reader, size_t column, double bound, bool or_equal)
{
    run_t open = {0, reader->header.row_count};
    while (open.first < open.end) {
        const size_t middle = (open.first + open.end) / 2;
        const double key = table_reader_key(reader, column, middle);
        if (key < bound || (key == bound && !or_equal)) {
            open.first = middle + 1;
        } else {
            open.end = middle;
        }
    }
    return open.first;
}

static run_t run_of_text(table_reader_t *reader, size_t column, const char *text)
{
    run_t open = {0, reader->header.text_count};
    while (open.first < open.end) {
        const size_t middle = (open.first + open.end) / 2;
        const int order = trnd_name_compare(table_reader_text(reader, middle), text);
        if (order == 0) {
            uint32_t places[2];
            table_reader_index(reader, column, 2 * reader->header.row_count + middle, 2, places);
            return (run_t){places[0], places[1]};
        }
        open = order < 0 ? (run_t){middle + 1, open.end} : (run_t){open.first, middle};
    }
    return (run_t){0};
}

static bool parse_key(trnd_type_t type, const char *text, double *key)
{
    if (type == TRND_BOOLEAN) {
        *key = g_ascii_strcasecmp(text, "true") == 0;
        return *key != 0 || g_ascii_strcasecmp(text, "false") == 0;
    }
    const char *end = text + strlen(text);
    if (end == text || trnd_number_parse(text, end, '.', key) != end || isnan(*key)) {
        return false;
    }
    *key = type == TRND_REAL ? table_key(type, (trnd_cell_t){.real = *key}) : *key;
    return true;
}

/* A filter on one column. */
typedef struct {
    const char *key;
    size_t column;
    const char *test; /* ".min", ".max", ".in", or "" for one value */
} condition_t;

static int parse_condition(const table_reader_t *reader, const char *key, condition_t *condition,
                           trnd_error_t *error)
{
    static const char *const tests[] = {".min", ".max", ".in", NULL};
    const char *test = strrchr(key, '.');
    if (test == NULL || !g_strv_contains(tests, test) ||
        trnd_table_find_column(&reader->shape, key) != TRND_NONE) {
        test = key + strlen(key);
    }
    *condition = (condition_t){.key = key, .test = test};
    char *name = g_strndup(key, (size_t)(test - key));
    const int ret = filter_find_column(&reader->shape, name, key, &condition->column, error);
    g_free(name);
    return ret;
}

static int find_run(table_reader_t *reader, const condition_t *condition, const char *value,
                    run_t *run, trnd_error_t *error)
{
    const size_t column = condition->column;
    const trnd_type_t type = reader->shape.columns[column].type;
    const bool is_min = g_str_equal(condition->test, ".min");
    const bool is_max = g_str_equal(condition->test, ".max");
    if (type == TRND_TEXT && (is_min || is_max)) {
        return TRND_FAIL_FIELD(error, condition->key, "`%s` needs a column of numbers",
                               condition->key);
    }
    double bound;
    if (type == TRND_TEXT) {
        *run = run_of_text(reader, column, value);
    } else if (parse_key(type, value, &bound)) {
        *run = (run_t){is_max ? 0 : bisect_keys(reader, column, bound, true),
                       bisect_keys(reader, column, is_min ? INFINITY : bound, false)};
    } else {
        return TRND_FAIL_FIELD(error, condition->key, "`%s` must be %s, not \"%.60s\"",
                               condition->key, type == TRND_BOOLEAN ? "true or false" : "a number",
                               value);
    }
    return TRND_OK;
}

static int mark_values(table_reader_t *reader, const condition_t *condition, const char *value,
                       uint64_t *marks, trnd_error_t *error)
{
    char **values = g_strsplit(value, ",", g_str_equal(condition->test, ".in") ? -1 : 1);
    GHashTable *seen = g_hash_table_new(g_str_hash, g_str_equal);
    int ret = TRND_OK;
    for (size_t i = 0; ret == TRND_OK && i < MAX(g_strv_length(values), 1); i++) {
        const char *each = values[0] != NULL ? values[i] : "";
        run_t run;
        ret = find_run(reader, condition, each, &run, error);
        if (ret == TRND_OK && g_hash_table_add(seen, (char *)each)) {
            mark_run(reader, condition->column, run, marks);
        }
    }
    g_hash_table_destroy(seen);
    g_strfreev(values);
    return ret;
}

/* Sets found[text] where the text holds `part`, in either case of its ASCII letters. One search of
 * all the texts together is many times quicker than one of each. */
static void find_texts(table_reader_t *reader, const char *part, bool *found)
{
    const size_t size = reader->header.text_bytes;
    const char *texts = table_reader_texts(reader);
    char *lower = table_reader_alloc(reader, size, 1);
    if (texts == NULL || lower == NULL) {
        return;
    }
    for (size_t i = 0; i < size; i++) {
        lower[i] = (char)(texts[i] >= 'A' && texts[i] <= 'Z' ? texts[i] - 'A' + 'a' : texts[i]);
    }
    char *wanted = g_ascii_strdown(part, -1);
    const char *at = lower;
    size_t text = 0;
    for (const char *hit;
         (hit = memmem(at, (size_t)(lower + size - at), wanted, strlen(wanted))) != NULL;) {
        for (; at < hit; at++) {
            text += *at == '\0';
        }
        found[text] = true;
        at += strlen(at);
    }
    g_free(wanted);
}

/* Marks the rows that have one of the `found` texts in this column. Neighbours make one run. */
static void mark_texts(table_reader_t *reader, size_t column, const bool *found, uint32_t *places,
                       uint64_t *marks)
{
    const size_t count = reader->header.text_count;
    table_reader_index(reader, column, 2 * reader->header.row_count, count + 1, places);
    run_t run = {0};
    for (size_t text = 0; text < count; text++) {
        if (found[text] && places[text] < places[text + 1]) {
            if (places[text] != run.end) {
                mark_run(reader, column, run, marks);
                run.first = places[text];
            }
            run.end = places[text + 1];
        }
    }
    mark_run(reader, column, run, marks);
}

static void mark_search(table_reader_t *reader, const char *part, uint64_t *marks)
{
    const size_t count = reader->header.text_count;
    bool *found = table_reader_alloc(reader, count, sizeof *found);
    uint32_t *places = table_reader_alloc(reader, count + 1, sizeof *places);
    if (found == NULL || places == NULL) {
        return;
    }
    find_texts(reader, part, found);
    for (size_t column = 0; column < reader->shape.column_count; column++) {
        if (reader->shape.columns[column].type == TRND_TEXT) {
            mark_texts(reader, column, found, places, marks);
        }
    }
}

static void keep_marked(filter_t *filter, uint64_t *marks)
{
    const table_reader_t *reader = filter->reader;
    for (size_t word = 0; filter->passing != NULL && word < word_count(reader); word++) {
        marks[word] &= filter->passing[word];
    }
    const size_t last_rows = reader->header.row_count % 64;
    if (last_rows > 0) {
        marks[word_count(reader) - 1] &= (1ULL << last_rows) - 1;
    }
    filter->passing = marks;
}

int filter_add(filter_t *filter, const char *key, const char *value, bool is_alone,
               trnd_error_t *error)
{
    table_reader_t *reader = filter->reader;
    const bool is_search = g_str_equal(key, "search");
    condition_t condition = {.test = ""};
    int ret = is_search ? TRND_OK : parse_condition(reader, key, &condition, error);
    if (ret != TRND_OK || (is_search && value[0] == '\0')) {
        return ret;
    }
    if (!is_search && is_alone && condition.test[0] == '\0') {
        filter->run_column = condition.column;
        return find_run(reader, &condition, value, &filter->run, error);
    }
    uint64_t *marks = table_reader_alloc(reader, word_count(reader), sizeof *marks);
    if (marks == NULL) {
        return TRND_OK;
    }
    if (is_search) {
        mark_search(reader, value, marks);
    } else {
        ret = mark_values(reader, &condition, value, marks, error);
    }
    keep_marked(filter, marks);
    return ret;
}

void filter_init(filter_t *filter, table_reader_t *reader)
{
    *filter = (filter_t){reader, .run_column = TRND_NONE, .run = {0, reader->header.row_count}};
}

size_t filter_count(const filter_t *filter)
{
    if (filter->passing == NULL) {
        return filter->run.end - filter->run.first;
    }
    size_t count = 0;
    for (size_t word = 0; word < word_count(filter->reader); word++) {
        if (filter->passing[word] != 0) {
            count += (size_t)__builtin_popcountll(filter->passing[word]);
        }
    }
    return count;
}

size_t filter_skip(const filter_t *filter, size_t row)
{
    while (filter->passing != NULL && row % 64 == 0 && row / 64 < word_count(filter->reader) &&
           filter->passing[row / 64] == 0) {
        row += 64;
    }
    return row;
}

int filter_find_column(const trnd_table_t *table, const char *name, const char *field,
                       size_t *column, trnd_error_t *error)
{
    *column = trnd_table_find_column(table, name);
    if (*column != TRND_NONE) {
        return TRND_OK;
    }
    GString *all = g_string_new(NULL);
    for (size_t i = 0; i < MIN(table->column_count, MOST_COLUMNS_NAMED); i++) {
        g_string_append_printf(all, "%s%s", i > 0 ? ", " : "", table->columns[i].name);
    }
    const int ret =
        TRND_FAIL_FIELD(error, field, "the table has no column \"%.60s\"; it has: %s%s", name,
                        all->str, table->column_count > MOST_COLUMNS_NAMED ? ", ..." : "");
    g_string_free(all, TRUE);
    return ret;
}

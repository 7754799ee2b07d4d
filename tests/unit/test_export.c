/* Queries on a stored table, against a plain scan of the same table in memory. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/random.h"
#include "server/export/export.h"
#include "tests/unit/unit.h"

enum {
    ID,
    NAME,
    SCORE,
    KNOWN,
    ROWS = 9000,
};

typedef struct {
    trnd_table_t table;
    char *bytes;
    size_t size;
    size_t bytes_read;
} stored_t;

static int read_stored(void *source, uint64_t offset, size_t size, void *into, trnd_error_t *error)
{
    stored_t *stored = source;
    if (offset + size > stored->size) {
        return TRND_FAIL(error, TRND_ERR_SYSTEM, "past the end");
    }
    memcpy(into, stored->bytes + offset, size);
    stored->bytes_read += size;
    return TRND_OK;
}

static void store(stored_t *stored, size_t rows, bool indexed)
{
    static const trnd_column_t columns[] = {{"id", TRND_INTEGER, ""},
                                            {"name", TRND_TEXT, "A name."},
                                            {"score", TRND_REAL, ""},
                                            {"known", TRND_BOOLEAN, ""}};
    *stored = (stored_t){0};
    trnd_table_init(&stored->table, columns, G_N_ELEMENTS(columns));
    for (size_t row = 0; row < rows; row++) {
        char name[16];
        g_snprintf(name, sizeof name, "Gene%d", (int)(trnd_random_mix(1, row) % 120));
        const int score = (int)(trnd_random_mix(2, row) % 50);
        TRND_TABLE_ADD(&stored->table, {.integer = (int64_t)row}, {.text = name},
                       {.real = score == 0 ? NAN : (float)(score - 20) / 10},
                       {.boolean = trnd_random_mix(3, row) % 10 == 0});
    }
    trnd_error_t error;
    FILE *file = open_memstream(&stored->bytes, &stored->size);
    assert_ok(table_file_write(&stored->table, indexed, file, &error), &error);
    fclose(file);
}

static void discard(stored_t *stored)
{
    trnd_table_free(&stored->table);
    free(stored->bytes);
}

/* The reply to a query, read in awkward pieces; NULL if it is refused. */
static json_t *ask(stored_t *stored, const char *query_text, trnd_error_t *error)
{
    json_t *query = json_loads(query_text, 0, NULL);
    export_t *export;
    GString *text = g_string_new(NULL);
    int ret = export_open(&export, (table_bytes_t){read_stored, .source = stored}, query, error);
    for (size_t filled = 1; ret == TRND_OK && filled > 0;) {
        char piece[777];
        ret = export_read(export, piece, sizeof piece, &filled, error);
        g_string_append_len(text, piece, (gssize)filled);
    }
    json_t *reply = ret == TRND_OK ? json_loads(text->str, 0, NULL) : NULL;
    g_string_free(text, TRUE);
    export_free(export);
    json_decref(query);
    return reply;
}

static bool any(const trnd_table_t *table, size_t row)
{
    return row < table->row_count;
}

static bool new_and_high(const trnd_table_t *table, size_t row)
{
    return !trnd_table_integer(table, row, KNOWN) && trnd_table_real(table, row, SCORE) > 0.65;
}

static bool low_gene7x(const trnd_table_t *table, size_t row)
{
    return strstr(trnd_table_text(table, row, NAME), "ene7") &&
           trnd_table_real(table, row, SCORE) < 0.15;
}

static bool two_genes(const trnd_table_t *table, size_t row)
{
    const char *name = trnd_table_text(table, row, NAME);
    return g_str_equal(name, "Gene3") || g_str_equal(name, "Gene119");
}

static bool is_known(const trnd_table_t *table, size_t row)
{
    return trnd_table_integer(table, row, KNOWN);
}

static bool is_late(const trnd_table_t *table, size_t row)
{
    return row >= table->row_count - 70;
}

static const struct {
    const char *query;
    bool (*passes)(const trnd_table_t *table, size_t row);
    int sort_column;
    int direction;
    size_t offset;
} cases[] = {
    {"", any, ID, 1, 0},
    {"'sort': '-score', 'offset': '4000',", any, SCORE, -1, 4000},
    {"'sort': 'score',", any, SCORE, 1, 0},
    {"'sort': '-name', 'known': 'false', 'score.min': '0.7', 'offset': '13',", new_and_high, NAME,
     -1, 13},
    {"'search': 'ENE7', 'score.max': '0.1', 'sort': '-known',", low_gene7x, KNOWN, -1, 0},
    {"'name.in': 'Gene119,Gene3,Gene', 'offset': '7',", two_genes, ID, 1, 7},
    {"'known': 'true', 'offset': '5',", is_known, ID, 1, 5},
    {"'id.min': '8930',", is_late, ID, 1, 0},
    {"'offset': '99999',", any, ID, 1, 99999},
};

typedef struct {
    const trnd_table_t *table;
    size_t column;
    int direction;
} order_t;

static gint compare_rows(gconstpointer left, gconstpointer right, gpointer data)
{
    const order_t *order = data;
    const trnd_value_t a = trnd_table_value(order->table, *(const size_t *)left, order->column);
    const trnd_value_t b = trnd_table_value(order->table, *(const size_t *)right, order->column);
    if (order->column == SCORE && (isnan(a.real) || isnan(b.real))) {
        return (isnan(a.real) != 0) - (isnan(b.real) != 0);
    }
    return order->direction * (order->column == NAME    ? trnd_name_compare(a.text, b.text)
                               : order->column == SCORE ? (a.real > b.real) - (a.real < b.real)
                               : order->column == KNOWN ? a.boolean - b.boolean
                                                        : (int)(a.integer - b.integer));
}

START_TEST(a_query_gives_what_a_scan_and_a_stable_sort_give)
{
    stored_t stored;
    store(&stored, ROWS, _i % 2);
    const int which = _i / 2;
    static size_t expected[ROWS];
    size_t count = 0;
    for (size_t row = 0; row < ROWS; row++) {
        expected[count] = row;
        count += cases[which].passes(&stored.table, row);
    }
    order_t order = {&stored.table, (size_t)cases[which].sort_column, cases[which].direction};
    g_qsort_with_data(expected, (gint)count, sizeof *expected, compare_rows, &order);

    char *query =
        g_strdelimit(g_strdup_printf("{%s 'limit': '9000'}", cases[which].query), "'", '"');
    trnd_error_t error;
    json_t *reply = ask(&stored, query, &error);
    const json_t *rows = json_object_get(reply, "rows");
    ck_assert_uint_gt(count, 0);
    ck_assert_int_eq(json_integer_value(json_object_get(reply, "total")), (json_int_t)count);
    ck_assert_uint_eq(json_array_size(rows), count - MIN(count, cases[which].offset));
    size_t wrong = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const size_t id = expected[cases[which].offset + i];
        wrong += (size_t)json_integer_value(json_object_get(row, "id")) != id ||
                 !g_str_equal(json_string_value(json_object_get(row, "name")),
                              trnd_table_text(&stored.table, id, NAME));
    }
    ck_assert_uint_eq(wrong, 0);
    json_decref(reply);
    g_free(query);
    discard(&stored);
}
END_TEST

START_TEST(a_page_of_a_large_table_reads_little_of_it)
{
    stored_t stored;
    store(&stored, 200000, true);
    trnd_error_t error;
    json_t *reply = ask(&stored, "{\"name\": \"Gene5\", \"sort\": \"-score\"}", &error);
    ck_assert_uint_eq(json_array_size(json_object_get(reply, "rows")), 100);
    ck_assert_uint_lt(stored.bytes_read, stored.size / 20);
    json_decref(reply);
    discard(&stored);
}
END_TEST

START_TEST(a_bad_query_names_its_field)
{
    static const char *const queries[][2] = {
        {"{\"nmae\": \"x\"}", "nmae"},       {"{\"score.min\": \"high\"}", "score.min"},
        {"{\"sort\": \"-rank\"}", "sort"},   {"{\"limit\": \"-1\"}", "limit"},
        {"{\"format\": \"sif\"}", "format"}, {"{\"known\": \"maybe\"}", "known"},
    };
    stored_t stored;
    store(&stored, 10, true);
    trnd_error_t error;
    ck_assert_ptr_null(ask(&stored, queries[_i][0], &error));
    ck_assert_int_eq(error.code, TRND_ERR_INPUT);
    ck_assert_str_eq(error.field, queries[_i][1]);
    discard(&stored);
}
END_TEST

START_TEST(a_table_cut_short_is_an_error_and_an_empty_one_is_not)
{
    stored_t stored;
    trnd_error_t error;
    store(&stored, 0, true);
    json_t *reply =
        ask(&stored, "{\"search\": \"a\", \"sort\": \"score\", \"id.min\": \"1\"}", &error);
    ck_assert(json_is_array(json_object_get(reply, "rows")));
    json_decref(reply);
    discard(&stored);

    store(&stored, 100, true);
    for (stored.size -= 1000; stored.size > 100; stored.size /= 2) {
        ck_assert_ptr_null(ask(&stored, "{\"known\": \"true\"}", &error));
        ck_assert_str_eq(error.message, "past the end");
    }
    discard(&stored);
}
END_TEST

START_TEST(a_table_reads_back_whole)
{
    stored_t stored;
    store(&stored, 500, _i);
    trnd_table_t table;
    trnd_error_t error;
    FILE *file = fmemopen(stored.bytes, stored.size, "r");
    assert_ok(table_file_read(&table, file, &error), &error);
    ck_assert_int_eq(ftell(file), (long)stored.size);
    fclose(file);

    ck_assert_str_eq(table.columns[NAME].help, "A name.");
    ck_assert_uint_eq(table.row_count, 500);
    for (size_t row = 0; row < table.row_count; row++) {
        ck_assert_str_eq(trnd_table_text(&table, row, NAME),
                         trnd_table_text(&stored.table, row, NAME));
        ck_assert_int_eq(trnd_table_integer(&table, row, SCORE),
                         trnd_table_integer(&stored.table, row, SCORE));
    }
    trnd_table_free(&table);
    discard(&stored);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_query_gives_what_a_scan_and_a_stable_sort_give, 0,
                        2 * G_N_ELEMENTS(cases));
    tcase_add_test(tests, a_page_of_a_large_table_reads_little_of_it);
    tcase_add_loop_test(tests, a_bad_query_names_its_field, 0, 6);
    tcase_add_test(tests, a_table_cut_short_is_an_error_and_an_empty_one_is_not);
    tcase_add_loop_test(tests, a_table_reads_back_whole, 0, 2);
}

/* What the command line cannot show of the readers: their numbers to the bit, and their limits. */
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "core/read/expression/numbers.h"
#include "core/read/input.h"
#include "core/read/text/text.h"
#include "tests/unit/unit.h"

static bool parse_line(const char *line, size_t count, float *values)
{
    const size_t length = strlen(line);
    char *padded = g_malloc(length + TRND_LINE_PADDING);
    memset(padded, '\t', length + TRND_LINE_PADDING);
    memcpy(padded, line, length + 1);
    trnd_numbers_t numbers = {count, '\t', '.', TRND_CPU_PORTABLE};
    const bool parsed = trnd_numbers_parse(numbers, padded, padded + length, values);
    g_autofree float *twins = g_new(float, count);
    while (numbers.level++ < trnd_cpu_level()) {
        ck_assert_msg(trnd_numbers_parse(numbers, padded, padded + length, twins) == parsed &&
                          (!parsed || memcmp(twins, values, count * sizeof *twins) == 0),
                      "%s", line);
    }
    g_free(padded);
    return parsed;
}

static void append_random_number(GString *line, GRand *random, int most_digits)
{
    g_string_append(line, g_rand_boolean(random) ? "-" : "");
    const int digits = g_rand_int_range(random, 1, most_digits + 1);
    const int point = g_rand_int_range(random, -1, 10);
    for (int i = 0; i < digits; i++) {
        g_string_append(line, i == point ? "." : "");
        g_string_append_c(line, "0000123456789"[g_rand_int_range(random, 0, 13)]);
    }
}

START_TEST(numbers_are_those_of_strtod)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        float values[700];
        const size_t count = (size_t)g_rand_int_range(random, 1, G_N_ELEMENTS(values));
        g_autoptr(GString) line = g_string_new(NULL);
        for (size_t i = 0; i < count; i++) {
            g_string_append(line, i > 0 ? "\t" : "");
            append_random_number(line, random, round % 2 == 0 ? 26 : 6);
        }
        size_t wrong = !parse_line(line->str, count, values);
        char *at = line->str;
        for (size_t i = 0; wrong == 0 && i < count; i++) {
            wrong += values[i] != (float)g_ascii_strtod(at, &at);
        }
        ck_assert_msg(wrong == 0, "%s", line->str);
    }
}
END_TEST

START_TEST(vector_code_takes_no_other_text_for_a_number)
{
    static const char letters[] = "0019..--,NAe+ \1:/\xb5";
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 30000; round++) {
        char field[10] = "";
        for (int i = 0; i <= round % 9; i++) {
            field[i] =
                letters[g_rand_int_range(random, 0, round % 2 == 0 ? 8 : sizeof letters - 1)];
        }
        float value;
        parse_line(field, 1, &value); /* which holds each level to the portable code */
    }
}
END_TEST

START_TEST(late_digits_decide_between_two_floats)
{
    /* 1 + 2^-24 = 1.00000005960464477... lies halfway. */
    float values[2];
    ck_assert(parse_line("1.0000000596046440\t1.0000000596046459", 2, values));
    ck_assert(values[0] == 1 && values[1] == 1 + FLT_EPSILON);
}
END_TEST

START_TEST(only_numbers_pass_as_numbers)
{
    static const char *const others[] = {
        ".",
        "-",
        "-.",
        "1.2.3",
        "1,5",
        "1-2",
        "--1",
        "1:",
        "1/",
        "1 ",
        "x",
        "1\u00b5",
        "1.2345678x",
        "1.234567.89",
        "1.234567890123456x",
        "1.23456789012345678x9",
        "1\t2",
    };
    float value;
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        ck_assert_msg(!parse_line(others[i], 1, &value), "%s", others[i]);
    }
    float values[6];
    ck_assert(!parse_line("1\t2", 3, values));
    ck_assert(parse_line("\tNA\t-inf\t1e99\t1e-3\t5.", 6, values));
    ck_assert(isnan(values[0]) && isnan(values[1]) && isnan(values[2]) && isnan(values[3]));
    ck_assert(values[4] == 1e-3F && values[5] == 5);
}
END_TEST

/* `mode` is gzopen's: "wT" writes plain text. */
static char *write_file(const char *text, const char *mode)
{
    char *path = NULL;
    gzFile file = gzdopen(g_file_open_tmp(NULL, &path, NULL), mode);
    gzputs(file, text);
    gzclose(file);
    return path;
}

static int read_within(const char *text, const char *mode, trnd_input_kind_t kind,
                       trnd_limits_t limits, trnd_error_t *error)
{
    g_autofree char *path = write_file(text, mode);
    trnd_input_t input;
    const int ret =
        trnd_input_read(&input, path, kind, &(trnd_read_options_t){.limits = limits}, error);
    trnd_input_free(&input);
    g_unlink(path);
    return ret;
}

#define TABLE "gene\ta\tb\ng1\t1.5\t2\ng2\t3\t4.5\ng3\t5\t7\n"
#define LINKS "regulator\ttarget\nA\tx\nA\ty\nB\tx\n"
#define ROOMY 1000

static const struct {
    const char *text;
    const char *mode;
    trnd_input_kind_t kind;
    trnd_limits_t just_enough;
    const char *name;
} limit_cases[] = {
    {TABLE, "wT", TRND_INPUT_EXPRESSION, {sizeof TABLE - 1, ROOMY, ROOMY, ROOMY}, "max_file_mb"},
    {TABLE, "w", TRND_INPUT_EXPRESSION, {sizeof TABLE - 1, ROOMY, ROOMY, ROOMY}, "max_file_mb"},
    {TABLE, "wT", TRND_INPUT_EXPRESSION, {ROOMY, 3, ROOMY, ROOMY}, "2 genes"},
    {TABLE, "wT", TRND_INPUT_EXPRESSION, {ROOMY, ROOMY, 2, ROOMY}, "1 samples"},
    {LINKS, "wT", TRND_INPUT_NETWORK, {ROOMY, ROOMY, ROOMY, 3}, "2 links"},
    {"id\tname\na\tx\nb\ty\n", "wT", TRND_INPUT_GENES, {ROOMY, 2, ROOMY, ROOMY}, "1 genes"},
    {"sample\na\nb\n", "wT", TRND_INPUT_SAMPLES, {ROOMY, ROOMY, 2, ROOMY}, "1 samples"},
};

START_TEST(limits_are_exact_and_named)
{
    const trnd_limits_t enough = limit_cases[_i].just_enough;
    const trnd_limits_t less = {enough.file_bytes - 1, enough.genes - 1, enough.samples - 1,
                                enough.links - 1};
    const char *text = limit_cases[_i].text;
    const char *mode = limit_cases[_i].mode;
    trnd_error_t error;
    assert_ok(read_within(text, mode, limit_cases[_i].kind, enough, &error), &error);
    ck_assert_int_eq(read_within(text, mode, limit_cases[_i].kind, less, &error), TRND_ERR_LIMIT);
    ck_assert_msg(strstr(error.message, limit_cases[_i].name) != NULL, "%s", error.message);
}
END_TEST

static void read_on_threads(trnd_input_t *input, const char *path, size_t threads)
{
    const trnd_read_options_t options = {.limits = TRND_DEFAULT_LIMITS, .threads = threads};
    trnd_error_t error;
    assert_ok(trnd_input_read(input, path, TRND_INPUT_EXPRESSION, &options, &error), &error);
}

/* Several batches of counts, among which are lines that only libcsv can split. */
START_TEST(threads_change_nothing)
{
    enum {
        GENES = 6000,
        SAMPLES = 50
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new("gene");
    for (int sample = 0; sample < SAMPLES; sample++) {
        g_string_append_printf(text, ",s%d", sample);
    }
    for (int gene = 0; gene < GENES; gene++) {
        const char *odd = gene % 2500 == 1 ? "\n" : gene % 100 == 2 ? "," : "";
        g_string_append_printf(text, "\n\"g%s%d\"", odd, gene);
        for (int sample = 0; sample < SAMPLES; sample++) {
            g_string_append_printf(text, ",%d", g_rand_int_range(random, 0, 5000));
        }
    }
    g_autofree char *path = write_file(text->str, "wT");
    trnd_input_t one;
    trnd_input_t three;
    read_on_threads(&one, path, 1);
    read_on_threads(&three, path, 3);
    g_unlink(path);
    ck_assert(one.values.rows == GENES && three.values.rows == GENES);
    ck_assert_mem_eq(one.values.values, three.values.values, sizeof(float) * GENES * SAMPLES);
    trnd_input_free(&one);
    trnd_input_free(&three);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, numbers_are_those_of_strtod);
    tcase_add_test(tests, vector_code_takes_no_other_text_for_a_number);
    tcase_add_test(tests, late_digits_decide_between_two_floats);
    tcase_add_test(tests, only_numbers_pass_as_numbers);
    tcase_add_test(tests, threads_change_nothing);
    tcase_add_loop_test(tests, limits_are_exact_and_named, 0, G_N_ELEMENTS(limit_cases));
}

#include <math.h>
#include <stdatomic.h>

#include "core/base/context.h"
#include "core/base/matrix.h"
#include "core/base/network.h"
#include "core/base/number.h"
#include "core/base/order.h"
#include "core/base/random.h"
#include "core/base/table.h"
#include "tests/unit/unit.h"

START_TEST(a_long_message_is_cut_between_characters)
{
    GString *text = g_string_new("\xff");
    for (int i = 0; i < 1000; i++) {
        g_string_append(text, "\xe2\x82\xac");
    }
    trnd_error_t error;
    ck_assert_int_eq(TRND_FAIL_FIELD(&error, text->str, "%s", text->str), TRND_ERR_INPUT);
    trnd_error_prefix(&error, "%s: ", "file");
    ck_assert(g_str_has_prefix(error.message, "file: "));
    ck_assert(g_utf8_validate(error.message, -1, NULL));
    ck_assert(g_utf8_validate(error.field, -1, NULL));
    g_string_free(text, TRUE);
}
END_TEST

START_TEST(an_overflowing_size_fails_the_arena)
{
    trnd_arena_t arena = {0};
    trnd_error_t error;
    ck_assert_uint_eq((uintptr_t)TRND_NEW(&arena, char, 3) % 64, 0);
    ck_assert_ptr_null(TRND_NEW(&arena, double, SIZE_MAX / 4));
    ck_assert_int_eq(trnd_arena_check(&arena, &error), TRND_ERR_MEMORY);
    trnd_arena_free(&arena);
}
END_TEST

static int visit(void *shared, size_t first, size_t end, size_t worker, trnd_context_t *context)
{
    (void)worker;
    (void)context;
    for (size_t i = first; i < end; i++) {
        atomic_fetch_add((atomic_int *)shared + i, 1);
    }
    return TRND_OK;
}

static int fail_from_ten(void *shared, size_t index, size_t worker, trnd_context_t *context)
{
    (void)shared;
    (void)worker;
    return index < 10 ? TRND_OK : TRND_FAIL(&context->error, TRND_ERR_INPUT, "task %zu", index);
}

START_TEST(a_parallel_loop_visits_each_item_once_and_keeps_the_first_error)
{
    atomic_int visits[1001] = {0};
    trnd_context_t context = {.threads = (size_t)_i};
    assert_ok(trnd_parallel_ranges(1000, 7, visit, visits, &context), &context.error);
    for (size_t i = 0; i <= 1000; i++) {
        ck_assert_int_eq(visits[i], i < 1000);
    }
    ck_assert_int_eq(trnd_parallel_for(1000, fail_from_ten, NULL, &context), TRND_ERR_INPUT);
    ck_assert_str_eq(context.error.message, "task 10");
}
END_TEST

static int note_seed(void *shared, size_t index, size_t worker, trnd_context_t *context)
{
    (void)worker;
    ((uint64_t *)shared)[index] = context->seed;
    return TRND_OK;
}

START_TEST(every_task_has_its_callers_seed)
{
    uint64_t seeds[100] = {0};
    trnd_context_t context = {.threads = (size_t)_i, .seed = 7};
    assert_ok(trnd_parallel_for(100, note_seed, seeds, &context), &context.error);
    for (size_t i = 0; i < 100; i++) {
        ck_assert_uint_eq(seeds[i], 7);
    }
}
END_TEST

static int succeed(void *shared, trnd_context_t *context)
{
    (void)context;
    atomic_fetch_add((atomic_int *)shared, 1);
    return TRND_OK;
}

static int fail_step(void *shared, trnd_context_t *context)
{
    (void)shared;
    return TRND_FAIL(&context->error, TRND_ERR_LIMIT, "step");
}

START_TEST(a_pair_does_both_steps_and_keeps_the_error_of_either)
{
    atomic_int steps = 0;
    trnd_context_t context = {.threads = (size_t)_i};
    assert_ok(trnd_parallel_pair(succeed, succeed, &steps, &context), &context.error);
    ck_assert_int_eq(steps, 2);
    ck_assert_int_eq(trnd_parallel_pair(succeed, fail_step, &steps, &context), TRND_ERR_LIMIT);
    ck_assert_str_eq(context.error.message, "step");
    ck_assert_int_eq(trnd_parallel_pair(fail_step, succeed, &steps, &context), TRND_ERR_LIMIT);
}
END_TEST

typedef struct {
    atomic_int at_work;
    atomic_int most_at_work;
    atomic_int done;
} crowd_t;

static int count_crowd(void *shared, size_t index, size_t worker, trnd_context_t *context)
{
    (void)index;
    (void)worker;
    (void)context;
    crowd_t *crowd = shared;
    const int present = ++crowd->at_work;
    int most = crowd->most_at_work;
    while (most < present && !atomic_compare_exchange_weak(&crowd->most_at_work, &most, present)) {
    }
    g_usleep(100);
    crowd->at_work--;
    crowd->done++;
    return TRND_OK;
}

static int run_loops(void *shared, trnd_context_t *context)
{
    int ret = TRND_OK;
    for (int i = 0; ret == TRND_OK && i < 5; i++) {
        ret = trnd_parallel_for(20, count_crowd, shared, context);
    }
    return ret;
}

START_TEST(loops_within_a_pair_share_its_threads)
{
    crowd_t crowd = {0};
    trnd_context_t context = {.threads = (size_t)_i};
    g_usleep(50000); /* for the threads of earlier tests to end */
    assert_ok(trnd_parallel_pair(run_loops, run_loops, &crowd, &context), &context.error);
    ck_assert_int_eq(crowd.done, 200);
    ck_assert_int_le(crowd.most_at_work, _i);
}
END_TEST

START_TEST(the_best_scores_are_the_head_of_a_stable_sort)
{
    enum {
        COUNT = 9000
    };
    float scores[COUNT];
    float negated[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        scores[i] = (float)((int)(trnd_random_mix((uint64_t)_i, i) % 101) - 50) / 7;
        negated[i] = -scores[i];
    }
    uint64_t scratch[2 * COUNT];
    uint32_t order[COUNT];
    trnd_order_rising(negated, COUNT, scratch, order);
    size_t in_order = 1;
    for (size_t i = 1; i < COUNT; i++) {
        const float before = scores[order[i - 1]];
        in_order +=
            before > scores[order[i]] || (before == scores[order[i]] && order[i - 1] < order[i]);
    }
    ck_assert_uint_eq(in_order, COUNT);
    const size_t wanted = (size_t)(_i * _i * _i) * COUNT / 1000;
    uint32_t best[COUNT];
    trnd_error_t error;
    assert_ok(trnd_order_best(scores, COUNT, wanted, best, &error), &error);
    ck_assert_mem_eq(best, order, wanted * sizeof *best);
}
END_TEST

START_TEST(repeated_links_merge_and_opposed_signs_cancel)
{
    trnd_link_t links[] = {{1, 2, 1, 1}, {0, 3, 0, 0}, {1, 2, -1, 3}, {0, 3, -1, 0}, {1, 0, 1, 0}};
    trnd_arena_t arena = {0};
    trnd_network_t network;
    trnd_network_t reversed;
    trnd_error_t error;
    assert_ok(trnd_network_init(&network, 3, 4, links, 5, &arena, &error), &error);
    ck_assert_uint_eq(network.link_count, 3);
    ck_assert_int_eq(trnd_network_find(&network, 0, 3)->sign, -1);
    ck_assert_int_eq(trnd_network_find(&network, 1, 2)->sign, 0);
    ck_assert_int_eq(trnd_network_find(&network, 1, 2)->evidence, TRND_EVIDENCE_CONFIRMED);
    ck_assert_ptr_null(trnd_network_find(&network, 2, 2));

    assert_ok(trnd_network_reverse(&network, &arena, &reversed, &error), &error);
    ck_assert_uint_eq(trnd_regulon(&reversed, 2)->target, 1);
    trnd_arena_free(&arena);
}
END_TEST

START_TEST(unit_rows_multiply_to_correlations)
{
    float values[] = {1, 2, 3, 4, 1, 3, 2, 4, 5, 5, 5, 5};
    float products[9];
    trnd_matrix_t matrix = {3, 4, values};
    trnd_matrix_centre_rows(&matrix);
    trnd_matrix_unit_rows(&matrix);
    trnd_matrix_multiply_rows(&matrix, &matrix, &(trnd_matrix_t){3, 3, products});
    ck_assert_float_eq_tol(products[1], 0.8F, 1e-6F);
    ck_assert_float_eq(products[2], 0);
}
END_TEST

START_TEST(a_table_keeps_its_values_when_appended)
{
    static const trnd_column_t columns[] = {
        {"name", TRND_TEXT, ""}, {"score", TRND_REAL, ""}, {"known", TRND_BOOLEAN, ""}};
    trnd_table_t first;
    trnd_table_t joined = {0};
    trnd_table_init(&first, columns, G_N_ELEMENTS(columns));
    for (int row = 0; row < 100; row++) {
        TRND_TABLE_ADD(&first, {.text = row % 2 ? "odd" : NULL}, {.real = row},
                       {.boolean = row > 98});
    }
    trnd_table_append(&joined, &first);
    trnd_table_append(&joined, &first);
    trnd_table_free(&first);
    ck_assert_uint_eq(joined.row_count, 200);
    ck_assert_str_eq(trnd_table_text(&joined, 199, 0), "odd");
    ck_assert_str_eq(trnd_table_text(&joined, 198, 0), "");
    ck_assert_double_eq(trnd_table_real(&joined, 199, 1), 99);
    ck_assert(trnd_table_value(&joined, 199, 2).boolean);
    trnd_table_free(&joined);
}
END_TEST

START_TEST(numbers_are_written_short_and_keep_their_range)
{
    char text[TRND_NUMBER_SIZE];
    trnd_number_format(0.1F, text);
    ck_assert_str_eq(text, "0.1");
    trnd_number_format(1e-200, text);
    ck_assert_str_eq(text, "1e-200");
    trnd_number_format(-0.0, text);
    ck_assert_str_eq(text, "0");

    const char *written = "-1,5e2;";
    double value;
    ck_assert_ptr_eq(trnd_number_parse(written, written + 7, ',', &value), written + 6);
    ck_assert_double_eq(value, -150);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_long_message_is_cut_between_characters);
    tcase_add_test(tests, an_overflowing_size_fails_the_arena);
    tcase_add_loop_test(tests, a_parallel_loop_visits_each_item_once_and_keeps_the_first_error, 1,
                        5);
    tcase_add_loop_test(tests, the_best_scores_are_the_head_of_a_stable_sort, 0, 11);
    tcase_add_loop_test(tests, every_task_has_its_callers_seed, 1, 3);
    tcase_add_loop_test(tests, a_pair_does_both_steps_and_keeps_the_error_of_either, 1, 3);
    tcase_add_loop_test(tests, loops_within_a_pair_share_its_threads, 1, 5);
    tcase_add_test(tests, repeated_links_merge_and_opposed_signs_cancel);
    tcase_add_test(tests, unit_rows_multiply_to_correlations);
    tcase_add_test(tests, a_table_keeps_its_values_when_appended);
    tcase_add_test(tests, numbers_are_written_short_and_keep_their_range);
}

#include <math.h>
#include <stdlib.h>

#include "core/base/cpu.h"
#include "core/base/random.h"
#include "core/measure/kendall.h"
#include "core/measure/partial.h"
#include "tests/unit/unit.h"

enum {
    ROWS = 6,
    PAIRS = ROWS * ROWS,
    ROUNDS = 2, /* of the pairs: enough uses of each row for the bitwise way */
};

static double plain_tau(const float *x, const float *y, size_t count)
{
    int64_t score = 0;
    int64_t untied_x = 0;
    int64_t untied_y = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            const int by_x = (x[i] > x[j]) - (x[i] < x[j]);
            const int by_y = (y[i] > y[j]) - (y[i] < y[j]);
            score += by_x * by_y;
            untied_x += by_x != 0;
            untied_y += by_y != 0;
        }
    }
    return score == 0 ? 0 : (double)score / sqrt((double)untied_x * (double)untied_y);
}

/* Two rows without ties, then some ties, many, mostly zeros of both signs, and a constant. */
static trnd_matrix_t make_rows(trnd_arena_t *arena, size_t samples)
{
    trnd_matrix_t rows = trnd_matrix_new(arena, ROWS, samples);
    gsl_rng *random = trnd_random_new(arena, 1, samples);
    for (size_t i = 0; i < samples; i++) {
        const float shared = (float)gsl_rng_uniform(random);
        const float own = (float)gsl_rng_uniform(random);
        const float values[ROWS] = {shared,
                                    own - shared,
                                    floorf(200 * (shared + own)),
                                    floorf(3 * own),
                                    shared > 0.8F ? own : copysignf(0, own - 0.5F),
                                    7};
        for (size_t row = 0; row < ROWS; row++) {
            trnd_matrix_row(&rows, row)[i] = values[row];
        }
    }
    return rows;
}

/* Around the size of a word, the last for the bitwise way, and the tree's first level. */
static const size_t sample_counts[] = {1, 2, 23, 63, 64, 65, 128, 466, 1024, 1025, 2100};

START_TEST(both_ways_match_the_definition_at_every_level)
{
    const size_t samples = sample_counts[_i];
    trnd_arena_t arena = {0};
    const trnd_matrix_t rows = make_rows(&arena, samples);
    trnd_pair_t pairs[ROUNDS * PAIRS];
    double expected[PAIRS];
    for (uint32_t i = 0; i < ROUNDS * PAIRS; i++) {
        pairs[i] = (trnd_pair_t){i % PAIRS / ROWS, i % ROWS};
    }
    for (size_t i = 0; i < PAIRS; i++) {
        expected[i] = plain_tau(trnd_matrix_row(&rows, pairs[i].first),
                                trnd_matrix_row(&rows, pairs[i].second), samples);
    }
    for (trnd_cpu_t level = 0; level < TRND_CPU_LEVELS; level++) {
        setenv("TRND_CPU", trnd_cpu_name(level), true);
        for (size_t count = PAIRS; count <= ROUNDS * PAIRS; count += PAIRS) {
            trnd_context_t context = {.threads = 2};
            float tau[ROUNDS * PAIRS];
            const trnd_selection_t selection = trnd_pairs_select(&rows, pairs, count, &arena);
            assert_ok(trnd_kendall(&selection, tau, &context), &context.error);
            for (size_t i = 0; i < count; i++) {
                ck_assert_float_eq(tau[i], (float)expected[i % PAIRS]);
            }
        }
    }
    trnd_arena_free(&arena);
}
END_TEST

/* Turning a sequence round by k places makes k (n - k) pairs discordant. */
START_TEST(counting_is_exact_for_the_most_samples)
{
    const size_t samples = TRND_KENDALL_MOST_SAMPLES;
    const size_t turn = 3000;
    trnd_arena_t arena = {0};
    const trnd_matrix_t rows = trnd_matrix_new(&arena, 2, samples);
    for (size_t i = 0; i < samples; i++) {
        trnd_matrix_row(&rows, 0)[i] = (float)i;
        trnd_matrix_row(&rows, 1)[i] = (float)((i + turn) % samples);
    }
    trnd_context_t context = {.threads = 1};
    float tau;
    const trnd_selection_t selection = trnd_pairs_select(&rows, &(trnd_pair_t){0, 1}, 1, &arena);
    assert_ok(trnd_kendall(&selection, &tau, &context), &context.error);
    const double discordant = (double)(turn * (samples - turn));
    ck_assert_double_eq_tol(tau, 1 - 2 * discordant / (double)trnd_pairs_among(samples), 1e-7);
    trnd_arena_free(&arena);
}
END_TEST

START_TEST(a_common_cause_leaves_no_partial_correlation)
{
    ck_assert_double_eq_tol(trnd_partial_correlation(0.48F, 0.8F, 0.6F), 0, 1e-6);
    ck_assert_double_eq_tol(trnd_partial_correlation(0, 0.6F, 0.6F), -0.5625, 1e-5);
    ck_assert_float_eq(trnd_partial_correlation(0.5F, 1, 0.5F), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, both_ways_match_the_definition_at_every_level, 0,
                        sizeof sample_counts / sizeof *sample_counts);
    tcase_add_test(tests, counting_is_exact_for_the_most_samples);
    tcase_add_test(tests, a_common_cause_leaves_no_partial_correlation);
}

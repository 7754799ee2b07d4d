#include <gsl/gsl_randist.h>
#include <lapacke.h>
#include <math.h>

#include "core/activity/activities.h"
#include "core/activity/identifiable.h"
#include "core/base/random.h"
#include "core/measure/pearson.h"
#include "tests/unit/unit.h"

static trnd_network_t random_network(trnd_arena_t *arena, gsl_rng *random, size_t regulators,
                                     size_t genes, size_t count)
{
    trnd_link_t *links = TRND_NEW(arena, trnd_link_t, count);
    for (size_t i = 0; i < count; i++) {
        links[i] = (trnd_link_t){(uint32_t)gsl_rng_uniform_int(random, regulators),
                                 (uint32_t)gsl_rng_uniform_int(random, genes),
                                 .sign = gsl_rng_uniform(random) < 0.5 ? -1 : 1};
    }
    trnd_network_t network;
    trnd_error_t error;
    assert_ok(trnd_network_init(&network, regulators, genes, links, count, arena, &error), &error);
    return network;
}

typedef struct {
    trnd_network_t network;
    trnd_matrix_t activities;
    trnd_matrix_t expression;
} planted_t;

static planted_t plant(trnd_arena_t *arena, size_t regulators, size_t samples)
{
    const size_t genes = 40 * regulators;
    gsl_rng *random = trnd_random_new(arena, 1, 0);
    planted_t planted = {random_network(arena, random, regulators, genes, genes),
                         trnd_matrix_new(arena, regulators, samples),
                         trnd_matrix_new(arena, genes, samples)};
    for (size_t i = 0; i < regulators * samples; i++) {
        planted.activities.values[i] = (float)gsl_ran_gaussian(random, 1);
    }
    for (size_t i = 0; i < genes * samples; i++) {
        planted.expression.values[i] = (float)(8 + gsl_ran_gaussian(random, 0.2));
    }
    for (size_t i = 0; i < planted.network.link_count; i++) {
        const trnd_link_t *link = &planted.network.links[i];
        const float strength = (float)(link->sign * gsl_ran_flat(random, 0.5, 1.5));
        for (size_t sample = 0; sample < samples; sample++) {
            trnd_matrix_row(&planted.expression, link->target)[sample] +=
                strength * trnd_matrix_row(&planted.activities, link->regulator)[sample];
        }
    }
    return planted;
}

static trnd_activity_fn *const methods[] = {trnd_gnca, trnd_fastnca, trnd_simpls};

/* Returns the mean correlation with the planted activities. */
static double recovery(trnd_activity_fn *method, size_t regulators, size_t samples)
{
    trnd_arena_t arena = {0};
    const planted_t planted = plant(&arena, regulators, samples);
    trnd_activities_t fits[2];
    for (size_t i = 0; i < 2; i++) {
        trnd_context_t context = {.threads = 1 + 2 * i};
        assert_ok(method(&planted.expression, &planted.network, &arena, &fits[i], &context),
                  &context.error);
    }
    ck_assert_mem_eq(fits[0].values.values, fits[1].values.values,
                     regulators * samples * sizeof(float));
    double sum = 0;
    for (size_t r = 0; r < regulators; r++) {
        sum += trnd_pearson(trnd_matrix_row(&fits[0].values, r),
                            trnd_matrix_row(&planted.activities, r), samples);
    }
    trnd_arena_free(&arena);
    return sum / (double)regulators;
}

START_TEST(planted_activities_are_found_with_their_direction_on_any_threads)
{
    ck_assert_double_gt(recovery(methods[_i], 20, 300), 0.99);
}
END_TEST

START_TEST(fewer_samples_than_regulators_will_do)
{
    const double least[] = {0.98, 0.8, 0.9};
    ck_assert_double_gt(recovery(methods[_i], 70, 20), least[_i]);
}
END_TEST

START_TEST(a_network_without_links_gives_no_activities)
{
    trnd_arena_t arena = {0};
    trnd_context_t context = {.threads = 2};
    const trnd_network_t network = random_network(&arena, NULL, 3, 10, 0);
    const trnd_matrix_t expression = trnd_matrix_new(&arena, 10, 8);
    trnd_activities_t fit;
    assert_ok(methods[_i](&expression, &network, &arena, &fit, &context), &context.error);
    ck_assert_uint_eq(fit.values.rows, 0);
    ck_assert_uint_eq(fit.row_of[2], TRND_NONE);
    trnd_arena_free(&arena);
}
END_TEST

enum {
    REGULATORS = 7,
    GENES = 10,
};

/* By the SVD of random strengths on the links of `members`, without `absent` and its targets. */
static bool has_full_rank(const trnd_network_t *network, unsigned members, uint32_t absent,
                          gsl_rng *random)
{
    double strengths[REGULATORS][GENES] = {0};
    int count = 0;
    for (uint32_t r = 0; r < REGULATORS; r++) {
        if (r == absent || !(members >> r & 1)) {
            continue;
        }
        for (size_t gene = 0; gene < GENES; gene++) {
            if (trnd_network_find(network, r, gene) != NULL &&
                (absent == TRND_NONE || trnd_network_find(network, absent, gene) == NULL)) {
                strengths[count][gene] = gsl_ran_gaussian(random, 1);
            }
        }
        count++;
    }
    double values[REGULATORS], unused[REGULATORS];
    return count == 0 || (LAPACKE_dgesvd(LAPACK_COL_MAJOR, 'N', 'N', GENES, count, strengths[0],
                                         GENES, values, NULL, 1, NULL, 1, unused) == 0 &&
                          values[count - 1] > 1e-10);
}

static bool meets_criteria(const trnd_network_t *network, unsigned members, gsl_rng *random)
{
    bool met = has_full_rank(network, members, TRND_NONE, random);
    for (uint32_t r = 0; r < REGULATORS; r++) {
        met &= !(members >> r & 1) || has_full_rank(network, members, r, random);
    }
    return met;
}

START_TEST(what_is_kept_meets_the_criteria_and_nothing_more_would)
{
    size_t unnested = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        trnd_arena_t arena = {0};
        trnd_error_t error;
        gsl_rng *random = trnd_random_new(&arena, seed, 0);
        const trnd_network_t network =
            random_network(&arena, random, REGULATORS, GENES, 8 + seed % 30);
        trnd_network_t kept;
        trnd_removal_t removals[REGULATORS];
        assert_ok(trnd_identifiable(&network, &arena, &kept, removals, &error), &error);
        unsigned members = 0;
        for (size_t r = 0; r < REGULATORS; r++) {
            members |= (unsigned)(trnd_regulon_size(&kept, r) > 0) << r;
        }
        ck_assert(meets_criteria(&network, members, random));
        for (size_t r = 0; r < REGULATORS; r++) {
            if (trnd_regulon_size(&kept, r) < trnd_regulon_size(&network, r)) {
                ck_assert(!meets_criteria(&network, members | 1U << r, random));
                ck_assert(members >> removals[r].rival & 1);
                unnested += !removals[r].nested;
            }
        }
        trnd_arena_free(&arena);
    }
    ck_assert_uint_gt(unnested, 50);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, planted_activities_are_found_with_their_direction_on_any_threads, 0,
                        3);
    tcase_add_loop_test(tests, fewer_samples_than_regulators_will_do, 0, 3);
    tcase_add_loop_test(tests, a_network_without_links_gives_no_activities, 0, 3);
    tcase_add_test(tests, what_is_kept_meets_the_criteria_and_nothing_more_would);
}

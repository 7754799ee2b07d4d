/* The error rates of contrasts, over many simulated experiments. */
#include <gsl/gsl_randist.h>

#include "core/activity/contrast.h"
#include "core/base/random.h"
#include "tests/unit/unit.h"

enum {
    REGULATORS = 20,
    OPERONS = 120,
    OPERON_SIZE = 3,
    GENES = OPERONS * OPERON_SIZE,
    OWN_OPERONS = 4, /* of each regulator, which also shares the next one's first */
    MOST_SAMPLES = 12,
    RUNS = 200,
};

typedef struct {
    size_t controls;
    size_t tests;
    size_t noisy; /* how many regulators' activities vary between replicates, by 1 */
    double missing;
} scenario_t;

static const scenario_t scenarios[] = {
    {2, 2, 0, 0}, {2, 2, 2, 0},    {2, 2, REGULATORS, 0}, {3, 3, 2, 0},
    {6, 6, 2, 0}, {3, 6, 2, 0.25}, {0, 3, 2, 0},          {0, 1, 0, 0},
};

static const trnd_input_t given = {0};
static const uint32_t samples[MOST_SAMPLES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

static trnd_study_t new_study(trnd_arena_t *arena)
{
    trnd_study_t study = {
        .inputs.operons = &given,
        .gene_count = GENES,
        .regulator_count = REGULATORS,
        .regulators = TRND_NEW(arena, trnd_regulator_t, REGULATORS),
        .operon_of = TRND_NEW(arena, uint32_t, GENES),
        .sample_count = MOST_SAMPLES,
        .expression = trnd_matrix_new(arena, GENES, MOST_SAMPLES),
        .missing = TRND_NEW(arena, uint8_t, GENES * MOST_SAMPLES),
    };
    for (uint32_t gene = 0; gene < GENES; gene++) {
        study.operon_of[gene] = gene / OPERON_SIZE;
    }
    const uint32_t size = (OWN_OPERONS + 1) * OPERON_SIZE;
    trnd_link_t *links = TRND_NEW(arena, trnd_link_t, REGULATORS * size);
    for (uint32_t i = 0; i < REGULATORS * size; i++) {
        const uint32_t target = i / size * OWN_OPERONS * OPERON_SIZE + i % size;
        links[i] = (trnd_link_t){i / size, target, target / OPERON_SIZE % 3 ? 1 : -1, 0};
    }
    trnd_error_t error;
    assert_ok(trnd_network_init(&study.network, REGULATORS, GENES, links, REGULATORS * size, arena,
                                &error),
              &error);
    return study;
}

/* The last regulator is `shift` more active in the test. */
static void simulate(trnd_study_t *study, const scenario_t *scenario, double shift, gsl_rng *random)
{
    for (size_t sample = 0; sample < scenario->controls + scenario->tests; sample++) {
        double activities[REGULATORS] = {0};
        for (size_t i = 0; i < scenario->noisy; i++) {
            activities[i] = gsl_ran_gaussian_ziggurat(random, 1);
        }
        activities[REGULATORS - 1] += sample >= scenario->controls ? shift : 0;
        double shared = 0;
        for (size_t gene = 0; gene < GENES; gene++) {
            shared = gene % OPERON_SIZE == 0 ? gsl_ran_gaussian_ziggurat(random, 0.3) : shared;
            study->expression.values[gene * MOST_SAMPLES + sample] =
                (float)(shared + gsl_ran_gaussian_ziggurat(random, 0.2));
            study->missing[gene * MOST_SAMPLES + sample] =
                gsl_rng_uniform(random) < scenario->missing;
        }
        for (size_t i = 0; i < study->network.link_count; i++) {
            const trnd_link_t link = study->network.links[i];
            study->expression.values[link.target * MOST_SAMPLES + sample] +=
                (float)(link.sign * activities[link.regulator]);
        }
    }
}

/* Counts the runs in which q < 0.05 finds the shifted regulator, and those in which it finds one
 * that was not shifted. */
static void count_findings(const scenario_t *scenario, double shift, size_t *right, size_t *wrong)
{
    trnd_arena_t arena = {0};
    trnd_study_t study = new_study(&arena);
    gsl_rng *random = trnd_random_new(&arena, 7, 0);
    const trnd_comparison_t comparison = {
        samples, scenario->controls, scenario->tests, scenario->controls == 0, 0, 3};
    *right = *wrong = 0;
    for (int run = 0; run < RUNS; run++) {
        simulate(&study, scenario, shift, random);
        trnd_arena_t scratch = {0};
        trnd_contrast_t contrast;
        trnd_context_t context = {.threads = 1};
        assert_ok(trnd_contrast(&study, &comparison, &scratch, &contrast, &context),
                  &context.error);
        bool any = false;
        for (size_t row = 0; row < REGULATORS; row++) {
            const bool found = contrast.verdicts[row].q < 0.05;
            const bool shifted = shift != 0 && row == REGULATORS - 1;
            *right += found && shifted && contrast.verdicts[row].score > 0;
            any |= found && !shifted;
        }
        *wrong += any;
        trnd_arena_free(&scratch);
    }
    trnd_arena_free(&arena);
}

START_TEST(without_a_change_about_one_run_in_twenty_finds_any)
{
    size_t right;
    size_t wrong;
    count_findings(&scenarios[_i], 0, &right, &wrong);
    ck_assert_uint_le(wrong, RUNS * 8 / 100);
}
END_TEST

START_TEST(a_change_is_found_and_not_blamed_on_a_neighbour)
{
    const scenario_t *scenario = &scenarios[_i];
    size_t right;
    size_t wrong;
    count_findings(scenario, scenario->noisy == REGULATORS ? 16 : 3, &right, &wrong);
    ck_assert_uint_ge(right, RUNS * 80 / 100);
    ck_assert_uint_le(wrong, RUNS * 15 / 100);
}
END_TEST

void add_tests(TCase *tests)
{
    const int count = G_N_ELEMENTS(scenarios);
    tcase_add_loop_test(tests, without_a_change_about_one_run_in_twenty_finds_any, 0, count);
    tcase_add_loop_test(tests, a_change_is_found_and_not_blamed_on_a_neighbour, 0, count);
}

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/random.h"
#include "core/motif/count.h"
#include "core/motif/examples.h"
#include "core/motif/model.h"
#include "tests/unit/unit.h"

enum {
    INPUTS = 5,
    REGULATORS = 70, /* more than a word of them */
    OPERONS = 150,
    SAMPLES = 30,
};

static float noise(gsl_rng *random)
{
    return (float)(2 * gsl_rng_uniform(random) - 1);
}

static void fill_noise(float *values, size_t count, gsl_rng *random)
{
    for (size_t i = 0; i < count; i++) {
        values[i] = noise(random);
    }
}

/* A motif is where the first two inputs have the same sign, which no straight line can tell. */
static trnd_batch_t make_batch(trnd_arena_t *arena, size_t count, gsl_rng *random)
{
    const trnd_batch_t batch = trnd_batch_new(arena, INPUTS, count);
    fill_noise(batch.inputs.values, INPUTS * batch.inputs.columns, random);
    for (size_t i = 0; i < count; i++) {
        batch.wanted[i] =
            batch.inputs.values[i] * batch.inputs.values[batch.inputs.columns + i] > 0 ? -1 : 1;
    }
    return batch;
}

static double plain_output(const double *weights, const trnd_matrix_t *inputs, size_t column)
{
    const double *last = weights + TRND_HIDDEN_UNITS * (INPUTS + 1);
    double output = last[TRND_HIDDEN_UNITS];
    for (size_t unit = 0; unit < TRND_HIDDEN_UNITS; unit++, weights += INPUTS + 1) {
        double sum = weights[INPUTS];
        for (size_t i = 0; i < INPUTS; i++) {
            sum += weights[i] * trnd_matrix_row(inputs, i)[column];
        }
        output += last[unit] * tanh(sum);
    }
    return tanh(output);
}

START_TEST(outputs_and_slopes_match_finite_differences)
{
    trnd_arena_t arena = {0};
    gsl_rng *random = trnd_random_new(&arena, 1, (uint64_t)_i);
    const trnd_batch_t batch = make_batch(&arena, 64, random);
    trnd_perceptron_t perceptron = {.inputs = INPUTS};
    const size_t size = trnd_perceptron_size(&perceptron);
    double weights[TRND_MOST_WEIGHTS] = {0};
    for (size_t i = 0; i < size; i++) {
        /* The later rounds saturate the units. */
        weights[i] = perceptron.weights[i] = noise(random) * (float)(1 + 2 * _i);
    }
    trnd_matrix_t slopes = trnd_matrix_new(&arena, size, batch.count);
    float outputs[64];
    trnd_perceptron_slopes(&perceptron, &batch.inputs, trnd_cpu_level(), outputs, &slopes);
    for (size_t column = 0; column < batch.count; column++) {
        ck_assert_double_eq_tol(outputs[column], plain_output(weights, &batch.inputs, column),
                                5e-6);
        for (size_t i = 0; i < size; i++) {
            const double step = 1e-6;
            weights[i] = perceptron.weights[i] + step;
            const double above = plain_output(weights, &batch.inputs, column);
            weights[i] = perceptron.weights[i] - step;
            const double below = plain_output(weights, &batch.inputs, column);
            weights[i] = perceptron.weights[i];
            ck_assert_double_eq_tol(trnd_matrix_row(&slopes, i)[column],
                                    (above - below) / (2 * step), 5e-5);
        }
    }
    trnd_arena_free(&arena);
}
END_TEST

START_TEST(a_classifier_learns_what_no_line_can)
{
    trnd_arena_t arena = {0};
    trnd_error_t error;
    gsl_rng *random = trnd_random_new(&arena, 1, 0);
    const trnd_batch_t train = make_batch(&arena, 1000, random);
    const trnd_batch_t stop = make_batch(&arena, 200, random);
    const trnd_batch_t test = make_batch(&arena, 512, random);
    trnd_classifier_t classifier;
    assert_ok(trnd_classifier_fit(&classifier, &train, &stop, random, &error), &error);
    const trnd_perceptron_t flat = trnd_classifier_flatten(&classifier);
    float outputs[512];
    trnd_perceptron_run(&flat, &test.inputs, trnd_cpu_level(), outputs);
    size_t right = 0;
    for (size_t i = 0; i < test.count; i++) {
        right += outputs[i] * test.wanted[i] > 0;
    }
    ck_assert_uint_gt(right, test.count * 8 / 10);
    trnd_arena_free(&arena);
}
END_TEST

START_TEST(components_and_scales_come_from_training_alone)
{
    trnd_arena_t arena = {0};
    trnd_error_t error;
    gsl_rng *random = trnd_random_new(&arena, 1, 0);
    const trnd_batch_t train = make_batch(&arena, 100, random);
    trnd_classifier_t fits[2];
    for (size_t i = 0; i < 2; i++) {
        const trnd_batch_t stop = make_batch(&arena, 40, random);
        stop.inputs.values[0] = 100 * (float)i;
        assert_ok(trnd_classifier_fit(&fits[i], &train, &stop, random, &error), &error);
    }
    ck_assert_mem_eq(&fits[0], &fits[1], offsetof(trnd_classifier_t, perceptron));
    trnd_arena_free(&arena);
}
END_TEST

START_TEST(a_model_reads_back_to_the_bit)
{
    trnd_arena_t arena = {0};
    trnd_error_t error;
    gsl_rng *random = trnd_random_new(&arena, 1, 0);
    trnd_model_t model = {
        .motif = TRND_BI_FAN, .features = TRND_FEATURES_ALL, .folds = "target", .samples = 50};
    const size_t features = trnd_feature_count(model.features, model.motif);
    ck_assert_uint_eq(features, TRND_MOST_INPUTS);
    const trnd_batch_t batch = trnd_batch_new(&arena, features, 96);
    fill_noise(batch.inputs.values, features * batch.count, random);
    fill_noise(batch.wanted, batch.count, random);
    assert_ok(trnd_classifier_fit(&model.classifier, &batch, &batch, random, &error), &error);

    trnd_table_t table = {0};
    trnd_table_init(&table, trnd_model_columns, G_N_ELEMENTS(trnd_model_columns));
    trnd_model_write(&model, &table);
    trnd_model_t again;
    assert_ok(trnd_model_read(&again, &table, &error), &error);
    ck_assert_mem_eq(&again.classifier, &model.classifier,
                     offsetof(trnd_classifier_t, perceptron.weights[TRND_MOST_WEIGHTS]));
    trnd_table_free(&table);
    trnd_arena_free(&arena);
}
END_TEST

/* Without the links to the operons in `without`, if that is not NULL. */
static trnd_network_t make_network(trnd_arena_t *arena, const uint32_t *without)
{
    trnd_link_t *links = TRND_NEW(arena, trnd_link_t, REGULATORS * OPERONS);
    size_t count = 0;
    for (uint32_t regulator = 0; regulator < REGULATORS; regulator++) {
        for (uint32_t target = 0; target < OPERONS; target++) {
            const uint64_t draw = trnd_random_mix(regulator, target);
            const bool hidden = without != NULL && (target == without[0] || target == without[1]);
            if (draw % 5 == 0 && target != regulator && !hidden) {
                links[count++] = (trnd_link_t){regulator, target, (int8_t)((int)(draw % 3) - 1), 0};
            }
        }
    }
    trnd_network_t network;
    trnd_error_t error;
    assert_ok(trnd_network_init(&network, REGULATORS, OPERONS, links, count, arena, &error),
              &error);
    return network;
}

START_TEST(evidence_is_blind_to_the_links_of_both_targets)
{
    trnd_arena_t arena = {0};
    trnd_context_t context = {.threads = 1};
    const uint32_t targets[] = {100, 101};
    const trnd_matrix_t means = trnd_matrix_new(&arena, OPERONS, SAMPLES);
    fill_noise(means.values, OPERONS * SAMPLES, trnd_random_new(&arena, 1, 0));
    const trnd_network_t networks[] = {make_network(&arena, NULL), make_network(&arena, targets)};
    ck_assert_uint_gt(networks[0].link_count, networks[1].link_count + 10);
    float evidence[2][REGULATORS][TRND_REGULON_SMOOTHERS];
    for (size_t i = 0; i < 2; i++) {
        trnd_regulons_t regulons;
        assert_ok(trnd_regulons_init(&regulons, &networks[i], &means, &arena, &context),
                  &context.error);
        const trnd_viewpoint_t viewpoint = trnd_regulons_viewpoint(&regulons, targets[0], targets);
        for (size_t regulator = 0; regulator < REGULATORS; regulator++) {
            trnd_regulons_evidence(&regulons, &viewpoint, regulator, evidence[i][regulator]);
        }
    }
    for (size_t regulator = 0; regulator < REGULATORS; regulator++) {
        for (size_t k = 0; k < TRND_REGULON_SMOOTHERS; k++) {
            ck_assert_float_ne(evidence[0][regulator][k], 0);
            ck_assert_double_eq_tol(evidence[0][regulator][k], evidence[1][regulator][k], 1e-5);
        }
    }
    trnd_arena_free(&arena);
}
END_TEST

START_TEST(shuffling_keeps_degrees_and_moves_links)
{
    trnd_arena_t arena = {0};
    const trnd_network_t network = make_network(&arena, NULL);
    trnd_wiring_t wiring = trnd_wiring_new(&arena, &network);
    trnd_wiring_shuffle(&wiring, 1);
    uint32_t seen[REGULATORS][OPERONS] = {0};
    int change[OPERONS] = {0};
    size_t kept = 0;
    for (size_t i = 0; i < network.link_count; i++) {
        const trnd_link_t link = network.links[i];
        ck_assert_uint_ne(wiring.wires[i].to, link.regulator);
        ck_assert_uint_eq(seen[link.regulator][wiring.wires[i].to]++, 0);
        change[link.target]--;
        change[wiring.wires[i].to]++;
        kept += trnd_wiring_has(&wiring, link.regulator, link.target);
    }
    for (size_t target = 0; target < OPERONS; target++) {
        ck_assert_int_eq(change[target], 0);
        for (size_t regulator = 0; regulator < REGULATORS; regulator++) {
            ck_assert(trnd_wiring_has(&wiring, regulator, target) == seen[regulator][target]);
        }
    }
    /* A fifth of all pairs are linked, so chance keeps about as many. */
    ck_assert_uint_lt(kept, network.link_count * 27 / 100);
    trnd_arena_free(&arena);
}
END_TEST

START_TEST(both_ways_of_counting_agree_at_every_level)
{
    trnd_arena_t arena = {0};
    trnd_error_t error;
    const trnd_network_t network = make_network(&arena, NULL);
    trnd_wiring_t wiring = trnd_wiring_new(&arena, &network);
    for (trnd_cpu_t level = 0; level < TRND_CPU_LEVELS; level++) {
        setenv("TRND_CPU", trnd_cpu_name(level), true);
        trnd_wiring_shuffle(&wiring, level);
        trnd_census_t sparse;
        trnd_census_t dense;
        assert_ok(trnd_count_sparse(&wiring, &sparse, &error), &error);
        assert_ok(trnd_count_dense(&wiring, &dense, &error), &error);
        for (size_t row = 0; row < TRND_CENSUS_ROWS; row++) {
            ck_assert_uint_gt(sparse.counts[row], 0);
            ck_assert_uint_eq(sparse.counts[row], dense.counts[row]);
        }
    }
    trnd_arena_free(&arena);
}
END_TEST

START_TEST(nothing_that_is_seen_has_a_target_in_the_test_fold)
{
    for (unsigned both = 0; both < TRND_FOLDS * TRND_FOLDS; both++) {
        const trnd_label_t label = {
            .folds = {(uint8_t)(both / TRND_FOLDS), (uint8_t)(both % TRND_FOLDS)}};
        const trnd_role_t role = trnd_example_role(&label, 3, 4);
        const int in_test = (label.folds[0] == 3) + (label.folds[1] == 3);
        ck_assert((role == TRND_ROLE_TEST) == (in_test == 2));
        ck_assert((role == TRND_ROLE_TRAIN || role == TRND_ROLE_STOP) == (in_test == 0));
    }
}
END_TEST

START_TEST(tied_outputs_count_half_in_the_auroc)
{
    const trnd_verdict_t verdicts[] = {
        {-0.5F, true, {0, TRND_NONE}},
        {-0.5F, false, {0, TRND_NONE}},
        {-0.9F, true, {1, TRND_NONE}},
        {0.5F, false, {1, TRND_NONE}},
    };
    trnd_context_t context = {.threads = 1};
    trnd_estimate_t found[TRND_METRICS];
    assert_ok(trnd_performance_measure(verdicts, 4, 2, found, &context), &context.error);
    ck_assert_double_eq(found[TRND_AUROC].value, 3.5 / 4);
    /* Drawing either target twice gives the ends. */
    ck_assert_double_eq(found[TRND_AUROC].low, 0.5);
    ck_assert_double_eq(found[TRND_AUROC].high, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, outputs_and_slopes_match_finite_differences, 0, 3);
    tcase_add_test(tests, a_classifier_learns_what_no_line_can);
    tcase_add_test(tests, components_and_scales_come_from_training_alone);
    tcase_add_test(tests, a_model_reads_back_to_the_bit);
    tcase_add_test(tests, evidence_is_blind_to_the_links_of_both_targets);
    tcase_add_test(tests, shuffling_keeps_degrees_and_moves_links);
    tcase_add_test(tests, both_ways_of_counting_agree_at_every_level);
    tcase_add_test(tests, nothing_that_is_seen_has_a_target_in_the_test_fold);
    tcase_add_test(tests, tied_outputs_count_half_in_the_auroc);
}

#include "core/base/random.h"
#include "core/infer/ranker/curves.h"
#include "core/infer/ranker/partners.h"
#include "tests/unit/unit.h"

enum {
    REGULATORS = 6,
    OPERONS = 20,
};

static bool linked(size_t regulator, size_t operon)
{
    return trnd_random_mix(regulator, operon) % 3 == 0;
}

/* From the definition, on the network without this operon. */
static double plain_lift(size_t regulator, size_t operon, size_t regulated)
{
    double targets = 0;
    for (size_t other = 0; other < OPERONS; other++) {
        targets += other != operon && linked(regulator, other);
    }
    double observed = 0;
    double expected = 0;
    for (size_t partner = 0; partner < REGULATORS; partner++) {
        double elsewhere = 0;
        double shared = 0;
        for (size_t other = 0; other < OPERONS; other++) {
            elsewhere += other != operon && linked(partner, other);
            shared += other != operon && linked(partner, other) && linked(regulator, other);
        }
        if (partner != regulator && linked(partner, operon)) {
            observed += shared / (elsewhere + 2);
            expected += elsewhere / (elsewhere + 2) * targets / (double)regulated;
        }
    }
    return log((observed + 0.05) / (expected + 0.05));
}

START_TEST(a_lift_does_not_count_its_own_link)
{
    trnd_link_t links[REGULATORS * OPERONS];
    size_t count = 0;
    for (uint32_t pair = 0; pair < REGULATORS * OPERONS; pair++) {
        if (linked(pair / OPERONS, pair % OPERONS)) {
            links[count++] = (trnd_link_t){pair / OPERONS, .target = pair % OPERONS};
        }
    }
    trnd_arena_t arena = {0};
    trnd_error_t error;
    trnd_network_t network;
    trnd_partners_t partners;
    assert_ok(trnd_network_init(&network, REGULATORS, OPERONS, links, count, &arena, &error),
              &error);
    assert_ok(trnd_partners_init(&partners, &network, &arena, &error), &error);
    for (size_t regulator = 0; regulator < REGULATORS; regulator++) {
        float scratch[OPERONS];
        float lifts[OPERONS];
        trnd_partners_lift(&partners, regulator, scratch, lifts);
        for (size_t operon = 0; operon < OPERONS; operon++) {
            ck_assert_double_eq_tol(lifts[operon],
                                    plain_lift(regulator, operon, partners.regulated), 1e-4);
        }
    }
    trnd_arena_free(&arena);
}
END_TEST

START_TEST(the_quick_curves_agree_with_libm)
{
    for (int step = -3000; step < 3000; step++) {
        const float x = expf((float)step / 100);
        ck_assert_double_eq_tol(trnd_quick_log(x), log((double)x), 1e-5);
        ck_assert_double_eq_tol(trnd_squash(-x), asinh(-(double)x), 1e-5);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_lift_does_not_count_its_own_link);
    tcase_add_test(tests, the_quick_curves_agree_with_libm);
}

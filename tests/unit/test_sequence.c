#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#include "core/base/random.h"
#include "core/sequence/evidence.h"
#include "core/sequence/scanner.h"
#include "tests/unit/unit.h"

enum {
    GENES = 160,
    SPACING = 1000,
    WITH_SITES = 24, /* the first genes */
};

static const char SITE[] = "TTGACGCATATGCGTCAA";

typedef struct {
    trnd_input_t genes, genome, regulators;
    trnd_study_t study;
    const trnd_promoter_index_t *index;
    trnd_report_t report;
    trnd_context_t context;
    trnd_arena_t arena;
} world_t;

static void read_text(trnd_input_t *input, trnd_input_kind_t kind, const char *text)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    ck_assert(g_file_set_contents(path, text, -1, NULL));
    trnd_error_t error;
    const trnd_read_options_t options = {.limits = TRND_DEFAULT_LIMITS};
    assert_ok(trnd_input_read(input, path, kind, &options, &error), &error);
    g_unlink(path);
}

/* Genes far apart on one strand, except the last, which diverges from the one before it. */
static void world_init(world_t *world)
{
    *world = (world_t){.context = {.threads = 2}};
    g_autoptr(GString) fasta = g_string_new(">chr\n");
    g_autoptr(GString) gff = g_string_new("##gff-version 3\n");
    for (uint64_t i = 0; i < GENES * SPACING; i++) {
        g_string_append_c(fasta, "ACGT"[trnd_random_mix(1, i) % 4]);
    }
    for (int g = 0; g < GENES; g++) {
        const int start = g < GENES - 1 ? g * SPACING + 600 : (g - 1) * SPACING + 250;
        g_string_append_printf(gff, "chr\t.\tgene\t%d\t%d\t.\t%c\t.\tID=g%d\n", start, start + 199,
                               g < GENES - 1 ? '+' : '-', g);
        if (g < WITH_SITES) {
            memcpy(fasta->str + start - 50 - 5 * g, SITE, sizeof SITE - 1);
        }
    }
    read_text(&world->genome, TRND_INPUT_GENOME, fasta->str);
    read_text(&world->genes, TRND_INPUT_GENES, gff->str);
    read_text(&world->regulators, TRND_INPUT_REGULATORS, "regulator\tgenes\nA\tg40\nB\tg41\n");
    const trnd_study_inputs_t inputs = {
        .genes = &world->genes, .genome = &world->genome, .regulators = &world->regulators};
    trnd_error_t *error = &world->context.error;
    assert_ok(trnd_numerics_init(error), error);
    assert_ok(trnd_study_match(&world->study, &inputs, &world->report, error), error);
    assert_ok(trnd_promoter_index_new(&world->study, &world->arena, &world->index, &world->report,
                                      &world->context),
              error);
}

static void world_free(world_t *world)
{
    trnd_arena_free(&world->arena);
    trnd_report_free(&world->report);
    trnd_study_free(&world->study);
    trnd_input_free(&world->genes);
    trnd_input_free(&world->genome);
    trnd_input_free(&world->regulators);
}

/* Regulator 0 has the operons below `count` as its targets, with the link to `flipped` reversed. */
static trnd_promoter_evidence_t evidence_for(world_t *world, uint32_t count, uint32_t flipped)
{
    trnd_link_t *links = TRND_NEW(&world->arena, trnd_link_t, GENES);
    size_t link_count = 0;
    for (uint32_t operon = 0; operon < GENES; operon++) {
        if ((operon < count) != (operon == flipped)) {
            links[link_count++].target = operon;
        }
    }
    trnd_error_t *error = &world->context.error;
    trnd_network_t network;
    trnd_promoter_evidence_t evidence;
    assert_ok(trnd_network_init(&network, 2, GENES, links, link_count, &world->arena, error),
              error);
    assert_ok(trnd_promoter_evidence_init(&evidence, world->index, &network, &world->arena,
                                          &world->context),
              error);
    return evidence;
}

/* Of regulator 0. */
static float feature(const trnd_promoter_evidence_t *evidence, size_t which, size_t operon)
{
    float rows[TRND_PROMOTER_FEATURES][GENES];
    trnd_promoter_evidence_fill(evidence, 0, (float *)rows);
    return rows[which][operon];
}

START_TEST(no_value_depends_on_its_own_link)
{
    static const uint32_t sizes[] = {1, 3, 7, 12};
    static const uint32_t flips[] = {0, 2, 20, 40, 100};
    world_t world;
    world_init(&world);
    const trnd_promoter_evidence_t plain = evidence_for(&world, sizes[_i], TRND_NONE);
    for (size_t i = 0; i < G_N_ELEMENTS(flips); i++) {
        const trnd_promoter_evidence_t flipped = evidence_for(&world, sizes[_i], flips[i]);
        for (size_t f = 0; f < TRND_PROMOTER_FEATURES; f++) {
            ck_assert_float_eq(feature(&plain, f, flips[i]), feature(&flipped, f, flips[i]));
        }
        ck_assert_float_ne(feature(&plain, TRND_PROMOTER_WORDS, 5),
                           feature(&flipped, TRND_PROMOTER_WORDS, 5));
    }
    world_free(&world);
}
END_TEST

START_TEST(promoters_with_the_site_stand_out_from_three_known)
{
    world_t world;
    world_init(&world);
    const trnd_promoter_evidence_t evidence = evidence_for(&world, 3, TRND_NONE);
    for (size_t with = 0; with < WITH_SITES; with++) {
        for (size_t without = WITH_SITES; without < GENES; without++) {
            ck_assert(feature(&evidence, TRND_PROMOTER_TRUSTED_MATCH, with) >
                      feature(&evidence, TRND_PROMOTER_TRUSTED_MATCH, without));
        }
    }
    trnd_site_t site;
    const uint32_t operon = 20;
    trnd_promoter_evidence_sites(&evidence, 0, &operon, 1, &site);
    ck_assert_ptr_nonnull(strstr(site.sequence, SITE));
    ck_assert_int_eq(site.position + (strstr(site.sequence, SITE) - site.sequence), -154);
    ck_assert_double_lt(site.p, 1e-8);
    trnd_promoter_evidence_sites(&evidence, 1, &operon, 1, &site);
    ck_assert_int_eq(site.strand, 0);
    world_free(&world);
}
END_TEST

START_TEST(divergent_operons_share_a_promoter)
{
    world_t world;
    world_init(&world);
    const trnd_promoter_evidence_t evidence = evidence_for(&world, 3, GENES - 1);
    for (size_t operon = 0; operon < GENES; operon++) {
        ck_assert_int_eq(feature(&evidence, TRND_PROMOTER_SHARED, operon) > 0, operon == GENES - 2);
    }
    world_free(&world);
}
END_TEST

/* The odds of a site anywhere in a promoter, without any rounding. */
static double plain_odds(const trnd_profile_t *bits, const trnd_windows_t *windows)
{
    double odds = 0;
    for (size_t w = 0; w < TRND_WINDOWS; w++) {
        double forward = -(double)windows->costs[w] / TRND_COSTS_PER_BIT;
        double reverse = forward;
        for (size_t at = 0; at < TRND_WINDOW; at++) {
            const size_t base = windows->pairs[w + at] >> 2;
            forward += bits->at[at][base];
            reverse += bits->at[TRND_WINDOW - 1 - at][3 - base];
        }
        odds += exp2(forward) + exp2(reverse);
    }
    return odds;
}

START_TEST(every_scanner_agrees_with_plain_sums)
{
    trnd_arena_t arena = {0};
    gsl_rng *random = trnd_random_new(&arena, 1, (uint64_t)_i);
    trnd_windows_t windows;
    for (size_t i = 0, base = 0; i < TRND_INDEX_LENGTH; i++) {
        windows.pairs[i] = (uint8_t)(4 * base + gsl_rng_uniform_int(random, 4));
        windows.costs[i % TRND_WINDOWS] = (uint8_t)(30 + gsl_rng_uniform_int(random, 20));
        base = windows.pairs[i] & 3;
    }
    trnd_profile_t bits;
    for (size_t at = 0; at < TRND_WINDOW; at++) {
        for (size_t base = 0; base < TRND_BASES; base++) {
            bits.at[at][base] = (float)(1.5 - 4 * gsl_rng_uniform(random));
        }
    }

    const trnd_member_t member = {0, 1, 1};
    float matches[TRND_CPU_LEVELS];
    trnd_profile_t counts[TRND_CPU_LEVELS];
    for (trnd_cpu_t level = 0; level <= trnd_cpu_level(); level++) {
        trnd_scanner_t scanner;
        trnd_scanner_init(&scanner, &bits, false, level);
        trnd_scanner_match(&scanner, &windows, &member.promoter, 1, &matches[level]);
        trnd_scanner_count(&scanner, &windows, &member, 1, &counts[level]);
        ck_assert_double_eq_tol(2 * log2f(matches[level]), log2(plain_odds(&bits, &windows)), 0.8);
        ck_assert_float_eq(matches[level], matches[0]);
        ck_assert_mem_eq(&counts[level], &counts[0], sizeof counts[0]);
        const float *first = counts[level].at[0];
        ck_assert_float_eq_tol(first[0] + first[1] + first[2] + first[3], 1, 1e-5F);
    }
    trnd_arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_value_depends_on_its_own_link, 0, 4);
    tcase_add_test(tests, promoters_with_the_site_stand_out_from_three_known);
    tcase_add_test(tests, divergent_operons_share_a_promoter);
    tcase_add_loop_test(tests, every_scanner_agrees_with_plain_sums, 0, 20);
}

/* Joining inputs by name. */
#include <glib/gstdio.h>
#include <unistd.h>

#include "core/read/study.h"
#include "tests/unit/unit.h"

typedef struct {
    trnd_input_t inputs[TRND_INPUT_ANNOTATION];
    trnd_study_inputs_t given;
    trnd_study_t study;
    trnd_report_t report;
    trnd_error_t error;
} case_t;

static const trnd_input_t *give(case_t *it, trnd_input_kind_t kind, const char *text)
{
    char *path;
    close(g_file_open_tmp("trnd-XXXXXX", &path, NULL));
    g_file_set_contents(path, text, -1, NULL);
    const trnd_read_options_t options = {
        .scale = "log", .rows = "genes", .limits = TRND_DEFAULT_LIMITS};
    assert_ok(trnd_input_read(&it->inputs[kind], path, kind, &options, &it->error), &it->error);
    g_unlink(path);
    g_free(path);
    return &it->inputs[kind];
}

/* An expression table with these rows, and values that vary. */
static void measure(case_t *it, const char *ids)
{
    char **each = g_strsplit(ids, " ", -1);
    GString *text = g_string_new("gene\ts1\ts2\ts3\n");
    for (int i = 0; each[i] != NULL; i++) {
        g_string_append_printf(text, "%s\t%d.5\t%d.25\t0.5\n", each[i], i, 2 * i);
    }
    it->given.expression = give(it, TRND_INPUT_EXPRESSION, text->str);
    g_string_free(text, TRUE);
    g_strfreev(each);
}

static void link_up(case_t *it, const char *rows)
{
    char *text = g_strconcat("regulator,target,sign\n", rows, NULL);
    it->given.network = give(it, TRND_INPUT_NETWORK, text);
    g_free(text);
}

static const trnd_study_t *join(case_t *it)
{
    assert_ok(trnd_study_match(&it->study, &it->given, &it->report, &it->error), &it->error);
    assert_ok(trnd_study_load(&it->study, &it->report, &it->error), &it->error);
    return &it->study;
}

static void finish(case_t *it)
{
    trnd_study_free(&it->study);
    trnd_report_free(&it->report);
    for (size_t i = 0; i < G_N_ELEMENTS(it->inputs); i++) {
        trnd_input_free(&it->inputs[i]);
    }
}

/* The whole network, as "Regulator(its genes)+target-target ...". */
static void assert_network(const trnd_study_t *study, const char *expected)
{
    GString *text = g_string_new(NULL);
    for (size_t index = 0; index < study->regulator_count; index++) {
        const trnd_regulator_t *regulator = &study->regulators[index];
        g_string_append_printf(text, "%s%s(", index > 0 ? " " : "", regulator->name);
        for (size_t i = 0; i < regulator->gene_count; i++) {
            g_string_append_printf(text, "%s%s", i > 0 ? "," : "",
                                   study->genes[regulator->genes[i]].id);
        }
        g_string_append_c(text, ')');
        for (size_t i = 0; i < trnd_regulon_size(&study->network, index); i++) {
            const trnd_link_t *link = &trnd_regulon(&study->network, index)[i];
            g_string_append_printf(text, "%s%s", trnd_sign_text(link->sign),
                                   study->genes[link->target].id);
        }
    }
    ck_assert_str_eq(text->str, expected);
    g_string_free(text, TRUE);
}

static const char GENES[] = "id\tname\tsynonyms\tstart\tend\tstrand\n"
                            "t0001\taraC\t\t100\t200\t+\n"
                            "t0002\tentH\tybdB\t500\t600\t-\n"
                            "t0003\tentA\t\t610\t700\t-\n"
                            "t0004\tinsA\t\t800\t900\t+\n"
                            "t0005\tinsA\tentA\t1000\t1100\t+\n";

START_TEST(names_synonyms_and_case_join_and_a_shared_name_does_not)
{
    case_t it = {0};
    measure(&it, "t0005 t0004 t0003 t0002 T_0001");
    link_up(&it, "AraC,YBDB,+\naraC,entA,-\nt0001,insA,+\nAraC,nowhere,+\n");
    it.given.genes = give(&it, TRND_INPUT_GENES, GENES);
    const trnd_study_t *study = join(&it);
    assert_network(study, "AraC(T_0001)+t0002-t0003");
    ck_assert_uint_eq(study->regulators[0].listed_targets, 4);
    ck_assert_str_eq(trnd_table_text(&study->unmeasured, 0, 1), "insA");
    ck_assert_str_eq(trnd_table_text(&study->unmeasured, 0, 3), "the name fits several genes");
    ck_assert_uint_eq(trnd_study_find_gene(study, "insA"), TRND_NONE);
    finish(&it);
}
END_TEST

START_TEST(an_old_and_a_new_name_in_one_table_stay_two_genes)
{
    case_t it = {0};
    measure(&it, "ybdB entH entA");
    link_up(&it, "Fur,t0002,-\n");
    it.given.genes = give(&it, TRND_INPUT_GENES, GENES);
    assert_network(join(&it), "Fur()-entH");
    ck_assert_uint_eq(it.study.gene_count, 3);
    finish(&it);
}
END_TEST

START_TEST(probes_of_one_gene_are_averaged_around_their_own_means)
{
    case_t it = {0};
    it.given.expression = give(&it, TRND_INPUT_EXPRESSION,
                               "probe\ts1\ts2\ts3\n"
                               "aas_b2836_2_at\t9\t10\t11\n"
                               "aas_b2836_1_s_at\t1\tNA\t3\n"
                               "SAUSA300_0001_at\t1.5\t2\t4\n"
                               "SAUSA300_0002_at\t3\t2\t1\n");
    link_up(&it, "A,aas,+\nB,b2836,-\nB,SAUSA300_0002,+\n");
    const trnd_study_t *study = join(&it);
    assert_network(study, "A()+aas_b2836_1_s_at B()+SAUSA300_0002_at-aas_b2836_1_s_at");
    const float expected[] = {5, 6, 7};
    ck_assert_mem_eq(trnd_matrix_row(&study->expression, 2), expected, sizeof expected);
    finish(&it);
}
END_TEST

START_TEST(a_complex_gets_its_genes_from_its_name)
{
    case_t it = {0};
    measure(&it, "flhC flhD gadE hns ihfA ihfB rcsB x");
    link_up(&it,
            "FlhDC,x,+\nIHF,x,+\nIHF,x,-\nH-NS,x,-\nGadE-RcsB,x,+-\nGadE-RcsB,x,+\nFlhDE,x,+\n");
    assert_network(
        join(&it),
        "FlhDC(flhC,flhD)+x FlhDE()+x GadE-RcsB(gadE,rcsB)?x H-NS(hns)-x IHF(ihfA,ihfB)?x");
    finish(&it);
}
END_TEST

START_TEST(operons_follow_the_strand_and_every_gene_has_one)
{
    case_t it = {0};
    measure(&it, "t0001 t0002 t0003");
    it.given.genes = give(&it, TRND_INPUT_GENES, GENES);
    it.given.operons =
        give(&it, TRND_INPUT_OPERONS, "operon\tgene\nunit\tentH\nent\tentH\nent\tentA\n");
    const trnd_study_t *study = join(&it);
    ck_assert_uint_eq(study->operon_count, 2);
    ck_assert_str_eq(study->operons[0].name, "araC");
    ck_assert_str_eq(study->operons[1].name, "ent");
    ck_assert_str_eq(study->genes[study->operons[1].genes[0]].name, "entA");
    ck_assert_uint_eq(trnd_study_find_operon(study, "entAH"), 1);
    finish(&it);
}
END_TEST

START_TEST(batches_are_centred_and_replicates_averaged_without_the_missing)
{
    case_t it = {0};
    it.given.expression = give(&it, TRND_INPUT_EXPRESSION,
                               "gene\ta\tb\tc\td\te\n"
                               "g1\t1\t3\t11\t13\tNA\n"
                               "g2\t1.5\t2\t4\t8\t3\n");
    it.given.samples = give(&it, TRND_INPUT_SAMPLES,
                            "sample\tbatch\tgroup\n"
                            "E\ttwo\tlone\na\tone\tlow\nb\tone\thigh\nc\ttwo\tlow\nd\ttwo\thigh\n");
    it.given.batch_column = "Batch";
    it.given.replicate_column = "group";
    const trnd_study_t *study = join(&it);
    const float expected[] = {6, 8, 7};
    ck_assert_mem_eq(study->expression.values, expected, sizeof expected);
    ck_assert_mem_eq(study->missing, "\0\0\1\0\0\0", 6);

    const char *labels[3];
    assert_ok(trnd_study_sample_labels(study, "batch", "field", labels, &it.error), &it.error);
    ck_assert_str_eq(labels[0], "");
    ck_assert_str_eq(labels[2], "two");
    finish(&it);
}
END_TEST

START_TEST(without_expression_every_named_gene_counts)
{
    case_t it = {0};
    link_up(&it, "AraC,AraB,+\nCRP,araB,+\nCRP,araC,+\n");
    assert_network(join(&it), "AraC(araC)+araB CRP()+araB+araC");
    finish(&it);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, names_synonyms_and_case_join_and_a_shared_name_does_not);
    tcase_add_test(tests, an_old_and_a_new_name_in_one_table_stay_two_genes);
    tcase_add_test(tests, probes_of_one_gene_are_averaged_around_their_own_means);
    tcase_add_test(tests, a_complex_gets_its_genes_from_its_name);
    tcase_add_test(tests, operons_follow_the_strand_and_every_gene_has_one);
    tcase_add_test(tests, batches_are_centred_and_replicates_averaged_without_the_missing);
    tcase_add_test(tests, without_expression_every_named_gene_counts);
}

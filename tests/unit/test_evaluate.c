/* What only a cluster does to `evaluate`: running its parts one at a time. */
#include <glib/gstdio.h>

#include "core/simulate/organism.h"
#include "server/export/export.h"
#include "server/jobs/input.h"
#include "tests/unit/unit.h"

static void read_table(job_input_t *input, const trnd_table_t *table)
{
    trnd_error_t error;
    char *path;
    FILE *file = fdopen(g_file_open_tmp("trnd-XXXXXX", &path, NULL), "w");
    assert_ok(export_write(table, "tsv", file, &error), &error);
    ck_assert_int_eq(fclose(file), 0);
    input->name = path;
    assert_ok(input_read(&input->parsed, path, input->kind, NULL, &TRND_DEFAULT_LIMITS,
                         input->sha256, &error),
              &error);
    g_unlink(path);
}

static void start_job(job_t *job, const trnd_organism_t *organism)
{
    json_t *params =
        json_pack("{si si si si s[s] s[ff] si si}", "expression", 1, "network", 2, "operons", 3,
                  "regulators", 4, "methods", "all", "hide", 0.3, 0.5, "repeats", 2, "threads", 2);
    assert_ok(job_init(job, "evaluate", params), &job->context.error);
    json_decref(params);
    for (job_input_t *input = job->inputs; input < job->inputs + job->input_count; input++) {
        for (size_t i = 0; i < TRND_ORGANISM_TABLES; i++) {
            if (g_str_equal(trnd_organism_table_names[i], input->param)) {
                read_table(input, &organism->tables[i]);
            }
        }
    }
    assert_ok(job_check(job, 0), &job->context.error);
}

START_TEST(parts_give_the_same_alone_as_together)
{
    const trnd_organism_plan_t plan = {200, 30, 8, .density = 1, .known = 1, .seed = 1};
    trnd_organism_t organism;
    trnd_error_t error;
    assert_ok(trnd_organism_init(&organism, &plan, &error), &error);
    job_t whole;
    job_t joined;
    start_job(&whole, &organism);
    start_job(&joined, &organism);
    ck_assert_uint_eq(job_count_parts(&joined), 4);
    for (size_t part = 0; part < job_count_parts(&joined); part++) {
        job_t alone;
        start_job(&alone, &organism);
        assert_ok(job_run_part(&alone, part), &alone.context.error);
        trnd_table_append(&joined.parts, &alone.parts);
        job_free(&alone);
    }
    assert_ok(job_run(&whole), &whole.context.error);
    assert_ok(job_run(&joined), &joined.context.error);

    ck_assert_uint_eq(joined.table_count, whole.table_count);
    for (size_t i = 0; i < whole.table_count; i++) {
        const trnd_table_t *expected = &whole.tables[i].table;
        ck_assert_uint_gt(expected->row_count, 0);
        ck_assert_uint_eq(joined.tables[i].table.row_count, expected->row_count);
        ck_assert_mem_eq(joined.tables[i].table.cells, expected->cells,
                         expected->row_count * expected->column_count * sizeof(trnd_cell_t));
    }
    job_free(&whole);
    job_free(&joined);
    trnd_organism_free(&organism);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, parts_give_the_same_alone_as_together);
}

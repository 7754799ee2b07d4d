/* trnd read: what an upload answers, with no daemon. */
#include "server/cli/command.h"
#include "server/cli/source.h"
#include "server/cli/startup.h"
#include "server/export/export.h"
#include "server/jobs/fields.h"
#include "server/jobs/json.h"
#include "server/jobs/params.h"

enum {
    MOST_OPTIONS = 8
};

/* With a column for each sample. Check the table before use. */
static void tabulate_expression(const trnd_input_t *input, trnd_table_t *table)
{
    const trnd_matrix_t *values = &input->values;
    trnd_table_init(table, &input->table.columns[TRND_EXPRESSION_GENE], 1);
    for (size_t sample = 0; sample < values->columns; sample++) {
        const char *name = trnd_table_text(&input->samples, sample, 0);
        trnd_table_add_column(table, (trnd_column_t){name, TRND_REAL, ""});
    }
    trnd_cell_t *cell = trnd_table_extend(table, values->rows);
    for (size_t row = 0; cell != NULL && row < values->rows; row++) {
        const char *gene = trnd_table_text(&input->table, row, TRND_EXPRESSION_GENE);
        (cell++)->integer = trnd_names_add(&table->texts, gene);
        for (size_t sample = 0; sample < values->columns; sample++) {
            (cell++)->real = trnd_matrix_row(values, row)[sample];
        }
    }
}

static int write_table(const trnd_input_t *input, const char *path, trnd_error_t *error)
{
    FILE *file = fopen(path, "we");
    if (file == NULL) {
        return TRND_FAIL_ERRNO(error, "cannot write %s", path);
    }
    const trnd_table_t *table = &input->table;
    trnd_table_t wide = {0};
    if (input->kind == TRND_INPUT_EXPRESSION) {
        tabulate_expression(input, &wide);
        table = &wide;
    }
    int ret = trnd_table_check(table, error);
    if (ret == TRND_OK) {
        ret = export_write(table, "tsv", file, error);
    }
    if (fclose(file) != 0 && ret == TRND_OK) {
        ret = TRND_FAIL_ERRNO(error, "cannot write %s", path);
    }
    trnd_table_free(&wide);
    return ret;
}

static int show(trnd_input_kind_t kind, const char *path, json_t *options, trnd_error_t *error)
{
    trnd_input_t input;
    json_t *read_options = source_take_options(options);
    const char *out = json_find_text(options, "out");
    const source_t source = {path,   kind, read_options, json_get_count(options, "threads"),
                             &input, NULL};
    int ret = source_read(&source, error);
    if (ret == TRND_OK && out != NULL) {
        ret = write_table(&input, out, error);
    }
    if (ret == TRND_OK) {
        json_t *report = json_pack("{ss}", "kind", trnd_input_kind_names[input.kind]);
        json_object_update_new(report, json_from_report(&input.report));
        json_dumpf(report, stdout, JSON_STYLE | JSON_INDENT(2));
        putchar('\n');
        json_decref(report);
    }
    json_decref(read_options);
    trnd_input_free(&input);
    return ret;
}

static int run(int argc, char **argv, trnd_error_t *error)
{
    startup_keep_heap();
    param_t params[MOST_OPTIONS] = {
        {"out", PARAM_TEXT, .help = "A file to write the table to, as trnd understood it."},
        {"threads", PARAM_INTEGER, "How many processors to use.", "1", .least = 1, .most = 1024,
         .advanced = true},
    };
    source_add_options(params);
    const command_syntax_t syntax = {
        .usage = "read KIND FILE",
        .help = "Reads a file and says, in JSON, what was understood. KIND is expression, network, "
                "operons, genes, regulators, samples, sites, genome, model or annotation.",
        .params = params,
        .word_count = 2,
    };
    json_t *options;
    const char *words[2];
    int ret = command_parse(&syntax, argc, argv, &options, words, error);
    if (ret != TRND_OK) {
        return ret;
    }
    const uint32_t kind = choice_index(trnd_input_kind_names, words[0]);
    if (kind == TRND_NONE) {
        ret = TRND_FAIL(error, TRND_ERR_USAGE, "\"%s\" is no kind of file; --help lists them",
                        words[0]);
    } else {
        ret = show((trnd_input_kind_t)kind, words[1], options, error);
    }
    json_decref(options);
    return ret;
}

const command_t command_read = {"read", "Say what trnd understands of a file", run};

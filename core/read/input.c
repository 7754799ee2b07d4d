/* The way through: bytes, text (text/text.h), records (text/records.h), then the reader for the
 * kind of input (formats/formats.h). */
#include "core/read/input.h"

#include <fcntl.h>

#include "core/read/formats/formats.h"
#include "core/read/recognise.h"
#include "core/read/text/workbook.h"

const char *const trnd_input_kind_names[] = {
    "expression", "network", "operons", "genes",      "regulators", "samples",
    "sites",      "genome",  "model",   "annotation", NULL,
};
const char *const trnd_evidence_names[] = {"unknown", "weak", "strong", "confirmed", NULL};
const char *const trnd_regulator_kind_names[] = {"factor", "sigma", "srna", "molecule", NULL};
const char *const trnd_scale_names[] = {"auto", "log", "linear", "counts", NULL};
const char *const trnd_orientation_names[] = {"auto", "genes", "samples", NULL};

#define BIT(kind) (1U << (kind))

static const struct {
    const char *title;
    int (*read)(const trnd_reader_t *reader);
    const char *columns; /* text, or an integer after '#' */
    unsigned stand_ins;  /* other kinds that a table may look like, and still be read as this */
} kinds[] = {
    [TRND_INPUT_EXPRESSION] = {"an expression table", trnd_read_expression, "gene name",
                               BIT(TRND_INPUT_GENES)},
    [TRND_INPUT_NETWORK] = {"a network", trnd_read_network,
                            "regulator target sign evidence kind target_name regulator_genes",
                            BIT(TRND_INPUT_EXPRESSION) | BIT(TRND_INPUT_GENES) |
                                BIT(TRND_INPUT_SAMPLES)},
    [TRND_INPUT_OPERONS] = {"a table of operons", trnd_read_operons, "operon gene gene_name",
                            BIT(TRND_INPUT_GENES)},
    [TRND_INPUT_GENES] = {"a gene annotation", trnd_read_genes,
                          "id name synonyms contig #start #end #strand product codes_for",
                          BIT(TRND_INPUT_OPERONS) | BIT(TRND_INPUT_EXPRESSION) |
                              BIT(TRND_INPUT_REGULATORS)},
    [TRND_INPUT_REGULATORS] = {"a list of regulators", trnd_read_regulators,
                               "regulator genes category conditions", BIT(TRND_INPUT_GENES)},
    [TRND_INPUT_SAMPLES] = {"a sample table", trnd_read_samples, "",
                            BIT(TRND_INPUT_EXPRESSION) | BIT(TRND_INPUT_GENES) |
                                BIT(TRND_INPUT_REGULATORS)},
    [TRND_INPUT_SITES] = {"a table of binding sites", trnd_read_sites, "regulator sequence target",
                          0},
    [TRND_INPUT_GENOME] = {"a genome in FASTA", trnd_read_genome, "contig bases",
                           BIT(TRND_INPUT_REGULATORS)},
    [TRND_INPUT_MODEL] = {"a motif model", trnd_read_model, "field value", 0},
    [TRND_INPUT_ANNOTATION] = {"a table of genes, regulators, samples or binding sites", NULL, "",
                               0},
};

void trnd_add_columns(trnd_table_t *table, trnd_input_kind_t kind)
{
    g_auto(GStrv) names = g_strsplit(kinds[kind].columns, " ", 0);
    for (char **name = names; *name != NULL; name++) {
        const bool integer = **name == '#';
        trnd_table_add_column(
            table, (trnd_column_t){*name + integer, integer ? TRND_INTEGER : TRND_TEXT, ""});
    }
}

static int fail_kind(trnd_input_kind_t found, trnd_input_kind_t wanted, trnd_error_t *error)
{
    return TRND_FAIL(error, TRND_ERR_INPUT, "this file looks like %s, but %s is needed here",
                     kinds[found].title, kinds[wanted].title);
}

/* Reads a file that looks like `found` as the kind that the input asks for, if it can be that. */
static int read_as(const trnd_reader_t *reader, trnd_input_kind_t found, bool fits)
{
    trnd_input_t *input = reader->input;
    if (input->kind == TRND_INPUT_ANNOTATION && found >= TRND_INPUT_GENES &&
        found <= TRND_INPUT_SITES) {
        input->kind = found;
    }
    if (input->kind == TRND_INPUT_ANNOTATION || (found != input->kind && !fits)) {
        return fail_kind(found, input->kind, reader->error);
    }
    trnd_add_columns(reader->table, input->kind);
    int ret = kinds[input->kind].read(reader);
    if (ret == TRND_OK) {
        ret = trnd_table_check(reader->table, reader->error);
    }
    if (ret == TRND_OK && reader->table->row_count == 0) {
        ret = TRND_FAIL(reader->error, TRND_ERR_INPUT, "the file has no row of data for %s",
                        kinds[input->kind].title);
    }
    return ret;
}

static int read_table(trnd_reader_t reader)
{
    trnd_records_t records;
    reader.records = &records;
    const trnd_input_kind_t wanted = reader.input->kind;
    int ret = trnd_records_open(&records, reader.text, reader.error);
    if (ret == TRND_OK) {
        const trnd_input_kind_t found = trnd_recognise_kind(&records, wanted);
        ret = read_as(&reader, found, (kinds[wanted].stand_ins & BIT(found)) != 0);
    }
    if (ret == TRND_OK && records.commented_rows > 0) {
        trnd_report_note(reader.report,
                         "Rows that start with # or ! were passed over as comments: %zu.",
                         records.commented_rows);
    }
    trnd_records_close(&records);
    return ret;
}

static int read_text(trnd_reader_t *reader)
{
    const trnd_input_kind_t wanted = reader->input->kind;
    if (wanted == TRND_INPUT_GENOME) {
        reader->text->longest_line = SIZE_MAX; /* a chromosome may be one line */
    }
    trnd_syntax_t syntax;
    int ret = trnd_recognise_syntax(reader->text, &syntax, reader->error);
    if (ret == TRND_OK && syntax == TRND_SYNTAX_WORKBOOK) {
        ret =
            trnd_workbook_open(reader->text, reader->options->sheet, reader->report, reader->error);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    reader->syntax = syntax;
    switch (syntax) {
    case TRND_SYNTAX_FASTA:
        return read_as(reader, TRND_INPUT_GENOME, false);
    case TRND_SYNTAX_GRAPHML:
    case TRND_SYNTAX_JSON:
        return read_as(reader, TRND_INPUT_NETWORK, false);
    case TRND_SYNTAX_GFF:
        return read_as(reader, TRND_INPUT_GENES, wanted == TRND_INPUT_OPERONS);
    case TRND_SYNTAX_WORKBOOK:
        ret = read_table(*reader);
        trnd_report_text(reader->report, "format", "xlsx");
        return ret;
    default:
        return read_table(*reader);
    }
}

int trnd_input_read(trnd_input_t *input, const char *path, trnd_input_kind_t kind,
                    const trnd_read_options_t *options, trnd_error_t *error)
{
    *input = (trnd_input_t){.kind = kind};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        trnd_error_set_errno(error, "cannot open the file");
        return error->code = TRND_ERR_INPUT;
    }
    trnd_text_t text;
    int ret = trnd_text_open(&text, descriptor, options->limits.file_bytes, error);
    if (ret == TRND_OK) {
        ret = read_text(&(trnd_reader_t){&text, NULL, options, input, &input->table, &input->report,
                                         .error = error});
    }
    if (text.failure.code != TRND_OK) {
        *error = text.failure;
        ret = error->code;
    }
    if (ret != TRND_OK && error->line > 0) {
        trnd_error_prefix(error,
                          error->column > 0 ? "line %zu, column %zu: " : "line %zu: ", error->line,
                          error->column);
    }
    trnd_text_close(&text);
    return ret;
}

void trnd_input_free(trnd_input_t *input)
{
    trnd_table_free(&input->table);
    trnd_table_free(&input->samples);
    trnd_report_free(&input->report);
    trnd_arena_free(&input->arena);
    trnd_buffer_free(&input->buffer);
    *input = (trnd_input_t){0};
}

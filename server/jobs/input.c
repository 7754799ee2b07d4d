/* The binary form of an input, in the machine's byte order, which is little-endian:
 *
 *     a header; three table files: the report, the table and the samples; the expression values
 */
#include "server/jobs/input.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <string.h>

#include "core/motif/model.h"
#include "server/export/table_reader.h"
#include "server/jobs/fields.h"
#include "server/jobs/params.h"

enum {
    FORMAT_VERSION = 1,
    HASH_STEP = 1 << 16,
};

static const char MAGIC[8] = "trndinpt";

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t kind;
    uint64_t rows;
    uint64_t columns;
} header_t;

static const char *const decimal_names[] = {"auto", "point", "comma", NULL};

const param_t input_params[] = {
    {"scale", PARAM_TEXT,
     "What the expression values are. Counts and linear values are normalised and logged.",
     .choices = trnd_scale_names, .advanced = true},
    {"rows", PARAM_TEXT, "Whether the expression table's rows are genes or samples.",
     .choices = trnd_orientation_names, .advanced = true},
    {"sheet", PARAM_TEXT, "The sheet to read, of a workbook that has several.", .advanced = true},
    {"decimal", PARAM_TEXT, "The decimal mark, where a number such as 1,234 leaves it open.",
     .choices = decimal_names, .advanced = true},
    {0},
};

int input_hash(const char *path, char sha256[JOB_HASH_SIZE], trnd_error_t *error)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        return TRND_FAIL_ERRNO(error, "cannot open the file");
    }
    struct sha256_ctx hash;
    sha256_init(&hash);
    uint8_t block[HASH_STEP];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) {
        sha256_update(&hash, size, block);
    }
    const int ret = ferror(file) ? TRND_FAIL_ERRNO(error, "cannot read the file") : TRND_OK;
    fclose(file);

    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(&hash, sizeof digest, digest);
    base16_encode_update(sha256, sizeof digest, digest);
    sha256[JOB_HASH_SIZE - 1] = '\0';
    return ret;
}

/* NULL for "auto". */
static const char *option(const json_t *options, const char *name)
{
    const char *text = json_find_text(options, name);
    return params_find(input_params, name)->choices != NULL && g_strcmp0(text, "auto") == 0 ? NULL
                                                                                            : text;
}

int input_parse(trnd_input_t *input, const char *path, trnd_input_kind_t kind,
                const json_t *options, const trnd_limits_t *limits, size_t threads,
                trnd_error_t *error)
{
    *input = (trnd_input_t){0};
    json_t *checked;
    int ret = params_check(input_params, options, &checked, error);
    if (ret == TRND_OK) {
        const trnd_read_options_t how = {
            .scale = option(checked, "scale"),
            .rows = option(checked, "rows"),
            .sheet = option(checked, "sheet"),
            .decimal = option(checked, "decimal"),
            .limits = *limits,
            .threads = threads,
        };
        ret = trnd_input_read(input, path, kind, &how, error);
    }
    json_decref(checked);
    if (ret == TRND_OK && kind == TRND_INPUT_MODEL) {
        ret = trnd_model_check(&input->table, &input->report, error);
    }
    return ret;
}

int input_read(trnd_input_t *input, const char *path, trnd_input_kind_t kind, const json_t *options,
               const trnd_limits_t *limits, char sha256[JOB_HASH_SIZE], trnd_error_t *error)
{
    const int ret = input_parse(input, path, kind, options, limits, 1, error);
    return ret == TRND_OK ? input_hash(path, sha256, error) : ret;
}

int input_save(const trnd_input_t *input, FILE *file, trnd_error_t *error)
{
    const trnd_matrix_t *values = &input->values;
    header_t header = {"", FORMAT_VERSION, input->kind, values->rows, values->columns};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    fwrite(&header, sizeof header, 1, file);

    const trnd_table_t *tables[] = {&input->report.facts, &input->table, &input->samples};
    int ret = TRND_OK;
    for (size_t i = 0; ret == TRND_OK && i < G_N_ELEMENTS(tables); i++) {
        ret = table_file_write(tables[i], false, file, error);
    }
    if (ret == TRND_OK && values->values != NULL) {
        fwrite(values->values, sizeof(float), values->rows * values->columns, file);
    }
    if (ret == TRND_OK && (fflush(file) != 0 || ferror(file))) {
        ret = TRND_FAIL_ERRNO(error, "cannot write the parsed file");
    }
    return ret;
}

static int load_values(trnd_input_t *input, FILE *file, trnd_error_t *error)
{
    input->values = trnd_matrix_new(&input->arena, input->values.rows, input->values.columns);
    const size_t count = input->values.rows * input->values.columns;
    const int ret = trnd_arena_check(&input->arena, error);
    if (ret == TRND_OK && fread(input->values.values, sizeof(float), count, file) != count) {
        return TRND_FAIL(error, TRND_ERR_SYSTEM, "a stored input is cut short");
    }
    return ret;
}

int input_load(trnd_input_t *input, FILE *file, bool with_values, trnd_error_t *error)
{
    *input = (trnd_input_t){0};
    header_t header;
    if (fread(&header, sizeof header, 1, file) != 1 ||
        memcmp(header.magic, MAGIC, sizeof MAGIC) != 0 || header.version != FORMAT_VERSION) {
        return TRND_FAIL(error, TRND_ERR_SYSTEM, "a stored input is damaged, or from a later trnd");
    }
    input->kind = (trnd_input_kind_t)header.kind;
    input->values = (trnd_matrix_t){.rows = header.rows, .columns = header.columns};

    trnd_table_t *tables[] = {&input->report.facts, &input->table, &input->samples};
    const size_t count = with_values || input->kind != TRND_INPUT_GENOME ? G_N_ELEMENTS(tables) : 1;
    int ret = TRND_OK;
    for (size_t i = 0; ret == TRND_OK && i < count; i++) {
        ret = table_file_read(tables[i], file, error);
    }
    return ret == TRND_OK && with_values ? load_values(input, file, error) : ret;
}

int input_find_matrix(table_bytes_t *bytes, trnd_error_t *error)
{
    bytes->start = sizeof(header_t);
    table_reader_t report;
    table_reader_open(&report, *bytes);
    bytes->start = table_reader_end(&report);
    bytes->matrix_help = "Expression, as log2.";
    const int ret = report.error.code;
    if (ret != TRND_OK) {
        *error = report.error;
    }
    table_reader_free(&report);
    return ret;
}

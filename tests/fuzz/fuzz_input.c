/* libFuzzer's entry to every reader: each input is read as every kind, and whatever is accepted
 * must keep the promises of input.h. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/read/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_texts(const trnd_table_t *table)
{
    for (uint32_t i = 0; i < table->texts.count; i++) {
        g_assert(g_utf8_validate(trnd_names_text(&table->texts, i), -1, NULL));
    }
}

static void check_expression(const trnd_input_t *input)
{
    const trnd_matrix_t *values = &input->values;
    g_assert(values->rows == input->table.row_count);
    g_assert(values->columns == input->samples.row_count && values->columns > 0);
    for (size_t i = 0; i < values->rows * values->columns; i++) {
        g_assert(!isinf(values->values[i]));
    }
    for (size_t row = 1; row < values->rows; row++) {
        g_assert(strcmp(trnd_table_text(&input->table, row - 1, TRND_EXPRESSION_GENE),
                        trnd_table_text(&input->table, row, TRND_EXPRESSION_GENE)) != 0);
    }
}

static void read_as(const char *path, trnd_input_kind_t kind)
{
    /* Small enough for the fuzzer to reach. */
    const trnd_read_options_t options = {
        .limits = {.file_bytes = 1 << 18, .genes = 200, .samples = 40, .links = 300}};
    trnd_input_t input;
    trnd_error_t error = {0};
    const int ret = trnd_input_read(&input, path, kind, &options, &error);
    if (ret != TRND_OK) {
        g_assert(ret == error.code && (ret == TRND_ERR_INPUT || ret == TRND_ERR_LIMIT));
        g_assert(error.message[0] != '\0');
    } else {
        g_assert(input.table.row_count > 0 && input.kind != TRND_INPUT_ANNOTATION);
        check_texts(&input.table);
        check_texts(&input.samples);
        check_texts(&input.report.facts);
    }
    if (ret == TRND_OK && kind == TRND_INPUT_EXPRESSION) {
        check_expression(&input);
    }
    trnd_input_free(&input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const int descriptor = memfd_create("input", MFD_CLOEXEC);
    const ssize_t written = write(descriptor, data, size);
    g_assert(written == (ssize_t)size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    for (trnd_input_kind_t kind = 0; trnd_input_kind_names[kind] != NULL; kind++) {
        read_as(path, kind);
    }
    close(descriptor);
    return 0;
}

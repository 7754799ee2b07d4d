/* plain_apmi ACTIVITIES EXPRESSION prints the CPU seconds that APMI takes by index recursion,
 * ranking included. It fails if the bit-mask path gives other numbers. */
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "core/measure/apmi.h"
#include "core/read/input.h"
#include "tests/unit/plain_apmi.h"

static int compare(const trnd_input_t inputs[2], trnd_arena_t *arena, trnd_context_t *context)
{
    trnd_matrix_t plain = trnd_matrix_new(arena, inputs[0].values.rows, inputs[1].values.rows);
    trnd_matrix_t fast = trnd_matrix_new(arena, plain.rows, plain.columns);
    trnd_apmi_rows_t rows[2];
    int ret = TRND_OK;
    for (size_t i = 0; ret == TRND_OK && i < 2; i++) {
        ret = trnd_apmi_prepare(&inputs[i].values, i, arena, &rows[i], context);
    }
    if (ret == TRND_OK) {
        ret = trnd_apmi_matrix(&rows[0], &rows[1], &fast, context);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    const clock_t start = clock();
    plain_apmi(&inputs[0].values, &inputs[1].values, context->seed, &plain);
    printf("%f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    for (size_t i = 0; i < plain.rows * plain.columns; i++) {
        if (fabsf(plain.values[i] - fast.values[i]) > 2e-6F) {
            return TRND_FAIL(&context->error, TRND_ERR_NUMERIC, "pair %zu differs", i);
        }
    }
    return TRND_OK;
}

int main(int argc, char **argv)
{
    const trnd_read_options_t options = {"log", "genes", .limits = TRND_DEFAULT_LIMITS};
    trnd_context_t context = {.threads = 1};
    trnd_input_t inputs[2] = {0};
    trnd_arena_t arena = {0};
    int ret = argc == 3 ? TRND_OK : TRND_FAIL(&context.error, TRND_ERR_USAGE, "give two tables");
    for (int i = 0; ret == TRND_OK && i < 2; i++) {
        ret = trnd_input_read(&inputs[i], argv[1 + i], TRND_INPUT_EXPRESSION, &options,
                              &context.error);
    }
    if (ret == TRND_OK) {
        ret = compare(inputs, &arena, &context);
    }
    if (ret != TRND_OK) {
        fprintf(stderr, "%s\n", context.error.message);
    }
    trnd_input_free(&inputs[0]);
    trnd_input_free(&inputs[1]);
    trnd_arena_free(&arena);
    return ret == TRND_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

#include "tests/unit/unit.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/context.h"

enum {
    TIMEOUT_SECONDS = 120 /* only to end a hang: a sanitizer on a busy machine is slow */
};

int main(int argc, char **argv)
{
    (void)argc;
    trnd_error_t error;
    if (trnd_numerics_init(&error) != TRND_OK) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    TCase *tests = tcase_create("unit");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);

    Suite *suite = suite_create(argv[0]);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

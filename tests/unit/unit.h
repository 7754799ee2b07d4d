/* Each tests/unit/test_NAME.c is a program of its own: it defines add_tests, and gets its main. */
#ifndef TRND_TESTS_UNIT_H
#define TRND_TESTS_UNIT_H

#include <check.h>

#include "core/base/error.h"

void add_tests(TCase *tests);

/* Fails with the error's own message. */
#define assert_ok(call, error) ck_assert_msg((call) == TRND_OK, "%s: %s", #call, (error)->message)

#endif

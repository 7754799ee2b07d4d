/* Sets of names beside GLib's hash table, and the buffers that they and tables grow in. */
#include <string.h>

#include "core/base/names.h"
#include "tests/unit/unit.h"

START_TEST(names_are_numbered_as_first_seen)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GHashTable) plain = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    trnd_names_t names = {0};
    const char *first = trnd_names_keep(&names, "first");
    size_t wrong = 0;
    for (int i = 0; i < 50000; i++) {
        /* Any length from none on, and many that differ only in one byte or in their length. */
        char *text = g_strnfill((size_t)g_rand_int_range(random, 0, i % 50 == 0 ? 400 : 24), 'a');
        for (int changes = 0; changes < 2 && *text != '\0'; changes++) {
            text[g_rand_int_range(random, 0, (int)strlen(text))] =
                (char)g_rand_int_range(random, 'x', 135);
        }
        const uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(plain, text));
        const uint32_t expected = known != 0 ? known : g_hash_table_size(plain) + 1;
        wrong += trnd_names_find(&names, text) != (known != 0 ? known : TRND_NONE);
        wrong += trnd_names_add(&names, text) != expected;
        wrong += strcmp(trnd_names_text(&names, expected), text) != 0;
        g_hash_table_insert(plain, text, GUINT_TO_POINTER(expected));
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_eq(names.count, g_hash_table_size(plain) + 1);
    ck_assert_ptr_eq(trnd_names_keep(&names, "first"), first);
    trnd_names_free(&names);
}
END_TEST

static trnd_buffer_t grown_text(size_t length)
{
    enum {
        STEP = 1000
    };
    trnd_buffer_t buffer = {0};
    trnd_error_t error;
    for (size_t at = 0; at < length; at += STEP) {
        assert_ok(trnd_buffer_reserve(&buffer, at + STEP + 1, 1, &error), &error);
        memset((char *)buffer.data + at, 'A' + (int)(at / STEP % 26), STEP);
        ((char *)buffer.data)[at + STEP] = '\0';
    }
    return buffer;
}

START_TEST(a_buffer_keeps_its_text_as_it_grows_and_is_taken_once)
{
    const size_t length = _i == 0 ? 3000 : 9000000;
    trnd_buffer_t text = grown_text(length);
    trnd_buffer_t twin = grown_text(length);
    trnd_names_t names = {0};
    ck_assert_uint_eq(trnd_names_take(&names, &text), 0);
    ck_assert_uint_eq(trnd_names_take(&names, &twin), 0);
    ck_assert(text.data == NULL && twin.data != NULL);
    trnd_buffer_free(&twin);
    const char *kept = trnd_names_text(&names, 0);
    size_t right = 0;
    while (kept[right] == 'A' + (int)(right / 1000 % 26)) {
        right++;
    }
    ck_assert_uint_eq(right, length);
    trnd_names_free(&names);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, names_are_numbered_as_first_seen);
    tcase_add_loop_test(tests, a_buffer_keeps_its_text_as_it_grows_and_is_taken_once, 0, 2);
}

#include "core/read/text/field.h"

#include <math.h>
#include <string.h>

#include "core/base/number.h"

#define DIGITS "0123456789"
#define MINUS_SIGN "\u2212"

enum {
    KEY_SIZE = 96,
    LONGEST_NUMBER = 400,
    GROUP = 3, /* digits between marks for thousands */
};

/* Spaces of any width, which come along when text is pasted from a page. */
static bool is_padding(const char *character)
{
    if ((unsigned char)*character < 0x80) {
        return g_ascii_isspace(*character);
    }
    const gunichar code = g_utf8_get_char(character);
    return g_unichar_isspace(code) || g_unichar_type(code) == G_UNICODE_FORMAT;
}

char *trnd_field_clean(char *field)
{
    while (is_padding(field)) {
        field = g_utf8_next_char(field);
    }
    char *end = field + strlen(field);
    while (end > field && !g_ascii_isgraph(end[-1]) && is_padding(g_utf8_prev_char(end))) {
        end = g_utf8_prev_char(end);
    }
    if (end - field > 2 && field[0] == '=' && field[1] == '"' && end[-1] == '"') {
        field += 2;
        end--;
    } else if (end - field > 1 && field[0] == '\'' && strchr("=+-@", field[1]) != NULL) {
        field++;
    }
    *end = '\0';
    return field;
}

static size_t make_key(const char *field, char key[KEY_SIZE])
{
    const char *after_number = field + strspn(field, DIGITS);
    size_t length = 0;
    for (const char *at = *after_number == ')' ? after_number : field;
         *at != '\0' && length < KEY_SIZE; at++) {
        if (g_ascii_isalnum(*at) || (unsigned char)*at >= 0x80) {
            key[length++] = g_ascii_tolower(*at);
        }
    }
    if (length == 0) {
        key[length++] = '_';
    }
    return length;
}

static bool spells(const char *key, size_t key_length, const char *word, size_t length)
{
    const bool open_start = word[0] == '*';
    const bool open_end = word[length - 1] == '*';
    word += open_start;
    length -= (size_t)open_start + open_end;
    if (open_start && open_end) {
        return memmem(key, key_length, word, length) != NULL;
    }
    return (open_start || open_end ? key_length >= length : key_length == length) &&
           memcmp(open_start ? key + key_length - length : key, word, length) == 0;
}

uint32_t trnd_field_rank(const char *field, const char *words)
{
    char key[KEY_SIZE];
    const size_t key_length = make_key(field, key);
    for (uint32_t rank = 0; *words != '\0'; rank++) {
        const char *end = words + 1;
        while (*end > ' ') {
            end++;
        }
        if ((*words == *key || *words == '*') &&
            spells(key, key_length, words, (size_t)(end - words))) {
            return rank;
        }
        words = end + (*end == ' ');
    }
    return TRND_NONE;
}

bool trnd_field_is_missing(const char *field)
{
    static const char *const marks[] = {"", "NA", "-", "--", ".", "?", "\u2013", "\u2014"};
    const int initial = *field | ('a' - 'A');
    if (g_ascii_isalnum(*field) && initial != 'n' && initial != 'm') {
        return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (strcmp(field, marks[i]) == 0) {
            return true;
        }
    }
    return trnd_field_is(field, field[0] == '#' ? "na nv div0 num value ref name null"
                                                : "na nan null none nd missing");
}

/* The length of the mark between thousands at `at`, or 0. */
static size_t group_mark_length(const char *at, trnd_notation_t notation)
{
    const bool is_mark = *at == '.' || *at == ','
                             ? notation.grouped && *at != notation.point
                             : *at == '\'' || is_padding(at) || g_str_has_prefix(at, "\u2019");
    const char *after = g_utf8_next_char(at);
    return is_mark && strspn(after, DIGITS) == GROUP ? (size_t)(after - at) : 0;
}

/* One with a plus, a typesetter's minus or marks between its thousands is first made plain. */
static bool read_ornate_number(const char *field, trnd_notation_t notation, double *value)
{
    const bool minus_sign = g_str_has_prefix(field, MINUS_SIGN);
    const bool negative = minus_sign || *field == '-';
    field += minus_sign ? strlen(MINUS_SIGN) : negative || *field == '+';

    char plain[LONGEST_NUMBER];
    size_t length = 0;
    bool whole_part = true;
    for (; *field != '\0' && length < sizeof plain; field++) {
        if (whole_part && !g_ascii_isdigit(*field)) {
            const size_t mark = length > 0 ? group_mark_length(field, notation) : 0;
            whole_part = mark > 0;
            field += mark;
        }
        plain[length++] = *field;
    }
    if (length == 0 || *field != '\0' || plain[0] == '-' ||
        trnd_number_parse(plain, plain + length, notation.point, value) != plain + length) {
        return false;
    }
    *value = negative ? -*value : *value;
    return true;
}

bool trnd_field_number(const char *field, trnd_notation_t notation, double *value)
{
    const char *end = field + strlen(field);
    const bool plain = end > field && trnd_number_parse(field, end, notation.point, value) == end;
    return (plain || read_ornate_number(field, notation, value)) && !isnan(*value);
}

bool trnd_field_is_number(const char *field)
{
    double value;
    return trnd_field_number(field, (trnd_notation_t){'.', true}, &value) ||
           trnd_field_number(field, (trnd_notation_t){',', true}, &value);
}

bool trnd_field_is_index(const char *field)
{
    return *field != '\0' && field[strspn(field, DIGITS)] == '\0';
}

bool trnd_field_index(const char *field, uint32_t *index)
{
    uint64_t value = 0;
    const char *at = field;
    for (; *at >= '0' && *at <= '9' && value <= UINT32_MAX; at++) {
        value = 10 * value + (uint64_t)(*at - '0');
    }
    *index = (uint32_t)value;
    return at > field && *at == '\0' && value <= UINT32_MAX;
}

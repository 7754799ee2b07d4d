/* What the text of one field means: a known word, a missing value or a number. */
#ifndef TRND_READ_FIELD_H
#define TRND_READ_FIELD_H

#include <glib.h>
#include <stdbool.h>

#include "core/base/names.h"

/* How a file writes numbers. */
typedef struct {
    char point;   /* '.' or ',' */
    bool grouped; /* the other of the two may stand between thousands */
} trnd_notation_t;

#define TRND_PLAIN_NOTATION ((trnd_notation_t){'.', false})

/* Strips padding, and the guards that keep a name from being a formula or date in a spreadsheet.
 * Returns where the text now starts. */
char *trnd_field_clean(char *field);

/* Ends a field at `end`, and cleans it. Most need no cleaning, as their first and last bytes show.
 */
static inline char *trnd_field_end(char *field, char *end)
{
    const bool clean =
        field == end || ((signed char)*field > '\'' && *field != '=' && (signed char)end[-1] > ' ');
    *end = '\0';
    return clean ? field : trnd_field_clean(field);
}

/* The place, from 0, of the first of `words` that the field spells; TRND_NONE if there is none.
 * `words` has spaces between its words. Only letters and digits count, in either case, and not a
 * number such as "2)" in front. A word may start or end with '*'; "_" is a field with neither. */
uint32_t trnd_field_rank(const char *field, const char *words);

static inline bool trnd_field_is(const char *field, const char *words)
{
    return trnd_field_rank(field, words) != TRND_NONE;
}

/* Empty, or one of the ways in which programs and people write "no value". */
bool trnd_field_is_missing(const char *field);

/* Whether the field is a number, which may be infinite. */
bool trnd_field_number(const char *field, trnd_notation_t notation, double *value);

/* Whether it is a number in any notation. */
bool trnd_field_is_number(const char *field);

/* Whether it is all digits. */
bool trnd_field_is_index(const char *field);

/* Whether it is all digits, and a number that fits. */
bool trnd_field_index(const char *field, uint32_t *index);

static inline const char *trnd_field_or(const char *field, const char *otherwise)
{
    return *field != '\0' ? field : otherwise;
}

#endif

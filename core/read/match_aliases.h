/* Names that stand for numbered things, looked up from the surest spelling to the loosest. */
#ifndef TRND_READ_MATCH_ALIASES_H
#define TRND_READ_MATCH_ALIASES_H

#include <stdbool.h>

#include "core/base/names.h"

/* The owner of a name that several things have. */
#define TRND_AMBIGUOUS (TRND_NONE - 1)

typedef enum {
    TRND_ALIAS_ID,
    TRND_ALIAS_NAME,
    TRND_ALIAS_SYNONYM,
} trnd_alias_t;

/* The order of a look-up. */
enum {
    TRND_RANK_ID,
    TRND_RANK_NAME,
    TRND_RANK_FOLDED_ID,
    TRND_RANK_FOLDED_NAME,
    TRND_RANK_SYNONYM,
    TRND_RANK_FOLDED_SYNONYM,
    TRND_RANKS,
};

/* Empty when zeroed. */
typedef struct {
    trnd_names_t keys[TRND_RANKS];
    GArray *owners[TRND_RANKS]; /* a uint32_t for each key */
} trnd_aliases_t;

typedef struct {
    uint32_t owner; /* or TRND_NONE, or TRND_AMBIGUOUS */
    unsigned rank;  /* lower is surer */
} trnd_hit_t;

static inline bool trnd_is_one(uint32_t owner)
{
    return owner < TRND_AMBIGUOUS;
}

/* An empty `text` is passed over. */
void trnd_aliases_add(trnd_aliases_t *aliases, trnd_alias_t kind, const char *text, uint32_t owner);

trnd_hit_t trnd_aliases_find(const trnd_aliases_t *aliases, const char *text);

/* The one owner of `text`, or TRND_NONE. */
uint32_t trnd_aliases_find_one(const trnd_aliases_t *aliases, const char *text);

void trnd_aliases_free(trnd_aliases_t *aliases);

/* The form in which spellings of one name agree: no letter case, and no underscore between a letter
 * and a digit, as in BSU_00010; an Ensembl id has no version. From g_malloc. */
char *trnd_fold_name(const char *text);

#endif

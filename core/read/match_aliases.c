#include "core/read/match_aliases.h"

#include <string.h>

#include "core/read/text/field.h"

char *trnd_fold_name(const char *text)
{
    if (!g_str_is_ascii(text)) {
        char *lower = g_utf8_casefold(text, -1);
        char *folded = g_utf8_normalize(lower, -1, G_NORMALIZE_ALL);
        g_free(lower);
        return folded;
    }
    char *folded = g_strdup(text);
    size_t length = 0;
    for (const char *at = text; *at != '\0'; at++) {
        if (*at != '_' || at == text || !g_ascii_isalpha(at[-1]) || !g_ascii_isdigit(at[1])) {
            folded[length++] = g_ascii_tolower(*at);
        }
    }
    folded[length] = '\0';
    /* Ensembl's ids come with and without a version: ENSG00000141510.17. */
    char *version = g_str_has_prefix(text, "ENS") ? strrchr(folded, '.') : NULL;
    if (version != NULL && trnd_field_is_index(version + 1)) {
        *version = '\0';
    }
    return folded;
}

static void add_key(trnd_aliases_t *aliases, unsigned rank, const char *key, uint32_t owner)
{
    if (aliases->owners[rank] == NULL) {
        aliases->owners[rank] = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    }
    GArray *owners = aliases->owners[rank];
    const uint32_t index = trnd_names_add(&aliases->keys[rank], key);
    if (index == owners->len) {
        g_array_append_val(owners, owner);
    } else if (g_array_index(owners, uint32_t, index) != owner) {
        g_array_index(owners, uint32_t, index) = TRND_AMBIGUOUS;
    }
}

void trnd_aliases_add(trnd_aliases_t *aliases, trnd_alias_t kind, const char *text, uint32_t owner)
{
    static const unsigned ranks[][2] = {
        [TRND_ALIAS_ID] = {TRND_RANK_ID, TRND_RANK_FOLDED_ID},
        [TRND_ALIAS_NAME] = {TRND_RANK_NAME, TRND_RANK_FOLDED_NAME},
        [TRND_ALIAS_SYNONYM] = {TRND_RANK_SYNONYM, TRND_RANK_FOLDED_SYNONYM},
    };
    if (text[0] != '\0') {
        char *folded = trnd_fold_name(text);
        add_key(aliases, ranks[kind][0], text, owner);
        add_key(aliases, ranks[kind][1], folded, owner);
        g_free(folded);
    }
}

trnd_hit_t trnd_aliases_find(const trnd_aliases_t *aliases, const char *text)
{
    trnd_hit_t hit = {.owner = TRND_NONE};
    char *folded = NULL;
    for (; hit.rank < TRND_RANKS; hit.rank++) {
        const bool exact = hit.rank <= TRND_RANK_NAME || hit.rank == TRND_RANK_SYNONYM;
        if (aliases->owners[hit.rank] == NULL) {
            continue;
        }
        if (!exact && folded == NULL) {
            folded = trnd_fold_name(text);
        }
        const uint32_t index = trnd_names_find(&aliases->keys[hit.rank], exact ? text : folded);
        if (index != TRND_NONE) {
            hit.owner = g_array_index(aliases->owners[hit.rank], uint32_t, index);
            break;
        }
    }
    g_free(folded);
    return hit;
}

uint32_t trnd_aliases_find_one(const trnd_aliases_t *aliases, const char *text)
{
    const uint32_t owner = trnd_aliases_find(aliases, text).owner;
    return trnd_is_one(owner) ? owner : TRND_NONE;
}

void trnd_aliases_free(trnd_aliases_t *aliases)
{
    for (unsigned rank = 0; rank < TRND_RANKS; rank++) {
        trnd_names_free(&aliases->keys[rank]);
        if (aliases->owners[rank] != NULL) {
            g_array_free(aliases->owners[rank], TRUE);
        }
    }
    *aliases = (trnd_aliases_t){0};
}

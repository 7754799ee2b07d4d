/* Which locus each row of the expression table measures.
 *
 * Probes of one gene share its locus, and are averaged later. Other rows never share one: where two
 * names fit one locus, as an old and a new locus tag may, the surer gets it and the other stays a
 * gene of its own.
 */
#include <string.h>

#include "core/read/match.h"
#include "core/read/text/field.h"

enum {
    FEWEST_TAG_DIGITS = 3,
    /* Added to a claim's rank when the row's own id was not what matched. */
    BY_NAME = TRND_LAYERS * TRND_RANKS,
    BY_TAG = 2 * BY_NAME,
    BY_HALF = 3 * BY_NAME,
};

static const char WORD_BREAKS[] = "_-|:;,()[]./ ";

/* The first word after the first that looks like a locus tag: letters, then several digits. It is
 * the b2836 of "aas_b2836_at" and of "gene-b2836". */
static const char *find_tag(const char *id, size_t *length)
{
    for (const char *word = id + strcspn(id, WORD_BREAKS); *word != '\0'; word += *length) {
        word += strspn(word, WORD_BREAKS);
        *length = strcspn(word, WORD_BREAKS);
        size_t letters = 0;
        while (g_ascii_isalpha(word[letters])) {
            letters++;
        }
        const size_t digits = strspn(word + letters, "0123456789");
        if (letters > 0 && digits >= FEWEST_TAG_DIGITS && letters + digits == *length) {
            return word;
        }
    }
    return NULL;
}

static const char *keep_part(trnd_match_t *match, const char *text, size_t length)
{
    char *part = g_strndup(text, length);
    const char *kept = trnd_names_keep(&match->strings, part);
    g_free(part);
    return kept;
}

/* "" if the id holds none. */
static const char *tag_within(trnd_match_t *match, const char *id)
{
    size_t length;
    const char *tag = find_tag(id, &length);
    return tag != NULL ? keep_part(match, tag, length) : "";
}

/* The two names in an id such as TCGA's "TP53|7157" or "ENSG00000141510|TP53". */
typedef struct {
    const char *symbol;
    const char *accession;
} halves_t;

/* Both are "" for any other id. TCGA writes "?" for no symbol. */
static halves_t halves_of(trnd_match_t *match, const char *id)
{
    const char *bar = strchr(id, '|');
    if (bar == NULL || strchr(bar + 1, '|') != NULL) {
        return (halves_t){"", ""};
    }
    const char *first = id[0] == '?' ? "" : keep_part(match, id, (size_t)(bar - id));
    const bool accession_first = trnd_field_is_index(first) || g_str_has_prefix(first, "ENS");
    return accession_first && !trnd_field_is_index(bar + 1) ? (halves_t){bar + 1, first}
                                                            : (halves_t){first, bar + 1};
}

/* The length of an Affymetrix probe set's name without its ending; 0 if it is no such name. */
static size_t probe_stem(const char *id)
{
    size_t length = strlen(id);
    if (length <= 3 || !(g_str_has_suffix(id, "_at") || g_str_has_suffix(id, "_st"))) {
        return 0;
    }
    length -= 3;
    const bool has_class = length > 2 && id[length - 2] == '_' && g_ascii_islower(id[length - 1]);
    return has_class ? length - 2 : length;
}

/* Files fill in "---" or "NA" where a probe has no gene. */
static const char *row_name(const trnd_table_t *table, size_t row)
{
    const char *name = trnd_table_text(table, row, TRND_EXPRESSION_NAME);
    return name[strspn(name, "-.")] == '\0' || g_str_equal(name, "NA") ? "" : name;
}

static uint32_t probe_locus(trnd_match_t *match, const char *id, const char *name)
{
    size_t length;
    const char *tag = find_tag(id, &length);
    if (probe_stem(id) > 0 && tag != NULL) {
        const char *before = keep_part(match, id, (size_t)(tag - id) - 1);
        return trnd_loci_learn(match, TRND_LAYER_REST, keep_part(match, tag, length), before);
    }
    if (name[0] != '\0') {
        return trnd_loci_learn(match, TRND_LAYER_REST, name, name);
    }
    return trnd_loci_learn(match, TRND_LAYER_REST, keep_part(match, id, probe_stem(id)), "");
}

/* Whether any row's id means something to the other inputs. If none does, they are a platform's. */
static bool has_known_ids(const trnd_study_t *study)
{
    const trnd_table_t *table = &study->inputs.expression->table;
    const trnd_input_t *network = study->inputs.network;
    for (size_t row = 0; row < table->row_count; row++) {
        const char *id = trnd_table_text(table, row, TRND_EXPRESSION_GENE);
        if (trnd_loci_find(study->match, TRND_LAYER_REST, id).owner != TRND_NONE ||
            (network != NULL && trnd_names_find(&network->table.texts, id) != TRND_NONE)) {
            return true;
        }
    }
    return false;
}

/* An accession outlasts a symbol, so it has the first say. */
static trnd_hit_t claim_by_halves(trnd_match_t *match, const char *id)
{
    const halves_t halves = halves_of(match, id);
    trnd_hit_t claim = trnd_loci_find(match, TRND_LAYER_REST, halves.accession);
    if (!trnd_is_one(claim.owner)) {
        claim = trnd_loci_find(match, TRND_LAYER_REST, halves.symbol);
        claim.rank += BY_NAME;
    }
    claim.rank += BY_HALF;
    return claim;
}

static trnd_hit_t claim_locus(trnd_match_t *match, const char *id, const char *name)
{
    trnd_hit_t claim = trnd_loci_find(match, TRND_LAYER_REST, id);
    if (claim.owner == TRND_AMBIGUOUS) {
        trnd_names_add(&match->ambiguous, id);
    }
    if (!trnd_is_one(claim.owner)) {
        claim = trnd_loci_find(match, TRND_LAYER_REST, name);
        claim.rank += BY_NAME;
    }
    if (!trnd_is_one(claim.owner)) {
        claim = trnd_loci_find(match, TRND_LAYER_REST, tag_within(match, id));
        claim.rank += BY_TAG;
    }
    return trnd_is_one(claim.owner) ? claim : claim_by_halves(match, id);
}

/* The surest claims on one locus. */
typedef struct {
    unsigned rank;
    size_t count;
} contest_t;

static void enter_contest(contest_t *contest, unsigned rank)
{
    if (contest->count == 0 || rank < contest->rank) {
        *contest = (contest_t){rank, 1};
    } else if (rank == contest->rank) {
        contest->count++;
    }
}

static uint32_t settle_claim(trnd_match_t *match, trnd_hit_t claim, const contest_t *contests,
                             const char *id, const char *name)
{
    const bool surest = trnd_is_one(claim.owner) && claim.rank == contests[claim.owner].rank;
    const halves_t halves = halves_of(match, id);
    trnd_aliases_t *aliases = &match->layers[TRND_LAYER_REST];
    uint32_t locus = claim.owner;
    if (!surest || contests[claim.owner].count > 1) {
        if (surest) {
            trnd_locus(match, claim.owner)->gene = TRND_AMBIGUOUS;
        }
        locus = trnd_loci_add(match, TRND_LAYER_REST, id, trnd_field_or(name, halves.symbol));
        trnd_aliases_add(aliases, TRND_ALIAS_SYNONYM, tag_within(match, id), locus);
    }
    trnd_aliases_add(aliases, TRND_ALIAS_SYNONYM, halves.symbol, locus);
    trnd_aliases_add(aliases, TRND_ALIAS_SYNONYM, halves.accession, locus);
    return locus;
}

int trnd_match_rows(trnd_study_t *study, uint32_t *locus_of_row, trnd_error_t *error)
{
    trnd_match_t *match = study->match;
    const trnd_table_t *table = &study->inputs.expression->table;
    trnd_arena_t arena = {0};
    trnd_hit_t *claims = TRND_NEW(&arena, trnd_hit_t, table->row_count);
    contest_t *contests = TRND_NEW(&arena, contest_t, match->loci->len);
    const int ret = trnd_arena_check(&arena, error);
    if (ret != TRND_OK) {
        goto out;
    }

    const bool known_ids = has_known_ids(study);
    for (size_t row = 0; row < table->row_count; row++) {
        const char *id = trnd_table_text(table, row, TRND_EXPRESSION_GENE);
        const char *name = row_name(table, row);
        const bool probe = probe_stem(id) > 0 || (!known_ids && name[0] != '\0');
        if (probe && trnd_loci_find(match, TRND_LAYER_REST, id).owner == TRND_NONE) {
            locus_of_row[row] = probe_locus(match, id, name);
            continue;
        }
        locus_of_row[row] = TRND_NONE;
        claims[row] = claim_locus(match, id, name);
        if (trnd_is_one(claims[row].owner)) {
            enter_contest(&contests[claims[row].owner], claims[row].rank);
        }
    }
    for (size_t row = 0; row < table->row_count; row++) {
        if (locus_of_row[row] == TRND_NONE) {
            const char *id = trnd_table_text(table, row, TRND_EXPRESSION_GENE);
            locus_of_row[row] =
                settle_claim(match, claims[row], contests, id, row_name(table, row));
        }
    }
out:
    trnd_arena_free(&arena);
    return ret;
}

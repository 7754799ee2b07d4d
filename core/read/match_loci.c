/* What the annotation, the network and the operons say about the names of genes. */
#include "core/read/match.h"

trnd_hit_t trnd_loci_find(const trnd_match_t *match, trnd_layer_t end, const char *text)
{
    for (trnd_layer_t layer = 0; layer < end && text[0] != '\0'; layer++) {
        trnd_hit_t hit = trnd_aliases_find(&match->layers[layer], text);
        if (hit.owner != TRND_NONE) {
            hit.rank += layer * TRND_RANKS;
            return hit;
        }
    }
    return (trnd_hit_t){.owner = TRND_NONE};
}

uint32_t trnd_loci_add(trnd_match_t *match, trnd_layer_t layer, const char *id, const char *name)
{
    const uint32_t index = match->loci->len;
    const trnd_locus_t locus = {id, name, .annotation_row = TRND_NONE, .gene = TRND_NONE};
    g_array_append_val(match->loci, locus);
    trnd_aliases_add(&match->layers[layer], TRND_ALIAS_ID, id, index);
    trnd_aliases_add(&match->layers[layer], TRND_ALIAS_NAME, name, index);
    return index;
}

uint32_t trnd_loci_learn(trnd_match_t *match, trnd_layer_t layer, const char *id, const char *name)
{
    trnd_aliases_t *aliases = &match->layers[layer];
    uint32_t known = trnd_loci_find(match, layer, id).owner;
    if (trnd_is_one(known)) {
        trnd_aliases_add(aliases, TRND_ALIAS_NAME, name, known);
        return known;
    }
    known = trnd_loci_find(match, layer, name).owner;
    if (trnd_is_one(known)) {
        trnd_aliases_add(aliases, TRND_ALIAS_SYNONYM, id, known);
        return known;
    }

    const trnd_hit_t own = trnd_aliases_find(aliases, id);
    if (!trnd_is_one(own.owner) || own.rank != TRND_RANK_ID) {
        return trnd_loci_add(match, layer, id, name);
    }
    trnd_locus_t *locus = trnd_locus(match, own.owner);
    trnd_aliases_add(aliases, TRND_ALIAS_NAME, name, own.owner);
    if (name[0] != '\0' && (locus->name[0] == '\0' || trnd_name_compare(name, locus->name) < 0)) {
        locus->name = name;
    }
    return own.owner;
}

static void learn_annotation(trnd_match_t *match, const trnd_table_t *genes)
{
    for (uint32_t row = 0; row < genes->row_count; row++) {
        const uint32_t locus =
            trnd_loci_add(match, TRND_LAYER_ANNOTATION, trnd_table_text(genes, row, TRND_GENES_ID),
                          trnd_table_text(genes, row, TRND_GENES_NAME));
        trnd_locus(match, locus)->annotation_row = row;

        char **synonyms =
            g_strsplit(trnd_table_text(genes, row, TRND_GENES_SYNONYMS), TRND_LIST_SEPARATOR, -1);
        for (char **synonym = synonyms; *synonym != NULL; synonym++) {
            trnd_aliases_add(&match->layers[TRND_LAYER_ANNOTATION], TRND_ALIAS_SYNONYM, *synonym,
                             locus);
        }
        g_strfreev(synonyms);
    }
}

static void learn_pairs(trnd_match_t *match, trnd_layer_t layer, const trnd_table_t *table,
                        size_t id_column, size_t name_column)
{
    /* A gene stands in many rows, nearly always with the same second name. */
    const char **last_name = g_new0(const char *, table->texts.count + 1);
    for (size_t row = 0; row < table->row_count; row++) {
        const char *name = trnd_table_text(table, row, name_column);
        const int64_t id = trnd_table_integer(table, row, id_column);
        if (name[0] != '\0' && last_name[id] != name) {
            last_name[id] = name;
            trnd_loci_learn(match, layer, trnd_table_text(table, row, id_column), name);
        }
    }
    g_free(last_name);
}

void trnd_loci_init(trnd_match_t *match, const trnd_study_inputs_t *inputs)
{
    if (inputs->genes != NULL) {
        learn_annotation(match, &inputs->genes->table);
    }
    if (inputs->network != NULL) {
        learn_pairs(match, TRND_LAYER_NETWORK, &inputs->network->table, TRND_NETWORK_TARGET,
                    TRND_NETWORK_TARGET_NAME);
    }
    if (inputs->operons != NULL) {
        learn_pairs(match, TRND_LAYER_OPERONS, &inputs->operons->table, TRND_OPERONS_GENE,
                    TRND_OPERONS_GENE_NAME);
    }
}

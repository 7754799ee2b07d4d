/* The study's regulators, and the genes that code for each.
 *
 * AraC, araC and that gene's locus tag are one regulator. Its genes are those that an input lists
 * for it; where none does, its name tells.
 */
#include <stdlib.h>
#include <string.h>

#include "core/read/match.h"

enum {
    STEM = 3 /* bacterial gene names are three letters and a capital: flhD */
};

static void add_column(trnd_names_t *spellings, const trnd_input_t *input, size_t column)
{
    const char *last = NULL;
    for (size_t row = 0; input != NULL && row < input->table.row_count; row++) {
        const char *name = trnd_table_text(&input->table, row, column);
        if (name != last) {
            trnd_names_add(spellings, name);
            last = name;
        }
    }
}

/* What spellings of one regulator have in common. Synonyms are too loose to merge on. */
static char *identity(const trnd_match_t *match, const char *spelling)
{
    const trnd_hit_t hit = trnd_loci_find(match, TRND_LAYERS, spelling);
    if (trnd_is_one(hit.owner) && hit.rank % TRND_RANKS < TRND_RANK_SYNONYM) {
        return g_strdup_printf("\n%u", hit.owner);
    }
    return trnd_fold_name(spelling);
}

/* Names each regulator by its first spelling in `spellings`. Returns how many there are. */
static size_t merge_spellings(trnd_study_t *study, const char **spellings, size_t count,
                              uint32_t *regulator_of)
{
    trnd_names_t identities = {0};
    for (size_t i = 0; i < count; i++) {
        char *key = identity(study->match, spellings[i]);
        const uint32_t known = identities.count;
        regulator_of[i] = trnd_names_add(&identities, key);
        if (regulator_of[i] == known) {
            const char *name = trnd_names_keep(&study->match->strings, spellings[i]);
            study->regulators[known] = (trnd_regulator_t){name, .category = "", .conditions = ""};
        }
        g_free(key);
    }
    count = identities.count;
    trnd_names_free(&identities);
    return count;
}

static int list_regulators(trnd_study_t *study, trnd_arena_t *scratch, trnd_error_t *error)
{
    trnd_names_t names = {0};
    add_column(&names, study->inputs.network, TRND_NETWORK_REGULATOR);
    const size_t in_network = names.count;
    add_column(&names, study->inputs.regulators, TRND_REGULATORS_NAME);

    study->regulators = TRND_NEW(&study->arena, trnd_regulator_t, names.count);
    const char **spellings = TRND_NEW(scratch, const char *, names.count);
    const char **chosen = TRND_NEW(scratch, const char *, names.count);
    uint32_t *merged = TRND_NEW(scratch, uint32_t, names.count);
    const int ret =
        study->arena.failed ? TRND_FAIL_MEMORY(error) : trnd_arena_check(scratch, error);
    if (ret != TRND_OK) {
        goto out;
    }
    for (uint32_t i = 0; i < names.count; i++) {
        spellings[i] = trnd_names_text(&names, i);
    }
    /* The network's spellings come first, and so win. */
    qsort(spellings, in_network, sizeof *spellings, trnd_name_compare_at);
    qsort(spellings + in_network, names.count - in_network, sizeof *spellings,
          trnd_name_compare_at);
    study->regulator_count = merge_spellings(study, spellings, names.count, merged);

    for (size_t i = 0; i < names.count; i++) {
        chosen[i] = study->regulators[merged[i]].name;
    }
    /* A regulator starts with its name, so it sorts and is searched for as a text. */
    qsort(study->regulators, study->regulator_count, sizeof *study->regulators,
          trnd_name_compare_at);
    for (size_t i = 0; i < names.count; i++) {
        const trnd_regulator_t *regulator =
            bsearch(&chosen[i], study->regulators, study->regulator_count, sizeof *regulator,
                    trnd_name_compare_at);
        trnd_aliases_add(&study->match->regulators, TRND_ALIAS_ID, spellings[i],
                         (uint32_t)(regulator - study->regulators));
    }
out:
    trnd_names_free(&names);
    return ret;
}

/* Coding genes are gathered as links from a regulator to its genes. */
typedef struct {
    trnd_study_t *study;
    GArray *links;
} coding_t;

static void add_gene(coding_t *coding, uint32_t regulator, uint32_t gene)
{
    if (regulator != TRND_NONE && trnd_is_one(gene)) {
        const trnd_link_t link = {.regulator = regulator, .target = gene};
        g_array_append_val(coding->links, link);
    }
}

static void add_named_genes(coding_t *coding, uint32_t regulator, const char *list,
                            const char *separators)
{
    char **names = g_strsplit_set(list, separators, -1);
    for (char **name = names; *name != NULL; name++) {
        add_gene(coding, regulator, trnd_match_gene(coding->study, *name, ""));
    }
    g_strfreev(names);
}

static void learn_from_network(coding_t *coding, const trnd_table_t *table)
{
    trnd_study_t *study = coding->study;
    const char *last[3] = {NULL};
    for (size_t row = 0; row < table->row_count; row++) {
        const char *cells[] = {trnd_table_text(table, row, TRND_NETWORK_REGULATOR),
                               trnd_table_text(table, row, TRND_NETWORK_REGULATOR_GENES),
                               trnd_table_text(table, row, TRND_NETWORK_KIND)};
        if (memcmp(cells, last, sizeof last) == 0) {
            continue;
        }
        memcpy(last, cells, sizeof last);
        const uint32_t index = trnd_study_find_regulator(study, cells[0]);
        add_named_genes(coding, index, cells[1], TRND_LIST_SEPARATOR);
        /* "factor" is also what a file that does not say gives, so any other kind outweighs it. */
        for (trnd_regulator_kind_t kind = 0; trnd_regulator_kind_names[kind] != NULL; kind++) {
            if (g_str_equal(cells[2], trnd_regulator_kind_names[kind])) {
                study->regulators[index].kind = MAX(study->regulators[index].kind, kind);
            }
        }
    }
}

static void learn_from_table(coding_t *coding, const trnd_table_t *table)
{
    for (size_t row = 0; row < table->row_count; row++) {
        const uint32_t index = trnd_study_find_regulator(
            coding->study, trnd_table_text(table, row, TRND_REGULATORS_NAME));
        trnd_regulator_t *regulator = &coding->study->regulators[index];
        const char *category = trnd_table_text(table, row, TRND_REGULATORS_CATEGORY);
        const char *conditions = trnd_table_text(table, row, TRND_REGULATORS_CONDITIONS);
        /* Of two rows for one regulator, the same one wins in either order. */
        regulator->category =
            strcmp(category, regulator->category) > 0 ? category : regulator->category;
        regulator->conditions =
            strcmp(conditions, regulator->conditions) > 0 ? conditions : regulator->conditions;
        add_named_genes(coding, index, trnd_table_text(table, row, TRND_REGULATORS_GENES),
                        TRND_LIST_SEPARATOR);
    }
}

static void learn_from_annotation(coding_t *coding, const trnd_table_t *table)
{
    for (size_t row = 0; row < table->row_count; row++) {
        char **names =
            g_strsplit(trnd_table_text(table, row, TRND_GENES_CODES_FOR), TRND_LIST_SEPARATOR, -1);
        for (char **name = names; *name != NULL; name++) {
            add_gene(
                coding, trnd_study_find_regulator(coding->study, *name),
                trnd_match_gene(coding->study, trnd_table_text(table, row, TRND_GENES_ID), ""));
        }
        g_strfreev(names);
    }
}

static bool is_known(const coding_t *coding, const char *name)
{
    return trnd_loci_find(coding->study->match, TRND_LAYERS, name).owner != TRND_NONE;
}

/* Adds the genes named by the stem of `name` and each of `letters`, if all of them exist. */
static void add_subunits(coding_t *coding, uint32_t regulator, const char *name,
                         const char *letters)
{
    GString *list = g_string_new(NULL);
    bool all_exist = true;
    for (const char *letter = letters; all_exist && *letter != '\0'; letter++) {
        const gsize start = list->len + 1;
        g_string_append_printf(list, TRND_LIST_SEPARATOR "%.*s%c", STEM, name, *letter);
        all_exist = g_ascii_isupper(*letter) && is_known(coding, list->str + start);
    }
    if (all_exist) {
        add_named_genes(coding, regulator, list->str, TRND_LIST_SEPARATOR);
    }
    g_string_free(list, TRUE);
}

/* Reads a name by the conventions of bacterial genetics: Fur, H-NS, GadE-RcsB, FlhDC, IHF. */
static void learn_from_name(coding_t *coding, uint32_t regulator, const char *name)
{
    char **parts = g_strsplit(name, "-", -1);
    char *joined = g_strjoinv("", parts);
    char *third = g_strconcat(name, "C", NULL);
    if (is_known(coding, name) || is_known(coding, joined)) {
        add_gene(coding, regulator,
                 trnd_match_gene(coding->study, is_known(coding, name) ? name : joined, ""));
    } else if (g_strv_length(parts) == 2 && is_known(coding, parts[0]) &&
               is_known(coding, parts[1])) {
        add_named_genes(coding, regulator, name, "-");
    } else if (g_str_is_ascii(name) && strlen(name) > STEM + 1) {
        add_subunits(coding, regulator, name, name + STEM);
    } else if (g_str_is_ascii(name) && strlen(name) == STEM && g_ascii_isupper(name[1]) &&
               !is_known(coding, third)) {
        add_subunits(coding, regulator, name, "AB");
    }
    g_free(third);
    g_free(joined);
    g_strfreev(parts);
}

static void learn_from_names(coding_t *coding)
{
    trnd_study_t *study = coding->study;
    bool *listed = g_new0(bool, study->regulator_count + 1);
    for (guint i = 0; i < coding->links->len; i++) {
        listed[g_array_index(coding->links, trnd_link_t, i).regulator] = true;
    }
    for (uint32_t index = 0; index < study->regulator_count; index++) {
        if (!listed[index] && study->regulators[index].kind != TRND_MOLECULE) {
            learn_from_name(coding, index, study->regulators[index].name);
        }
    }
    g_free(listed);
}

/* Gives each regulator its genes, by which a user may then name it. */
static int assign_genes(trnd_study_t *study, const trnd_network_t *coded, trnd_error_t *error)
{
    uint32_t *genes = TRND_NEW(&study->arena, uint32_t, coded->link_count);
    const int ret = trnd_arena_check(&study->arena, error);
    for (uint32_t index = 0; ret == TRND_OK && index < study->regulator_count; index++) {
        trnd_regulator_t *regulator = &study->regulators[index];
        regulator->genes = genes;
        regulator->gene_count = trnd_regulon_size(coded, index);
        for (size_t i = 0; i < regulator->gene_count; i++) {
            *genes++ = trnd_regulon(coded, index)[i].target;
        }
        if (regulator->gene_count == 1) {
            const trnd_gene_t *gene = &study->genes[regulator->genes[0]];
            trnd_aliases_add(&study->match->regulators, TRND_ALIAS_SYNONYM, gene->id, index);
            trnd_aliases_add(&study->match->regulators, TRND_ALIAS_SYNONYM, gene->name, index);
        }
    }
    return ret;
}

static int find_coding_genes(trnd_study_t *study, trnd_arena_t *scratch, trnd_error_t *error)
{
    const trnd_study_inputs_t *inputs = &study->inputs;
    coding_t coding = {study, g_array_new(FALSE, FALSE, sizeof(trnd_link_t))};
    if (inputs->network != NULL) {
        learn_from_network(&coding, &inputs->network->table);
    }
    if (inputs->regulators != NULL) {
        learn_from_table(&coding, &inputs->regulators->table);
    }
    if (inputs->genes != NULL) {
        learn_from_annotation(&coding, &inputs->genes->table);
    }
    learn_from_names(&coding);

    trnd_network_t coded;
    int ret =
        trnd_network_init(&coded, study->regulator_count, study->gene_count,
                          (trnd_link_t *)coding.links->data, coding.links->len, scratch, error);
    if (ret == TRND_OK) {
        ret = assign_genes(study, &coded, error);
    }
    g_array_free(coding.links, TRUE);
    return ret;
}

int trnd_match_regulators(trnd_study_t *study, trnd_error_t *error)
{
    trnd_arena_t scratch = {0};
    int ret = list_regulators(study, &scratch, error);
    if (ret == TRND_OK) {
        ret = find_coding_genes(study, &scratch, error);
    }
    trnd_arena_free(&scratch);
    return ret;
}

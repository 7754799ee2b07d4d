#include "core/read/study.h"

#include <stdlib.h>
#include <string.h>

#include "core/read/match.h"

enum {
    EXAMPLES = 4
};

/* A few names from all over a column. From g_malloc. */
static char *examples(const trnd_table_t *table, size_t column)
{
    GString *text = g_string_new(NULL);
    const size_t count = MIN(table->row_count, EXAMPLES);
    for (size_t i = 0; i < count; i++) {
        g_string_append_printf(text, "%s%.40s", i > 0 ? ", " : "",
                               trnd_table_text(table, i * table->row_count / count, column));
    }
    return g_string_free(text, FALSE);
}

int trnd_match_refuse(const char *field, const char *what, const trnd_table_t *table, size_t column,
                      const trnd_table_t *other, size_t other_column, const char *fix,
                      trnd_error_t *error)
{
    char *ours = examples(table, column);
    char *theirs = examples(other, other_column);
    const int ret =
        TRND_FAIL_FIELD(error, field, "no %s (%s, ...) is in the expression table (%s, ...). %s",
                        what, ours, theirs, fix);
    g_free(theirs);
    g_free(ours);
    return ret;
}

void trnd_match_report_names(trnd_report_t *report, const char *key, const trnd_names_t *names)
{
    char *count_key = g_strconcat(key, "_count", NULL);
    trnd_report_count(report, count_key, names->count);
    g_free(count_key);
    if (names->count == 0) {
        return;
    }
    const char **sorted = g_memdup2(names->texts, names->count * sizeof *sorted);
    qsort(sorted, names->count, sizeof *sorted, trnd_name_compare_at);
    for (uint32_t i = 0; i < names->count; i++) {
        trnd_report_item(report, key, sorted[i]);
    }
    g_free(sorted);
}

static int join_networks(trnd_study_t *study, trnd_error_t *error)
{
    if (study->inputs.network == NULL) {
        return TRND_FAIL_FIELD(error, "more_links",
                               "`more_links` adds to `network`, so it needs one");
    }
    trnd_input_t *joined = &study->match->joined;
    joined->kind = TRND_INPUT_NETWORK;
    trnd_table_append(&joined->table, &study->inputs.network->table);
    trnd_table_append(&joined->table, &study->inputs.more_links->table);
    study->inputs.network = joined;
    return trnd_table_check(&joined->table, error);
}

int trnd_study_match(trnd_study_t *study, const trnd_study_inputs_t *inputs, trnd_report_t *report,
                     trnd_error_t *error)
{
    *study = (trnd_study_t){.inputs = *inputs, .match = g_new0(trnd_match_t, 1)};
    study->match->loci = g_array_new(FALSE, FALSE, sizeof(trnd_locus_t));
    int ret = inputs->more_links != NULL ? join_networks(study, error) : TRND_OK;
    if (ret == TRND_OK) {
        ret = trnd_match_genes(study, report, error);
    }
    if (ret == TRND_OK) {
        ret = trnd_match_samples(study, report, error);
    }
    if (ret == TRND_OK) {
        ret = trnd_match_regulators(study, error);
    }
    if (ret == TRND_OK) {
        ret = trnd_match_links(study, report, error);
    }
    if (ret == TRND_OK) {
        ret = trnd_match_operons(study, report, error);
    }
    const trnd_names_t *ambiguous = &study->match->ambiguous;
    if (ret == TRND_OK && ambiguous->count > 0) {
        trnd_match_report_names(report, "left_out.ambiguous", ambiguous);
        trnd_report_note(
            report,
            "Names that fit several genes, and were not guessed at: %u. The summary lists them.",
            ambiguous->count);
    }
    return ret;
}

void trnd_study_free(trnd_study_t *study)
{
    trnd_match_t *match = study->match;
    if (match != NULL) {
        for (trnd_layer_t layer = 0; layer < TRND_LAYERS; layer++) {
            trnd_aliases_free(&match->layers[layer]);
        }
        trnd_aliases_free(&match->regulators);
        trnd_aliases_free(&match->operons);
        trnd_aliases_free(&match->samples);
        trnd_names_free(&match->ambiguous);
        trnd_names_free(&match->strings);
        trnd_input_free(&match->joined);
        g_array_free(match->loci, TRUE);
        g_free(match);
    }
    trnd_table_free(&study->unmeasured);
    trnd_arena_free(&study->arena);
    *study = (trnd_study_t){0};
}

uint32_t trnd_study_find_gene(const trnd_study_t *study, const char *name)
{
    const uint32_t gene = trnd_match_gene(study, name, "");
    return trnd_is_one(gene) ? gene : TRND_NONE;
}

uint32_t trnd_study_find_regulator(const trnd_study_t *study, const char *name)
{
    const uint32_t owner = trnd_aliases_find(&study->match->regulators, name).owner;
    if (owner != TRND_NONE) {
        return trnd_is_one(owner) ? owner : TRND_NONE;
    }
    /* An old name of the regulator's gene. */
    const uint32_t gene = trnd_study_find_gene(study, name);
    return gene != TRND_NONE
               ? trnd_aliases_find_one(&study->match->regulators, study->genes[gene].id)
               : TRND_NONE;
}

/* The operon that a name such as acrEF describes: that of acrE. */
static uint32_t find_first_gene(const trnd_study_t *study, const char *name)
{
    char first[5] = "";
    if (strlen(name) >= sizeof first && g_str_is_ascii(name) && g_ascii_isupper(name[3]) &&
        g_ascii_isupper(name[4])) {
        memcpy(first, name, sizeof first - 1);
    }
    return trnd_study_find_gene(study, first);
}

uint32_t trnd_study_find_operon(const trnd_study_t *study, const char *name)
{
    const uint32_t operon = trnd_aliases_find_one(&study->match->operons, name);
    if (operon != TRND_NONE) {
        return operon;
    }
    uint32_t gene = trnd_study_find_gene(study, name);
    if (gene == TRND_NONE) {
        gene = find_first_gene(study, name);
    }
    return gene != TRND_NONE ? study->operon_of[gene] : TRND_NONE;
}

uint32_t trnd_study_find_sample(const trnd_study_t *study, const char *name)
{
    return trnd_aliases_find_one(&study->match->samples, name);
}

const char *trnd_study_why_unlinked(const trnd_study_t *study, size_t regulator)
{
    const trnd_regulator_t *about = &study->regulators[regulator];
    if (trnd_regulon_size(&study->network, regulator) > 0) {
        return NULL;
    }
    if (about->listed_targets == 0) {
        return "the network gives it no target";
    }
    if (study->inputs.excluded_kinds & (1U << about->kind)) {
        return "its kind of regulator was not asked for";
    }
    if (about->kept_targets == 0) {
        return "none of its links has evidence as strong as was asked for";
    }
    return "none of its targets is measured and varies";
}

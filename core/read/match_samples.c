/* The study's samples: the expression table's columns, joined to the sample table. */
#include "core/read/match.h"

static size_t column_count(const trnd_study_t *study)
{
    return study->inputs.expression->samples.row_count;
}

static const char *column_name(const trnd_study_t *study, size_t column)
{
    return trnd_table_text(&study->inputs.expression->samples, column, 0);
}

/* The name that R's read.table gives a column: wt.1 for wt-1, and X5min for 5min. */
static char *name_in_r(const char *name)
{
    char *mangled = g_strconcat(g_ascii_isdigit(*name) ? "X" : "", name, NULL);
    return g_strcanon(mangled, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_", '.');
}

static int join_sample_table(trnd_study_t *study, trnd_report_t *report, trnd_error_t *error)
{
    const trnd_table_t *table = &study->inputs.samples->table;
    trnd_aliases_t rows = {0};
    trnd_names_t absent = {0};
    for (uint32_t row = 0; row < table->row_count; row++) {
        const char *name = trnd_table_text(table, row, 0);
        g_autofree char *mangled = name_in_r(name);
        trnd_aliases_add(&rows, TRND_ALIAS_ID, name, row);
        trnd_aliases_add(&rows, TRND_ALIAS_SYNONYM, mangled, row);
    }
    for (size_t column = 0; column < column_count(study); column++) {
        const uint32_t row = trnd_aliases_find_one(&rows, column_name(study, column));
        study->match->table_row_of_column[column] = row;
        if (row == TRND_NONE) {
            trnd_names_add(&absent, column_name(study, column));
        }
    }
    int ret = TRND_OK;
    if (absent.count == column_count(study)) {
        ret = trnd_match_refuse("samples", "sample of the sample table", table, 0,
                                &study->inputs.expression->samples, 0,
                                "Name the samples alike in both files", error);
    } else if (absent.count > 0) {
        trnd_match_report_names(report, "left_out.samples_not_in_table", &absent);
        trnd_report_warning(report, "The sample table lacks %u of the samples.", absent.count);
    }
    trnd_names_free(&absent);
    trnd_aliases_free(&rows);
    return ret;
}

static int find_table_column(const trnd_study_t *study, const char *name, const char *field,
                             size_t *found, trnd_error_t *error)
{
    if (study->inputs.samples == NULL) {
        return TRND_FAIL_FIELD(
            error, field, "`%s` names a column of the sample table, so it needs `samples`", field);
    }
    const trnd_table_t *table = &study->inputs.samples->table;
    trnd_aliases_t columns = {0};
    GString *all = g_string_new(NULL);
    for (uint32_t column = 0; column < table->column_count; column++) {
        trnd_aliases_add(&columns, TRND_ALIAS_ID, table->columns[column].name, column);
        g_string_append_printf(all, "%s%s", column > 0 ? ", " : "", table->columns[column].name);
    }
    int ret = TRND_OK;
    *found = trnd_aliases_find_one(&columns, name);
    if (*found == TRND_NONE) {
        ret = TRND_FAIL_FIELD(error, field, "the sample table has no column \"%s\"; it has: %s",
                              name, all->str);
    }
    g_string_free(all, TRUE);
    trnd_aliases_free(&columns);
    return ret;
}

static const char *label_of(const trnd_study_t *study, size_t column, size_t table_column)
{
    const uint32_t row = study->match->table_row_of_column[column];
    return row != TRND_NONE ? trnd_table_text(&study->inputs.samples->table, row, table_column)
                            : "";
}

int trnd_study_sample_labels(const trnd_study_t *study, const char *column, const char *field,
                             const char **labels, trnd_error_t *error)
{
    size_t table_column;
    const int ret = find_table_column(study, column, field, &table_column, error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (size_t sample = 0; sample < study->sample_count; sample++) {
        labels[sample] = NULL;
    }
    /* Averaged replicates keep a label only if they agree on it. */
    for (size_t i = 0; i < column_count(study); i++) {
        const char **label = &labels[study->match->sample_of_column[i]];
        const char *own = label_of(study, i, table_column);
        *label = *label == NULL || g_str_equal(*label, own) ? own : "";
    }
    return TRND_OK;
}

/* Numbers the expression table's columns by their entries in a column of the sample table. */
static int group_columns(const trnd_study_t *study, const char *name, const char *field,
                         trnd_names_t *groups, uint32_t *group_of_column, trnd_error_t *error)
{
    size_t table_column;
    const int ret = find_table_column(study, name, field, &table_column, error);
    for (size_t column = 0; ret == TRND_OK && column < column_count(study); column++) {
        const char *label = label_of(study, column, table_column);
        if (label[0] == '\0') {
            return TRND_FAIL_FIELD(error, field,
                                   "the sample table gives no %s for the sample \"%s\"", name,
                                   column_name(study, column));
        }
        group_of_column[column] = trnd_names_add(groups, label);
    }
    return ret;
}

/* Such a batch often comes of a slip in its label. */
static void report_lone_batches(const trnd_study_t *study, const trnd_names_t *batches,
                                trnd_report_t *report)
{
    const uint32_t *batch_of = study->match->batch_of_column;
    size_t *sizes = g_new0(size_t, batches->count);
    for (size_t column = 0; column < column_count(study); column++) {
        sizes[batch_of[column]]++;
    }
    for (size_t column = 0; column < column_count(study); column++) {
        if (sizes[batch_of[column]] == 1) {
            trnd_report_warning(report,
                                "The batch \"%s\" has only the sample %s, of which centring leaves "
                                "nothing.",
                                trnd_names_text(batches, batch_of[column]),
                                column_name(study, column));
        }
    }
    g_free(sizes);
}

static int find_batches(trnd_study_t *study, trnd_report_t *report, trnd_error_t *error)
{
    trnd_match_t *match = study->match;
    trnd_names_t batches = {0};
    match->batch_of_column = TRND_NEW(&study->arena, uint32_t, column_count(study));
    int ret = trnd_arena_check(&study->arena, error);
    if (ret == TRND_OK) {
        ret = group_columns(study, study->inputs.batch_column, "centre_batches", &batches,
                            match->batch_of_column, error);
    }
    if (ret == TRND_OK) {
        report_lone_batches(study, &batches, report);
    }
    match->batch_count = batches.count;
    trnd_names_free(&batches);
    if (ret == TRND_OK && match->batch_count == column_count(study)) {
        return TRND_FAIL_FIELD(
            error, "centre_batches",
            "each sample is a batch of its own, so centring would leave nothing");
    }
    trnd_report_note(report, "Each gene was centred within each of %zu batches.",
                     match->batch_count);
    return ret;
}

static int list_samples(trnd_study_t *study, trnd_report_t *report, trnd_error_t *error)
{
    trnd_match_t *match = study->match;
    trnd_names_t names = {0};
    int ret = TRND_OK;
    if (study->inputs.replicate_column != NULL) {
        ret = group_columns(study, study->inputs.replicate_column, "average_replicates", &names,
                            match->sample_of_column, error);
        trnd_report_note(report, "Replicates were averaged: %zu samples gave %u.",
                         column_count(study), names.count);
    } else {
        for (size_t column = 0; column < column_count(study); column++) {
            match->sample_of_column[column] = trnd_names_add(&names, column_name(study, column));
        }
    }
    study->sample_count = names.count;
    for (uint32_t sample = 0; sample < names.count; sample++) {
        study->samples[sample] = trnd_names_keep(&match->strings, trnd_names_text(&names, sample));
        trnd_aliases_add(&match->samples, TRND_ALIAS_ID, study->samples[sample], sample);
    }
    trnd_report_count(report, "matched.samples", study->sample_count);
    trnd_names_free(&names);
    return ret;
}

int trnd_match_samples(trnd_study_t *study, trnd_report_t *report, trnd_error_t *error)
{
    if (study->inputs.expression == NULL) {
        return TRND_OK;
    }
    study->samples = TRND_NEW(&study->arena, const char *, column_count(study));
    study->match->sample_of_column = TRND_NEW(&study->arena, uint32_t, column_count(study));
    study->match->table_row_of_column = TRND_NEW(&study->arena, uint32_t, column_count(study));
    int ret = trnd_arena_check(&study->arena, error);
    if (ret == TRND_OK && study->inputs.samples != NULL) {
        ret = join_sample_table(study, report, error);
    }
    if (ret == TRND_OK && study->inputs.batch_column != NULL) {
        ret = find_batches(study, report, error);
    }
    return ret == TRND_OK ? list_samples(study, report, error) : ret;
}

#include "server/jobs/tables/activities.h"

trnd_table_t *activities_add_table(job_t *job, const char *help, const uint32_t *samples,
                                   size_t count)
{
    const trnd_column_t first = {"regulator", TRND_TEXT, "As the network spells it."};
    trnd_table_t *table = job_add_table(job, "activities", help, &first, 1);
    for (size_t i = 0; i < count; i++) {
        const char *name = job->study.samples[samples != NULL ? samples[i] : i];
        name = g_str_equal(name, first.name) ? "regulator (sample)" : name;
        trnd_table_add_column(table,
                              (trnd_column_t){name, TRND_REAL, "The activity in this sample."});
    }
    return table;
}

void activities_add_row(trnd_table_t *table, const char *regulator, const float *values)
{
    trnd_cell_t *cells = trnd_table_extend(table, 1);
    if (cells != NULL) {
        cells[0].integer = trnd_names_add(&table->texts, regulator);
        for (size_t i = 1; i < table->column_count; i++) {
            cells[i].real = values[i - 1];
        }
    }
}

char *activities_own_genes(const trnd_study_t *study, size_t regulator)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < study->regulators[regulator].gene_count; i++) {
        g_string_append_printf(names, "%s%s", i == 0 ? "" : TRND_LIST_SEPARATOR,
                               study->genes[study->regulators[regulator].genes[i]].name);
    }
    return g_string_free(names, FALSE);
}

/* Regulators: a table, or a bare list of names. */
#include "core/read/formats/formats.h"
#include "core/read/text/list.h"

static const char *const words[] = {
    [TRND_REGULATORS_NAME] = TRND_REGULATOR_WORDS " name",
    [TRND_REGULATORS_GENES] = ("genes gene regulatorgene* " TRND_LOCUS_WORDS),
    [TRND_REGULATORS_CATEGORY] = "category family class",
    [TRND_REGULATORS_CONDITIONS] = "conditions condition",
};

int trnd_read_regulators(const trnd_reader_t *reader)
{
    trnd_header_t header;
    if (!trnd_header_find(&header, reader->records, TRND_ROLES(words, 1))) {
        if (reader->records->filled_width > 1) {
            return trnd_header_fail(&header, "the columns regulator and genes", reader->error);
        }
        header.columns[TRND_REGULATORS_NAME] = 0;
        /* R calls a lone column x or V1, and pandas 0. */
        header.first_data += trnd_field_is(reader->records->head[0].fields[0], "x v1 0 gene id");
    }
    trnd_header_start(&header, reader->report);
    trnd_list_t genes = {0};
    trnd_list_t conditions = {0};
    int ret = TRND_OK;
    while (ret == TRND_OK && trnd_header_next(&header)) {
        const char *name = trnd_header_field(&header, TRND_REGULATORS_NAME);
        if (*name != '\0') {
            TRND_TABLE_ADD(
                reader->table, {.text = name},
                {.text = TRND_LIST_READ(&genes, trnd_header_field(&header, TRND_REGULATORS_GENES))},
                {.text = trnd_header_field(&header, TRND_REGULATORS_CATEGORY)},
                {.text = TRND_LIST_READ(&conditions,
                                        trnd_header_field(&header, TRND_REGULATORS_CONDITIONS))});
        }
        ret = trnd_limit_check_as(reader->table->row_count, "regulators",
                                  reader->options->limits.genes, "genes", reader->error);
    }
    trnd_list_free(&genes);
    trnd_list_free(&conditions);
    trnd_report_count(reader->report, "regulators",
                      trnd_count_distinct(reader->table, TRND_REGULATORS_NAME));
    return ret;
}

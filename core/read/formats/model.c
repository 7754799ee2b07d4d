/* A motif model's file, as text: what its fields mean is the business of core/motif. */
#include "core/read/formats/formats.h"

enum {
    FIELD,
    VALUE,
};

int trnd_read_model(const trnd_reader_t *reader)
{
    static const char *const words[] = {[FIELD] = "field", [VALUE] = "value"};
    trnd_header_t header;
    if (!trnd_header_find(&header, reader->records, TRND_ROLES(words, 2))) {
        return trnd_header_fail(&header, "the columns field and value, as motif-train writes them",
                                reader->error);
    }
    trnd_header_start(&header, reader->report);
    int ret = TRND_OK;
    while (ret == TRND_OK && trnd_header_next(&header)) {
        TRND_TABLE_ADD(reader->table, {.text = trnd_header_field(&header, FIELD)},
                       {.text = trnd_header_field(&header, VALUE)});
        ret = trnd_limit_check_as(reader->table->row_count, "rows", reader->options->limits.links,
                                  "links", reader->error);
    }
    return ret;
}

/* trnd's own JSON export of links. It has a head line and then a row a line, so it is parsed a row
 * at a time: a tree of the whole would take many times the file's size. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "core/read/formats/links.h"

static int add_row(const trnd_reader_t *reader)
{
    const trnd_text_t *text = reader->text;
    json_t *row = json_loadb(text->line, text->length, JSON_DISABLE_EOF_CHECK, NULL);
    trnd_link_row_t link = {0};
    const char *sign = "?";
    int ret;
    if (json_unpack(row, "{ss ss s?s s?s}", "regulator", &link.regulator, "target", &link.target,
                    "sign", &sign, "target_name", &link.target_name) == 0) {
        trnd_sign_read(sign, &link.sign);
        ret = trnd_links_add(reader, &link);
    } else {
        ret = TRND_FAIL_LINE(reader->error, text->line_number, 0,
                             "this is no JSON object with a `regulator` and a `target`");
    }
    json_decref(row);
    return ret;
}

int trnd_links_read_json(const trnd_reader_t *reader)
{
    trnd_text_t *text = reader->text;
    trnd_report_text(reader->report, "format", "trnd's JSON");
    const size_t total = trnd_text_next(text) ? strtoull(strchr(text->line, ':') + 1, NULL, 10) : 0;
    int ret = TRND_OK;
    while (ret == TRND_OK && trnd_text_next(text)) {
        ret = text->length > 0 ? add_row(reader) : TRND_OK;
    }
    if (ret == TRND_OK && reader->table->row_count < total) {
        trnd_report_warning(reader->report,
                            "The file has only %zu of the table's %zu rows: it is one page, or cut "
                            "short.",
                            reader->table->row_count, total);
    }
    return ret;
}

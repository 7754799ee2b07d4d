#include <string.h>

#include "core/read/formats/formats.h"

typedef struct {
    char *name;
    trnd_buffer_t bases;
    size_t length;
    size_t total; /* of this contig and those before */
} contig_t;

/* What a character is kept as; a space for one that is passed over, and 0 for one out of place. */
static void fill_bases(char bases[UCHAR_MAX + 1])
{
    for (const char *at = "ACGTURYSWKMBDHVNX-."; *at != '\0'; at++) {
        const char base = (char)(*at == 'U' ? 'T' : strchr("ACGT", *at) != NULL ? *at : 'N');
        bases[(unsigned char)*at] = bases[(unsigned char)g_ascii_tolower(*at)] = base;
    }
    for (const char *at = " \t0123456789"; *at != '\0'; at++) {
        bases[(unsigned char)*at] = ' ';
    }
}

static int add_bases(const trnd_reader_t *reader, const char *bases, contig_t *contig)
{
    const trnd_text_t *text = reader->text;
    const int ret =
        trnd_buffer_reserve(&contig->bases, contig->length + text->length + 1, 1, reader->error);
    if (ret != TRND_OK) {
        return ret;
    }
    char *start = contig->bases.data;
    char *into = start + contig->length;
    for (const char *at = text->line; *at != '\0'; at++) {
        const char base = bases[(unsigned char)*at];
        if (base == '\0') {
            return TRND_FAIL_LINE(reader->error, text->line_number, 0,
                                  "\"%.*s\" is not a base: a genome is DNA, not protein",
                                  (int)(g_utf8_next_char(at) - at), at);
        }
        *into = base;
        into += base != ' ';
    }
    *into = '\0';
    contig->length = (size_t)(into - start);
    return TRND_OK;
}

static int end_contig(const trnd_reader_t *reader, contig_t *contig)
{
    if (contig->name == NULL) {
        return TRND_OK;
    }
    if (contig->length == 0) {
        return TRND_FAIL_LINE(reader->error, reader->text->line_number, 0,
                              "the contig \"%.60s\" has no bases", contig->name);
    }
    TRND_TABLE_ADD(reader->table, {.text = contig->name}, {.text = contig->bases.data});
    contig->total += contig->length;
    contig->length = 0;
    g_clear_pointer(&contig->name, g_free);
    return TRND_OK;
}

static int start_contig(const trnd_reader_t *reader, const char *title, trnd_names_t *names,
                        contig_t *contig)
{
    title += strspn(title, "> \t");
    const char *end = title;
    while (*end != '\0' && !g_unichar_isspace(g_utf8_get_char(end))) {
        end = g_utf8_next_char(end);
    }
    contig->name = g_strndup(title, (size_t)(end - title));
    if (trnd_names_add(names, contig->name) < reader->table->row_count) {
        return TRND_FAIL_LINE(reader->error, reader->text->line_number, 0,
                              "two contigs are named \"%.60s\": rename one", contig->name);
    }
    return trnd_limit_check(names->count, reader->options->limits.genes,
                            "genes, which bounds contigs too", reader->error);
}

int trnd_read_genome(const trnd_reader_t *reader)
{
    if (reader->records != NULL) {
        return TRND_FAIL(reader->error, TRND_ERR_INPUT,
                         "this file is not FASTA, which starts with a line \">NAME\"");
    }
    char bases[UCHAR_MAX + 1] = {0};
    fill_bases(bases);
    trnd_names_t names = {0};
    contig_t contig = {0};
    int ret = TRND_OK;
    while (ret == TRND_OK && trnd_text_next(reader->text)) {
        const char *line = reader->text->line + strspn(reader->text->line, " \t");
        if (*line == '>') {
            ret = end_contig(reader, &contig);
            if (ret == TRND_OK) {
                ret = start_contig(reader, line, &names, &contig);
            }
        } else if (*line != '#' && *line != ';') {
            ret = add_bases(reader, bases, &contig);
        }
    }
    if (ret == TRND_OK) {
        ret = end_contig(reader, &contig);
    }
    trnd_report_text(reader->report, "format", "FASTA");
    trnd_report_count(reader->report, "contigs", names.count);
    trnd_report_count(reader->report, "bases", contig.total);
    g_free(contig.name);
    trnd_buffer_free(&contig.bases);
    trnd_names_free(&names);
    return ret;
}

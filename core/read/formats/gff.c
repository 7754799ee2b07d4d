/* GFF3, as NCBI, Ensembl, Prokka and Bakta write it; and GTF, which differs only in its attributes.
 * A gene's features are tied together by their locus tag. */
#include <string.h>

#include "core/read/formats/gene_set.h"

enum {
    CONTIG = 0,
    TYPE = 2,
    START = 3,
    END = 4,
    STRAND = 6,
    ATTRIBUTES = 8,
    FIELDS = 9,
};

enum {
    LOCUS_TAG,
    GENE_ID,
    ID,
    PARENT,
    GENE,
    GENE_NAME,
    NAME,
    PRODUCT,
    DESCRIPTION,
    SYNONYM,
    OLD_LOCUS_TAG,
    ALIAS,
    TAGS,
};

static const char *const tags[TAGS] = {
    "locus_tag", "gene_id", "ID",          "Parent",       "gene",          "gene_name",
    "Name",      "product", "description", "gene_synonym", "old_locus_tag", "Alias",
};

/* Undoes percent escapes in place, unless they are malformed or spell no text. */
static char *unescape(char *value)
{
    g_autofree char *plain = strchr(value, '%') != NULL ? g_uri_unescape_string(value, NULL) : NULL;
    if (plain != NULL && g_utf8_validate(plain, -1, NULL)) {
        memcpy(value, plain, strlen(plain) + 1);
    }
    return value;
}

static void split_attributes(char *attributes, const char *values[TAGS])
{
    for (size_t tag = 0; tag < TAGS; tag++) {
        values[tag] = "";
    }
    while (attributes != NULL) {
        char *value = strsep(&attributes, ";");
        value += strspn(value, " \"");
        const char *name = strsep(&value, "= ");
        for (size_t tag = 0; value != NULL && tag < TAGS; tag++) {
            if (strcmp(name, tags[tag]) == 0) {
                values[tag] = trnd_field_clean(unescape(g_strdelimit(value, "\"", ' ')));
            }
        }
    }
}

/* Without the "gene-" or "gene:" that NCBI and Ensembl put before an id. */
static const char *bare(const char *id)
{
    const bool prefixed = g_str_has_prefix(id, "gene-") || g_str_has_prefix(id, "gene:");
    return prefixed ? id + strlen("gene-") : id;
}

static int add_feature(trnd_gene_set_t *set, char *fields[FIELDS], const trnd_reader_t *reader)
{
    const bool is_gene = g_str_has_suffix(fields[TYPE], "gene");
    if (!is_gene && strcmp(fields[TYPE], "CDS") != 0 && !g_str_has_suffix(fields[TYPE], "RNA")) {
        return TRND_OK;
    }
    const char *values[TAGS];
    split_attributes(fields[ATTRIBUTES], values);
    const char *id = trnd_field_or(values[LOCUS_TAG], values[GENE_ID]);
    if (*id == '\0' && (is_gene || *values[PARENT] == '\0')) {
        id = trnd_field_or(bare(values[ID]), values[NAME]);
    }
    if (*id == '\0') {
        return TRND_OK;
    }
    guint64 start;
    guint64 end;
    if (!g_ascii_string_to_unsigned(fields[START], 10, 1, G_MAXUINT32, &start, NULL) ||
        !g_ascii_string_to_unsigned(fields[END], 10, start, G_MAXUINT32, &end, NULL)) {
        return TRND_FAIL_LINE(reader->error, reader->text->line_number, START + 1,
                              "\"%.30s\" to \"%.30s\" is no range of bases", fields[START],
                              fields[END]);
    }
    g_autofree char *synonyms =
        g_strjoin(",", values[SYNONYM], values[OLD_LOCUS_TAG], values[ALIAS], NULL);
    const char *name = trnd_field_or(values[GENE], values[GENE_NAME]);
    const trnd_gene_piece_t piece = {
        .id = id,
        .name = trnd_field_or(name, is_gene ? values[NAME] : ""),
        .synonyms = strcmp(synonyms, ",,") != 0 ? synonyms : "",
        .contig = unescape(fields[CONTIG]),
        .start = (int64_t)start,
        .end = (int64_t)end,
        .strand = (*fields[STRAND] == '+') - (*fields[STRAND] == '-'),
        .product = trnd_field_or(values[PRODUCT], values[DESCRIPTION]),
        .codes_for = "",
    };
    return trnd_gene_set_add(set, &piece, reader);
}

int trnd_gene_set_read_gff(trnd_gene_set_t *set, const trnd_reader_t *reader)
{
    trnd_report_text(reader->report, "format", "GFF3");
    trnd_text_t *text = reader->text;
    int ret = TRND_OK;
    while (ret == TRND_OK && trnd_text_next(text) && *text->line != '>') {
        char *rest = trnd_field_clean(text->line);
        if (*rest == '\0' || *rest == '#') {
            continue;
        }
        char *fields[FIELDS];
        size_t count = 0;
        while (count < FIELDS && rest != NULL) {
            fields[count++] = strsep(&rest, "\t");
        }
        if (count == FIELDS) {
            ret = add_feature(set, fields, reader);
        } else if (count < ATTRIBUTES) {
            ret = TRND_FAIL_LINE(reader->error, text->line_number, 0,
                                 "a GFF3 line has %d fields with tabs between them, not %zu",
                                 FIELDS, count);
        }
    }
    return ret;
}

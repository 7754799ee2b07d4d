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
    SINGLE_TAGS, /* those after it give synonyms, and may stand several times */
    MOST_SYNONYM_TAGS = 64,
};

#define TAG(name)              \
    {                          \
        name, sizeof(name) - 1 \
    }
static const struct {
    const char *name;
    size_t length;
} tags[] = {
    TAG("locus_tag"),     TAG("gene_id"), TAG("ID"),      TAG("Parent"),      TAG("gene"),
    TAG("gene_name"),     TAG("Name"),    TAG("product"), TAG("description"), TAG("gene_synonym"),
    TAG("old_locus_tag"), TAG("Alias"),
};

typedef struct {
    const char *values[SINGLE_TAGS];
    const char *synonyms[MOST_SYNONYM_TAGS];
    size_t synonym_count;
} attributes_t;

/* Undoes percent escapes in place, unless they are malformed or spell no text. */
static char *unescape(char *value)
{
    g_autofree char *plain = strchr(value, '%') != NULL ? g_uri_unescape_string(value, NULL) : NULL;
    if (plain != NULL && g_utf8_validate(plain, -1, NULL)) {
        memcpy(value, plain, strlen(plain) + 1);
    }
    return value;
}

static size_t find_tag(const char *name, size_t length)
{
    for (size_t tag = 0; tag < G_N_ELEMENTS(tags); tag++) {
        if (length == tags[tag].length && memcmp(name, tags[tag].name, tags[tag].length) == 0) {
            return tag;
        }
    }
    return TRND_NONE;
}

/* GTF puts a value into quotes, between which a semicolon is only text. */
static char *gtf_value_end(char *value)
{
    char *closing = *value == '"' ? strchr(value + 1, '"') : NULL;
    return strchrnul(closing != NULL ? closing : value, ';');
}

static void split_attributes(char *text, attributes_t *attributes)
{
    attributes->synonym_count = 0;
    for (size_t tag = 0; tag < SINGLE_TAGS; tag++) {
        attributes->values[tag] = "";
    }
    const bool plain = strchr(text, '%') == NULL && strchr(text, '"') == NULL;
    while (*text != '\0') {
        const char *name = text;
        while (*text != '=' && *text != ' ' && *text != '"' && *text != ';' && *text != '\0') {
            text++;
        }
        if (text == name || (*text != '=' && *text != ' ')) {
            text += *text != '\0';
            continue;
        }
        const size_t tag = find_tag(name, (size_t)(text - name));
        char *value = text + 1;
        char *end = *text == ' ' ? gtf_value_end(value) : strchrnul(value, ';');
        text = end + (*end == ';');
        if (tag == TRND_NONE) {
            continue;
        }
        value = trnd_field_end(value, end);
        value = plain ? value : trnd_field_clean(unescape(g_strdelimit(value, "\"", ' ')));
        if (tag < SINGLE_TAGS) {
            attributes->values[tag] = value;
        } else if (attributes->synonym_count < MOST_SYNONYM_TAGS) {
            attributes->synonyms[attributes->synonym_count++] = value;
        }
    }
}

/* Without the "gene-" or "gene:" that NCBI and Ensembl put before an id. */
static const char *bare(const char *id)
{
    const bool prefixed = g_str_has_prefix(id, "gene-") || g_str_has_prefix(id, "gene:");
    return prefixed ? id + strlen("gene-") : id;
}

static int add_feature(trnd_gene_set_t *set, char *fields[FIELDS], trnd_list_t *synonyms)
{
    const trnd_reader_t *reader = set->reader;
    const bool is_gene = g_str_has_suffix(fields[TYPE], "gene");
    if (!is_gene && strcmp(fields[TYPE], "CDS") != 0 && !g_str_has_suffix(fields[TYPE], "RNA")) {
        return TRND_OK;
    }
    attributes_t attributes;
    split_attributes(fields[ATTRIBUTES], &attributes);
    const char *const *values = attributes.values;
    const char *id = trnd_field_or(values[LOCUS_TAG], values[GENE_ID]);
    if (*id == '\0' && (is_gene || *values[PARENT] == '\0')) {
        id = trnd_field_or(bare(values[ID]), values[NAME]);
    }
    if (*id == '\0') {
        return TRND_OK;
    }
    uint32_t start;
    uint32_t end;
    if (!trnd_field_index(fields[START], &start) || !trnd_field_index(fields[END], &end) ||
        start == 0 || end < start) {
        return TRND_FAIL_LINE(reader->error, reader->text->line_number, START + 1,
                              "\"%.30s\" to \"%.30s\" is no range of bases", fields[START],
                              fields[END]);
    }
    const char *name = trnd_field_or(values[GENE], values[GENE_NAME]);
    const trnd_gene_piece_t piece = {
        .id = id,
        .name = trnd_field_or(name, is_gene ? values[NAME] : ""),
        .synonyms = trnd_list_read(synonyms, attributes.synonyms, attributes.synonym_count),
        .contig = unescape(fields[CONTIG]),
        .start = start,
        .end = end,
        .strand = (*fields[STRAND] == '+') - (*fields[STRAND] == '-'),
        .product = trnd_field_or(values[PRODUCT], values[DESCRIPTION]),
        .codes_for = "",
        .line = reader->text->line_number,
    };
    return trnd_gene_set_add(set, &piece);
}

/* Returns how many there are. Any after the last are dropped. */
static size_t split_fields(char *line, char *fields[FIELDS])
{
    size_t count = 0;
    for (bool more = true; more && count < FIELDS; line++) {
        fields[count++] = line;
        line = strchrnul(line, '\t');
        more = *line != '\0';
        *line = '\0';
    }
    return count;
}

int trnd_genes_read_gff(const trnd_reader_t *reader)
{
    trnd_report_text(reader->report, "format", "GFF3");
    trnd_text_t *text = reader->text;
    trnd_gene_set_t set = {.reader = reader};
    trnd_list_t synonyms = {0};
    int ret = TRND_OK;
    while (ret == TRND_OK && trnd_text_next(text) && *text->line != '>') {
        char *rest = trnd_field_end(text->line, text->line + text->length);
        if (*rest == '\0' || *rest == '#') {
            continue;
        }
        char *fields[FIELDS];
        const size_t count = split_fields(rest, fields);
        if (count == FIELDS) {
            ret = add_feature(&set, fields, &synonyms);
        } else if (count < ATTRIBUTES) {
            ret = TRND_FAIL_LINE(reader->error, text->line_number, 0,
                                 "a GFF3 line has %d fields with tabs between them, not %zu",
                                 FIELDS, count);
        }
    }
    trnd_gene_set_close(&set);
    trnd_list_free(&synonyms);
    return ret;
}

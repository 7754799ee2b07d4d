#include "core/read/recognise.h"

#include <string.h>

#include "core/read/text/header.h"

enum {
    MAGIC_SIZE = 16,
    GFF_STRAND = 6,
    GFF_FIELDS = 9,
    JUDGED_COLUMNS = 64,
    FEWEST_SAMPLES = 4, /* fewer columns of numbers may be the places of genes */
};

#define AS_TABLE ": export the data as TSV or CSV"

typedef struct {
    const char *start;
    const char *what;
} foreign_t;

static const foreign_t binaries[] = {
    {"\xd0\xcf\x11\xe0", "an old or locked Excel workbook: save it as xlsx with no password"},
    {"%PDF", "a PDF document" AS_TABLE},
    {"\x89PNG", "an image" AS_TABLE},
    {"\xff\xd8\xff", "an image" AS_TABLE},
    {"\x89HDF", "an HDF5 file" AS_TABLE},
    {"MATLAB ", "a MATLAB file" AS_TABLE},
    {"RDX2\n", "an R data file" AS_TABLE},
    {"RDX3\n", "an R data file" AS_TABLE},
    {"PAR1\x15", "a Parquet file" AS_TABLE},
    {"BZh9", "compressed with bzip2: unpack it, or use gzip"},
    {"\xfd\x37zXZ", "compressed with xz: unpack it, or use gzip"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd: unpack it, or use gzip"},
    {"\x1f\x8b", "gzipped twice: unpack it once"},
};

static const foreign_t texts[] = {
    {"<!doctype html", "a web page (HTML): download the file that it links to"},
    {"<html", "a web page (HTML): download the file that it links to"},
    {"<", "XML or HTML" AS_TABLE},
    {"{\\rtf", "rich text (RTF): save it as plain text"},
    {"{", "JSON" AS_TABLE},
    {"[{", "JSON" AS_TABLE},
    {"LOCUS   ", "a GenBank record: download the assembly's GFF3 and FASTA files"},
    {"%%MatrixMarket", "a Matrix Market file, which has no names" AS_TABLE},
    {"version https://git-lfs", "a Git LFS pointer: download the file that it points to"},
};

static int refuse_foreign(const char *start, const foreign_t *formats, size_t count,
                          trnd_error_t *error)
{
    for (size_t i = 0; i < count; i++) {
        if (g_ascii_strncasecmp(start, formats[i].start, strlen(formats[i].start)) == 0) {
            return TRND_FAIL(error, TRND_ERR_INPUT, "this file is %s", formats[i].what);
        }
    }
    return TRND_OK;
}

static bool is_feature(const char *line)
{
    g_auto(GStrv) fields = g_strsplit(line, "\t", GFF_FIELDS);
    return g_strv_length(fields) == GFF_FIELDS && trnd_field_is_index(fields[3]) &&
           trnd_field_is_index(fields[4]) && strlen(fields[GFF_STRAND]) == 1 &&
           strchr("+-.?", *fields[GFF_STRAND]) != NULL && !trnd_field_is_number(fields[8]);
}

int trnd_recognise_syntax(trnd_text_t *text, trnd_syntax_t *syntax, trnd_error_t *error)
{
    char magic[MAGIC_SIZE + 1] = {0};
    trnd_text_bytes(text, magic, MAGIC_SIZE);
    trnd_text_rewind(text);
    *syntax = g_str_has_prefix(magic, "PK\3\4") ? TRND_SYNTAX_WORKBOOK : TRND_SYNTAX_TABLE;
    int ret = refuse_foreign(magic, binaries, G_N_ELEMENTS(binaries), error);

    while (ret == TRND_OK && *syntax == TRND_SYNTAX_TABLE && trnd_text_next(text)) {
        const char *line = text->line + strspn(text->line, " \t");
        if (*line == '>') {
            *syntax = TRND_SYNTAX_FASTA;
        } else if (g_str_has_prefix(line, "##gff-version") || (*line != '#' && is_feature(line))) {
            *syntax = TRND_SYNTAX_GFF;
        } else if (*line == '<' && strstr(line, "<graphml") != NULL) {
            *syntax = TRND_SYNTAX_GRAPHML;
        } else if (text->line_number == 1 && g_str_has_prefix(line, "{\"total\":") &&
                   strstr(line, "\"rows\":[") != NULL && strstr(line, "\"rows\":[{") == NULL) {
            *syntax = TRND_SYNTAX_JSON;
        } else if (*line != '\0' && *line != '#' && !g_str_has_prefix(line, "<?xml")) {
            ret = refuse_foreign(line, texts, G_N_ELEMENTS(texts), error);
            break;
        }
    }
    trnd_text_rewind(text);
    return ret;
}

/* Two columns that only one kind of table has together. Unless the wanted kind fits, the first that
 * does counts. */
static const struct {
    trnd_input_kind_t kind;
    const char *const words[2];
} signatures[] = {
    {TRND_INPUT_SITES, {TRND_REGULATOR_WORDS, "sequence tfbssequence* tfrsseq site bindingsite"}},
    {TRND_INPUT_NETWORK,
     {TRND_REGULATOR_WORDS " source gene1",
      "target* gene2 regulated* generegulatedby* sign effect"}},
    {TRND_INPUT_REGULATORS, {TRND_REGULATOR_WORDS, "genes category conditions"}},
    {TRND_INPUT_MODEL, {"field", "value"}},
    {TRND_INPUT_GENES, {"strand dnastrandwherethegene*", "genename name *product* locustag"}},
    {TRND_INPUT_OPERONS, {"operon operonname operonid", "gene* operongenes *containedintheoperon"}},
};

/* Whether most columns, and at least `fewest`, are mostly numbers. */
static bool is_numeric(trnd_records_t *records, size_t fewest)
{
    const trnd_header_t whole_head = {.records = records};
    const size_t width = MIN(records->filled_width, JUDGED_COLUMNS);
    size_t numeric = 0;
    for (size_t column = 0; column < width; column++) {
        numeric += trnd_header_mostly(&whole_head, column, trnd_field_is_number);
    }
    return numeric >= fewest && 2 * numeric > width;
}

static bool has_columns(trnd_records_t *records, const char *const *words, size_t count)
{
    trnd_header_t header;
    return trnd_header_find(&header, records, &(trnd_roles_t){words, count, count});
}

trnd_input_kind_t trnd_recognise_kind(trnd_records_t *records, trnd_input_kind_t wanted)
{
    const bool has_samples = has_columns(records, &(const char *){TRND_SAMPLE_WORDS}, 1);
    const bool numeric = wanted == TRND_INPUT_EXPRESSION
                             ? is_numeric(records, 2)
                             : is_numeric(records, FEWEST_SAMPLES) && !has_samples;
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        if (signatures[i].kind == wanted && has_columns(records, signatures[i].words, 2)) {
            return wanted;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        /* Expression often has a gene's operon or strand beside its values. */
        const bool outweighed =
            numeric && wanted == TRND_INPUT_EXPRESSION && signatures[i].kind != TRND_INPUT_NETWORK;
        if (!outweighed && has_columns(records, signatures[i].words, 2)) {
            return signatures[i].kind;
        }
    }
    if (numeric) {
        return TRND_INPUT_EXPRESSION;
    }
    if (has_samples) {
        return TRND_INPUT_SAMPLES;
    }
    if (records->filled_width == 1) {
        return TRND_INPUT_REGULATORS;
    }
    if (wanted != TRND_INPUT_ANNOTATION) {
        return wanted;
    }
    if (has_columns(records, &(const char *){"condition batch replicate treatment group"}, 1)) {
        return TRND_INPUT_SAMPLES;
    }
    return has_columns(records, &(const char *){TRND_REGULATOR_WORDS}, 1) &&
                   !has_columns(records, &(const char *){"id synonyms " TRND_LOCUS_WORDS}, 1)
               ? TRND_INPUT_REGULATORS
               : TRND_INPUT_GENES;
}

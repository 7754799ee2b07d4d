/* Gene tables: any with a header, such as iModulonDB's gene_info.csv or RegulonDB's sets. */
#include <math.h>
#include <string.h>

#include "core/read/formats/gene_set.h"

#define DATABASE_WORDS "genestableid ensembl ensemblgeneid ensemblid entrez* ncbigene*"

enum {
    ID,
    NAME,
    DATABASE_ID,
    REFERENCES,
    SYNONYMS,
    OLD_TAGS,
    PROTEIN_ID,
    CONTIG,
    START,
    END,
    STRAND,
    PRODUCT,
    CODES_FOR,
};

enum {
    MOST_SUBUNITS = 8,
    FEWEST_TO_JUDGE = 50,
    CODON = 3,
};

static const char *const words[] = {
    [ID] = (TRND_LOCUS_WORDS " id geneidentifier* " DATABASE_WORDS
                             " gene _ unnamed0 genename name symbol"),
    [NAME] = (TRND_GENE_NAME_WORDS " *symbol externalgenename"),
    [DATABASE_ID] = ("geneid geneidentifier* id " DATABASE_WORDS),
    [REFERENCES] = "otherdbsgeneids",
    [SYNONYMS] = "synonym* genesynonym* othergenesynonyms alias*",
    [OLD_TAGS] = "oldlocustag* allbnumber*",
    [PROTEIN_ID] = "uniprot* proteinid",
    [CONTIG] = "contig chromosome chr seqid seqname replicon genomicaccession accession",
    [START] = "start begin left leftend* geneleftend*",
    [END] = "end stop right rightend* generightend*",
    [STRAND] = "strand dnastrand* orientation",
    [PRODUCT] = "product geneproduct productname* description function",
    [CODES_FOR] = "codesfor regulator",
};

/* The field, or "" for a mark of no value. A gene may well be called "nan" or "null". */
static const char *value_of(const trnd_header_t *header, size_t role)
{
    const char *field = trnd_header_field(header, role);
    return trnd_field_is_missing(field) && !g_ascii_islower(*field) ? "" : field;
}

static int read_position(const trnd_header_t *header, size_t role, int64_t *position,
                         trnd_error_t *error)
{
    const char *field = trnd_header_field(header, role);
    double value = 0;
    if (!trnd_field_is_missing(field) &&
        (!trnd_field_number(field, (trnd_notation_t){'.', true}, &value) || value < 0 ||
         value > UINT32_MAX || value != floor(value))) {
        return TRND_FAIL_LINE(error, header->records->record.line, header->columns[role] + 1,
                              "\"%.40s\" is no position: write a whole number", field);
    }
    *position = (int64_t)value;
    return TRND_OK;
}

static int strand_of(const char *field)
{
    if (*field == '-' || g_str_has_prefix(field, "\u2212") ||
        trnd_field_is(field, "reverse minus r")) {
        return -1;
    }
    return *field == '+' || trnd_field_is(field, "forward plus f 1 10");
}

/* RegulonDB gives the locus tag among references to other databases, as in "[REFSEQ:b0001]". */
static char *refseq_tag(const char *references)
{
    const char *tag = strstr(references, "[REFSEQ:");
    tag = tag != NULL ? strchr(tag, ':') + 1 : "";
    return g_strndup(tag, strcspn(tag, "]"));
}

static int add_row(trnd_gene_set_t *set, const trnd_header_t *header, const trnd_reader_t *reader)
{
    g_autofree char *tag = refseq_tag(value_of(header, REFERENCES));
    /* NCBI writes "-" for no locus tag. With no other id to be had, "NA" is a gene's name. */
    const char *listed_id =
        trnd_header_has(header, DATABASE_ID) ? value_of(header, ID) : trnd_header_field(header, ID);
    g_autofree char *synonyms = g_strjoin(
        ",", *tag != '\0' ? listed_id : "", value_of(header, DATABASE_ID),
        value_of(header, SYNONYMS), value_of(header, OLD_TAGS), value_of(header, PROTEIN_ID), NULL);
    trnd_gene_piece_t piece = {
        .id = trnd_field_or(tag, trnd_field_or(listed_id, value_of(header, DATABASE_ID))),
        .name = value_of(header, NAME),
        .synonyms = synonyms,
        .contig = value_of(header, CONTIG),
        .strand = strand_of(trnd_header_field(header, STRAND)),
        .product = value_of(header, PRODUCT),
        .codes_for = value_of(header, CODES_FOR),
    };
    piece.id = trnd_field_or(piece.id, piece.name);
    int64_t start = 0;
    int64_t end = 0;
    int ret = read_position(header, START, &start, reader->error);
    if (ret == TRND_OK) {
        ret = read_position(header, END, &end, reader->error);
    }
    if (end > 0 && !trnd_field_is_missing(trnd_header_field(header, START))) {
        piece.start = MAX(MIN(start, end), 1);
        piece.end = MAX(start, end);
    }
    return ret == TRND_OK && *piece.id != '\0' ? trnd_gene_set_add(set, &piece, reader) : ret;
}

/* Most genes are whole codons long, which shows a table that counts its starts from 0. */
static void mend_starts(const trnd_gene_set_t *set, trnd_report_t *report)
{
    size_t placed = 0;
    size_t one_too_long = 0;
    for (size_t i = 0; i < set->ids.count; i++) {
        const trnd_gene_piece_t *gene = trnd_gene_set_gene(set, i);
        placed += gene->start > 0;
        one_too_long += gene->start > 0 && (gene->end - gene->start) % CODON == 0;
    }
    if (placed >= FEWEST_TO_JUDGE && 4 * one_too_long > 3 * placed && one_too_long < placed) {
        for (size_t i = 0; i < set->ids.count; i++) {
            trnd_gene_piece_t *gene = trnd_gene_set_gene(set, i);
            gene->start += gene->start > 0 && gene->start < gene->end;
        }
        trnd_report_note(report, "The genes' lengths show that starts count from 0; 1 was added.");
    }
}

/* A column "regulator" is what a gene codes for in some tables, and what regulates it in others.
 * In the second sense some name stands beside more genes than any complex has. */
static void drop_regulons(const trnd_gene_set_t *set, trnd_report_t *report)
{
    trnd_names_t lists = {0};
    uint32_t *uses = g_new0(uint32_t, set->ids.count + 1);
    bool regulons = false;
    for (size_t i = 0; i < set->ids.count; i++) {
        const char *list = trnd_gene_set_gene(set, i)->codes_for;
        regulons |= *list != '\0' && ++uses[trnd_names_add(&lists, list)] > MOST_SUBUNITS;
    }
    g_free(uses);
    trnd_names_free(&lists);
    if (regulons) {
        for (size_t i = 0; i < set->ids.count; i++) {
            trnd_gene_set_gene(set, i)->codes_for = "";
        }
        trnd_report_note(report, "The column \"regulator\" lists what regulates each gene, not "
                                 "what it codes for, and was left out.");
    }
}

/* Two columns with no known header, and no name twice in either, are two names for each gene. */
static bool take_as_aliases(trnd_header_t *header, trnd_report_t *report)
{
    if (header->records->filled_width != 2 || !trnd_header_unique(header, 0) ||
        !trnd_header_unique(header, 1)) {
        return false;
    }
    header->columns[ID] = 0;
    header->columns[NAME] = 1;
    trnd_report_note(report,
                     "No header names the columns; they were read as a gene's id and name.");
    return true;
}

int trnd_gene_set_read(trnd_gene_set_t *set, const trnd_reader_t *reader)
{
    if (reader->records == NULL) {
        return trnd_gene_set_read_gff(set, reader);
    }
    trnd_header_t header;
    if (!trnd_header_find(&header, reader->records, TRND_ROLES(words, 1)) &&
        !take_as_aliases(&header, reader->report)) {
        return trnd_header_fail(&header,
                                "the columns: id and name, synonyms, start, end or strand for "
                                "genes; sample for samples; regulator for regulators",
                                reader->error);
    }
    trnd_header_start(&header, reader->report);
    int ret = TRND_OK;
    while (ret == TRND_OK && trnd_header_next(&header)) {
        ret = add_row(set, &header, reader);
    }
    mend_starts(set, reader->report);
    if (trnd_field_is(trnd_header_name(&header, CODES_FOR), "regulator")) {
        drop_regulons(set, reader->report);
    }
    return ret;
}

int trnd_read_genes(const trnd_reader_t *reader)
{
    trnd_gene_set_t set = {0};
    const int ret = trnd_gene_set_read(&set, reader);
    size_t named = 0;
    size_t placed = 0;
    for (size_t i = 0; ret == TRND_OK && i < set.ids.count; i++) {
        const trnd_gene_piece_t *gene = trnd_gene_set_gene(&set, i);
        TRND_TABLE_ADD(reader->table, {.text = gene->id}, {.text = gene->name},
                       {.text = gene->synonyms}, {.text = gene->contig}, {.integer = gene->start},
                       {.integer = gene->end}, {.integer = gene->strand}, {.text = gene->product},
                       {.text = gene->codes_for});
        named += *gene->name != '\0';
        placed += gene->start > 0;
    }
    trnd_report_count(reader->report, "genes", set.ids.count);
    trnd_report_count(reader->report, "named_genes", named);
    trnd_report_count(reader->report, "placed_genes", placed);
    trnd_gene_set_free(&set);
    return ret;
}

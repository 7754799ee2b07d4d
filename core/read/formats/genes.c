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

typedef struct {
    trnd_header_t header;
    trnd_gene_set_t set;
    trnd_list_t synonyms;
    trnd_list_t codes_for;
} gene_table_t;

/* The field, or "" for a mark of no value. A gene may well be called "nan" or "null". */
static inline const char *value_of(const trnd_header_t *header, size_t role)
{
    const char *field = trnd_header_field(header, role);
    return *field == '\0' || g_ascii_islower(*field) || !trnd_field_is_missing(field) ? field : "";
}

/* -1 if there is none. */
static int read_position(const trnd_header_t *header, size_t role, int64_t *position,
                         trnd_error_t *error)
{
    const char *field = trnd_header_field(header, role);
    uint32_t index;
    double value = -1;
    if (trnd_field_index(field, &index)) {
        value = index;
    } else if (!trnd_field_is_missing(field) &&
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
    if (*field == '\0' || *field == '+' || *field == '-') {
        return (*field == '+') - (*field == '-');
    }
    if (g_str_has_prefix(field, "\u2212") ||
        trnd_field_is(field, "reverse rev minus r neg* complement antisense crick")) {
        return -1;
    }
    return trnd_field_is(field, "forward fwd plus f 1 10 pos* sense watson");
}

/* RegulonDB gives the locus tag among references to other databases, as in "[REFSEQ:b0001]".
 * NULL if there is none. */
static char *refseq_tag(const char *references)
{
    const char *entry = *references != '\0' ? strstr(references, "[REFSEQ:") : NULL;
    const char *tag = entry != NULL ? strchr(entry, ':') + 1 : "]";
    return *tag != ']' && *tag != '\0' ? g_strndup(tag, strcspn(tag, "]")) : NULL;
}

static int add_row(gene_table_t *genes, trnd_error_t *error)
{
    const trnd_header_t *header = &genes->header;
    g_autofree char *tag = refseq_tag(trnd_header_field(header, REFERENCES));
    const char *database_id = value_of(header, DATABASE_ID);
    /* NCBI writes "-" for no locus tag. With no other id to be had, "NA" is a gene's name. */
    const char *id = trnd_header_field(header, ID);
    const char *listed_id =
        !trnd_header_has(header, DATABASE_ID) && g_ascii_isalpha(*id) ? id : value_of(header, ID);
    trnd_gene_piece_t piece = {
        .id = tag != NULL ? tag : trnd_field_or(listed_id, database_id),
        .name = value_of(header, NAME),
        .synonyms = TRND_LIST_READ(&genes->synonyms, tag != NULL ? listed_id : "", database_id,
                                   value_of(header, SYNONYMS), value_of(header, OLD_TAGS),
                                   value_of(header, PROTEIN_ID)),
        .contig = value_of(header, CONTIG),
        .strand = strand_of(trnd_header_field(header, STRAND)),
        .product = value_of(header, PRODUCT),
        .codes_for = TRND_LIST_READ(&genes->codes_for, value_of(header, CODES_FOR)),
        .line = header->records->record.line,
    };
    piece.id = trnd_field_or(piece.id, piece.name);
    int64_t start = -1;
    int64_t end = -1;
    int ret = read_position(header, START, &start, error);
    if (ret == TRND_OK) {
        ret = read_position(header, END, &end, error);
    }
    if (start >= 0 && end > 0) {
        piece.start = MAX(MIN(start, end), 1);
        piece.end = MAX(start, end);
    }
    return ret == TRND_OK && *piece.id != '\0' ? trnd_gene_set_add(&genes->set, &piece) : ret;
}

/* Most genes are whole codons long, which shows a table that counts its starts from 0. */
static void mend_starts(trnd_table_t *table, trnd_report_t *report)
{
    size_t placed = 0;
    size_t one_too_long = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        const int64_t start = trnd_table_integer(table, row, TRND_GENES_START);
        const int64_t end = trnd_table_integer(table, row, TRND_GENES_END);
        placed += start > 0;
        one_too_long += start > 0 && (end - start) % CODON == 0;
    }
    if (placed >= FEWEST_TO_JUDGE && 4 * one_too_long > 3 * placed && one_too_long < placed) {
        for (size_t row = 0; row < table->row_count; row++) {
            int64_t *start = &trnd_table_row(table, row)[TRND_GENES_START].integer;
            *start += *start > 0 && *start < trnd_table_integer(table, row, TRND_GENES_END);
        }
        trnd_report_note(report, "The genes' lengths show that starts count from 0; 1 was added.");
    }
}

/* A column "regulator" is what a gene codes for in some tables, and what regulates it in others.
 * In the second sense some name stands beside more genes than any complex has. */
static void drop_regulons(trnd_table_t *table, trnd_report_t *report)
{
    const trnd_cell_t blank = trnd_table_text_cell(table, "");
    uint32_t *uses = g_new0(uint32_t, table->texts.count);
    bool regulons = false;
    for (size_t row = 0; row < table->row_count; row++) {
        const int64_t list = trnd_table_integer(table, row, TRND_GENES_CODES_FOR);
        regulons |= list != blank.integer && ++uses[list] > MOST_SUBUNITS;
    }
    g_free(uses);
    if (regulons) {
        for (size_t row = 0; row < table->row_count; row++) {
            trnd_table_row(table, row)[TRND_GENES_CODES_FOR] = blank;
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

int trnd_genes_read_table(const trnd_reader_t *reader)
{
    gene_table_t genes = {.set.reader = reader};
    trnd_header_t *header = &genes.header;
    if (!trnd_header_find(header, reader->records, TRND_ROLES(words, 1)) &&
        !take_as_aliases(header, reader->report)) {
        return trnd_header_fail(header,
                                "the columns: id and name, synonyms, start, end or strand for "
                                "genes; sample for samples; regulator for regulators",
                                reader->error);
    }
    trnd_header_start(header, reader->report);
    int ret = TRND_OK;
    while (ret == TRND_OK && trnd_header_next(header)) {
        ret = add_row(&genes, reader->error);
    }
    trnd_gene_set_close(&genes.set);
    trnd_list_free(&genes.synonyms);
    trnd_list_free(&genes.codes_for);
    mend_starts(reader->table, reader->report);
    if (trnd_field_is(trnd_header_name(header, CODES_FOR), "regulator")) {
        drop_regulons(reader->table, reader->report);
    }
    return ret;
}

int trnd_read_genes(const trnd_reader_t *reader)
{
    const int ret = trnd_genes_read(reader);
    const trnd_table_t *table = reader->table;
    size_t named = 0;
    size_t placed = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        named += *trnd_table_text(table, row, TRND_GENES_NAME) != '\0';
        placed += trnd_table_integer(table, row, TRND_GENES_START) > 0;
    }
    trnd_report_count(reader->report, "genes", table->row_count);
    trnd_report_count(reader->report, "named_genes", named);
    trnd_report_count(reader->report, "placed_genes", placed);
    return ret;
}

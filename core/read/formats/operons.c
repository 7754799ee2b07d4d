/* Operons: from a table, with a gene or a list of genes in each row, or predicted from places. */
#include <stdlib.h>
#include <string.h>

#include "core/read/formats/gene_set.h"

enum {
    OPERON,
    GENE,
    GENE_NAME,
};

enum {
    WIDEST_GAP = 60 /* bases between neighbours: too few to hold a terminator and a promoter */
};

static const char *const words[] = {
    [OPERON] = "operon operonname operonid transcriptionunit* tu tuname",
    [GENE] = TRND_LOCUS_WORDS " gene genes operongenes tugenes "
                              "nameblattner* nameorblattner* id _ unnamed0 genename",
    [GENE_NAME] = "genename symbol name",
};

typedef struct {
    const char *id;
    const char *name;
    const char *contig;
    int64_t start;
    int64_t end;
    int64_t strand;
} place_t;

static int compare_places(const void *a, const void *b)
{
    const place_t *left = a;
    const place_t *right = b;
    const int order = strcmp(left->contig, right->contig);
    if (order != 0 || left->start == right->start) {
        return order != 0 ? order : strcmp(left->id, right->id);
    }
    return left->start < right->start ? -1 : 1;
}

/* How many of the genes, from the first on, lie close together on one strand. */
static size_t run_length(const place_t *genes, size_t count)
{
    int64_t reach = genes->end;
    size_t length = 1;
    for (; length < count && genes->start > 0 && genes->strand != 0; length++) {
        const place_t *gene = &genes[length];
        if (gene->strand != genes->strand || strcmp(gene->contig, genes->contig) != 0 ||
            gene->start - reach - 1 > WIDEST_GAP) {
            break;
        }
        reach = MAX(reach, gene->end);
    }
    return length;
}

static void add_runs(const trnd_table_t *genes, trnd_table_t *operons)
{
    const size_t count = genes->row_count;
    place_t *places = g_new(place_t, count);
    for (size_t row = 0; row < count; row++) {
        places[row] = (place_t){
            trnd_table_text(genes, row, TRND_GENES_ID),
            trnd_table_text(genes, row, TRND_GENES_NAME),
            trnd_table_text(genes, row, TRND_GENES_CONTIG),
            trnd_table_integer(genes, row, TRND_GENES_START),
            trnd_table_integer(genes, row, TRND_GENES_END),
            trnd_table_integer(genes, row, TRND_GENES_STRAND),
        };
    }
    qsort(places, count, sizeof *places, compare_places);
    for (size_t first = 0, end; first < count; first = end) {
        end = first + run_length(places + first, count - first);
        g_autofree char *name =
            g_strjoin("-", places[first].id, end > first + 1 ? places[end - 1].id : NULL, NULL);
        for (size_t i = first; i < end; i++) {
            TRND_TABLE_ADD(operons, {.text = name}, {.text = places[i].id},
                           {.text = places[i].name});
        }
    }
    g_free(places);
}

static int predict(const trnd_reader_t *reader)
{
    trnd_table_t genes = {0};
    trnd_add_columns(&genes, TRND_INPUT_GENES);
    trnd_reader_t of_genes = *reader;
    of_genes.table = &genes;
    const int ret = trnd_genes_read(&of_genes);
    reader->table->failed |= genes.failed;
    if (ret == TRND_OK && genes.row_count > 0) {
        add_runs(&genes, reader->table);
    }
    trnd_report_note(reader->report,
                     "Operons were predicted: neighbours on one strand, at most %d bases apart.",
                     WIDEST_GAP);
    trnd_table_free(&genes);
    return ret;
}

/* An item of RegulonDB's lists is "name|locus tag". */
static void add_list(const trnd_reader_t *reader, const char *operon, const char *list,
                     bool with_tags)
{
    g_auto(GStrv) items = g_strsplit_set(list, with_tags ? ",;" : ",;| ", 0);
    for (char **item = items; *item != NULL; item++) {
        char *tag = *item;
        const char *name = trnd_field_clean(strsep(&tag, "|"));
        const char *id = trnd_field_or(tag != NULL ? trnd_field_clean(tag) : "", name);
        if (*id != '\0') {
            TRND_TABLE_ADD(reader->table, {.text = operon}, {.text = id},
                           {.text = id != name ? name : ""});
        }
    }
}

static bool is_list(const char *field)
{
    return strpbrk(field, ",;|") != NULL;
}

static int read_rows(const trnd_reader_t *reader, const trnd_header_t *header)
{
    /* Under a heading for one gene, a comma is part of its name. */
    const bool lists = !trnd_field_is(trnd_header_name(header, GENE), TRND_LOCUS_WORDS " gene") ||
                       trnd_header_mostly(header, header->columns[GENE], is_list);
    trnd_header_start(header, reader->report);
    int ret = TRND_OK;
    while (ret == TRND_OK && trnd_header_next(header)) {
        const char *operon = trnd_header_field(header, OPERON);
        const char *gene = trnd_header_field(header, GENE);
        if (*gene == '\0' || trnd_field_is_missing(operon)) {
            continue;
        }
        if (lists && !trnd_header_has(header, GENE_NAME)) {
            add_list(reader, operon, gene, header->from_legend);
        } else {
            TRND_TABLE_ADD(reader->table, {.text = operon}, {.text = gene},
                           {.text = trnd_header_field(header, GENE_NAME)});
        }
        ret = trnd_limit_check(reader->table->row_count, reader->options->limits.genes, "genes",
                               reader->error);
    }
    return ret;
}

static int read_table(const trnd_reader_t *reader)
{
    static const char *const places[] = {"strand dnastrand*", "start leftend* geneleftend*"};
    trnd_header_t header;
    if (trnd_header_find(&header, reader->records, TRND_ROLES(words, 2))) {
        return read_rows(reader, &header);
    }
    if (trnd_header_find(&header, reader->records, TRND_ROLES(places, 2))) {
        return predict(reader);
    }
    if (reader->records->filled_width != 2) {
        return trnd_header_fail(&header, "the columns operon and gene", reader->error);
    }
    /* Operons repeat and genes do not. */
    const bool gene_first = trnd_header_unique(&header, 0) && !trnd_header_unique(&header, 1);
    header.columns[OPERON] = gene_first;
    header.columns[GENE] = !gene_first;
    header.columns[GENE_NAME] = TRND_NONE;
    trnd_report_note(reader->report, "No header names the columns; they were read as %s.",
                     gene_first ? "gene, operon" : "operon, gene");
    return read_rows(reader, &header);
}

int trnd_read_operons(const trnd_reader_t *reader)
{
    const int ret = reader->records != NULL ? read_table(reader) : predict(reader);
    trnd_report_count(reader->report, "operons",
                      trnd_count_distinct(reader->table, TRND_OPERONS_OPERON));
    trnd_report_count(reader->report, "genes",
                      trnd_count_distinct(reader->table, TRND_OPERONS_GENE));
    return ret;
}

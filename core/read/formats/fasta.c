/* Genomes in FASTA. */
#include <string.h>

#include "core/read/formats/formats.h"

typedef struct {
    const trnd_reader_t *reader;
    char base_of[UCHAR_MAX + 1];
    trnd_row_keys_t contigs; /* the table's last row is the one being read */
    trnd_buffer_t bases;
    size_t length;
    size_t total; /* of the contigs before */
} genome_t;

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

/* Copies a line in capitals, and returns whether it was all A, C, G, T and N. This is vectorised.
 */
static bool copy_plain(const char *restrict line, size_t length, char *restrict into)
{
    uint8_t plain = 1;
    for (size_t i = 0; i < length; i++) {
        const char base = (char)(line[i] & ~('a' - 'A'));
        plain &= (uint8_t)((base == 'A') + (base == 'C') + (base == 'G') + (base == 'T') +
                           (base == 'N'));
        into[i] = base;
    }
    into[length] = '\0';
    return plain;
}

static int add_bases(genome_t *genome)
{
    const trnd_text_t *text = genome->reader->text;
    trnd_error_t *error = genome->reader->error;
    const int ret =
        trnd_buffer_reserve(&genome->bases, genome->length + text->length + 1, 1, error);
    if (ret != TRND_OK) {
        return ret;
    }
    char *start = genome->bases.data;
    char *into = start + genome->length;
    if (copy_plain(text->line, text->length, into)) {
        genome->length += text->length;
        return TRND_OK;
    }
    for (const char *at = text->line; *at != '\0'; at++) {
        const char base = genome->base_of[(unsigned char)*at];
        if (base == '\0') {
            return TRND_FAIL_LINE(error, text->line_number, 0,
                                  "\"%.*s\" is not a base: a genome is DNA, not protein",
                                  (int)(g_utf8_next_char(at) - at), at);
        }
        *into = base;
        into += base != ' ';
    }
    *into = '\0';
    genome->length = (size_t)(into - start);
    return TRND_OK;
}

static int end_contig(genome_t *genome)
{
    const trnd_reader_t *reader = genome->reader;
    trnd_table_t *table = reader->table;
    if (table->row_count == 0) {
        return TRND_OK;
    }
    const size_t row = table->row_count - 1;
    if (genome->length == 0) {
        return TRND_FAIL_LINE(reader->error, reader->text->line_number, 0,
                              "the contig \"%.60s\" has no bases",
                              trnd_table_text(table, row, TRND_GENOME_CONTIG));
    }
    trnd_table_row(table, row)[TRND_GENOME_BASES].integer =
        trnd_names_take(&table->texts, &genome->bases);
    genome->total += genome->length;
    genome->length = 0;
    return TRND_OK;
}

static int start_contig(genome_t *genome, const char *title)
{
    const trnd_reader_t *reader = genome->reader;
    title += strspn(title, "> \t");
    const char *end = title;
    while (*end != '\0' && !g_unichar_isspace(g_utf8_get_char(end))) {
        end = g_utf8_next_char(end);
    }
    g_autofree char *name = g_strndup(title, (size_t)(end - title));
    bool is_new;
    if (trnd_row_of_key(&genome->contigs, reader->table, name, &is_new) == NULL) {
        return TRND_FAIL_MEMORY(reader->error);
    }
    if (!is_new) {
        return TRND_FAIL_LINE(reader->error, reader->text->line_number, 0,
                              "two contigs are named \"%.60s\": rename one", name);
    }
    return trnd_limit_check_as(reader->table->row_count, "contigs", reader->options->limits.genes,
                               "genes", reader->error);
}

static int read_line(genome_t *genome, const char *line)
{
    while (*line == ' ' || *line == '\t') {
        line++;
    }
    if (*line == '>') {
        const int ret = end_contig(genome);
        return ret == TRND_OK ? start_contig(genome, line) : ret;
    }
    return *line == '#' || *line == ';' ? TRND_OK : add_bases(genome);
}

int trnd_read_genome(const trnd_reader_t *reader)
{
    if (reader->records != NULL) {
        return TRND_FAIL(reader->error, TRND_ERR_INPUT,
                         "this file is not FASTA, which starts with a line \">NAME\"");
    }
    genome_t genome = {.reader = reader};
    fill_bases(genome.base_of);
    int ret = TRND_OK;
    while (ret == TRND_OK && trnd_text_next(reader->text)) {
        ret = read_line(&genome, reader->text->line);
    }
    if (ret == TRND_OK) {
        ret = end_contig(&genome);
    }
    trnd_report_text(reader->report, "format", "FASTA");
    trnd_report_count(reader->report, "contigs", reader->table->row_count);
    trnd_report_count(reader->report, "bases", genome.total);
    trnd_buffer_free(&genome.bases);
    trnd_row_keys_free(&genome.contigs);
    return ret;
}

/* Known binding sites: RegulonDB's BindingSiteSet, or a table of regulators and sequences. */
#include "core/read/formats/formats.h"

enum {
    IS_BASE = 1,
    IS_FLANK = 2,
};

#define BASE(letter) [letter] = IS_BASE, [(letter) - 'A' + 'a'] = IS_BASE | IS_FLANK

static const uint8_t classes[UCHAR_MAX + 1] = {
    BASE('A'), BASE('C'), BASE('G'), BASE('T'), BASE('R'), BASE('Y'), BASE('S'), BASE('W'),
    BASE('K'), BASE('M'), BASE('B'), BASE('D'), BASE('H'), BASE('V'), BASE('N'),
};

static const char *const words[] = {
    [TRND_SITES_REGULATOR] = TRND_REGULATOR_WORDS,
    [TRND_SITES_SEQUENCE] = "sequence tfbssequence* tfrsseq site bindingsite",
    [TRND_SITES_TARGET] = "target* transcriptionunitregulated* gene operon",
};

/* The classes that all of a field's characters have. */
static unsigned shared_classes(const char *field)
{
    unsigned shared = IS_BASE | IS_FLANK;
    for (; *field != '\0'; field++) {
        shared &= classes[(unsigned char)*field];
    }
    return shared;
}

static bool is_dna(const char *field)
{
    return shared_classes(field) & IS_BASE;
}

int trnd_read_sites(const trnd_reader_t *reader)
{
    trnd_header_t header;
    if (!trnd_header_find(&header, reader->records, TRND_ROLES(words, 2))) {
        if (reader->records->filled_width != 2 || !trnd_header_mostly(&header, 1, is_dna)) {
            return trnd_header_fail(&header, "the columns regulator and sequence", reader->error);
        }
        header.columns[TRND_SITES_REGULATOR] = 0;
        header.columns[TRND_SITES_SEQUENCE] = 1;
    }
    trnd_header_start(&header, reader->report);
    size_t without_sequence = 0;
    int ret = TRND_OK;
    while (ret == TRND_OK && trnd_header_next(&header)) {
        const char *sequence = trnd_header_field(&header, TRND_SITES_SEQUENCE);
        if (trnd_field_is_missing(sequence)) {
            without_sequence++;
            continue;
        }
        const unsigned shared = shared_classes(sequence);
        if (!(shared & IS_BASE)) {
            return TRND_FAIL_LINE(reader->error, reader->records->record.line,
                                  header.columns[TRND_SITES_SEQUENCE] + 1,
                                  "\"%.60s\" is not a sequence of bases", sequence);
        }
        /* With no capital to mark it, the site is all of the sequence. */
        g_autofree char *capitals = shared & IS_FLANK ? g_ascii_strup(sequence, -1) : NULL;
        TRND_TABLE_ADD(reader->table, {.text = trnd_header_field(&header, TRND_SITES_REGULATOR)},
                       {.text = capitals != NULL ? capitals : sequence},
                       {.text = trnd_header_field(&header, TRND_SITES_TARGET)});
        ret = trnd_limit_check_as(reader->table->row_count, "sites", reader->options->limits.links,
                                  "links", reader->error);
    }
    trnd_report_count(reader->report, "sites", reader->table->row_count);
    trnd_report_count(reader->report, "regulators",
                      trnd_count_distinct(reader->table, TRND_SITES_REGULATOR));
    if (without_sequence > 0) {
        trnd_report_note(reader->report, "Rows with no sequence were left out: %zu.",
                         without_sequence);
    }
    return ret;
}

/* An annotation and a genome are often downloaded apart, so names are matched with some tolerance.
 * Then the sequence has the last word: under the wrong strain or release every promoter would be
 * wrong without any sign, except that genes no longer end in stop codons.
 */
#include "core/sequence/genome.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *const trnd_topology_names[] = {"auto", "circular", "linear", NULL};

enum {
    MOST_REPLICONS = 8,
    SHORTEST_CHECKED_GENE = 240, /* most shorter ones that lack a stop codon are RNAs */
    FEWEST_CHECKED_GENES = 10,
    SAMPLED_BASES = 200000,
    LONG_FRAME = 900, /* bases without a stop codon: rare by chance */
};

static const double LEAST_FIT = 0.75;
static const double GOOD_FIT = 0.92;
static const double DENSELY_CODING = 0.25;

static int compare_contigs(const void *a, const void *b)
{
    return strcmp(((const trnd_contig_t *)a)->name, ((const trnd_contig_t *)b)->name);
}

static void list_contigs(trnd_genome_t *genome, trnd_topology_t topology)
{
    const trnd_table_t *table = &genome->study->inputs.genome->table;
    const bool circular = topology == TRND_TOPOLOGY_AUTO ? genome->contig_count <= MOST_REPLICONS
                                                         : topology == TRND_TOPOLOGY_CIRCULAR;
    for (size_t row = 0; row < genome->contig_count; row++) {
        const char *letters = trnd_table_text(table, row, TRND_GENOME_BASES);
        genome->contigs[row] = (trnd_contig_t){trnd_table_text(table, row, TRND_GENOME_CONTIG),
                                               letters, (int64_t)strlen(letters), circular};
    }
    qsort(genome->contigs, genome->contig_count, sizeof(trnd_contig_t), compare_contigs);
}

/* A name without letter case, "chr", database tags or version: gi|1|ref|NC_1.3| becomes nc_1. */
static char *bare_name(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    if (g_str_has_suffix(lower, "|")) {
        lower[strlen(lower) - 1] = '\0';
    }
    const char *bar = strrchr(lower, '|');
    const char *first = bar != NULL ? bar + 1 : lower;
    first += g_str_has_prefix(first, "chr") ? strlen("chr") : 0;
    const char *dot = strrchr(first, '.');
    return g_strndup(first, dot != NULL ? (size_t)(dot - first) : strlen(first));
}

/* From bare names to contigs; to NULL where several have the same. */
static GHashTable *index_bare_names(const trnd_genome_t *genome)
{
    GHashTable *contig_of = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < genome->contig_count; i++) {
        char *name = bare_name(genome->contigs[i].name);
        const bool taken = g_hash_table_contains(contig_of, name);
        g_hash_table_insert(contig_of, name, taken ? NULL : &genome->contigs[i]);
    }
    return contig_of;
}

static bool has_place(const trnd_gene_t *gene)
{
    return gene->start > 0 && gene->strand != 0;
}

/* Sets contigs[i] to the contig that the annotation means by its i-th name, or to NULL. */
static void match_contigs(const trnd_genome_t *genome, const trnd_names_t *names,
                          const trnd_contig_t **contigs, trnd_report_t *report)
{
    g_autoptr(GHashTable) by_bare_name = index_bare_names(genome);
    bool told = false;
    for (uint32_t i = 0; i < names->count; i++) {
        const char *name = trnd_names_text(names, i);
        contigs[i] = bsearch(&(trnd_contig_t){.name = name}, genome->contigs, genome->contig_count,
                             sizeof(trnd_contig_t), compare_contigs);
        if (contigs[i] != NULL) {
            continue;
        }
        g_autofree char *bare = bare_name(name);
        const bool only = names->count == 1 && genome->contig_count == 1;
        contigs[i] = only ? genome->contigs : g_hash_table_lookup(by_bare_name, bare);
        if (contigs[i] != NULL && name[0] != '\0' && !told) {
            trnd_report_note(report, "The annotation's contig %s was taken as the genome's %s.",
                             name, contigs[i]->name);
            told = true;
        }
    }
}

/* A gene across the origin of a circle ends past the contig's end, or before its own start. */
static int place_gene(const trnd_gene_t *gene, const trnd_contig_t *contig, trnd_place_t *start,
                      trnd_error_t *error)
{
    if (gene->start > contig->length || (gene->end > contig->length && !contig->circular)) {
        return TRND_FAIL_FIELD(error, "genome",
                               "the genome does not fit the annotation: gene %s reaches base "
                               "%" PRId64 ", but contig %s has only %" PRId64
                               "; use the two files of one assembly",
                               gene->id, MAX(gene->start, gene->end), contig->name, contig->length);
    }
    const int64_t first = gene->strand > 0 ? gene->start : MAX(gene->end, 1);
    *start = (trnd_place_t){contig, (first - 1) % contig->length, gene->strand};
    return TRND_OK;
}

static int place_genes(trnd_genome_t *genome, const trnd_names_t *names,
                       const trnd_contig_t *const *contigs, trnd_report_t *report,
                       trnd_error_t *error)
{
    const trnd_study_t *study = genome->study;
    const char *absent = NULL;
    size_t placed = 0;
    size_t lost = 0;
    int ret = TRND_OK;
    for (size_t g = 0; g < study->gene_count && ret == TRND_OK; g++) {
        const trnd_gene_t *gene = &study->genes[g];
        if (!has_place(gene)) {
            continue;
        }
        const trnd_contig_t *contig = contigs[trnd_names_find(names, gene->contig)];
        if (contig != NULL) {
            ret = place_gene(gene, contig, &genome->starts[g], error);
            placed++;
        } else if (lost++ == 0) {
            absent = gene->contig;
        }
    }
    if (lost > 0 && placed == 0) {
        return TRND_FAIL_FIELD(error, "genome",
                               "the genome has none of the annotation's contigs: the annotation "
                               "has names such as \"%s\", and the genome such as \"%s\"",
                               absent, genome->contigs[0].name);
    }
    if (lost > 0) {
        trnd_report_warning(report,
                            "%zu genes lie on contigs that the genome lacks, such as \"%s\", and "
                            "have no promoter.",
                            lost, absent);
    }
    return ret;
}

static bool is_stop_codon(const trnd_place_t *place, int64_t offset)
{
    if (trnd_place_base(place, offset) != trnd_base_of('T')) {
        return false;
    }
    const char second = trnd_base_letter(trnd_place_base(place, offset + 1));
    const char third = trnd_base_letter(trnd_place_base(place, offset + 2));
    return (second == 'A' && (third == 'A' || third == 'G')) || (second == 'G' && third == 'A');
}

/* How many of the `length` bases from `place` on lie in long open reading frames that are in step
 * with it. */
static int64_t bases_in_long_frames(const trnd_place_t *place, int64_t length)
{
    int64_t bases = 0;
    int64_t opened = 0;
    for (int64_t at = 0; at + 3 <= length; at += 3) {
        if (is_stop_codon(place, at) || trnd_place_base(place, at) == TRND_NO_BASE) {
            bases += at - opened >= LONG_FRAME ? at - opened : 0;
            opened = at;
        }
    }
    return bases;
}

/* Only then must genes end in stop codons: elsewhere they have introns and untranslated ends. */
static bool is_densely_coding(const trnd_genome_t *genome)
{
    int64_t coding = 0;
    int64_t sampled = 0;
    for (size_t i = 0; i < genome->contig_count; i++) {
        const trnd_contig_t *contig = &genome->contigs[i];
        const int64_t length = MIN(contig->length, SAMPLED_BASES - sampled);
        for (int frame = 0; frame < 3; frame++) {
            coding += bases_in_long_frames(&(trnd_place_t){contig, frame, 1}, length);
            coding += bases_in_long_frames(&(trnd_place_t){contig, length - 1 - frame, -1}, length);
        }
        sampled += length;
    }
    return (double)coding > DENSELY_CODING * (double)sampled;
}

static int check_fit(const trnd_genome_t *genome, trnd_report_t *report, trnd_error_t *error)
{
    size_t checked = 0;
    size_t fitting = 0;
    for (size_t g = 0; g < genome->study->gene_count; g++) {
        const trnd_place_t *start = &genome->starts[g];
        const int64_t length = genome->study->genes[g].end - genome->study->genes[g].start + 1;
        if (start->contig != NULL && length >= SHORTEST_CHECKED_GENE && length % 3 == 0) {
            checked++;
            /* Some formats leave the stop codon out of the gene. */
            fitting += is_stop_codon(start, length - 3) || is_stop_codon(start, length);
        }
    }
    if (checked < FEWEST_CHECKED_GENES || (double)fitting >= GOOD_FIT * (double)checked) {
        return TRND_OK;
    }
    if ((double)fitting < LEAST_FIT * (double)checked && is_densely_coding(genome)) {
        return TRND_FAIL_FIELD(error, "genome",
                               "the genome does not fit the annotation: only %zu of %zu genes end "
                               "in a stop codon; use the two files of one strain and release",
                               fitting, checked);
    }
    trnd_report_warning(report,
                        "Only %zu of %zu genes end in a stop codon: check that the genome and the "
                        "annotation are of one assembly.",
                        fitting, checked);
    return TRND_OK;
}

int trnd_genome_init(trnd_genome_t *genome, const trnd_study_t *study, trnd_topology_t topology,
                     trnd_arena_t *arena, trnd_report_t *report, trnd_error_t *error)
{
    trnd_names_t names = {0};
    for (size_t g = 0; g < study->gene_count; g++) {
        if (has_place(&study->genes[g])) {
            trnd_names_add(&names, study->genes[g].contig);
        }
    }
    *genome = (trnd_genome_t){study, study->inputs.genome->table.row_count, NULL, NULL};
    genome->contigs = TRND_NEW(arena, trnd_contig_t, genome->contig_count);
    genome->starts = TRND_NEW(arena, trnd_place_t, study->gene_count);
    const trnd_contig_t **contigs = TRND_NEW(arena, const trnd_contig_t *, names.count);
    int ret = trnd_arena_check(arena, error);
    if (ret == TRND_OK && names.count == 0) {
        ret = TRND_FAIL_FIELD(error, "genes",
                              "a genome needs an annotation that gives each gene's position and "
                              "strand, such as the GFF3 file of its assembly");
    }
    if (ret == TRND_OK) {
        list_contigs(genome, topology);
        match_contigs(genome, &names, contigs, report);
        ret = place_genes(genome, &names, contigs, report, error);
    }
    if (ret == TRND_OK) {
        trnd_report_text(report, "promoters.topology",
                         genome->contigs[0].circular ? "circular" : "linear");
        ret = check_fit(genome, report, error);
    }
    trnd_names_free(&names);
    return ret;
}

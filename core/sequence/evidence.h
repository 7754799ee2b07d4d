/* What promoters say about each pair of a regulator and an operon: evidence for the ranker. */
#ifndef TRND_SEQUENCE_EVIDENCE_H
#define TRND_SEQUENCE_EVIDENCE_H

#include "core/sequence/crossfit.h"
#include "core/sequence/search.h"
#include "core/sequence/spectrum.h"

enum {
    TRND_PROMOTER_MATCH,         /* to the matrices found in the regulon's promoters */
    TRND_PROMOTER_TRUSTED_MATCH, /* the same, as far as those matrices are more than chance */
    TRND_PROMOTER_STRONG_MATCH,  /* grows faster, for the few clear sites */
    TRND_PROMOTER_WORDS,         /* likeness to the regulon's promoters, by short words */
    TRND_PROMOTER_TRUSTED_WORDS, /* the same, as far as those promoters are many */
    TRND_PROMOTER_AT_SHARE,      /* the same for every regulator */
    TRND_PROMOTER_SHARED,        /* with another of the regulator's targets */
    TRND_PROMOTER_FEATURES,
};

/* All that depends on the genome alone. Read-only once prepared, so threads may share it. */
typedef struct trnd_promoter_index trnd_promoter_index_t;

/* What the promoters say, given one network. A view: an arena owns the arrays. */
typedef struct {
    const trnd_promoter_index_t *index;
    trnd_network_t network;
    trnd_crossfit_t crossfit;
    trnd_likeness_t words;
} trnd_promoter_evidence_t;

/* Cuts out and indexes the promoters of a study that has a genome. `arena` owns the index. */
TRND_MUST_USE int trnd_promoter_index_new(const trnd_study_t *study, trnd_arena_t *arena,
                                          const trnd_promoter_index_t **index,
                                          trnd_report_t *report, trnd_context_t *context);

/* `network` is over the study's operons, and its links outlive the evidence. */
TRND_MUST_USE int trnd_promoter_evidence_init(trnd_promoter_evidence_t *evidence,
                                              const trnd_promoter_index_t *index,
                                              const trnd_network_t *network, trnd_arena_t *arena,
                                              trnd_context_t *context);

/* Fills TRND_PROMOTER_FEATURES rows, one after the other, with a value for each operon: 0 is
 * neutral, and the spread is about 1. A pair's value is the same, to the bit, whether or not the
 * network has that pair. */
void trnd_promoter_evidence_fill(const trnd_promoter_evidence_t *evidence, size_t regulator,
                                 float *rows);

/* Sets sites[i] to the best match to the regulator's matrix in the promoter of operons[i]. Its
 * strand is 0 if either is lacking. */
void trnd_promoter_evidence_sites(const trnd_promoter_evidence_t *evidence, size_t regulator,
                                  const uint32_t *operons, size_t count, trnd_site_t *sites);

/* Adds the regulator's matrix, if it has one, to a table with trnd_pattern_columns. */
void trnd_promoter_evidence_tabulate(const trnd_promoter_evidence_t *evidence, size_t regulator,
                                     const char *name, trnd_table_t *table);

#endif

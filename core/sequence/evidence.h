/* What promoters say about each pair of a regulator and an operon: evidence for the ranker. */
#ifndef TRND_SEQUENCE_EVIDENCE_H
#define TRND_SEQUENCE_EVIDENCE_H

#include "core/base/context.h"
#include "core/read/study.h"

enum {
    TRND_PROMOTER_FEATURES = 4,
    TRND_SITE_MOST_BASES = 48,
};

/* All that depends on the genome alone. Read-only once prepared, so threads may share it. */
typedef struct trnd_promoter_index trnd_promoter_index_t;

/* What the promoters say, given one network. A view: an arena owns the arrays. */
typedef struct {
    const trnd_network_t *network;
    /* Regulators by operons; higher speaks for a link. No value has seen whether its own pair is in
     * the network. It is 0 where the operon has no promoter or the regulator no target. */
    trnd_matrix_t features[TRND_PROMOTER_FEATURES];
    struct trnd_pattern *patterns; /* by regulator: the matrix found in its targets' promoters */
} trnd_promoter_evidence_t;

typedef struct {
    int64_t position; /* of its upstream end, from the operon's first base: -1 is just before it */
    int strand;       /* 1 if it reads in the operon's direction, else -1 */
    char sequence[TRND_SITE_MOST_BASES + 1]; /* as the matrix reads it */
    double score;                            /* in bits */
    double p;                                /* of so good a match at one place, by chance */
} trnd_site_t;

/* Cuts out and indexes the promoters of a study that has a genome. `arena` owns the index. */
TRND_MUST_USE int trnd_promoter_index_new(const trnd_study_t *study, trnd_arena_t *arena,
                                          const trnd_promoter_index_t **index,
                                          trnd_report_t *report, trnd_context_t *context);

/* `network` is over the study's operons, and outlives `evidence`. `earlier`, or NULL, is the
 * evidence for a similar network: it changes no result, but spares the work for every regulon that
 * the two share. */
TRND_MUST_USE int trnd_promoter_evidence_init(trnd_promoter_evidence_t *evidence,
                                              const trnd_promoter_index_t *index,
                                              const trnd_network_t *network,
                                              const trnd_promoter_evidence_t *earlier,
                                              trnd_arena_t *arena, trnd_context_t *context);

/* The best match to the regulator's matrix in the operon's promoter; false if either is lacking. */
bool trnd_promoter_evidence_site(const trnd_promoter_evidence_t *evidence,
                                 const trnd_promoter_index_t *index, size_t regulator,
                                 size_t operon, trnd_site_t *site);

/* The columns of a table of matrices, with a row for each position of each: what a logo needs. */
extern const trnd_column_t trnd_pattern_columns[];
extern const size_t trnd_pattern_column_count;

/* Adds the regulator's matrix, if it has one, to a table with those columns. */
void trnd_promoter_evidence_tabulate(const trnd_promoter_evidence_t *evidence, size_t regulator,
                                     const char *name, trnd_table_t *table);

#endif

/* The steps of trnd_study_match, and what they share. Private to core/read.
 *
 * A locus is a gene as all the inputs together know it, measured or not. Its names come in layers,
 * by source, and a look-up stops at the first layer that knows the name: the annotation outranks
 * what a network file says in passing. A layer is built from the layers before it alone, which is
 * why the order of a file's rows cannot matter. A name that fits two loci is never guessed at.
 */
#ifndef TRND_READ_MATCH_H
#define TRND_READ_MATCH_H

#include "core/read/match_aliases.h"
#include "core/read/study.h"

typedef enum {
    TRND_LAYER_ANNOTATION,
    TRND_LAYER_NETWORK, /* targets that the file names in two ways */
    TRND_LAYER_OPERONS, /* likewise */
    TRND_LAYER_REST,    /* the expression table's rows; without one, all remaining names */
    TRND_LAYERS,
} trnd_layer_t;

typedef struct {
    const char *id;
    const char *name;
    uint32_t annotation_row; /* or TRND_NONE */
    uint32_t gene;           /* of the study; TRND_NONE, or TRND_AMBIGUOUS if rival rows claim it */
} trnd_locus_t;

typedef struct trnd_match {
    trnd_input_t joined; /* the two networks, if there are two */
    GArray *loci;
    trnd_aliases_t layers[TRND_LAYERS];
    trnd_names_t ambiguous; /* names that were left unmatched for that reason */
    trnd_names_t strings;   /* those of the study that no input holds */

    uint32_t *gene_of_text; /* by index in the expression table's texts */
    uint32_t *rows;         /* of the expression table, gene by gene */
    size_t *first_row;      /* gene g has rows[first_row[g]] up to rows[first_row[g + 1]] */

    trnd_aliases_t regulators;
    trnd_aliases_t operons;
    trnd_aliases_t samples;

    /* For each column of the expression table. */
    uint32_t *sample_of_column;
    uint32_t *table_row_of_column; /* in the sample table, or TRND_NONE */
    uint32_t *batch_of_column;     /* NULL unless batches are centred */
    size_t batch_count;
} trnd_match_t;

/* match_loci.c */

void trnd_loci_init(trnd_match_t *match, const trnd_study_inputs_t *inputs);

static inline trnd_locus_t *trnd_locus(const trnd_match_t *match, uint32_t index)
{
    return &g_array_index(match->loci, trnd_locus_t, index);
}

/* Looks in the layers before `end`. The rank counts on from layer to layer. */
trnd_hit_t trnd_loci_find(const trnd_match_t *match, trnd_layer_t end, const char *text);

/* A new locus. Its strings must outlive the study. */
uint32_t trnd_loci_add(trnd_match_t *match, trnd_layer_t layer, const char *id, const char *name);

/* The locus that these two names of one gene stand for, which is new if they are unknown. */
uint32_t trnd_loci_learn(trnd_match_t *match, trnd_layer_t layer, const char *id, const char *name);

/* match_genes.c */

TRND_MUST_USE int trnd_match_genes(trnd_study_t *study, trnd_report_t *report, trnd_error_t *error);

/* The study's gene with this id or, failing that, this second name, which may be "". Otherwise
 * TRND_NONE or TRND_AMBIGUOUS. */
uint32_t trnd_match_gene(const trnd_study_t *study, const char *id, const char *name);

/* match_rows.c: sets the locus of each row of the expression table. */
TRND_MUST_USE int trnd_match_rows(trnd_study_t *study, uint32_t *locus_of_row, trnd_error_t *error);

/* The other steps, each in the file of its name. */

TRND_MUST_USE int trnd_match_regulators(trnd_study_t *study, trnd_error_t *error);
TRND_MUST_USE int trnd_match_links(trnd_study_t *study, trnd_report_t *report, trnd_error_t *error);
TRND_MUST_USE int trnd_match_operons(trnd_study_t *study, trnd_report_t *report,
                                     trnd_error_t *error);
TRND_MUST_USE int trnd_match_samples(trnd_study_t *study, trnd_report_t *report,
                                     trnd_error_t *error);

/* study.c */

/* Refuses the input `field`, whose `column` shares no name with `other`'s, and shows both. */
TRND_MUST_USE int trnd_match_refuse(const char *field, const char *what, const trnd_table_t *table,
                                    size_t column, const trnd_table_t *other, size_t other_column,
                                    const char *fix, trnd_error_t *error);

/* Reports a set of names in order under `key`, and their number under KEY_count. */
void trnd_match_report_names(trnd_report_t *report, const char *key, const trnd_names_t *names);

#endif

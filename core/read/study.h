/* A job's inputs joined into one organism: what every method works on.
 *
 * Genes and regulators are numbered in the order of their names, and operons in that of their
 * genes, so nothing computed from a study depends on the order of the rows in a file. Samples keep
 * the file's order.
 */
#ifndef TRND_READ_STUDY_H
#define TRND_READ_STUDY_H

#include "core/base/network.h"
#include "core/read/input.h"

/* No string here is NULL: what is unknown is "". */
typedef struct {
    const char *id;   /* as the expression table spells it */
    const char *name; /* a readable name; the id where there is none */
    const char *product;
    const char *contig;
    int64_t start; /* from 1; 0 if the place is unknown */
    int64_t end;
    int strand; /* 1, -1, or 0 if unknown */
} trnd_gene_t;

typedef struct {
    const char *name; /* as the network spells it */
    trnd_regulator_kind_t kind;
    const char *category;
    const char *conditions; /* a list */
    const uint32_t *genes;  /* those of the study's genes that code for it, in rising order */
    size_t gene_count;
    size_t listed_targets; /* in the file, before any filter and whether measured or not */
    size_t kept_targets;   /* of those, how many the filters on evidence and kind let through */
} trnd_regulator_t;

typedef struct {
    const char *name;
    const uint32_t *genes; /* in the order of transcription where places are known */
    size_t gene_count;     /* at least 1 */
} trnd_operon_t;

/* The inputs, any of which may be NULL, and how to combine them. They must outlive the study. */
typedef struct {
    const trnd_input_t *expression;
    const trnd_input_t *network;
    const trnd_input_t
        *more_links; /* a second network, which the study's `network` then includes */
    const trnd_input_t *operons;
    const trnd_input_t *genes;
    const trnd_input_t *regulators;
    const trnd_input_t *samples;
    const trnd_input_t *genome;
    trnd_evidence_t least_evidence; /* links with weaker evidence are left out */
    unsigned excluded_kinds;        /* a bit for each trnd_regulator_kind_t to leave out */
    const char *batch_column;       /* of the sample table: centre each batch; or NULL */
    const char *replicate_column;   /* of the sample table: average each group; or NULL */
} trnd_study_inputs_t;

/* Empty when zeroed; read-only, and so safe to share between threads, once it is loaded. */
typedef struct {
    trnd_study_inputs_t inputs;

    /* The measured genes, without the constant ones. With no expression: every gene that any input
     * names. */
    size_t gene_count;
    trnd_gene_t *genes;

    /* Every regulator that the network or the regulator table names, even if no link is left. */
    size_t regulator_count;
    trnd_regulator_t *regulators;

    /* Every gene is in exactly one operon: if the input gives it none, one of its own. */
    size_t operon_count;
    trnd_operon_t *operons;
    uint32_t *operon_of; /* by gene */

    size_t sample_count;
    const char **samples;

    trnd_network_t network;  /* the known links to the study's genes */
    trnd_table_t unmeasured; /* the others, to give the user: regulator, target, sign, reason */

    /* From trnd_study_load. A missing value stands at its gene's mean, where it adds nothing to
     * any covariance. */
    trnd_matrix_t expression; /* genes by samples, log2; read only, as it may be the input's */
    uint8_t *missing;         /* 1 or 0 for each value; NULL if none is missing */

    struct trnd_match *match;
    trnd_arena_t arena;
} trnd_study_t;

/* Joins the inputs by name and reports what matched. It is quick and needs no expression values, so
 * a job that cannot work is refused before it is queued. Free `study` whatever the outcome. */
TRND_MUST_USE int trnd_study_match(trnd_study_t *study, const trnd_study_inputs_t *inputs,
                                   trnd_report_t *report, trnd_error_t *error);

/* Fills in the expression: probes averaged, batches centred, replicates averaged. */
TRND_MUST_USE int trnd_study_load(trnd_study_t *study, trnd_report_t *report, trnd_error_t *error);

void trnd_study_free(trnd_study_t *study);

/* Look-ups of a name that a user typed, in any spelling that matching accepts. Each gives TRND_NONE
 * if nothing has that name, or if several things have. An operon is also found by its genes. */
uint32_t trnd_study_find_gene(const trnd_study_t *study, const char *name);
uint32_t trnd_study_find_regulator(const trnd_study_t *study, const char *name);
uint32_t trnd_study_find_operon(const trnd_study_t *study, const char *name);
uint32_t trnd_study_find_sample(const trnd_study_t *study, const char *name);

/* Sets labels[sample] to each sample's cell in a column of the sample table, or to "" if the table
 * lacks the sample. An error blames the parameter `field`. */
TRND_MUST_USE int trnd_study_sample_labels(const trnd_study_t *study, const char *column,
                                           const char *field, const char **labels,
                                           trnd_error_t *error);

/* A second network, such as a later release, over the study's regulators and genes. */
TRND_MUST_USE int trnd_study_match_network(const trnd_study_t *study, const trnd_input_t *input,
                                           trnd_arena_t *arena, trnd_network_t *network,
                                           trnd_error_t *error);

/* The mean expression of each operon's genes, operons by samples. Only read it: it may be the
 * study's own expression. Check the arena before use. */
trnd_matrix_t trnd_study_operon_means(const trnd_study_t *study, trnd_arena_t *arena);

/* The operon that codes for a regulator, or for its first subunit; or TRND_NONE. */
static inline uint32_t trnd_regulator_operon(const trnd_study_t *study, size_t regulator)
{
    const trnd_regulator_t *named = &study->regulators[regulator];
    return named->gene_count > 0 ? study->operon_of[named->genes[0]] : TRND_NONE;
}

/* Why a regulator has no link in the study's network, in words for the user; NULL if it has one. */
const char *trnd_study_why_unlinked(const trnd_study_t *study, size_t regulator);

#endif

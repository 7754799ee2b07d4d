/* A made-up bacterium with a planted network, for demonstrations, tests and benchmarks. */
#ifndef TRND_SIMULATE_ORGANISM_H
#define TRND_SIMULATE_ORGANISM_H

#include "core/base/table.h"

typedef struct {
    size_t genes;
    size_t samples;
    size_t regulators; /* at most a third of the genes */
    size_t changed;    /* regulators whose activity differs between the two conditions */
    double density;    /* the mean number of regulators of an operon */
    double known;      /* the share of the regulator-operon pairs that is known */
    uint64_t seed;
} trnd_organism_plan_t;

enum {
    TRND_ORGANISM_EXPRESSION,
    TRND_ORGANISM_NETWORK, /* the known part */
    TRND_ORGANISM_TRUTH,   /* the whole network */
    TRND_ORGANISM_OPERONS,
    TRND_ORGANISM_GENES,
    TRND_ORGANISM_REGULATORS,
    TRND_ORGANISM_SAMPLES,
    TRND_ORGANISM_ACTIVITIES, /* the true ones */
    TRND_ORGANISM_TABLES,
};

extern const char *const trnd_organism_table_names[TRND_ORGANISM_TABLES];

typedef struct {
    trnd_table_t tables[TRND_ORGANISM_TABLES];
    GString *fasta;
} trnd_organism_t;

/* Free `organism` whatever the outcome. */
TRND_MUST_USE int trnd_organism_init(trnd_organism_t *organism, const trnd_organism_plan_t *plan,
                                     trnd_error_t *error);

void trnd_organism_free(trnd_organism_t *organism);

#endif

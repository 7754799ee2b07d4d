/* The hidden truth of a simulated organism, from which its tables are drawn. Private to this
 * folder. Each step has a random stream of its own, so that asking for more samples leaves the
 * genome and the network as they were. */
#ifndef TRND_SIMULATE_WORLD_H
#define TRND_SIMULATE_WORLD_H

#include "core/base/matrix.h"
#include "core/base/network.h"
#include "core/base/random.h"
#include "core/simulate/organism.h"

enum {
    TRND_WORLD_LAYOUT,
    TRND_WORLD_WIRING,
    TRND_WORLD_KNOWLEDGE,
    TRND_WORLD_ACTIVITY,
    TRND_WORLD_EXPRESSION,
    TRND_WORLD_SEQUENCE,
};

typedef struct {
    char name[8];
    int64_t start;
    int64_t end;
} trnd_world_gene_t;

typedef struct {
    uint32_t first_gene; /* the others follow it, in the order of transcription */
    uint32_t gene_count;
    int strand;
    uint32_t regulator; /* that its first gene codes for, or TRND_NONE */
} trnd_world_operon_t;

typedef struct {
    trnd_organism_plan_t plan;
    trnd_world_gene_t *genes;
    trnd_world_operon_t *operons;
    size_t operon_count;
    uint32_t *home; /* each regulator's own operon; regulator 0 has the largest regulon */
    int64_t genome_length;
    trnd_network_t network; /* from regulators to operons */
    gsl_rng *random;
    trnd_arena_t arena;
} trnd_world_t;

/* Lays out the genes and wires the network. Free the world's arena whatever the outcome. */
TRND_MUST_USE int trnd_world_init(trnd_world_t *world, const trnd_organism_plan_t *plan,
                                  trnd_error_t *error);

static inline const char *trnd_world_regulator(const trnd_world_t *world, size_t regulator)
{
    return world->genes[world->operons[world->home[regulator]].first_gene].name;
}

/* Whether the two conditions differ in this regulator's activity. */
bool trnd_world_changes(const trnd_world_t *world, size_t regulator);

/* Fills the tables of samples, activities and expression. */
TRND_MUST_USE int trnd_world_express(trnd_world_t *world, trnd_organism_t *organism,
                                     trnd_error_t *error);

/* A random genome with binding sites in most of the regulated promoters, as FASTA. */
GString *trnd_world_sequence(trnd_world_t *world);

#endif

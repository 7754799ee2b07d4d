/* Each regulator binds as a dimer: its site is a word, a spacer, and the word's reverse complement,
 * so it reads the same on both strands. Planted copies are imperfect, and some targets lack one. */
#include <gsl/gsl_randist.h>
#include <string.h>

#include "core/simulate/world.h"

enum {
    CODON = 3,
    HALF_SITE = 6,
    LONGEST_SPACER = 6,
    NEAREST_SITE = 30, /* bases before the first codon */
    SITE_RANGE = 170,
    FASTA_WIDTH = 80,
};

static const double SITE_CHANCE = 0.75;
static const double MUTATION_CHANCE = 0.12;

/* A base's complement is at 3 less its index. */
static const char BASES[] = "ACGT";

static void plant_sites(const trnd_world_t *world, size_t regulator, char *bases)
{
    gsl_rng *random = world->random;
    size_t word[HALF_SITE];
    for (size_t i = 0; i < HALF_SITE; i++) {
        word[i] = gsl_rng_uniform_int(random, 4);
    }
    const int64_t length = 2 * HALF_SITE + (int64_t)gsl_rng_uniform_int(random, LONGEST_SPACER + 1);

    for (size_t link = 0; link < trnd_regulon_size(&world->network, regulator); link++) {
        const trnd_world_operon_t *operon =
            &world->operons[trnd_regulon(&world->network, regulator)[link].target];
        const trnd_world_gene_t *first = &world->genes[operon->first_gene];
        const int64_t distance = NEAREST_SITE + (int64_t)gsl_rng_uniform_int(random, SITE_RANGE);
        char *site =
            bases + (operon->strand > 0 ? first->start - distance - length : first->end + distance);
        const double keep = gsl_ran_bernoulli(random, SITE_CHANCE) ? 1 - MUTATION_CHANCE : 0;
        for (int64_t i = 0; i < HALF_SITE; i++) {
            if (gsl_ran_bernoulli(random, keep)) {
                site[i] = BASES[word[i]];
            }
            if (gsl_ran_bernoulli(random, keep)) {
                site[length - 1 - i] = BASES[3 - word[i]];
            }
        }
    }
}

static void mark_genes(const trnd_world_t *world, const trnd_world_operon_t *operon, char *bases)
{
    for (uint32_t i = 0; i < operon->gene_count; i++) {
        const trnd_world_gene_t *gene = &world->genes[operon->first_gene + i];
        memcpy(bases + gene->start - 1, operon->strand > 0 ? "ATG" : "TTA", CODON);
        memcpy(bases + gene->end - CODON, operon->strand > 0 ? "TAA" : "CAT", CODON);
    }
}

GString *trnd_world_sequence(trnd_world_t *world)
{
    const size_t length = (size_t)world->genome_length;
    char *bases = g_malloc(length);
    trnd_random_restart(world->random, world->plan.seed, TRND_WORLD_SEQUENCE);
    for (size_t i = 0; i < length; i++) {
        bases[i] = BASES[gsl_rng_get(world->random) % 4];
    }
    for (size_t operon = 0; operon < world->operon_count; operon++) {
        mark_genes(world, &world->operons[operon], bases);
    }
    /* The small regulons come last, so that the large ones do not overwrite their few sites. */
    for (size_t regulator = 0; regulator < world->plan.regulators; regulator++) {
        plant_sites(world, regulator, bases);
    }

    GString *fasta = g_string_new(">chromosome simulated\n");
    for (size_t start = 0; start < length; start += FASTA_WIDTH) {
        g_string_append_len(fasta, bases + start, (gssize)MIN(FASTA_WIDTH, length - start));
        g_string_append_c(fasta, '\n');
    }
    g_free(bases);
    return fasta;
}

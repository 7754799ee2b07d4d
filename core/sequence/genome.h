/* A genome joined to the places of a study's genes. */
#ifndef TRND_SEQUENCE_GENOME_H
#define TRND_SEQUENCE_GENOME_H

#include "core/read/study.h"
#include "core/sequence/bases.h"

typedef enum {
    TRND_TOPOLOGY_AUTO, /* a few contigs are whole, circular replicons; many are a draft's pieces */
    TRND_TOPOLOGY_CIRCULAR,
    TRND_TOPOLOGY_LINEAR,
} trnd_topology_t;

/* In the order of the enumeration, and ending with NULL. */
extern const char *const trnd_topology_names[];

typedef struct {
    const char *name; /* as the genome spells it */
    const char *letters;
    int64_t length;
    bool circular;
} trnd_contig_t;

/* A base, and a direction to read in. */
typedef struct {
    const trnd_contig_t *contig; /* NULL if the place is unknown */
    int64_t at;                  /* from 0 */
    int strand;                  /* 1 or -1 */
} trnd_place_t;

/* A view: an arena and the study's inputs own the arrays. */
typedef struct {
    const trnd_study_t *study;
    size_t contig_count;
    trnd_contig_t *contigs; /* in the order of their names */
    trnd_place_t *starts;   /* by gene: its first base */
} trnd_genome_t;

/* Finds each gene's contig, and refuses a genome that the annotation was not made for. */
TRND_MUST_USE int trnd_genome_init(trnd_genome_t *genome, const trnd_study_t *study,
                                   trnd_topology_t topology, trnd_arena_t *arena,
                                   trnd_report_t *report, trnd_error_t *error);

/* Where on the contig, from 0, lies the base `offset` steps on from `place`; -1 if past its end. */
static inline int64_t trnd_place_step(const trnd_place_t *place, int64_t offset)
{
    const int64_t length = place->contig->length;
    const int64_t at = place->at + place->strand * offset;
    if (at >= 0 && at < length) {
        return at;
    }
    return place->contig->circular ? (at % length + length) % length : -1;
}

/* That base, as read in the place's direction. */
static inline uint8_t trnd_place_base(const trnd_place_t *place, int64_t offset)
{
    const int64_t at = trnd_place_step(place, offset);
    const uint8_t base = at < 0 ? TRND_NO_BASE : trnd_base_of(place->contig->letters[at]);
    return place->strand > 0 ? base : trnd_base_complement(base);
}

#endif

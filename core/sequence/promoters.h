/* The sequence around the start of each operon, read in its direction. */
#ifndef TRND_SEQUENCE_PROMOTERS_H
#define TRND_SEQUENCE_PROMOTERS_H

#include "core/base/context.h"
#include "core/sequence/genome.h"

enum {
    TRND_PROMOTERS_PER_TASK = 128 /* of a parallel loop */
};

/* A view: an arena owns the arrays. */
typedef struct {
    size_t count;
    const trnd_place_t *starts;
    size_t upstream; /* of a promoter's bases, how many come before its start */
    size_t length;
    uint8_t *bases;                /* a row for each; all TRND_NO_BASE if its start is unknown */
    double background[TRND_BASES]; /* each base's share of them all, over both strands */
} trnd_promoters_t;

/* The gene of an operon that is transcribed first; TRND_NONE if none has a place. */
uint32_t trnd_operon_leader(const trnd_genome_t *genome, size_t operon);

/* Sets starts[operon], for each operon of `study`, to where its transcription most likely begins.
 * The genome's own study may have more genes, such as unmeasured ones that lead an operon. If no
 * operons were given, a gene close behind another on the same strand shares its start. */
TRND_MUST_USE int trnd_operon_starts(const trnd_genome_t *genome, const trnd_study_t *study,
                                     trnd_place_t *starts, trnd_error_t *error);

/* Cuts `upstream` bases before each of `starts`, which outlive the promoters, and `downstream` from
 * there on. */
TRND_MUST_USE int trnd_promoters_init(trnd_promoters_t *promoters, const trnd_place_t *starts,
                                      size_t count, size_t upstream, size_t downstream,
                                      trnd_arena_t *arena, trnd_context_t *context);

static inline const uint8_t *trnd_promoter_bases(const trnd_promoters_t *promoters, size_t promoter)
{
    return promoters->bases + promoter * promoters->length;
}

#endif

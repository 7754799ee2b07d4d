/* A study, prepared for the features of any candidate motif. Training and scanning share it, so a
 * model is asked exactly as it was taught. */
#ifndef TRND_MOTIF_SOURCES_H
#define TRND_MOTIF_SOURCES_H

#include "core/measure/apmi.h"
#include "core/measure/pair.h"
#include "core/motif/regulon.h"

/* Regulators, and the operons of a study that they control. A view. */
typedef struct {
    trnd_network_t network;
    const uint32_t *operon_of; /* by regulator: that of its own gene, or TRND_NONE */
} trnd_cast_t;

/* A view: an arena owns the arrays. Read-only once made. */
typedef struct {
    const trnd_cast_t *cast;
    unsigned wanted; /* a bit for each trnd_source_t that is prepared */
    trnd_matrix_t means;
    trnd_apmi_rows_t information; /* of all operons, as their numbers break its ties */
    trnd_regulons_t regulons;
} trnd_sources_t;

/* `study` is loaded, and `cast` outlives the result. */
TRND_MUST_USE int trnd_sources_init(trnd_sources_t *sources, const trnd_study_t *study,
                                    const trnd_cast_t *cast, unsigned wanted, trnd_arena_t *arena,
                                    trnd_context_t *context);

/* The bytes that it needs at its peak. The study need only be matched. */
size_t trnd_sources_memory(const trnd_study_t *study, unsigned wanted);

static inline bool trnd_sources_have(const trnd_sources_t *sources, size_t source)
{
    return sources->wanted >> source & 1;
}

/* Makes `measures`: for each that is wanted, a value for each pair of operons; NULL for the rest.
 * A whole block may be read from any pair on. Pairs are taken `slice` at a time, and only a slice's
 * operons are prepared at once. */
TRND_MUST_USE int trnd_sources_measure(const trnd_sources_t *sources, const trnd_pair_t *pairs,
                                       size_t count, size_t slice, trnd_arena_t *arena,
                                       float *measures[TRND_MEASURES], trnd_context_t *context);

/* Whether regulator `a` comes before `b` among a motif's nodes: see trnd_edge. */
bool trnd_cast_precedes(const trnd_cast_t *cast, uint32_t a, uint32_t b);

/* A candidate, over a cast's regulators and operons in any order, and the operons whose links its
 * evidence must not see. */
typedef struct {
    trnd_motif_t motif;
    uint32_t hidden[2]; /* or TRND_NONE */
} trnd_question_t;

/* Makes `*blocks`: the sources of all the questions, TRND_BLOCK at a time. */
TRND_MUST_USE int trnd_sources_gather(const trnd_sources_t *sources, trnd_motif_kind_t kind,
                                      const trnd_question_t *questions, size_t count,
                                      trnd_arena_t *arena, trnd_block_t **blocks,
                                      trnd_context_t *context);

#endif

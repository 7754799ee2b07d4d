/* Which operons are neighbours on the genome. */
#ifndef TRND_INFER_RANKER_LAYOUT_H
#define TRND_INFER_RANKER_LAYOUT_H

#include "core/read/study.h"

/* A view: an arena owns the arrays. */
typedef struct {
    bool guessed; /* no gene's place is known, so the order is that of their ids */
    size_t count;
    uint32_t *in_order;  /* the operons */
    uint32_t *place_of;  /* by operon: its index in that order */
    uint32_t *contig_of; /* by operon; one whose place is unknown has a contig to itself */
    uint32_t *facing; /* by operon: the one whose promoter is back to back with it, or TRND_NONE */
} trnd_layout_t;

TRND_MUST_USE int trnd_layout_init(trnd_layout_t *layout, const trnd_study_t *study,
                                   trnd_arena_t *arena, trnd_error_t *error);

/* The operon that is `steps` further along the same contig, or TRND_NONE. */
static inline uint32_t trnd_layout_step(const trnd_layout_t *layout, uint32_t operon, int steps)
{
    const int64_t place = (int64_t)layout->place_of[operon] + steps;
    if (place < 0 || place >= (int64_t)layout->count) {
        return TRND_NONE;
    }
    const uint32_t other = layout->in_order[place];
    return layout->contig_of[other] == layout->contig_of[operon] ? other : TRND_NONE;
}

#endif

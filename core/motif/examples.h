/* What a classifier learns from: a network's motifs, and for each a false one with the same
 * regulators and other targets, dealt into folds. */
#ifndef TRND_MOTIF_EXAMPLES_H
#define TRND_MOTIF_EXAMPLES_H

#include "core/motif/sources.h"

enum {
    TRND_FOLDS = 10,
    TRND_FEWEST_MOTIFS = 10, /* and as many targets among them */
};

typedef enum {
    TRND_FOLDS_BY_TARGET,
    TRND_FOLDS_AT_RANDOM,
} trnd_folding_t;

/* "target" and "random", ending with NULL. */
extern const char *const trnd_folding_names[];

/* The motifs to draw on. A view: an arena owns the arrays. */
typedef struct {
    trnd_motif_kind_t kind;
    trnd_graph_t graph;
    trnd_cast_t cast;     /* its regulators are the graph's */
    uint64_t motif_count; /* in the graph */
    size_t count;         /* of those, in the pool: all, or an even sample */
    trnd_motif_t *motifs; /* over the cast */
    size_t target_count;  /* among them */
    bool *is_target;      /* by operon */
} trnd_pool_t;

/* Takes enough motifs for rounds of `most`; `only_operons` is as for trnd_graph_init. Refuses a
 * network with too few. The study need only be matched. */
TRND_MUST_USE int trnd_pool_init(trnd_pool_t *pool, const trnd_study_t *study,
                                 trnd_motif_kind_t kind, bool only_operons, size_t most,
                                 trnd_arena_t *arena, trnd_context_t *context);

typedef struct {
    bool is_motif;
    uint8_t folds[2]; /* of its two targets; equal, if it has one or the folds are random */
} trnd_label_t;

/* Rounds of examples, one after the other. A view. */
typedef struct {
    size_t count;
    trnd_question_t *questions; /* a false one hides the targets of the motif that it came from */
    trnd_label_t *labels;
    size_t twinless; /* motifs that were left out, as no target could replace theirs */
} trnd_examples_t;

/* Whether most of the motifs that were drawn had to be left out. */
static inline bool trnd_examples_lack_twins(const trnd_examples_t *examples)
{
    return examples->twinless > examples->count / 2;
}

/* Says why nothing is left to train on. */
TRND_MUST_USE int trnd_examples_refuse(const trnd_examples_t *examples, trnd_error_t *error);

/* Adds a round of at most `most` motifs, each followed by its false twin; `examples` has room. */
TRND_MUST_USE int trnd_examples_draw(trnd_examples_t *examples, const trnd_pool_t *pool,
                                     trnd_folding_t folding, size_t most, gsl_rng *random,
                                     trnd_error_t *error);

typedef enum {
    TRND_ROLE_TRAIN,
    TRND_ROLE_STOP,
    TRND_ROLE_TEST,
    TRND_ROLE_NONE,
} trnd_role_t;

/* An example's part while one fold is tested and another stops the training; `test` may be
 * TRND_FOLDS, for none. A bi-fan with only one target in the test fold has no part, so what is
 * tested shares no target with anything that the classifier has seen. */
trnd_role_t trnd_example_role(const trnd_label_t *label, size_t test, size_t stop);

#endif

/* Methods of reconstruction, tried on links that they were not given. */
#ifndef TRND_INFER_EVALUATE_H
#define TRND_INFER_EVALUATE_H

#include "core/infer/accuracy.h"
#include "core/infer/gtrnetwork.h"

/* Methods go by number: the variants of GTRNetwork, then these. */
enum {
    TRND_METHOD_LEARNED = TRND_GTR_METHODS,
    TRND_METHOD_CHANCE,       /* the first baseline: all pairs tie */
    TRND_METHOD_REGULON_SIZE, /* a pair's score is its regulator's number of known targets */
    TRND_METHOD_OPERON_MATES, /* 1 if the gene's operon holds a known target, else 0 */
    TRND_METHODS,
};

#define TRND_METHOD_NAMES TRND_GTR_METHOD_NAMES, "learned", "chance", "regulon-size", "operon-mates"

typedef struct {
    const trnd_study_t *study;
    bool methods[TRND_METHODS]; /* which to try */
    bool whole_operons;
    uint64_t seed;

    /* A trial is one repeat of one share: they are numbered share * repeats + repeat. */
    const double *shares;
    size_t share_count;
    size_t repeats;
    const trnd_network_t *truth; /* if not NULL, each trial hides what this adds to the network */
} trnd_evaluation_t;

typedef struct {
    trnd_accuracy_t of[TRND_METHODS];
} trnd_trial_t;

static inline size_t trnd_evaluation_trials(const trnd_evaluation_t *evaluation)
{
    return evaluation->share_count * evaluation->repeats;
}

/* What a trial hides depends on the seed, its share and its repeat, and not on the other trials. */
TRND_MUST_USE int trnd_evaluation_holdout(const trnd_evaluation_t *evaluation, size_t trial,
                                          trnd_arena_t *arena, trnd_holdout_t *holdout,
                                          trnd_error_t *error);

/* Runs the trials from `first` up to `end`, into trials[0] and on. The study is loaded. */
TRND_MUST_USE int trnd_evaluation_run(const trnd_evaluation_t *evaluation, size_t first, size_t end,
                                      trnd_trial_t *trials, trnd_context_t *context);

/* The bytes that a run needs at its peak. The study need only be matched. */
size_t trnd_evaluation_memory(const trnd_evaluation_t *evaluation, size_t threads);

#endif

/* The inside of a ranker: what it knows before it is shown a network. */
#ifndef TRND_INFER_RANKER_PREPARED_H
#define TRND_INFER_RANKER_PREPARED_H

#include "core/infer/ranker.h"
#include "core/infer/ranker/layout.h"
#include "core/infer/smoother.h"
#include "core/sequence/evidence.h"

struct trnd_ranker {
    const trnd_study_t *study; /* with guessed operons, if it was given none */
    trnd_matrix_t means;       /* operons by samples */
    trnd_smoothers_t smoothers;
    trnd_layout_t layout;
    const trnd_promoter_index_t *promoters; /* NULL without a genome */
    trnd_network_t coding;                  /* from each regulator to the operons of its genes */
    trnd_matrix_t own_likeness;             /* regulators by operons: summed over those */
    float *log_lengths;                     /* by operon: the log of its number of genes */
    float *cohesion; /* by gene: its correlation with the rest of its operon */
};

#endif

#ifndef TRND_INFER_OWN_GENES_H
#define TRND_INFER_OWN_GENES_H

#include "core/read/study.h"

/* Makes the network that links each regulator to the genes that code for it. */
TRND_MUST_USE int trnd_own_genes(const trnd_study_t *study, trnd_arena_t *arena,
                                 trnd_network_t *network, trnd_error_t *error);

#endif

/* Context likelihood of relatedness (Faith and others 2007): how far a score stands out from the
 * others of its row and of its column. */
#ifndef TRND_MEASURE_CLR_H
#define TRND_MEASURE_CLR_H

#include "core/base/context.h"
#include "core/base/matrix.h"

/* Replaces each score by sqrt(max(z_row, 0)^2 + max(z_column, 0)^2). A row or column whose scores
 * are all equal adds nothing. */
TRND_MUST_USE int trnd_clr(trnd_matrix_t *scores, trnd_context_t *context);

#endif

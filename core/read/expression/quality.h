/* What a user should know of an expression table before trusting it. */
#ifndef TRND_READ_QUALITY_H
#define TRND_READ_QUALITY_H

#include "core/read/input.h"

/* Reports missing values, samples that are identical, and samples unlike all others. */
TRND_MUST_USE int trnd_quality_report(trnd_input_t *input, trnd_error_t *error);

#endif

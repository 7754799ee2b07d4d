/* From counts or linear values to logarithms that compare between samples. */
#ifndef TRND_READ_NORMALISE_H
#define TRND_READ_NORMALISE_H

#include "core/read/expression/scale.h"

/* Changes the input's values in place, and notes how. */
TRND_MUST_USE int trnd_normalise(trnd_scale_t scale, const trnd_reader_t *reader);

#endif

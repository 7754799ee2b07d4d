/* The plain twin of core/measure/apmi.h: the same partition, by sorting samples into cells. */
#ifndef TRND_TESTS_PLAIN_APMI_H
#define TRND_TESTS_PLAIN_APMI_H

#include <stdint.h>

#include "core/base/matrix.h"

/* As trnd_apmi_prepare twice, with the streams 0 and 1, and then trnd_apmi_matrix. */
void plain_apmi(const trnd_matrix_t *left, const trnd_matrix_t *right, uint64_t seed,
                trnd_matrix_t *information);

#endif

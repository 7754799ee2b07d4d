/* The products of a few long rows with each other, where training spends most of its time. */
#ifndef TRND_MOTIF_GRAM_H
#define TRND_MOTIF_GRAM_H

#include "core/base/cpu.h"
#include "core/base/matrix.h"

/* Fills the upper triangle of `products`, rows by rows; the rest is undefined. The columns are a
 * multiple of 16, and `rows` is from an arena. Every level gives the same bits. */
void trnd_gram(const trnd_matrix_t *rows, trnd_cpu_t level, float *products);

#endif

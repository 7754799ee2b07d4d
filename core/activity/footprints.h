/* Each regulator's footprint: the operons that should rise, and fall, when it becomes more active.
 *
 * Operons are the units because their genes are one measurement, not several. Where the study has
 * no operons, genes that follow each other by name and have the same regulators count as one.
 */
#ifndef TRND_ACTIVITY_FOOTPRINTS_H
#define TRND_ACTIVITY_FOOTPRINTS_H

#include "core/base/context.h"
#include "core/read/study.h"

enum {
    TRND_FOOTPRINT_TASK_ROWS = 64 /* of a square of doubles: they stay in the cache */
};

typedef struct {
    uint32_t row;        /* among the regulators that have a footprint; TRND_NONE if it has none */
    size_t targets;      /* that count for it */
    size_t operons;      /* that those lie in, if it has a footprint */
    int8_t assumed_sign; /* for its unsigned links, if it has too few others; else 0 */
} trnd_footprint_t;

/* One regulator's part in one operon. */
typedef struct {
    uint32_t row;
    float sign; /* the mean over the operon's genes, with 0 for one that is no target */
} trnd_term_t;

/* A view: an arena owns the arrays. */
typedef struct {
    const trnd_regulator_t *regulators; /* the study's */
    trnd_footprint_t *of;               /* by regulator */
    size_t row_count;
    uint32_t *regulator_of; /* by row, rising */

    size_t operon_count;
    uint32_t *operon_of; /* by gene; TRND_NONE if the gene takes no part */
    uint32_t *sizes;     /* by operon: its genes that take part, at least 1 */

    /* Operon o has terms[first[o]] up to terms[first[o + 1]], by rising row. Each operon's last
     * term is in row `row_count`, and stands for a shift that all genes share. */
    size_t *first;
    trnd_term_t *terms;

    /* From each row to itself, and to those whose footprints are nearly its own or its opposite. */
    trnd_network_t alike;
} trnd_footprints_t;

/* A regulator gets a footprint if at least `fewest_targets` count for it: those that are `usable`
 * (by gene) and have a known sign, or all usable ones if too few have. Its own genes never count.
 */
TRND_MUST_USE int trnd_footprints_init(trnd_footprints_t *footprints, const trnd_study_t *study,
                                       const bool *usable, size_t fewest_targets,
                                       trnd_arena_t *arena, trnd_context_t *context);

/* The sign with which a link counts for its regulator; 0 if it does not count. */
int trnd_footprints_sign(const trnd_footprints_t *footprints, const trnd_link_t *link);

/* The operon's first term whose row is at least `row`, or the end of its terms. */
const trnd_term_t *trnd_footprints_seek(const trnd_footprints_t *footprints, size_t operon,
                                        size_t row);

/* Fills `products`, a square of side row_count + 1, with the sums over operons of the products of
 * each two rows' signs, times the operon's weight. */
TRND_MUST_USE int trnd_footprints_products(const trnd_footprints_t *footprints,
                                           const double *weights, double *products,
                                           trnd_context_t *context);

#endif

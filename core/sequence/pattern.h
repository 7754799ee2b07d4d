/* What a binding site looks like: a weight matrix or a consensus, in one form.
 *
 * Each base at each position has a whole-number cost, which is 0 for the best. A match's cost is
 * their sum, so its distribution over random sequence, and with it every p-value, is exact.
 */
#ifndef TRND_SEQUENCE_PATTERN_H
#define TRND_SEQUENCE_PATTERN_H

#include "core/base/table.h"
#include "core/sequence/bases.h"

enum {
    TRND_SITE_MOST_BASES = 64
};

typedef struct trnd_pattern {
    size_t width; /* 0 if there is no pattern */
    float shares[TRND_SITE_MOST_BASES][TRND_BASES];
    uint8_t costs[TRND_SITE_MOST_BASES][TRND_BASES];
    double best_score; /* of a match that costs nothing */
    double step;       /* the score that a unit of cost takes away */
    double background[TRND_BASES];
    double support; /* of a matrix that was discovered (discover.h); else NAN */
} trnd_pattern_t;

/* Completes a matrix of which `width` and `shares`, none of them 0, are set. Its scores are log
 * odds in bits against `background`, which is the same on both strands. */
void trnd_pattern_weigh(trnd_pattern_t *pattern, const double *background);

/* Reads IUPAC codes. A mismatch costs 1, and a score is the number of positions that match. An
 * error blames the parameter `consensus`. */
TRND_MUST_USE int trnd_pattern_parse(trnd_pattern_t *pattern, const char *consensus,
                                     const double *background, trnd_error_t *error);

/* The pattern in IUPAC codes. */
void trnd_pattern_consensus(const trnd_pattern_t *pattern, char text[TRND_SITE_MOST_BASES + 1]);

/* Whether it matches both strands alike at every place. */
bool trnd_pattern_is_palindrome(const trnd_pattern_t *pattern);

/* Sets p[cost], for each cost up to `most`, to the chance that random bases cost no more. */
void trnd_pattern_p_values(const trnd_pattern_t *pattern, size_t most, double *p);

static inline double trnd_pattern_score(const trnd_pattern_t *pattern, size_t cost)
{
    return pattern->best_score - pattern->step * (double)cost;
}

/* The columns of a table of matrices, with a row for each position of each: what a logo needs. */
extern const trnd_column_t trnd_pattern_columns[];
extern const size_t trnd_pattern_column_count;

void trnd_pattern_tabulate(const trnd_pattern_t *pattern, const char *regulator,
                           trnd_table_t *table);

#endif

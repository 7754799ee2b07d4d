/* One matrix against every window of a promoter, in a few tens of nanoseconds. Scores are rounded
 * to a quarter of a bit: enough to learn from, while what users see comes from search.h. */
#ifndef TRND_SEQUENCE_SCANNER_H
#define TRND_SEQUENCE_SCANNER_H

#include "core/base/cpu.h"
#include "core/sequence/index.h"

enum {
    TRND_SCAN_PAIRS = TRND_WINDOW / 2,
};

/* A number for each base at each position of a window: counts, shares or log odds. */
typedef struct {
    float at[TRND_WINDOW][TRND_BASES];
} trnd_profile_t;

typedef struct {
    trnd_cpu_t level;
    size_t strands;  /* 1 for a palindrome, which reads the same on both */
    float best_odds; /* of a window that costs nothing */
    uint8_t pair_costs[2][TRND_SCAN_PAIRS][16];
    uint32_t quad_costs[TRND_SCAN_PAIRS / 2][256]; /* portable only: a strand in each half */
} trnd_scanner_t;

/* `bits` are log odds against the background. */
void trnd_scanner_init(trnd_scanner_t *scanner, const trnd_profile_t *bits, bool palindrome,
                       trnd_cpu_t level);

/* Sets matches[i] to how well promoter chosen[i] matches: the square root of the odds that it has a
 * site. */
void trnd_scanner_match(const trnd_scanner_t *scanner, const trnd_windows_t *promoters,
                        const uint32_t *chosen, size_t count, float *matches);

/* A promoter whose sites are to be counted. */
typedef struct {
    uint32_t promoter;
    float chance; /* that it has a site, before its sequence is seen */
    float weight; /* below 1 if it overlaps others */
} trnd_member_t;

/* Sets `counts` to the bases of the members' likely sites, each weighted by its posterior chance.
 * Returns the log likelihood of the members, in bits above the background. */
float trnd_scanner_count(const trnd_scanner_t *scanner, const trnd_windows_t *promoters,
                         const trnd_member_t *members, size_t count, trnd_profile_t *counts);

#endif

/* Finding a pattern's matches in promoters, on both strands. A match never holds an N. */
#ifndef TRND_SEQUENCE_SEARCH_H
#define TRND_SEQUENCE_SEARCH_H

#include "core/sequence/pattern.h"
#include "core/sequence/promoters.h"

enum {
    TRND_PROMOTER_MOST_BASES = 4000,
    TRND_MOST_MATCHES = 2000000,
};

typedef struct {
    uint32_t promoter;
    uint16_t offset; /* of its first base within the promoter */
    uint16_t cost;
    int8_t strand; /* 1 if it reads in the promoter's direction, else -1; 0 for no match */
} trnd_match_t;

/* A match as users see it. */
typedef struct {
    int64_t position; /* of its upstream end, from the operon's first base: -1 is just before it */
    int strand;       /* 1 if it reads in the operon's direction, else -1 */
    char sequence[TRND_SITE_MOST_BASES + 1]; /* as the pattern reads it */
    double score;
    double p; /* of so good a match at one place on one strand, by chance */
} trnd_site_t;

/* A view: an arena owns the arrays. */
typedef struct {
    size_t count;
    trnd_match_t *matches; /* cheapest first, then by promoter and offset */
    trnd_match_t *best;    /* for each promoter searched, however much it costs */
    size_t *places; /* likewise: its chances of a match: one on each strand of each place, but only
                       one for a palindrome */
    size_t all_places;
} trnd_search_t;

/* Finds all matches that cost less than `bound` in the `count` promoters that are `chosen`, in
 * rising order. Where both strands match at one place, as they do for a palindrome, only the better
 * is kept. */
TRND_MUST_USE int trnd_search_init(trnd_search_t *search, const trnd_pattern_t *pattern,
                                   size_t bound, const trnd_promoters_t *promoters,
                                   const uint32_t *chosen, size_t count, trnd_arena_t *arena,
                                   trnd_context_t *context);

/* The cheapest match in one promoter; of equals, the nearest to its end. */
trnd_match_t trnd_search_best(const trnd_pattern_t *pattern, const trnd_promoters_t *promoters,
                              size_t promoter);

/* `p` is from trnd_pattern_p_values. */
trnd_site_t trnd_match_describe(const trnd_match_t *match, const trnd_pattern_t *pattern,
                                const trnd_promoters_t *promoters, const double *p);

#endif

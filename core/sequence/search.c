/* A promoter is scored one position of the pattern at a time, at all places at once, which the
 * compiler turns into vector code. A first pass counts the matches, so that a search that is too
 * loose is refused before it takes any memory; a second visits only the promoters that have some.
 */
#include "core/sequence/search.h"

#include "core/base/cpu.h"

enum {
    NO_MATCH = 1 << 14 /* a bit above every cost */
};
_Static_assert(TRND_SITE_MOST_BASES *UINT8_MAX < NO_MATCH, "a cost must not reach that bit");

/* The cost at each place of one promoter; signed, since every processor has vectors to compare
 * those. */
typedef struct {
    size_t count;
    int16_t forward[TRND_PROMOTER_MOST_BASES];
    int16_t reverse[TRND_PROMOTER_MOST_BASES];
} places_t;

TRND_INLINE int16_t add_cost(int16_t sum, uint8_t base, uint8_t a, uint8_t c, uint8_t g, uint8_t t)
{
    const uint8_t cost = (uint8_t)((-(base == 0) & a) | (-(base == 1) & c) | (-(base == 2) & g) |
                                   (-(base == 3) & t));
    return (int16_t)((sum + cost) | (base == TRND_NO_BASE ? NO_MATCH : 0));
}

TRND_INLINE void score_places(const trnd_pattern_t *pattern, const uint8_t *restrict bases,
                              places_t *restrict places)
{
    const size_t count = places->count;
    for (size_t at = 0; at < count; at++) {
        places->forward[at] = places->reverse[at] = 0;
    }
    for (size_t i = 0; i < pattern->width; i++) {
        const uint8_t a = pattern->costs[i][0];
        const uint8_t c = pattern->costs[i][1];
        const uint8_t g = pattern->costs[i][2];
        const uint8_t t = pattern->costs[i][3];
        const size_t opposite = pattern->width - 1 - i;
        for (size_t at = 0; at < count; at++) {
            places->forward[at] = add_cost(places->forward[at], bases[at + i], a, c, g, t);
            places->reverse[at] = add_cost(places->reverse[at], bases[at + opposite], t, g, c, a);
        }
    }
}

TRND_AVX2 static void score_places_avx2(const trnd_pattern_t *pattern, const uint8_t *bases,
                                        places_t *places)
{
    score_places(pattern, bases, places);
}

static void score_promoter(const trnd_pattern_t *pattern, const trnd_promoters_t *promoters,
                           size_t promoter, trnd_cpu_t level, places_t *places)
{
    places->count = MAX(promoters->length + 1, pattern->width) - pattern->width;
    if (level >= TRND_CPU_AVX2) {
        score_places_avx2(pattern, trnd_promoter_bases(promoters, promoter), places);
    } else {
        score_places(pattern, trnd_promoter_bases(promoters, promoter), places);
    }
}

static int16_t cost_at(const places_t *places, size_t at)
{
    return MIN(places->forward[at], places->reverse[at]);
}

static trnd_match_t match_at(const places_t *places, size_t promoter, size_t at)
{
    const int8_t strand = places->forward[at] <= places->reverse[at] ? 1 : -1;
    return (trnd_match_t){(uint32_t)promoter, (uint16_t)at, (uint16_t)cost_at(places, at), strand};
}

/* Of equals, the last. Two plain reductions are vectorised, where one search would not be. */
static trnd_match_t best_match(const places_t *places, size_t promoter)
{
    int16_t least = NO_MATCH;
    for (size_t at = 0; at < places->count; at++) {
        least = MIN(least, cost_at(places, at));
    }
    int16_t last = 0;
    for (int16_t at = 0; at < (int16_t)places->count; at++) {
        const int16_t here = (int16_t)(-(cost_at(places, (size_t)at) == least) & at);
        last = MAX(last, here);
    }
    return least < NO_MATCH ? match_at(places, promoter, (size_t)last)
                            : (trnd_match_t){(uint32_t)promoter, .cost = NO_MATCH};
}

static size_t count_below(const places_t *places, int16_t bound)
{
    int16_t count = 0;
    for (size_t at = 0; at < places->count; at++) {
        count = (int16_t)(count + (cost_at(places, at) < bound));
    }
    return (size_t)count;
}

trnd_match_t trnd_search_best(const trnd_pattern_t *pattern, const trnd_promoters_t *promoters,
                              size_t promoter)
{
    places_t places;
    score_promoter(pattern, promoters, promoter, trnd_cpu_level(), &places);
    return best_match(&places, promoter);
}

typedef struct {
    const trnd_pattern_t *pattern;
    int16_t bound;
    const trnd_promoters_t *promoters;
    const uint32_t *chosen;
    size_t strands; /* that can match apart */
    trnd_cpu_t level;
    size_t *first; /* of each promoter's matches; during the first pass, the last one's count */
    trnd_match_t *listed; /* by promoter and offset */
    trnd_search_t *search;
} pass_t;

static int count_matches(void *shared, size_t first, size_t end, size_t worker,
                         trnd_context_t *context)
{
    (void)worker, (void)context;
    const pass_t *pass = shared;
    places_t places;
    for (size_t i = first; i < end; i++) {
        score_promoter(pass->pattern, pass->promoters, pass->chosen[i], pass->level, &places);
        pass->first[i + 1] = count_below(&places, pass->bound);
        pass->search->places[i] = pass->strands * count_below(&places, NO_MATCH);
        pass->search->best[i] = best_match(&places, pass->chosen[i]);
    }
    return TRND_OK;
}

static int list_matches(void *shared, size_t first, size_t end, size_t worker,
                        trnd_context_t *context)
{
    (void)worker, (void)context;
    const pass_t *pass = shared;
    places_t places;
    for (size_t i = first; i < end; i++) {
        if (pass->first[i] == pass->first[i + 1]) {
            continue;
        }
        score_promoter(pass->pattern, pass->promoters, pass->chosen[i], pass->level, &places);
        trnd_match_t *next = pass->listed + pass->first[i];
        for (size_t at = 0; at < places.count; at++) {
            if (cost_at(&places, at) < pass->bound) {
                *next++ = match_at(&places, pass->chosen[i], at);
            }
        }
    }
    return TRND_OK;
}

/* By counting, which keeps matches of one cost in their order. */
static void sort_by_cost(const trnd_match_t *listed, size_t count, size_t *starts, size_t bound,
                         trnd_match_t *sorted)
{
    for (size_t i = 0; i < count; i++) {
        starts[listed[i].cost + 1]++;
    }
    for (size_t cost = 0; cost < bound; cost++) {
        starts[cost + 1] += starts[cost];
    }
    for (size_t i = 0; i < count; i++) {
        sorted[starts[listed[i].cost]++] = listed[i];
    }
}

static int gather_matches(pass_t *pass, size_t count, trnd_arena_t *arena, trnd_context_t *context)
{
    trnd_search_t *search = pass->search;
    search->matches = TRND_NEW(arena, trnd_match_t, search->count);
    pass->listed = TRND_NEW(arena, trnd_match_t, search->count);
    size_t *starts = TRND_NEW(arena, size_t, (size_t)pass->bound + 1);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(count, TRND_PROMOTERS_PER_TASK, list_matches, pass, context);
    }
    if (ret == TRND_OK) {
        sort_by_cost(pass->listed, search->count, starts, (size_t)pass->bound, search->matches);
    }
    return ret;
}

int trnd_search_init(trnd_search_t *search, const trnd_pattern_t *pattern, size_t bound,
                     const trnd_promoters_t *promoters, const uint32_t *chosen, size_t count,
                     trnd_arena_t *arena, trnd_context_t *context)
{
    *search = (trnd_search_t){.best = TRND_NEW(arena, trnd_match_t, count)};
    search->places = TRND_NEW(arena, size_t, count);
    pass_t pass = {
        pattern,
        (int16_t)bound,
        promoters,
        chosen,
        .strands = trnd_pattern_is_palindrome(pattern) ? 1 : 2,
        .level = trnd_cpu_level(),
        .first = TRND_NEW(arena, size_t, count + 1),
        .search = search,
    };
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(count, TRND_PROMOTERS_PER_TASK, count_matches, &pass, context);
    }
    if (ret != TRND_OK) {
        return ret;
    }

    for (size_t i = 0; i < count; i++) {
        pass.first[i + 1] += pass.first[i];
        search->all_places += search->places[i];
    }
    search->count = pass.first[count];
    if (search->count > TRND_MOST_MATCHES) {
        return TRND_FAIL(&context->error, TRND_ERR_LIMIT,
                         "%zu sites match, and the limit is %d; allow fewer mismatches or a "
                         "smaller p",
                         search->count, TRND_MOST_MATCHES);
    }
    return gather_matches(&pass, count, arena, context);
}

trnd_site_t trnd_match_describe(const trnd_match_t *match, const trnd_pattern_t *pattern,
                                const trnd_promoters_t *promoters, const double *p)
{
    trnd_site_t site = {
        .position = (int64_t)match->offset - (int64_t)promoters->upstream,
        .strand = match->strand,
        .score = trnd_pattern_score(pattern, match->cost),
        .p = p[match->cost],
    };
    const uint8_t *bases = trnd_promoter_bases(promoters, match->promoter) + match->offset;
    for (size_t i = 0; i < pattern->width; i++) {
        site.sequence[i] = trnd_base_letter(
            match->strand > 0 ? bases[i] : trnd_base_complement(bases[pattern->width - 1 - i]));
    }
    return site;
}

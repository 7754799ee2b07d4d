/* Expectation-maximisation with at most one site in a promoter (Bailey and Elkan 1995), from a few
 * seeds of each shape. Candidates are compared by a lower bound on their marginal likelihood, which
 * is fair between shapes; after every few rounds the worse half is dropped.
 */
#include "core/sequence/discover.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const float SITE_CHANCE = 0.7F; /* curated targets include indirect ones */
static const float OWN_CHANCE = 0.25F;
/* The bound is looser for a matrix with twice the free positions. */
static const float ASYMMETRIC_BITS = 5;
static const float FINALISTS_BITS = 20;    /* a matrix further behind the best is dropped */
static const double LEAST_END_BITS = 0.15; /* of a position at either end of a pattern */

static const struct {
    size_t seeds;  /* of each shape */
    size_t rounds; /* between two halvings */
} efforts[] = {
    [TRND_EFFORT_QUICK] = {8, 1},
    [TRND_EFFORT_THOROUGH] = {64, 4},
};

enum {
    NARROWEST_PATTERN = 6,
};

struct trnd_finder {
    const trnd_discovery_t *discovery;
    trnd_effort_t effort;
    trnd_cpu_t level;
    trnd_seeds_t *seeds;
    uint32_t *members_at; /* by locus; zeros between calls */
    size_t member_count;
    trnd_member_t members[TRND_MOST_MEMBERS];
    trnd_profile_t *starts;
    trnd_candidate_t *candidates;
};

int trnd_discovery_init(trnd_discovery_t *discovery, const trnd_genome_t *genome,
                        const trnd_study_t *study, trnd_arena_t *arena, trnd_context_t *context)
{
    int ret = trnd_index_init(&discovery->index, genome, study, arena, context);
    if (ret == TRND_OK) {
        discovery->prior = trnd_shape_prior_new(arena, discovery->index.promoters.background);
        ret = trnd_dyad_rates_new(&discovery->index, arena, &discovery->rates, context);
    }
    return ret;
}

size_t trnd_discovery_memory(const trnd_study_t *study)
{
    const size_t bases = trnd_report_find_count(&study->inputs.genome->report, "bases");
    return bases + study->operon_count *
                       (TRND_INDEX_LENGTH + sizeof(trnd_windows_t) + TRND_WINDOWS * sizeof(float));
}

trnd_finder_t *trnd_finder_new(const trnd_discovery_t *discovery, trnd_effort_t effort,
                               trnd_arena_t *arena)
{
    trnd_finder_t *finder = TRND_NEW(arena, trnd_finder_t, 1);
    if (finder != NULL) {
        finder->discovery = discovery;
        finder->effort = effort;
        finder->level = trnd_cpu_level();
        finder->seeds = trnd_seeds_new(&discovery->index, discovery->rates, arena);
        finder->members_at = TRND_NEW(arena, uint32_t, discovery->index.promoters.count);
        finder->starts = TRND_NEW(arena, trnd_profile_t, efforts[effort].seeds);
        finder->candidates = TRND_NEW(arena, trnd_candidate_t, TRND_SHAPES * efforts[effort].seeds);
    }
    return finder;
}

/* Of a larger regulon than there is room for, it takes evenly spaced members. */
size_t trnd_finder_choose(trnd_finder_t *finder, const trnd_link_t *links, size_t count,
                          uint32_t own, trnd_folds_t hidden)
{
    const trnd_index_t *index = &finder->discovery->index;
    size_t shown = 0;
    for (size_t i = 0; i < count; i++) {
        shown += trnd_index_shows(index, links[i].target, hidden);
    }
    const size_t room = MIN(shown, TRND_MOST_MEMBERS - 1);
    size_t chosen = 0;
    for (size_t i = 0, passed = 0; i < count; i++) {
        const uint32_t target = links[i].target;
        if (trnd_index_shows(index, target, hidden) && ++passed * room > chosen * shown) {
            finder->members[chosen++] = (trnd_member_t){target, SITE_CHANCE, 0};
            finder->members_at[index->locus_of[target]]++;
        }
    }
    if (own != TRND_NONE && trnd_index_shows(index, own, hidden) &&
        finder->members_at[index->locus_of[own]] == 0) {
        finder->members[chosen++] = (trnd_member_t){own, OWN_CHANCE, 0};
        finder->members_at[index->locus_of[own]]++;
    }
    for (trnd_member_t *member = finder->members; member < finder->members + chosen; member++) {
        member->weight = 1 / (float)finder->members_at[index->locus_of[member->promoter]];
    }
    for (size_t m = 0; m < chosen; m++) {
        finder->members_at[index->locus_of[finder->members[m].promoter]] = 0;
    }
    return finder->member_count = chosen;
}

static void refine(const trnd_finder_t *finder, trnd_candidate_t *candidate)
{
    trnd_scanner_t scanner;
    trnd_profile_t counts;
    trnd_scanner_init(&scanner, &candidate->bits, trnd_shape_is_palindrome(candidate->shape),
                      finder->level);
    float support = trnd_scanner_count(&scanner, finder->discovery->index.windows, finder->members,
                                       finder->member_count, &counts);
    support += candidate->shape == TRND_ASYMMETRIC ? ASYMMETRIC_BITS : 0;
    /* The sites' bases are judged again, by every matrix that the prior allows. */
    for (size_t at = 0; at < TRND_WINDOW; at++) {
        for (size_t base = 0; base < TRND_BASES; base++) {
            support -= counts.at[at][base] * candidate->bits.at[at][base];
        }
    }
    candidate->support = support + trnd_shape_fit(finder->discovery->prior, candidate->shape,
                                                  &counts, &candidate->bits);
}

static int compare_support(const void *left, const void *right)
{
    const trnd_candidate_t *a = left;
    const trnd_candidate_t *b = right;
    return a->support != b->support ? (a->support < b->support) - (a->support > b->support)
                                    : (int)a->shape - (int)b->shape;
}

static void refine_all(const trnd_finder_t *finder, trnd_candidate_t *candidates, size_t count,
                       size_t rounds)
{
    for (size_t i = 0; i < count * rounds; i++) {
        refine(finder, &candidates[i / rounds]);
    }
    qsort(candidates, count, sizeof *candidates, compare_support);
}

void trnd_finder_search(trnd_finder_t *finder, trnd_finalists_t *finalists)
{
    finalists->count = 0;
    if (finder->member_count == 0) {
        return;
    }
    size_t left = 0;
    const size_t seeds = efforts[finder->effort].seeds;
    trnd_seeds_rate(finder->seeds, finder->members, finder->member_count);
    for (trnd_shape_t shape = 0; shape < TRND_SHAPES; shape++) {
        trnd_seeds_pick(finder->seeds, shape, seeds, finder->starts);
        for (size_t i = 0; i < seeds; i++) {
            trnd_candidate_t *candidate = &finder->candidates[left++];
            candidate->shape = shape;
            trnd_shape_fit(finder->discovery->prior, shape, &finder->starts[i], &candidate->bits);
        }
    }
    for (; left > TRND_FINALISTS; left /= 2) {
        refine_all(finder, finder->candidates, left, efforts[finder->effort].rounds);
    }
    while (finalists->count < TRND_FINALISTS &&
           finder->candidates[finalists->count].support >
               finder->candidates[0].support - FINALISTS_BITS) {
        finalists->best[finalists->count] = finder->candidates[finalists->count];
        finalists->count++;
    }
}

void trnd_finder_adapt(const trnd_finder_t *finder, trnd_finalists_t *finalists)
{
    refine_all(finder, finalists->best, finalists->count, 1);
}

void trnd_candidate_pattern(const trnd_candidate_t *candidate, const double *background,
                            trnd_pattern_t *pattern)
{
    trnd_profile_t shares;
    bool telling[TRND_WINDOW];
    for (size_t at = 0; at < TRND_WINDOW; at++) {
        double bits = 0;
        for (size_t base = 0; base < TRND_BASES; base++) {
            shares.at[at][base] = (float)background[base] * exp2f(candidate->bits.at[at][base]);
            bits += shares.at[at][base] * candidate->bits.at[at][base];
        }
        telling[at] = bits >= LEAST_END_BITS;
    }
    size_t first = 0;
    size_t end = TRND_WINDOW;
    while (first < (TRND_WINDOW - NARROWEST_PATTERN) / 2 && !telling[first]) {
        first++;
    }
    while (end > (TRND_WINDOW + NARROWEST_PATTERN) / 2 && !telling[end - 1]) {
        end--;
    }
    *pattern = (trnd_pattern_t){.width = end - first, .support = candidate->support};
    memcpy(pattern->shares, shares.at[first], pattern->width * sizeof shares.at[0]);
    trnd_pattern_weigh(pattern, background);
}

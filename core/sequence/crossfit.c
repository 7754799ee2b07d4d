/* The ranker learns from the known links' own evidence, so a matrix must never have seen the
 * promoter that it scores. Promoters are dealt to folds by their place alone, and each fold is
 * scored from the regulon's members outside it, whether or not it holds one itself.
 *
 * That would take a search for every fold. A small regulon is spared most, as its few members leave
 * most folds empty. For a large one the folds are taken in groups: one search without the whole
 * group, whose matrices are then adapted to all but each of its folds.
 */
#include "core/sequence/crossfit.h"

#include <math.h>
#include <string.h>

enum {
    GROUPS = 4,
    LARGE_REGULON = 6, /* members outside a group */
};

/* Sites are no independent draws from a matrix, so every kind of odds is softened. */
static const float BITS_PER_HALVING = 6; /* of a matrix's weight beside the best one */
static const float TRUST_BITS = 4; /* of support, that double the odds of a matrix being real */
static const float MOST_USUAL = 5; /* a better match in the sample is likely a true site */
static const float SATURATING_NATS = 10;

/* Some matrices, ready to score promoters together. */
typedef struct {
    size_t count;
    trnd_scanner_t scanners[TRND_FINALISTS];
    float weights[TRND_FINALISTS]; /* such that the usual promoter's weighted match is 1 */
    float trust;
} panel_t;

typedef struct {
    trnd_finder_t *finder;
    float *matches; /* room for every promoter */
    float *sums;
    panel_t panel;
    trnd_finalists_t whole; /* found in all the regulon, once a fold needs them */
    trnd_finalists_t best;  /* of any fold */
} worker_t;

typedef struct {
    const trnd_discovery_t *discovery;
    const trnd_network_t *network;
    const uint32_t *own_operons;
    trnd_cpu_t level;
    worker_t *workers;
    trnd_crossfit_t *crossfit;
} work_t;

/* Sets how well the usual promoter matches each of the finalists. */
static void gauge(const work_t *work, trnd_finalists_t *finalists, float *matches)
{
    const trnd_index_t *index = &work->discovery->index;
    const size_t sample = trnd_index_sample_size(index);
    for (trnd_candidate_t *each = finalists->best; each < finalists->best + finalists->count;
         each++) {
        trnd_scanner_t scanner;
        trnd_scanner_init(&scanner, &each->bits, trnd_shape_is_palindrome(each->shape),
                          work->level);
        trnd_scanner_match(&scanner, index->windows, index->dealt, sample, matches);
        float sum = 0.5F;
        for (size_t p = 0; p < sample; p++) {
            sum += MIN(matches[p], MOST_USUAL);
        }
        each->usual = sum / (float)sample;
    }
}

static void seat_panel(const work_t *work, const trnd_finalists_t *finalists, panel_t *panel)
{
    const float best = finalists->count > 0 ? finalists->best[0].support : 0;
    float total = 0;
    panel->count = finalists->count;
    for (size_t i = 0; i < panel->count; i++) {
        const trnd_candidate_t *candidate = &finalists->best[i];
        trnd_scanner_init(&panel->scanners[i], &candidate->bits,
                          trnd_shape_is_palindrome(candidate->shape), work->level);
        panel->weights[i] = exp2f((candidate->support - best) / BITS_PER_HALVING);
        total += panel->weights[i];
    }
    for (size_t i = 0; i < panel->count; i++) {
        panel->weights[i] /= total * finalists->best[i].usual;
    }
    panel->trust = 1 / (1 + exp2f(-best / TRUST_BITS));
}

static void score_fold(const work_t *work, worker_t *worker, size_t regulator, size_t fold)
{
    const trnd_index_t *index = &work->discovery->index;
    const panel_t *panel = &worker->panel;
    const uint32_t *promoters = index->dealt + index->first[fold];
    const size_t count = panel->count > 0 ? index->first[fold + 1] - index->first[fold] : 0;
    memset(worker->sums, 0, count * sizeof(float));
    for (size_t i = 0; i < panel->count; i++) {
        trnd_scanner_match(&panel->scanners[i], index->windows, promoters, count, worker->matches);
        for (size_t p = 0; p < count; p++) {
            worker->sums[p] += panel->weights[i] * worker->matches[p];
        }
    }
    float *matches = trnd_matrix_row(&work->crossfit->matches, regulator);
    for (size_t p = 0; p < count; p++) {
        const float nats = logf((1 + worker->sums[p]) / 2);
        matches[promoters[p]] = nats / (1 + MAX(nats, 0) / SATURATING_NATS);
    }
    trnd_matrix_row(&work->crossfit->trusts, regulator)[fold] = panel->trust;
}

static size_t choose(const work_t *work, worker_t *worker, size_t regulator, trnd_folds_t hidden)
{
    return trnd_finder_choose(worker->finder, trnd_regulon(work->network, regulator),
                              trnd_regulon_size(work->network, regulator),
                              work->own_operons[regulator], hidden);
}

static void search(const work_t *work, worker_t *worker, trnd_finalists_t *finalists)
{
    trnd_finder_search(worker->finder, finalists);
    gauge(work, finalists, worker->matches);
}

/* `members` is how many promoters there are to learn from when no fold is hidden. */
static void score_group(const work_t *work, worker_t *worker, size_t regulator, size_t group,
                        size_t members)
{
    trnd_folds_t hidden = 0;
    for (size_t fold = group; fold < TRND_FOLDS; fold += GROUPS) {
        hidden |= (trnd_folds_t)1 << fold;
    }
    trnd_finalists_t shared = {0};
    if (choose(work, worker, regulator, hidden) >= LARGE_REGULON) {
        search(work, worker, &shared);
    }
    for (size_t fold = group; fold < TRND_FOLDS; fold += GROUPS) {
        const size_t outside = choose(work, worker, regulator, (trnd_folds_t)1 << fold);
        trnd_finalists_t finalists = shared;
        if (shared.count > 0) {
            trnd_finder_adapt(worker->finder, &finalists);
        } else if (outside < members) {
            search(work, worker, &finalists);
        } else {
            if (worker->whole.count == 0) {
                search(work, worker, &worker->whole);
            }
            finalists = worker->whole;
        }
        if (finalists.count > 0 && finalists.best[0].support > worker->best.best[0].support) {
            worker->best = finalists;
        }
        seat_panel(work, &finalists, &worker->panel);
        score_fold(work, worker, regulator, fold);
        trnd_matrix_row(&work->crossfit->members, regulator)[fold] = (float)outside;
    }
}

static int score_regulator(void *shared, size_t regulator, size_t number, trnd_context_t *context)
{
    (void)context;
    const work_t *work = shared;
    worker_t *worker = &work->workers[number];
    worker->whole.count = 0;
    worker->best = (trnd_finalists_t){.best[0].support = -INFINITY};
    const size_t members = choose(work, worker, regulator, 0);
    for (size_t group = 0; group < GROUPS; group++) {
        score_group(work, worker, regulator, group, members);
    }

    trnd_finalists_t *shown = worker->whole.count > 0 ? &worker->whole : &worker->best;
    if (shown->count > 0 && trnd_regulon_size(work->network, regulator) > 0) {
        choose(work, worker, regulator, 0);
        trnd_finder_adapt(worker->finder, shown);
        trnd_candidate_pattern(&shown->best[0], work->discovery->index.promoters.background,
                               &work->crossfit->patterns[regulator]);
    }
    return TRND_OK;
}

int trnd_crossfit_init(trnd_crossfit_t *crossfit, const trnd_discovery_t *discovery,
                       const trnd_network_t *network, const uint32_t *own_operons,
                       trnd_arena_t *arena, trnd_context_t *context)
{
    const size_t regulators = network->regulator_count;
    crossfit->matches = trnd_matrix_new(arena, regulators, network->target_count);
    crossfit->trusts = trnd_matrix_new(arena, regulators, TRND_FOLDS);
    crossfit->members = trnd_matrix_new(arena, regulators, TRND_FOLDS);
    crossfit->patterns = TRND_NEW(arena, trnd_pattern_t, regulators);

    trnd_arena_t scratch = {0};
    work_t work = {discovery, network, own_operons, trnd_cpu_level(), NULL, crossfit};
    work.workers = TRND_NEW(&scratch, worker_t, context->threads);
    for (size_t i = 0; i < context->threads && !scratch.failed; i++) {
        work.workers[i].finder = trnd_finder_new(discovery, TRND_EFFORT_QUICK, &scratch);
        work.workers[i].matches = TRND_NEW(&scratch, float, network->target_count);
        work.workers[i].sums = TRND_NEW(&scratch, float, network->target_count);
    }
    int ret = trnd_arena_check(arena->failed ? arena : &scratch, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_for(regulators, score_regulator, &work, context);
    }
    trnd_arena_free(&scratch);
    return ret;
}

/* The ranker learns from the known links' own evidence, so a matrix must never have seen the
 * promoter that it scores. Promoters are dealt to folds by their place alone, and each fold is
 * scored from the regulon's members outside it, whether or not it holds one itself.
 *
 * That would take a search for every fold. A small regulon is spared most, as its few members leave
 * most folds empty. For a large one the folds are taken in groups: one search without the whole
 * group, whose matrices are then adapted to all but each of its folds.
 */
#include "core/sequence/evidence.h"

#include <math.h>
#include <string.h>

#include "core/sequence/discover.h"
#include "core/sequence/spectrum.h"

enum {
    GROUPS = 4,
    LARGE_REGULON = 6, /* members outside a group */
};

/* Sites are no independent draws from a matrix, so every kind of odds is softened. */
static const float BITS_PER_HALVING = 6; /* of a matrix's weight beside the best one */
static const float TRUST_BITS = 4; /* of support, that double the odds of a matrix being real */
static const float MOST_USUAL = 5; /* a better match in the sample is likely a true site */
static const float SATURATING_NATS = 10;
static const float AT_SCALE = 10;

struct trnd_promoter_index {
    trnd_discovery_t discovery;
    trnd_matrix_t spectra;
    float *at_shares;      /* by operon, as a feature */
    uint32_t *own_operons; /* by regulator: the one that codes for it, or TRND_NONE */
};

static void measure_at_shares(const trnd_index_t *index, float *shares)
{
    const float usual = (float)(2 * index->promoters.background[0]);
    for (size_t p = 0; p < index->promoters.count; p++) {
        const uint8_t *middles = trnd_promoter_bases(&index->promoters, p) + TRND_WINDOW / 2;
        const float *chances = trnd_matrix_row(&index->chances, p);
        for (size_t w = 0; w < TRND_WINDOWS; w++) {
            shares[p] +=
                AT_SCALE * chances[w] * ((float)(middles[w] == 0 || middles[w] == 3) - usual);
        }
    }
}

/* Unmeasured genes, which the study lacks, also lead operons and lie beside promoters. */
static int index_whole_genome(trnd_discovery_t *discovery, const trnd_study_t *study,
                              trnd_arena_t *arena, trnd_report_t *report, trnd_context_t *context)
{
    const trnd_study_inputs_t inputs = {.operons = study->inputs.operons,
                                        .genes = study->inputs.genes,
                                        .genome = study->inputs.genome};
    trnd_study_t whole = {0};
    trnd_report_t unused = {0};
    trnd_genome_t genome;
    int ret = trnd_study_match(&whole, &inputs, &unused, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_genome_init(&genome, &whole, TRND_TOPOLOGY_AUTO, arena, report, &context->error);
    }
    if (ret == TRND_OK) {
        ret = trnd_discovery_init(discovery, &genome, study, arena, context);
    }
    trnd_report_free(&unused);
    trnd_study_free(&whole);
    return ret;
}

int trnd_promoter_index_new(const trnd_study_t *study, trnd_arena_t *arena,
                            const trnd_promoter_index_t **index, trnd_report_t *report,
                            trnd_context_t *context)
{
    trnd_promoter_index_t *made = TRND_NEW(arena, trnd_promoter_index_t, 1);
    float *at_shares = TRND_NEW(arena, float, study->operon_count);
    uint32_t *own_operons = TRND_NEW(arena, uint32_t, study->regulator_count);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        *made = (trnd_promoter_index_t){.at_shares = at_shares, .own_operons = own_operons};
        ret = index_whole_genome(&made->discovery, study, arena, report, context);
    }
    if (ret == TRND_OK) {
        measure_at_shares(&made->discovery.index, at_shares);
        for (size_t r = 0; r < study->regulator_count; r++) {
            own_operons[r] = trnd_regulator_operon(study, r);
        }
        trnd_report_count(report, "promoters.count", made->discovery.index.first[TRND_FOLDS]);
        ret = trnd_spectra_init(&made->spectra, &made->discovery.index, arena, &context->error);
    }
    *index = made;
    return ret;
}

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
    const trnd_promoter_index_t *index;
    const trnd_network_t *network;
    trnd_cpu_t level;
    worker_t *workers;
    trnd_promoter_evidence_t *evidence;
} work_t;

/* Sets how well the usual promoter matches each of the finalists. */
static void gauge(const work_t *work, trnd_finalists_t *finalists, float *matches)
{
    const trnd_index_t *index = &work->index->discovery.index;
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
    const trnd_index_t *index = &work->index->discovery.index;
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
    trnd_matrix_t *features = work->evidence->features;
    for (size_t p = 0; p < count; p++) {
        const float nats = logf((1 + worker->sums[p]) / 2);
        const float match = nats / (1 + MAX(nats, 0) / SATURATING_NATS);
        const float trusted = match * panel->trust;
        trnd_matrix_row(&features[TRND_PROMOTER_MATCH], regulator)[promoters[p]] = match;
        trnd_matrix_row(&features[TRND_PROMOTER_TRUSTED_MATCH], regulator)[promoters[p]] = trusted;
        trnd_matrix_row(&features[TRND_PROMOTER_STRONG_MATCH], regulator)[promoters[p]] =
            trusted * trusted / 2;
    }
}

/* A shared promoter is the more telling, the fewer targets the regulator has `outside` the fold. */
static void mark_shared(const work_t *work, size_t regulator, size_t fold, size_t outside)
{
    const trnd_index_t *index = &work->index->discovery.index;
    float *shared = trnd_matrix_row(&work->evidence->features[TRND_PROMOTER_SHARED], regulator);
    const float surprise = log2f(2 * TRND_MOST_MEMBERS / (float)(outside + 1)) / 4;
    for (size_t i = 0; i < trnd_regulon_size(work->network, regulator); i++) {
        const uint32_t target = trnd_regulon(work->network, regulator)[i].target;
        if (!trnd_index_shows(index, target, ~((trnd_folds_t)1 << fold))) {
            continue;
        }
        for (size_t p = index->first[fold]; p < index->first[fold + 1]; p++) {
            const uint32_t other = index->dealt[p];
            if (other != target && index->locus_of[other] == index->locus_of[target]) {
                shared[other] = surprise;
            }
        }
    }
}

static size_t choose(const work_t *work, worker_t *worker, size_t regulator, trnd_folds_t hidden)
{
    return trnd_finder_choose(worker->finder, trnd_regulon(work->network, regulator),
                              trnd_regulon_size(work->network, regulator),
                              work->index->own_operons[regulator], hidden);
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
        mark_shared(work, regulator, fold, outside);
    }
}

static int score_regulator(void *shared, size_t regulator, size_t number, trnd_context_t *context)
{
    (void)context;
    const work_t *work = shared;
    worker_t *worker = &work->workers[number];
    const trnd_promoters_t *promoters = &work->index->discovery.index.promoters;
    memcpy(trnd_matrix_row(&work->evidence->features[TRND_PROMOTER_AT_SHARE], regulator),
           work->index->at_shares, promoters->count * sizeof(float));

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
        trnd_candidate_pattern(&shown->best[0], promoters->background,
                               &work->evidence->patterns[regulator]);
    }
    return TRND_OK;
}

int trnd_promoter_evidence_init(trnd_promoter_evidence_t *evidence,
                                const trnd_promoter_index_t *index, const trnd_network_t *network,
                                trnd_arena_t *arena, trnd_context_t *context)
{
    evidence->index = index;
    for (size_t i = 0; i < TRND_PROMOTER_FEATURES; i++) {
        evidence->features[i] =
            trnd_matrix_new(arena, network->regulator_count, network->target_count);
    }
    evidence->patterns = TRND_NEW(arena, trnd_pattern_t, network->regulator_count);

    trnd_arena_t scratch = {0};
    work_t work = {index, network, trnd_cpu_level(), NULL, evidence};
    work.workers = TRND_NEW(&scratch, worker_t, context->threads);
    for (size_t i = 0; i < context->threads && !scratch.failed; i++) {
        work.workers[i].finder = trnd_finder_new(&index->discovery, TRND_EFFORT_QUICK, &scratch);
        work.workers[i].matches = TRND_NEW(&scratch, float, network->target_count);
        work.workers[i].sums = TRND_NEW(&scratch, float, network->target_count);
    }
    int ret = trnd_arena_check(arena->failed ? arena : &scratch, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_for(network->regulator_count, score_regulator, &work, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_spectra_compare(&index->spectra, &index->discovery.index, network,
                                   &evidence->features[TRND_PROMOTER_WORDS],
                                   &evidence->features[TRND_PROMOTER_TRUSTED_WORDS], context);
    }
    trnd_arena_free(&scratch);
    return ret;
}

void trnd_promoter_evidence_fill(const trnd_promoter_evidence_t *evidence, size_t regulator,
                                 float *rows)
{
    const size_t operons = evidence->features[0].columns;
    for (size_t i = 0; i < TRND_PROMOTER_FEATURES; i++) {
        memcpy(rows + i * operons, trnd_matrix_row(&evidence->features[i], regulator),
               operons * sizeof(float));
    }
}

void trnd_promoter_evidence_sites(const trnd_promoter_evidence_t *evidence, size_t regulator,
                                  const uint32_t *operons, size_t count, trnd_site_t *sites)
{
    const trnd_index_t *index = &evidence->index->discovery.index;
    const trnd_pattern_t *pattern = &evidence->patterns[regulator];
    double p[TRND_WINDOW * UINT8_MAX + 1];
    size_t known = 0; /* how many of those are set */
    for (size_t i = 0; i < count; i++) {
        if (pattern->width == 0 || !trnd_index_shows(index, operons[i], 0)) {
            sites[i] = (trnd_site_t){0};
            continue;
        }
        const trnd_match_t match = trnd_search_best(pattern, &index->promoters, operons[i]);
        if (match.cost >= known) {
            known = MIN(2 * (size_t)match.cost + 1, G_N_ELEMENTS(p));
            trnd_pattern_p_values(pattern, known - 1, p);
        }
        sites[i] = trnd_match_describe(&match, pattern, &index->promoters, p);
    }
}

bool trnd_promoter_evidence_site(const trnd_promoter_evidence_t *evidence,
                                 const trnd_promoter_index_t *index, size_t regulator,
                                 size_t operon, trnd_site_t *site)
{
    (void)index;
    trnd_promoter_evidence_sites(evidence, regulator, &(uint32_t){(uint32_t)operon}, 1, site);
    return site->strand != 0;
}

void trnd_promoter_evidence_tabulate(const trnd_promoter_evidence_t *evidence, size_t regulator,
                                     const char *name, trnd_table_t *table)
{
    trnd_pattern_tabulate(&evidence->patterns[regulator], name, table);
}

/* The scan of Veiga et al. (2008). A classifier is trained on as many false motifs as true ones,
 * but nearly all of a scan's candidates are false. So random operons are scanned too, each in the
 * place of one target, to show how much the cutoff accepts by chance. */
#include "core/motif/scan.h"

#include <math.h>
#include <pthread.h>

#include "core/motif/sweep.h"

/* Each has its own cache lines. */
typedef struct {
    alignas(64) trnd_sweeper_t *sweeper;
    trnd_leaders_t leaders;
    /* Of the sweep at hand. */
    trnd_motif_t motif; /* its targets */
    trnd_tally_t all;
    trnd_tally_t *by_regulator;
    uint32_t *better; /* by named motif */
} worker_t;

typedef struct {
    const trnd_scan_options_t *options;
    trnd_scan_t *scan;
    const trnd_plan_t *plan;
    trnd_sweeps_t sweeps;
    uint32_t *homes;     /* by place among the regulators: its operon, or a number of its own */
    uint32_t *residents; /* by home: how many regulators have it */
    float *named_outputs;
    float highest_named;
    worker_t *workers;
    pthread_mutex_t lock; /* for `scan`, to which sweeps add in any order with the same result */
} scanner_t;

static const trnd_tally_t NO_TALLY = {.best = INFINITY};

static void add_tally(trnd_tally_t *sum, const trnd_tally_t *more)
{
    sum->tested += more->tested;
    sum->accepted += more->accepted;
    sum->best = MIN(sum->best, more->best);
}

static bool is_target(const worker_t *worker, uint32_t operon)
{
    return operon == worker->motif.targets[0] || operon == worker->motif.targets[1];
}

static void count_tested(const scanner_t *scanner, worker_t *worker)
{
    const size_t count = scanner->plan->regulator_count;
    size_t apart = 0;
    for (size_t i = 0; i < count; i++) {
        apart += !is_target(worker, scanner->homes[i]);
    }
    worker->all = NO_TALLY;
    for (size_t i = 0; i < count; i++) {
        worker->by_regulator[i] = NO_TALLY;
        if (!is_target(worker, scanner->homes[i])) {
            worker->by_regulator[i].tested = apart - scanner->residents[scanner->homes[i]];
            worker->all.tested += worker->by_regulator[i].tested;
        }
    }
    worker->all.tested /= 2;
}

static void consider(const scanner_t *scanner, worker_t *worker, trnd_pair_t pair, float output,
                     bool own)
{
    const uint32_t homes[] = {scanner->homes[pair.first], scanner->homes[pair.second]};
    if (homes[0] == homes[1] || is_target(worker, homes[0]) || is_target(worker, homes[1])) {
        return;
    }
    for (size_t i = 0; own && i < scanner->options->named_count; i++) {
        worker->better[i] += output < scanner->named_outputs[i];
    }
    if (output > scanner->options->cutoff) {
        return;
    }
    const trnd_tally_t one = {.accepted = 1, .best = output};
    add_tally(&worker->all, &one);
    add_tally(&worker->by_regulator[pair.first], &one);
    add_tally(&worker->by_regulator[pair.second], &one);
    if (own && output <= trnd_leaders_bar(&worker->leaders)) {
        trnd_candidate_t candidate = {worker->motif, output};
        candidate.motif.regulators[0] = scanner->plan->regulators[pair.first];
        candidate.motif.regulators[1] = scanner->plan->regulators[pair.second];
        trnd_leaders_offer(&worker->leaders, &candidate);
    }
}

static void add_own_sweep(const scanner_t *scanner, worker_t *worker, trnd_pair_t sweep)
{
    trnd_scan_t *scan = scanner->scan;
    add_tally(&scan->all, &worker->all);
    for (size_t which = 0; which < (sweep.first == sweep.second ? 1 : 2); which++) {
        const size_t target = which == 0 ? sweep.first : sweep.second;
        add_tally(&scan->by_target[target], &worker->all);
        for (size_t i = 0; i < scanner->plan->regulator_count; i++) {
            add_tally(&scan->by_link[target * scanner->plan->regulator_count + i],
                      &worker->by_regulator[i]);
        }
    }
    for (size_t i = 0; i < scanner->options->named_count; i++) {
        scan->standings[i].better += worker->better[i];
        if (is_target(worker, scanner->options->named[i].targets[0])) {
            scan->standings[i].better_for_target += worker->better[i];
        }
        worker->better[i] = 0;
    }
}

static int do_sweep(void *shared, size_t index, size_t number, trnd_context_t *context)
{
    (void)context;
    scanner_t *scanner = shared;
    worker_t *worker = &scanner->workers[number];
    const bool own = index < trnd_scan_own_sweeps(scanner->options);
    const trnd_pair_t sweep = scanner->plan->sweeps[index];
    worker->motif.targets[0] = scanner->plan->operons[sweep.first];
    worker->motif.targets[1] =
        sweep.second != sweep.first ? scanner->plan->operons[sweep.second] : TRND_NONE;
    count_tested(scanner, worker);

    const float bar = MAX(scanner->options->cutoff, own ? scanner->highest_named : -1);
    trnd_sweeper_t *sweeper = worker->sweeper;
    trnd_sweeper_start(sweeper, index);
    for (size_t count; (count = trnd_sweeper_next(sweeper)) > 0;) {
        for (size_t i = 0; i < count; i++) {
            if (sweeper->outputs[i] <= bar) {
                consider(scanner, worker, sweeper->pairs[i], sweeper->outputs[i], own);
            }
        }
    }

    pthread_mutex_lock(&scanner->lock);
    if (own) {
        add_own_sweep(scanner, worker, sweep);
    } else {
        add_tally(&scanner->scan->random, &worker->all);
    }
    pthread_mutex_unlock(&scanner->lock);
    return TRND_OK;
}

static int find_homes(scanner_t *scanner, trnd_arena_t *arena, trnd_error_t *error)
{
    const trnd_plan_t *plan = scanner->plan;
    const size_t operons = plan->cast.network.target_count;
    scanner->homes = TRND_NEW(arena, uint32_t, plan->regulator_count);
    scanner->residents = TRND_NEW(arena, uint32_t, operons + plan->regulator_count);
    const int ret = trnd_arena_check(arena, error);
    for (size_t i = 0; ret == TRND_OK && i < plan->regulator_count; i++) {
        const uint32_t operon = plan->cast.operon_of[plan->regulators[i]];
        scanner->homes[i] = operon != TRND_NONE ? operon : (uint32_t)(operons + i);
        scanner->residents[scanner->homes[i]]++;
    }
    return ret;
}

static int classify_named(scanner_t *scanner, trnd_arena_t *arena, trnd_context_t *context)
{
    const trnd_scan_options_t *options = scanner->options;
    trnd_question_t *questions = TRND_NEW(arena, trnd_question_t, options->named_count);
    scanner->named_outputs = TRND_NEW(arena, float, options->named_count);
    scanner->scan->standings = TRND_NEW(arena, trnd_standing_t, options->named_count);
    int ret = trnd_arena_check(arena, &context->error);
    for (size_t i = 0; ret == TRND_OK && i < options->named_count; i++) {
        const uint32_t *targets = options->named[i].targets;
        questions[i] = (trnd_question_t){
            options->named[i], {MIN(targets[0], targets[1]), MAX(targets[0], targets[1])}};
    }
    if (ret == TRND_OK) {
        ret = trnd_classify(options->model, scanner->sweeps.sources, questions,
                            options->named_count, scanner->named_outputs, context);
    }
    scanner->highest_named = -1;
    for (size_t i = 0; ret == TRND_OK && i < options->named_count; i++) {
        scanner->scan->standings[i].output = scanner->named_outputs[i];
        scanner->highest_named = MAX(scanner->highest_named, scanner->named_outputs[i]);
    }
    return ret;
}

/* Check the arena before use. */
static trnd_tally_t *tallies_new(trnd_arena_t *arena, size_t count)
{
    trnd_tally_t *tallies = TRND_NEW(arena, trnd_tally_t, count);
    for (size_t i = 0; tallies != NULL && i < count; i++) {
        tallies[i] = NO_TALLY;
    }
    return tallies;
}

static int sweep_all(scanner_t *scanner, trnd_arena_t *arena, trnd_context_t *context)
{
    const trnd_scan_options_t *options = scanner->options;
    trnd_scan_t *scan = scanner->scan;
    scan->by_target = tallies_new(arena, options->target_count);
    scan->by_link = tallies_new(arena, options->target_count * scanner->plan->regulator_count);
    scanner->workers = TRND_NEW(arena, worker_t, context->threads);
    for (size_t i = 0; !arena->failed && i < context->threads; i++) {
        scanner->workers[i] = (worker_t){
            .sweeper = trnd_sweeper_new(arena, &scanner->sweeps),
            .leaders = trnd_leaders_new(arena, options->most_kept),
            .by_regulator = tallies_new(arena, scanner->plan->regulator_count),
            .better = TRND_NEW(arena, uint32_t, options->named_count),
        };
    }
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_for(scanner->plan->sweep_count, do_sweep, scanner, context);
    }
    if (ret == TRND_OK) {
        scan->kept = scanner->workers[0].leaders;
        for (size_t i = 1; i < context->threads; i++) {
            const trnd_leaders_t *other = &scanner->workers[i].leaders;
            for (size_t j = 0; j < other->count; j++) {
                trnd_leaders_offer(&scan->kept, &other->heap[j]);
            }
        }
        trnd_leaders_close(&scan->kept);
    }
    return ret;
}

size_t trnd_scan_memory(const trnd_study_t *study, const trnd_scan_options_t *options,
                        size_t threads)
{
    const size_t regulators = study->regulator_count;
    const size_t pairs = trnd_pairs_among(regulators) + trnd_scan_own_sweeps(options) +
                         (options->target_count + options->random_count) * regulators;
    return trnd_sources_memory(study, trnd_feature_sources(options->model->features)) +
           pairs * (2 * sizeof(trnd_pair_t) + TRND_MEASURES * sizeof(float)) +
           options->target_count * regulators * sizeof(trnd_tally_t) +
           threads * options->most_kept * sizeof(trnd_candidate_t);
}

int trnd_scan_run(trnd_scan_t *scan, const trnd_study_t *study, const trnd_scan_options_t *options,
                  trnd_arena_t *arena, trnd_context_t *context)
{
    *scan = (trnd_scan_t){.all = NO_TALLY, .random = NO_TALLY};
    trnd_arena_t work = {0};
    trnd_sources_t sources;
    scanner_t scanner = {
        .options = options,
        .scan = scan,
        .plan = &scan->plan,
        .sweeps = {options->model, &sources, &scan->plan},
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    int ret = trnd_plan_init(&scan->plan, study, options, arena, context);
    if (ret == TRND_OK) {
        ret = find_homes(&scanner, &work, &context->error);
    }
    if (ret == TRND_OK) {
        ret = trnd_sources_init(&sources, study, &scan->plan.cast,
                                trnd_feature_sources(options->model->features), &work, context);
    }
    if (ret == TRND_OK) {
        trnd_context_stage(context, "features");
        ret = trnd_sweeps_measure(&scanner.sweeps, &work, context);
    }
    if (ret == TRND_OK) {
        trnd_context_stage(context, "scan");
        ret = classify_named(&scanner, arena, context);
    }
    if (ret == TRND_OK) {
        ret = sweep_all(&scanner, arena, context);
    }
    trnd_arena_free(&work);
    return ret;
}

/* A false example is a motif with one target or both replaced by operons that neither regulator is
 * known to control (Veiga et al. 2008). The replacement comes from the same fold, so every fold
 * holds as many false examples as true ones. */
#include "core/motif/examples.h"

#include <gsl/gsl_randist.h>
#include <inttypes.h>
#include <string.h>

#include "core/base/random.h"
#include "core/motif/list.h"

const char *const trnd_folding_names[] = {"target", "random", NULL};

enum {
    MOST_TRIES = 100 /* to find a replacement */
};

/* Takes one motif from each of `count` equal stretches of the list. */
static void fill_pool(trnd_pool_t *pool, trnd_motif_list_t *list, uint64_t seed)
{
    const uint64_t length = list->motif_count / pool->count;
    const uint64_t longer = list->motif_count % pool->count;
    for (uint64_t i = 0, first = 0; i < pool->count; i++) {
        const uint64_t end = (i + 1) * length + (i + 1) * longer / pool->count;
        trnd_motif_t *motif = &pool->motifs[i];
        *motif = trnd_motif_list_get(list, first + trnd_random_mix(seed, i) % (end - first));
        for (size_t which = 0; which < trnd_motif_target_count(pool->kind); which++) {
            const uint32_t operon = pool->graph.operon_of[motif->targets[which]];
            motif->targets[which] = operon;
            pool->target_count += !pool->is_target[operon];
            pool->is_target[operon] = true;
        }
        first = end;
    }
}

static int refuse_few(const trnd_pool_t *pool, const trnd_study_t *study, trnd_error_t *error)
{
    size_t geneless = 0;
    for (size_t regulator = 0; regulator < study->regulator_count; regulator++) {
        geneless += trnd_regulon_size(&study->network, regulator) > 0 &&
                    study->regulators[regulator].gene_count == 0;
    }
    const int ret = TRND_FAIL_FIELD(error, "network",
                                    "training needs at least %d motifs on as many targets, and the "
                                    "measured part of the network "
                                    "has %" PRIu64 " of type %s, on %zu targets",
                                    TRND_FEWEST_MOTIFS, pool->motif_count,
                                    trnd_motif_names[pool->kind], pool->target_count);
    if (geneless > 0) {
        trnd_error_prefix(error,
                          "%zu regulators have no measured gene (a `regulators` table can name "
                          "their genes); ",
                          geneless);
    }
    return ret;
}

int trnd_pool_init(trnd_pool_t *pool, const trnd_study_t *study, trnd_motif_kind_t kind,
                   bool only_operons, size_t most, trnd_arena_t *arena, trnd_context_t *context)
{
    trnd_error_t *error = &context->error;
    *pool = (trnd_pool_t){.kind = kind};
    trnd_motif_list_t list;
    int ret = trnd_graph_init(&pool->graph, study, only_operons, arena, error);
    if (ret == TRND_OK) {
        pool->cast.operon_of = pool->graph.operon_of;
        ret = trnd_network_group(&pool->graph.network, pool->graph.operon_of, study->operon_count,
                                 arena, &pool->cast.network, error);
    }
    if (ret == TRND_OK) {
        ret = trnd_motif_list_init(&list, &pool->graph.network, kind, arena, error);
    }
    if (ret == TRND_OK) {
        pool->motif_count = list.motif_count;
        /* Only one bi-fan in ten has both its targets in one fold. */
        pool->count = MIN(list.motif_count, most * TRND_FOLDS);
        pool->motifs = TRND_NEW(arena, trnd_motif_t, pool->count);
        pool->is_target = TRND_NEW(arena, bool, study->operon_count);
        ret = trnd_arena_check(arena, error);
    }
    if (ret == TRND_OK && pool->count > 0) {
        fill_pool(pool, &list, context->seed);
    }
    if (ret == TRND_OK && MIN(pool->count, pool->target_count) < TRND_FEWEST_MOTIFS) {
        ret = refuse_few(pool, study, error);
    }
    return ret;
}

typedef struct {
    const trnd_pool_t *pool;
    gsl_rng *random;
    size_t fold_count; /* of operons: 1 if the examples themselves are dealt */
    uint32_t *deck;    /* the operons; deck[i] is in fold i % fold_count */
    uint8_t *fold_of;  /* by operon */
} round_t;

/* The motifs' targets are dealt first, so that each fold gets as many. */
static void deal_operons(const round_t *round)
{
    const trnd_pool_t *pool = round->pool;
    const size_t operons = pool->cast.network.target_count;
    size_t next[2] = {pool->target_count, 0};
    for (uint32_t operon = 0; operon < operons; operon++) {
        round->deck[next[pool->is_target[operon]]++] = operon;
    }
    gsl_ran_shuffle(round->random, round->deck, pool->target_count, sizeof *round->deck);
    if (operons > pool->target_count) {
        gsl_ran_shuffle(round->random, round->deck + pool->target_count,
                        operons - pool->target_count, sizeof *round->deck);
    }
    for (size_t i = 0; i < operons; i++) {
        round->fold_of[round->deck[i]] = (uint8_t)(i % round->fold_count);
    }
}

static bool is_free(const trnd_cast_t *cast, const trnd_motif_t *motif, uint32_t operon)
{
    for (size_t i = 0; i < 2; i++) {
        if (operon == motif->targets[i] || operon == cast->operon_of[motif->regulators[i]] ||
            trnd_network_find(&cast->network, motif->regulators[i], operon) != NULL) {
            return false;
        }
    }
    return true;
}

/* False if the regulators control nearly all of the target's fold. */
static bool replace_target(const round_t *round, trnd_motif_t *motif, size_t which)
{
    const trnd_cast_t *cast = &round->pool->cast;
    const size_t fold = round->fold_of[motif->targets[which]];
    const size_t size = (cast->network.target_count - 1 - fold) / round->fold_count + 1;
    for (size_t tries = 0; tries < MOST_TRIES; tries++) {
        const uint32_t operon =
            round->deck[fold + round->fold_count * gsl_rng_uniform_int(round->random, size)];
        if (is_free(cast, motif, operon)) {
            motif->targets[which] = operon;
            return true;
        }
    }
    return false;
}

static trnd_label_t label_of(const round_t *round, const trnd_motif_t *motif)
{
    const size_t last = trnd_motif_target_count(round->pool->kind) - 1;
    return (trnd_label_t){
        .folds = {round->fold_of[motif->targets[0]], round->fold_of[motif->targets[last]]}};
}

static void add_twins(const round_t *round, const trnd_motif_t *motif, trnd_examples_t *examples)
{
    /* A bit for each target to replace. */
    const size_t replaced =
        round->pool->kind == TRND_BI_FAN ? 1 + gsl_rng_uniform_int(round->random, 3) : 1;
    trnd_motif_t twin = *motif;
    for (size_t which = 0; which < 2; which++) {
        if ((replaced >> which & 1) && !replace_target(round, &twin, which)) {
            examples->twinless++;
            return;
        }
    }
    for (size_t i = 0; i < 2; i++, examples->count++) {
        examples->questions[examples->count] =
            (trnd_question_t){i == 0 ? *motif : twin, {motif->targets[0], motif->targets[1]}};
        examples->labels[examples->count] = label_of(round, motif);
        examples->labels[examples->count].is_motif = i == 0;
    }
}

/* Only a motif within one fold can be tested, so those are taken first. */
static void add_round(const round_t *round, const trnd_motif_t *motifs, size_t most,
                      trnd_examples_t *examples)
{
    const size_t end = examples->count + 2 * most;
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < round->pool->count && examples->count < end; i++) {
            const trnd_label_t label = label_of(round, &motifs[i]);
            if ((label.folds[0] == label.folds[1]) == (pass == 0)) {
                add_twins(round, &motifs[i], examples);
            }
        }
    }
}

static void deal_examples(gsl_rng *random, trnd_label_t *labels, size_t count, uint8_t *folds)
{
    for (size_t i = 0; i < count; i++) {
        folds[i] = (uint8_t)(i % TRND_FOLDS);
    }
    gsl_ran_shuffle(random, folds, count, sizeof *folds);
    for (size_t i = 0; i < count; i++) {
        labels[i].folds[0] = labels[i].folds[1] = folds[i];
    }
}

int trnd_examples_draw(trnd_examples_t *examples, const trnd_pool_t *pool, trnd_folding_t folding,
                       size_t most, gsl_rng *random, trnd_error_t *error)
{
    trnd_arena_t arena = {0};
    const round_t round = {
        .pool = pool,
        .random = random,
        .fold_count = folding == TRND_FOLDS_BY_TARGET ? TRND_FOLDS : 1,
        .deck = TRND_NEW(&arena, uint32_t, pool->cast.network.target_count),
        .fold_of = TRND_NEW(&arena, uint8_t, pool->cast.network.target_count),
    };
    trnd_motif_t *motifs = TRND_NEW(&arena, trnd_motif_t, pool->count);
    uint8_t *folds = TRND_NEW(&arena, uint8_t, 2 * pool->count);
    const size_t first = examples->count;
    int ret = trnd_arena_check(&arena, error);
    if (ret == TRND_OK) {
        deal_operons(&round);
        memcpy(motifs, pool->motifs, pool->count * sizeof *motifs);
        gsl_ran_shuffle(random, motifs, pool->count, sizeof *motifs);
        add_round(&round, motifs, most, examples);
        ret = examples->count > first ? TRND_OK : trnd_examples_refuse(examples, error);
    }
    if (ret == TRND_OK && folding == TRND_FOLDS_AT_RANDOM) {
        deal_examples(random, examples->labels + first, examples->count - first, folds);
    }
    trnd_arena_free(&arena);
    return ret;
}

int trnd_examples_refuse(const trnd_examples_t *examples, trnd_error_t *error)
{
    if (trnd_examples_lack_twins(examples)) {
        return TRND_FAIL_FIELD(error, "expression",
                               "most motifs get no false example, as their regulators control "
                               "nearly every measured operon; give the expression of more genes");
    }
    return TRND_FAIL_FIELD(error, "folds",
                           "nearly all the motifs share a few targets, which leaves none to "
                           "train on when those are held out; use random folds");
}

trnd_role_t trnd_example_role(const trnd_label_t *label, size_t test, size_t stop)
{
    if (label->folds[0] == test || label->folds[1] == test) {
        return label->folds[0] == label->folds[1] ? TRND_ROLE_TEST : TRND_ROLE_NONE;
    }
    return label->folds[0] == stop || label->folds[1] == stop ? TRND_ROLE_STOP : TRND_ROLE_TRAIN;
}

/* Precision changes only where the list reaches a hidden link. So only the hidden links' scores are
 * sorted, and every other pair is just counted into its place among them. */
#include "core/infer/accuracy.h"

#include <math.h>

#include "core/base/order.h"

enum {
    LANES = 16, /* searches that run side by side, so that none waits for its next load */
    PAIRS_PER_BAND = 8,
    MOST_BAND_BITS = 20,
};

/* The distinct scores of the hidden links, as the rungs of a ladder. */
typedef struct {
    size_t count;
    float *scores;   /* rising from TRND_UNSCORED; then as many more of INFINITY */
    size_t *hidden;  /* by rung */
    int64_t *places; /* 2 * rung: the pairs that are on it; 2 * rung + 1: those just above it */

    /* Scores with the same leading bits are a band. A search starts below the band, and goes less
     * than twice the first step. */
    unsigned band_bits;
    uint32_t *starts; /* by band */
    size_t first_step;
} ladder_t;

static const float *scores_of(const trnd_scores_t *ranked, size_t regulator)
{
    const size_t row = ranked->row_of != NULL ? ranked->row_of[regulator] : regulator;
    return row < ranked->values.rows ? trnd_matrix_row(&ranked->values, row) : NULL;
}

/* It rises with the score. */
static inline size_t band_of(const ladder_t *ladder, float score)
{
    return trnd_order_key(score) >> (32 - ladder->band_bits);
}

static void mark_bands(ladder_t *ladder)
{
    size_t band = 0;
    size_t most = 1;
    for (uint32_t rung = 1; rung < ladder->count; rung++) {
        for (const size_t own = band_of(ladder, ladder->scores[rung]); band <= own; band++) {
            ladder->starts[band] = rung - 1;
        }
        most = MAX(most, rung - ladder->starts[band - 1]);
    }
    for (; band >> ladder->band_bits == 0; band++) {
        ladder->starts[band] = (uint32_t)ladder->count - 1;
    }
    ladder->first_step = (size_t)1 << (g_bit_storage(most) - 1);
}

static int build_ladder(ladder_t *ladder, const trnd_network_t *hidden, const trnd_scores_t *ranked,
                        trnd_arena_t *arena, trnd_error_t *error)
{
    const size_t count = hidden->link_count;
    const size_t most = 2 * (count + 1);
    const size_t pairs = ranked->values.rows * ranked->values.columns;
    const unsigned band_bits = MIN(g_bit_storage(pairs / PAIRS_PER_BAND), MOST_BAND_BITS);
    float *scores = TRND_NEW(arena, float, count);
    uint64_t *scratch = TRND_NEW(arena, uint64_t, 2 * count);
    uint32_t *order = TRND_NEW(arena, uint32_t, count);
    *ladder = (ladder_t){
        .count = 1,
        .scores = TRND_NEW(arena, float, most),
        .hidden = TRND_NEW(arena, size_t, count + 1),
        .places = TRND_NEW(arena, int64_t, most),
        .band_bits = band_bits,
        .starts = TRND_NEW(arena, uint32_t, (size_t)1 << band_bits),
    };
    int ret = trnd_arena_check(arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (size_t i = 0; i < count; i++) {
        const float *row = scores_of(ranked, hidden->links[i].regulator);
        scores[i] = row != NULL ? row[hidden->links[i].target] : TRND_UNSCORED;
    }
    trnd_order_rising(scores, count, scratch, order);
    ladder->scores[0] = TRND_UNSCORED;
    for (size_t i = 0; i < count; i++) {
        if (scores[order[i]] > ladder->scores[ladder->count - 1]) {
            ladder->scores[ladder->count++] = scores[order[i]];
        }
        ladder->hidden[ladder->count - 1]++;
    }
    for (size_t rung = ladder->count; rung < most; rung++) {
        ladder->scores[rung] = INFINITY;
    }
    mark_bands(ladder);
    return TRND_OK;
}

/* Adds `each` to the places of at most LANES scores. */
static inline void place_lanes(ladder_t *ladder, const float *scores, size_t lanes, int64_t each)
{
    size_t rungs[LANES];
    for (size_t i = 0; i < lanes; i++) {
        rungs[i] = ladder->starts[band_of(ladder, scores[i])];
    }
    for (size_t step = ladder->first_step; step > 0; step /= 2) {
        for (size_t i = 0; i < lanes; i++) {
            rungs[i] += step * (ladder->scores[rungs[i] + step] <= scores[i]);
        }
    }
    for (size_t i = 0; i < lanes; i++) {
        ladder->places[2 * rungs[i] + (scores[i] > ladder->scores[rungs[i]])] += each;
    }
}

static void place_regulator(ladder_t *ladder, const trnd_network_t *excluded, size_t regulator,
                            const float *scores)
{
    const size_t genes = excluded->target_count;
    const size_t excluded_count = trnd_regulon_size(excluded, regulator);
    if (scores == NULL) {
        ladder->places[0] += (int64_t)(genes - excluded_count);
        return;
    }
    size_t gene = 0;
    for (; gene + LANES <= genes; gene += LANES) {
        place_lanes(ladder, scores + gene, LANES, 1);
    }
    place_lanes(ladder, scores + gene, genes - gene, 1);
    for (size_t i = 0; i < excluded_count; i++) {
        place_lanes(ladder, scores + trnd_regulon(excluded, regulator)[i].target, 1, -1);
    }
}

static double precision_at(const ladder_t *ladder, double wanted)
{
    double listed = 0;
    double found = 0;
    for (size_t place = 2 * ladder->count; place-- > 0 && listed < wanted;) {
        const double pairs = (double)ladder->places[place];
        const double taken = fmin(pairs, wanted - listed);
        if (place % 2 == 0 && pairs > 0) {
            const size_t rung = place / 2;
            found += (double)ladder->hidden[rung] * taken / pairs;
        }
        listed += taken;
    }
    return found / listed;
}

static void descend(const ladder_t *ladder, size_t hidden, float *measures)
{
    double area = 0;
    int64_t listed = 0;
    size_t found = 0;
    size_t points = 0;
    for (size_t rung = ladder->count; rung-- > 0;) {
        listed += ladder->places[2 * rung] + ladder->places[2 * rung + 1];
        found += ladder->hidden[rung];
        const double precision = (double)found / (double)listed;
        area += (double)ladder->hidden[rung] * precision;
        while ((points + 1) * hidden <= found * TRND_CURVE_POINTS) {
            measures[TRND_CURVE + points++] = (float)precision;
        }
    }
    measures[TRND_AUPR] = (float)(area / (double)hidden);
    measures[TRND_PRECISION_AT_100] = (float)precision_at(ladder, 100);
    measures[TRND_PRECISION_AT_500] = (float)precision_at(ladder, 500);
    measures[TRND_COVERAGE] = 1 - (float)ladder->hidden[0] / (float)hidden;
    measures[TRND_HIDDEN_LINKS] = (float)hidden;
}

int trnd_accuracy(const trnd_holdout_t *holdout, const trnd_scores_t *ranked,
                  trnd_accuracy_t *accuracy, trnd_error_t *error)
{
    if (holdout->hidden.link_count == 0) {
        for (size_t i = 0; i < TRND_MEASURES; i++) {
            accuracy->measures[i] = NAN;
        }
        return TRND_OK;
    }
    trnd_arena_t arena = {0};
    ladder_t ladder;
    int ret = build_ladder(&ladder, &holdout->hidden, ranked, &arena, error);
    if (ret == TRND_OK) {
        for (size_t regulator = 0; regulator < holdout->known.regulator_count; regulator++) {
            if (trnd_holdout_counts(holdout, regulator)) {
                place_regulator(&ladder, &holdout->excluded, regulator,
                                scores_of(ranked, regulator));
            }
        }
        descend(&ladder, holdout->hidden.link_count, accuracy->measures);
    }
    trnd_arena_free(&arena);
    return ret;
}

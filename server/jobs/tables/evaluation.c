#include "server/jobs/tables/evaluation.h"

#include <math.h>

#include "core/base/number.h"
#include "core/base/order.h"
#include "core/measure/significance.h"

const char *const evaluation_method_names[] = {TRND_METHOD_NAMES, "gtrnetwork", "all", NULL};

static const char method_help[] = "The method, or a baseline that uses no expression.";
static const char hide_help[] =
    "The share of the network that was hidden; 0 against a second network.";
static const char repeat_help[] = "Which of the random draws of that share, from 1.";
static const char aupr_help[] =
    "The area under the precision-recall curve: 1 if the hidden links come before all other pairs.";
static const char top_100_help[] = "The share of hidden links among the best 100 pairs.";
static const char top_500_help[] = "The share of hidden links among the best 500 pairs.";

static const trnd_column_t performance_columns[] = {
    {"method", TRND_TEXT, method_help},
    {"hide", TRND_REAL, hide_help},
    {"aupr", TRND_REAL, aupr_help},
    {"aupr_sd", TRND_REAL, "The standard deviation of that area over the repeats."},
    {"precision_at_100", TRND_REAL, top_100_help},
    {"precision_at_500", TRND_REAL, top_500_help},
    {"coverage", TRND_REAL, "The share of hidden links that the method gave a score at all."},
    {"repeats", TRND_INTEGER, "How many repeats these are the means of."},
    {"baseline", TRND_BOOLEAN, "Whether this is a baseline, which a useful method must beat."},
};

static const trnd_column_t curve_columns[] = {
    {"method", TRND_TEXT, method_help},
    {"hide", TRND_REAL, hide_help},
    {"recall", TRND_REAL, "The share of the hidden links that a list has found."},
    {"precision", TRND_REAL, "The share of that list that is hidden links: the repeats' mean."},
};

static const trnd_column_t comparison_columns[] = {
    {"factor", TRND_TEXT, "What differs: activity, relevance, correction, hide or method."},
    {"first", TRND_TEXT, "One choice of that factor."},
    {"second", TRND_TEXT, "The choice that it is compared with, all else being equal."},
    {"first_aupr", TRND_REAL, "The mean area under the curve with the first choice."},
    {"second_aupr", TRND_REAL, "The mean area under the curve with the second."},
    {"difference", TRND_REAL, "The first less the second."},
    {"wins", TRND_INTEGER, "In how many of the pairs the first did better."},
    {"pairs", TRND_INTEGER, "How many pairs of trials were compared."},
    {"p", TRND_REAL,
     "The p-value of a paired t-test, which speaks of other draws from this network and not of "
     "other organisms."},
};

static const trnd_column_t trial_columns[] = {
    {"method", TRND_TEXT, method_help},
    {"hide", TRND_REAL, hide_help},
    {"repeat", TRND_INTEGER, repeat_help},
    {"aupr", TRND_REAL, aupr_help},
    {"precision_at_100", TRND_REAL, top_100_help},
    {"precision_at_500", TRND_REAL, top_500_help},
    {"hidden", TRND_INTEGER, "How many hidden links there were to find."},
};

static const trnd_column_t hidden_columns[] = {
    {"regulator", TRND_TEXT, "The regulator, as the network spells it."},
    {"target", TRND_TEXT, "Its target, as the expression table spells it."},
    {"hide", TRND_REAL, hide_help},
    {"repeat", TRND_INTEGER, repeat_help},
    {"counts", TRND_BOOLEAN, "Whether it could be found: its regulator kept some known link."},
};

typedef struct {
    const trnd_evaluation_t *evaluation;
    const trnd_trial_t *trials;
    uint32_t order[TRND_METHODS]; /* the methods that were tried, the best first */
    size_t method_count;
    float *first; /* room for a value from each trial */
    float *second;
} results_t;

/* A set of methods, with a bit for each. */
typedef uint32_t methods_t;

/* Fills `values` with a measure's mean over `methods`, for `count` trials from `first` on. */
static void gather(const results_t *results, methods_t methods, size_t measure, size_t first,
                   size_t count, float *values)
{
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (size_t method = 0; method < TRND_METHODS; method++) {
            sum +=
                methods >> method & 1 ? results->trials[first + i].of[method].measures[measure] : 0;
        }
        values[i] = (float)(sum / __builtin_popcount(methods));
    }
}

/* The mean and variance of a measure over the repeats of one share. */
static trnd_difference_t over_repeats(const results_t *results, size_t method, size_t share,
                                      size_t measure)
{
    const size_t repeats = results->evaluation->repeats;
    gather(results, 1U << method, measure, share * repeats, repeats, results->first);
    return trnd_difference(results->first, 0, repeats);
}

static int order_methods(results_t *results, trnd_error_t *error)
{
    const size_t trials = trnd_evaluation_trials(results->evaluation);
    float means[TRND_METHODS];
    for (size_t method = 0; method < TRND_METHODS; method++) {
        means[method] = -1;
        if (results->evaluation->methods[method]) {
            gather(results, 1U << method, TRND_AUPR, 0, trials, results->first);
            means[method] = (float)fmax(trnd_difference(results->first, 0, trials).value, 0);
            results->method_count++;
        }
    }
    return trnd_order_best(means, TRND_METHODS, results->method_count, results->order, error);
}

static void add_means(const results_t *results, size_t method, size_t share,
                      trnd_table_t *performance, trnd_table_t *curves)
{
    const char *name = evaluation_method_names[method];
    const double hide = results->evaluation->shares[share];
    const trnd_difference_t aupr = over_repeats(results, method, share, TRND_AUPR);
    const int64_t repeats = isnan(aupr.value) ? 0 : (int64_t)aupr.variance.freedom + 1;
    const double top_100 = over_repeats(results, method, share, TRND_PRECISION_AT_100).value;
    const double top_500 = over_repeats(results, method, share, TRND_PRECISION_AT_500).value;
    const double coverage = over_repeats(results, method, share, TRND_COVERAGE).value;
    TRND_TABLE_ADD(performance, {.text = name}, {.real = hide}, {.real = aupr.value},
                   {.real = repeats > 1 ? sqrt(aupr.variance.value) : NAN}, {.real = top_100},
                   {.real = top_500}, {.real = method > TRND_METHOD_LEARNED ? 1 : coverage},
                   {.integer = repeats}, {.boolean = method > TRND_METHOD_LEARNED});
    for (size_t point = 0; repeats > 0 && point < TRND_CURVE_POINTS; point++) {
        TRND_TABLE_ADD(curves, {.text = name}, {.real = hide},
                       {.real = (double)(point + 1) / TRND_CURVE_POINTS},
                       {.real = over_repeats(results, method, share, TRND_CURVE + point).value});
    }
}

/* Tests the first `count` pairs of values that have been gathered. */
static void add_comparison(const results_t *results, const char *factor, const char *first,
                           const char *second, size_t count, trnd_table_t *table)
{
    int64_t wins = 0;
    int64_t pairs = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(results->first[i] - results->second[i])) {
            results->first[i] = results->second[i] = NAN;
        } else {
            wins += results->first[i] > results->second[i];
            pairs++;
        }
    }
    const double first_mean = trnd_difference(results->first, 0, count).value;
    const double second_mean = trnd_difference(results->second, 0, count).value;
    for (size_t i = 0; i < count; i++) {
        results->first[i] -= results->second[i];
    }
    const trnd_difference_t gain = trnd_difference(results->first, 0, count);
    const double t = gain.value / sqrt(gain.variance.value * gain.factor);
    TRND_TABLE_ADD(table, {.text = factor}, {.text = first}, {.text = second}, {.real = first_mean},
                   {.real = second_mean}, {.real = gain.value}, {.integer = wins},
                   {.integer = pairs},
                   {.real = pairs > 1 ? trnd_student_p(t, gain.variance.freedom) : NAN});
}

/* Each trial gives one pair, however many methods there are: they share its hidden links, so they
 * are not independent evidence. */
static void compare_methods(const results_t *results, const char *factor, const char *const *names,
                            const methods_t *sides, trnd_table_t *table)
{
    const size_t trials = trnd_evaluation_trials(results->evaluation);
    gather(results, sides[0], TRND_AUPR, 0, trials, results->first);
    gather(results, sides[1], TRND_AUPR, 0, trials, results->second);
    add_comparison(results, factor, names[0], names[1], trials, table);
}

/* A stage of GTRNetwork. Its choice is one digit of a variant's number, and `stride` its place. */
typedef struct {
    const char *name;
    size_t stride;
    size_t choice_count;
    const char *choices[TRND_GTR_ACTIVITIES];
} factor_t;

static const factor_t factors[] = {
    {"activity", 4, TRND_GTR_ACTIVITIES, {"gNCA-r", "SIMPLS", "FastNCA", "none"}},
    {"relevance", 2, TRND_GTR_RELEVANCES, {"APMI", "Pearson"}},
    {"correction", 1, 2, {"CLR", "none"}},
};

/* Over the variants that were tried with both choices. */
static void compare_choices(const results_t *results, const factor_t *factor, size_t first,
                            size_t second, trnd_table_t *table)
{
    const bool *tried = results->evaluation->methods;
    methods_t sides[2] = {0};
    for (size_t method = 0; method < TRND_GTR_METHODS; method++) {
        const size_t twin = method + (second - first) * factor->stride;
        if (method / factor->stride % factor->choice_count == first && tried[method] &&
            tried[twin]) {
            sides[0] |= 1U << method;
            sides[1] |= 1U << twin;
        }
    }
    if (sides[0] != 0) {
        const char *names[] = {factor->choices[first], factor->choices[second]};
        compare_methods(results, factor->name, names, sides, table);
    }
}

/* Each share with the next, over all methods but the baselines. */
static void compare_shares(const results_t *results, trnd_table_t *table)
{
    const trnd_evaluation_t *evaluation = results->evaluation;
    const size_t repeats = evaluation->repeats;
    methods_t methods = 0;
    for (size_t method = 0; method <= TRND_METHOD_LEARNED; method++) {
        methods |= (methods_t)evaluation->methods[method] << method;
    }
    for (size_t share = 0; methods != 0 && share + 1 < evaluation->share_count; share++) {
        char names[2][TRND_NUMBER_SIZE];
        trnd_number_format(evaluation->shares[share], names[0]);
        trnd_number_format(evaluation->shares[share + 1], names[1]);
        gather(results, methods, TRND_AUPR, share * repeats, repeats, results->first);
        gather(results, methods, TRND_AUPR, (share + 1) * repeats, repeats, results->second);
        add_comparison(results, "hide", names[0], names[1], repeats, table);
    }
}

static void compare_two(const results_t *results, size_t first, size_t second, trnd_table_t *table)
{
    const char *names[] = {evaluation_method_names[first], evaluation_method_names[second]};
    compare_methods(results, "method", names, (methods_t[]){1U << first, 1U << second}, table);
}

static void add_comparisons(job_t *job, const results_t *results)
{
    trnd_table_t *table = job_add_table(job, "comparisons", "Paired tests of each choice.",
                                        comparison_columns, G_N_ELEMENTS(comparison_columns));
    for (const factor_t *factor = factors; factor < factors + G_N_ELEMENTS(factors); factor++) {
        for (size_t first = 0; first < factor->choice_count; first++) {
            for (size_t second = first + 1; second < factor->choice_count; second++) {
                compare_choices(results, factor, first, second, table);
            }
        }
    }
    compare_shares(results, table);
    size_t best = TRND_NONE;
    for (size_t i = 0; i < results->method_count; i++) {
        const size_t method = results->order[i];
        if (method > TRND_METHOD_LEARNED) {
            continue;
        }
        compare_two(results, method, TRND_METHOD_REGULON_SIZE, table);
        if (best == TRND_NONE) {
            best = method;
        } else {
            compare_two(results, best, method, table);
        }
    }
}

static void add_trials(job_t *job, const results_t *results)
{
    const trnd_evaluation_t *evaluation = results->evaluation;
    trnd_table_t *table = job_add_table(job, "trials", "Each method's accuracy in each repeat.",
                                        trial_columns, G_N_ELEMENTS(trial_columns));
    for (size_t i = 0; i < results->method_count; i++) {
        for (size_t trial = 0; trial < trnd_evaluation_trials(evaluation); trial++) {
            const float *measures = results->trials[trial].of[results->order[i]].measures;
            TRND_TABLE_ADD(table, {.text = evaluation_method_names[results->order[i]]},
                           {.real = evaluation->shares[trial / evaluation->repeats]},
                           {.integer = (int64_t)(trial % evaluation->repeats) + 1},
                           {.real = measures[TRND_AUPR]}, {.real = measures[TRND_PRECISION_AT_100]},
                           {.real = measures[TRND_PRECISION_AT_500]},
                           {.integer = (int64_t)fmaxf(measures[TRND_HIDDEN_LINKS], 0)});
        }
    }
}

int evaluation_add_tables(job_t *job, const trnd_evaluation_t *evaluation,
                          const trnd_trial_t *trials)
{
    trnd_arena_t arena = {0};
    results_t results = {
        .evaluation = evaluation,
        .trials = trials,
        .first = TRND_NEW(&arena, float, trnd_evaluation_trials(evaluation)),
        .second = TRND_NEW(&arena, float, trnd_evaluation_trials(evaluation)),
    };
    int ret = trnd_arena_check(&arena, &job->context.error);
    if (ret == TRND_OK) {
        ret = order_methods(&results, &job->context.error);
    }
    if (ret == TRND_OK) {
        trnd_table_t *performance = job_add_table(
            job, "performance", "How well each method finds the hidden links, the best first.",
            performance_columns, G_N_ELEMENTS(performance_columns));
        trnd_table_t *curves = job_add_table(job, "curves", "Precision against recall.",
                                             curve_columns, G_N_ELEMENTS(curve_columns));
        for (size_t i = 0; i < results.method_count; i++) {
            for (size_t share = 0; share < evaluation->share_count; share++) {
                add_means(&results, results.order[i], share, performance, curves);
            }
        }
        add_comparisons(job, &results);
        add_trials(job, &results);
        trnd_report_text(&job->report, "best_method", evaluation_method_names[results.order[0]]);
    }
    trnd_arena_free(&arena);
    return ret;
}

int evaluation_add_hidden(job_t *job, const trnd_evaluation_t *evaluation)
{
    const trnd_study_t *study = evaluation->study;
    trnd_table_t *table = job_add_table(job, "hidden", "The links that each repeat hid.",
                                        hidden_columns, G_N_ELEMENTS(hidden_columns));
    int ret = TRND_OK;
    for (size_t trial = 0; ret == TRND_OK && trial < trnd_evaluation_trials(evaluation); trial++) {
        trnd_arena_t arena = {0};
        trnd_holdout_t holdout;
        ret = trnd_evaluation_holdout(evaluation, trial, &arena, &holdout, &job->context.error);
        const trnd_network_t *all = evaluation->truth != NULL ? &holdout.hidden : &study->network;
        for (size_t i = 0; ret == TRND_OK && i < all->link_count; i++) {
            const trnd_link_t *link = &all->links[i];
            if (trnd_network_find(&holdout.known, link->regulator, link->target) == NULL) {
                TRND_TABLE_ADD(table, {.text = study->regulators[link->regulator].name},
                               {.text = study->genes[link->target].id},
                               {.real = evaluation->shares[trial / evaluation->repeats]},
                               {.integer = (int64_t)(trial % evaluation->repeats) + 1},
                               {.boolean = trnd_holdout_counts(&holdout, link->regulator)});
            }
        }
        trnd_arena_free(&arena);
    }
    return ret;
}

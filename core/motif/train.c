/* Each repeat draws its own false examples and folds. Each fold in turn is tested, by a classifier
 * that was fitted, components and scales included, to eight others and stopped by the ninth. */
#include "core/motif/train.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "core/base/random.h"
#include "core/motif/list.h"

/* Streams of random numbers. */
enum {
    DRAWING = 1,
    FITTING,
};

static int make_pool(trnd_pool_t *pool, const trnd_study_t *study,
                     const trnd_lesson_options_t *options, trnd_arena_t *arena,
                     trnd_context_t *context)
{
    return trnd_pool_init(pool, study, options->motif, trnd_sources_need_genes(options->sources),
                          options->most_motifs, arena, context);
}

int trnd_lesson_check(const trnd_study_t *study, const trnd_lesson_options_t *options,
                      trnd_context_t *context)
{
    trnd_arena_t arena = {0};
    trnd_pool_t pool;
    int ret = make_pool(&pool, study, options, &arena, context);
    trnd_arena_free(&arena);
    return ret;
}

size_t trnd_lesson_memory(const trnd_study_t *study, const trnd_lesson_options_t *options,
                          size_t threads)
{
    const size_t round = 2 * options->most_motifs;
    const size_t each_example = 2 * sizeof(trnd_block_t) / TRND_BLOCK;
    const size_t each_fit = round * 2 * TRND_MOST_WEIGHTS * sizeof(float);
    return trnd_sources_memory(study, options->sources) +
           trnd_motif_list_memory(study->operon_count, study->network.link_count) +
           (options->repeats + 1) * round * each_example + threads * each_fit;
}

static void shuffle_labels(trnd_label_t *labels, size_t count, gsl_rng *random)
{
    for (size_t i = count; i > 1; i--) {
        trnd_label_t *other = &labels[gsl_rng_uniform_int(random, i)];
        const bool is_motif = other->is_motif;
        other->is_motif = labels[i - 1].is_motif;
        labels[i - 1].is_motif = is_motif;
    }
}

static int draw_rounds(trnd_lesson_t *lesson, trnd_arena_t *arena, trnd_context_t *context)
{
    const trnd_lesson_options_t *options = &lesson->options;
    const size_t rounds = options->repeats + 1;
    const size_t room = rounds * 2 * MIN(options->most_motifs, lesson->pool.count);
    trnd_examples_t *examples = &lesson->examples;
    examples->questions = TRND_NEW(arena, trnd_question_t, room);
    examples->labels = TRND_NEW(arena, trnd_label_t, room);
    lesson->first = TRND_NEW(arena, size_t, rounds + 1);
    gsl_rng *random = trnd_random_new(arena, context->seed, DRAWING);
    int ret = trnd_arena_check(arena, &context->error);
    for (size_t round = 0; ret == TRND_OK && round < rounds; round++) {
        const size_t first = examples->count;
        ret = trnd_examples_draw(examples, &lesson->pool, options->folding, options->most_motifs,
                                 random, &context->error);
        if (options->shuffle_labels) {
            shuffle_labels(examples->labels + first, examples->count - first, random);
        }
        lesson->first[round + 1] = examples->count;
    }
    return ret;
}

int trnd_lesson_init(trnd_lesson_t *lesson, const trnd_study_t *study,
                     const trnd_lesson_options_t *options, trnd_arena_t *arena,
                     trnd_context_t *context)
{
    *lesson = (trnd_lesson_t){.options = *options};
    trnd_arena_t work = {0};
    trnd_sources_t sources;
    trnd_context_stage(context, "examples");
    int ret = make_pool(&lesson->pool, study, options, arena, context);
    if (ret == TRND_OK) {
        ret = draw_rounds(lesson, arena, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_sources_init(&sources, study, &lesson->pool.cast, options->sources, &work,
                                context);
    }
    if (ret == TRND_OK) {
        trnd_context_stage(context, "features");
        ret = trnd_sources_gather(&sources, options->motif, lesson->examples.questions,
                                  lesson->examples.count, arena, &lesson->blocks, context);
    }
    trnd_arena_free(&work);
    return ret;
}

/* A lesson with one set of features. */
typedef struct {
    const trnd_lesson_t *lesson;
    size_t feature_count;
    float *features; /* for each block, as trnd_features_make leaves them */
    trnd_cpu_t level;
    float *outputs;                 /* of a validation */
    trnd_classifier_t *classifiers; /* of the last round: by the fold that stopped it */
    double *losses;                 /* likewise */
} course_t;

/* Check the arena before use. */
static course_t course_new(const trnd_lesson_t *lesson, trnd_feature_set_t set, trnd_arena_t *arena)
{
    const trnd_motif_kind_t kind = lesson->options.motif;
    const size_t blocks = (lesson->examples.count + TRND_BLOCK - 1) / TRND_BLOCK;
    const size_t size = trnd_feature_count(set, kind) * TRND_BLOCK;
    course_t course = {
        .lesson = lesson,
        .feature_count = size / TRND_BLOCK,
        .features = TRND_NEW(arena, float, blocks *size),
        .level = trnd_cpu_level(),
    };
    for (size_t i = 0; !arena->failed && i < blocks; i++) {
        trnd_features_make(set, kind, &lesson->blocks[i], course.level, course.features + i * size);
    }
    return course;
}

/* The examples of a round, parted by their roles. */
typedef struct {
    trnd_batch_t batches[TRND_ROLE_NONE];
    size_t *tested; /* the example in each column of the test batch */
} split_t;

/* Check the arena before use. */
static split_t split_round(const course_t *course, size_t round, size_t test, size_t stop,
                           trnd_arena_t *arena)
{
    const trnd_label_t *labels = course->lesson->examples.labels;
    const size_t *first = &course->lesson->first[round];
    size_t counts[TRND_ROLE_NONE + 1] = {0};
    for (size_t i = first[0]; i < first[1]; i++) {
        counts[trnd_example_role(&labels[i], test, stop)]++;
    }
    split_t split = {.tested = TRND_NEW(arena, size_t, counts[TRND_ROLE_TEST])};
    for (size_t role = 0; role < TRND_ROLE_NONE; role++) {
        split.batches[role] = trnd_batch_new(arena, course->feature_count, counts[role]);
        counts[role] = 0;
    }
    for (size_t i = first[0]; !arena->failed && i < first[1]; i++) {
        const trnd_role_t role = trnd_example_role(&labels[i], test, stop);
        if (role == TRND_ROLE_NONE) {
            continue;
        }
        const trnd_batch_t *batch = &split.batches[role];
        const size_t column = counts[role]++;
        const float *features =
            course->features + i / TRND_BLOCK * TRND_BLOCK * course->feature_count + i % TRND_BLOCK;
        for (size_t feature = 0; feature < course->feature_count; feature++) {
            trnd_matrix_row(&batch->inputs, feature)[column] = features[feature * TRND_BLOCK];
        }
        batch->wanted[column] = labels[i].is_motif ? -1 : 1;
        if (role == TRND_ROLE_TEST) {
            split.tested[column] = i;
        }
    }
    return split;
}

static int fit(const course_t *course, const split_t *split, size_t index,
               trnd_classifier_t *classifier, trnd_arena_t *arena, trnd_context_t *context)
{
    gsl_rng *random = trnd_random_new(arena, trnd_random_mix(context->seed, FITTING), index);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK && split->batches[TRND_ROLE_TRAIN].count == 0) {
        ret = trnd_examples_refuse(&course->lesson->examples, &context->error);
    }
    if (ret == TRND_OK) {
        ret = trnd_classifier_fit(classifier, &split->batches[TRND_ROLE_TRAIN],
                                  &split->batches[TRND_ROLE_STOP], random, &context->error);
    }
    return ret;
}

static int test_fold(void *shared, size_t index, size_t worker, trnd_context_t *context)
{
    (void)worker;
    const course_t *course = shared;
    trnd_arena_t arena = {0};
    const split_t split = split_round(course, index / TRND_FOLDS, index % TRND_FOLDS,
                                      (index + 1) % TRND_FOLDS, &arena);
    const trnd_batch_t *test = &split.batches[TRND_ROLE_TEST];
    float *outputs = TRND_NEW(&arena, float, test->inputs.columns);
    trnd_classifier_t classifier;
    int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK && test->count > 0) {
        ret = fit(course, &split, index, &classifier, &arena, context);
    }
    if (ret == TRND_OK && test->count > 0) {
        const trnd_perceptron_t flat = trnd_classifier_flatten(&classifier);
        trnd_perceptron_run(&flat, &test->inputs, course->level, outputs);
        for (size_t i = 0; i < test->count; i++) {
            course->outputs[split.tested[i]] = outputs[i];
        }
    }
    trnd_arena_free(&arena);
    return ret;
}

static int judge(const trnd_lesson_t *lesson, trnd_verdict_t *verdicts,
                 trnd_validation_t *validation, trnd_context_t *context)
{
    const trnd_examples_t *examples = &lesson->examples;
    for (size_t i = 0; i < examples->count; i++) {
        const uint32_t *targets = examples->questions[i].hidden;
        if (!isnan(validation->outputs[i])) {
            verdicts[validation->tested++] = (trnd_verdict_t){
                validation->outputs[i], examples->labels[i].is_motif, {targets[0], targets[1]}};
        }
    }
    if (validation->tested == 0) {
        return TRND_FAIL_FIELD(&context->error, "folds",
                               "the bi-fans have so few targets that none lies within one fold; "
                               "use random folds");
    }
    trnd_context_stage(context, "intervals");
    return trnd_performance_measure(verdicts, validation->tested,
                                    lesson->pool.cast.network.target_count, validation->performance,
                                    context);
}

int trnd_lesson_validate(const trnd_lesson_t *lesson, trnd_feature_set_t set, trnd_arena_t *arena,
                         trnd_validation_t *validation, trnd_context_t *context)
{
    trnd_context_stage(context, "cross-validation");
    const size_t count = lesson->examples.count;
    *validation = (trnd_validation_t){.features = set, .outputs = TRND_NEW(arena, float, count)};
    trnd_arena_t work = {.failed = arena->failed};
    course_t course = course_new(lesson, set, &work);
    course.outputs = validation->outputs;
    trnd_verdict_t *verdicts = TRND_NEW(&work, trnd_verdict_t, count);
    int ret = trnd_arena_check(&work, &context->error);
    if (ret == TRND_OK) {
        for (size_t i = 0; i < count; i++) {
            course.outputs[i] = NAN;
        }
        ret = trnd_parallel_for(lesson->options.repeats * TRND_FOLDS, test_fold, &course, context);
    }
    if (ret == TRND_OK) {
        ret = judge(lesson, verdicts, validation, context);
    }
    trnd_arena_free(&work);
    return ret;
}

static int fit_fold(void *shared, size_t stop, size_t worker, trnd_context_t *context)
{
    (void)worker;
    const course_t *course = shared;
    const size_t round = course->lesson->options.repeats;
    trnd_arena_t arena = {0};
    const split_t split = split_round(course, round, TRND_FOLDS, stop, &arena);
    const trnd_batch_t all =
        split_round(course, round, TRND_FOLDS, TRND_FOLDS, &arena).batches[TRND_ROLE_TRAIN];
    float *errors = TRND_NEW(&arena, float, all.inputs.columns);
    int ret =
        fit(course, &split, round * TRND_FOLDS + stop, &course->classifiers[stop], &arena, context);
    if (ret == TRND_OK) {
        const trnd_perceptron_t flat = trnd_classifier_flatten(&course->classifiers[stop]);
        course->losses[stop] = trnd_perceptron_loss(&flat, &all, course->level, errors);
    }
    trnd_arena_free(&arena);
    return ret;
}

int trnd_lesson_fit(const trnd_lesson_t *lesson, trnd_feature_set_t set,
                    trnd_classifier_t *classifier, trnd_context_t *context)
{
    trnd_context_stage(context, "model");
    trnd_arena_t arena = {0};
    course_t course = course_new(lesson, set, &arena);
    course.classifiers = TRND_NEW(&arena, trnd_classifier_t, TRND_FOLDS);
    course.losses = TRND_NEW(&arena, double, TRND_FOLDS);
    int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_for(TRND_FOLDS, fit_fold, &course, context);
    }
    if (ret == TRND_OK) {
        size_t order[TRND_FOLDS];
        gsl_sort_index(order, course.losses, 1, TRND_FOLDS);
        *classifier = course.classifiers[order[(TRND_FOLDS - 1) / 2]];
    }
    trnd_arena_free(&arena);
    return ret;
}

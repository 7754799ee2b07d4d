/* The kind `motif-train`: cross-validates motif classifiers, and keeps the best as a model. */
#include <string.h>

#include "server/jobs/tables/motifs.h"
#include "server/jobs/tables/training.h"

enum {
    FEW_TARGETS = 50
};

static const param_t params[] = {
    {"motif", PARAM_TEXT, "The motif to learn.", .preset = "feed_forward",
     .choices = trnd_motif_names},
    {"features", PARAM_TEXT,
     "What to judge a motif by: likeness to the known targets (regulon), Pearson (p), Spearman "
     "(s), Kendall (k) or partial (pc) correlation, the first three (skp), all four (all), or "
     "mutual information (mi); name several to compare them and keep the best.",
     .preset = "regulon", .choices = trnd_feature_set_names, .list = true},
    {"compare", PARAM_BOOLEAN, "Compare every feature set, and keep the best.", .preset = "false"},
    {"folds", PARAM_TEXT,
     "Whether tested motifs share no target with the training (target), or are picked at random, "
     "which can flatter the classifier.",
     .preset = "target", .choices = trnd_folding_names, .advanced = true},
    {"repeats", PARAM_INTEGER, "How often to repeat the 10-fold cross-validation.", .preset = "10",
     .least = 1, .most = 100, .advanced = true},
    {"examples", PARAM_INTEGER, "The most motifs to use in one repeat, each with a false twin.",
     .preset = "2000", .least = 100, .most = 20000, .advanced = true},
    {"shuffle_labels", PARAM_BOOLEAN,
     "Shuffle which examples are true, as a control that should give chance; no model is kept.",
     .preset = "false", .advanced = true},
    {0},
};

static bool is_wanted(const job_t *job, trnd_feature_set_t set)
{
    bool wanted = job_boolean(job, "compare");
    for (size_t i = 0; i < job_list_size(job, "features"); i++) {
        wanted |= job_list_choice(job, "features", i) == set;
    }
    return wanted;
}

static trnd_lesson_options_t options_of(const job_t *job)
{
    trnd_lesson_options_t options = {
        .motif = (trnd_motif_kind_t)job_choice(job, "motif"),
        .folding = (trnd_folding_t)job_choice(job, "folds"),
        .repeats = job_count(job, "repeats"),
        .most_motifs = job_count(job, "examples"),
        .shuffle_labels = job_boolean(job, "shuffle_labels"),
    };
    for (trnd_feature_set_t set = 0; set < TRND_FEATURE_SETS; set++) {
        options.sources |= is_wanted(job, set) ? trnd_feature_sources(set) : 0;
    }
    return options;
}

/* Validates each wanted set, and gives the model the one with the best AUROC. */
static int compare_sets(job_t *job, const trnd_lesson_t *lesson, trnd_arena_t *arena,
                        trnd_model_t *model)
{
    trnd_validation_t validations[TRND_FEATURE_SETS] = {0};
    const trnd_validation_t *best = validations;
    size_t count = 0;
    for (trnd_feature_set_t set = 0; set < TRND_FEATURE_SETS; set++) {
        if (!is_wanted(job, set)) {
            continue;
        }
        trnd_validation_t *validation = &validations[count++];
        const int ret = trnd_lesson_validate(lesson, set, arena, validation, &job->context);
        if (ret != TRND_OK) {
            return ret;
        }
        if (validation->performance[TRND_AUROC].value > best->performance[TRND_AUROC].value) {
            best = validation;
        }
    }
    model->features = best->features;
    memcpy(model->performance, best->performance, sizeof best->performance);
    trnd_report_count(&job->report, "examples.tested", best->tested);
    trnd_context_stage(&job->context, "tables");
    training_add_tables(job, lesson, validations, count, best);
    return TRND_OK;
}

static int keep_model(job_t *job, const trnd_lesson_t *lesson, trnd_model_t *model)
{
    const int ret = trnd_lesson_fit(lesson, model->features, &model->classifier, &job->context);
    if (ret != TRND_OK) {
        return ret;
    }
    trnd_model_set_study(model, &job->study);
    training_add_model(job, lesson, model);
    trnd_report_text(&job->report, "model.features", trnd_feature_set_names[model->features]);
    trnd_report_count(&job->report, "model.components", model->classifier.perceptron.inputs);
    motif_warn_of_chance(job, model);
    return TRND_OK;
}

static void report_lesson(job_t *job, const trnd_lesson_t *lesson)
{
    motif_report_graph(job, &lesson->pool.graph);
    trnd_report_count(&job->report, "examples.motifs", lesson->pool.motif_count);
    trnd_report_count(&job->report, "examples.targets", lesson->pool.target_count);
    if (trnd_examples_lack_twins(&lesson->examples)) {
        trnd_report_warning(&job->report, "Most motifs were left out for want of a false twin, as "
                                          "their regulators control nearly every measured operon.");
    }
    if (lesson->pool.target_count < FEW_TARGETS) {
        trnd_report_warning(&job->report,
                            "The motifs have only %zu targets to learn from, so the figures are "
                            "rough: see their intervals.",
                            lesson->pool.target_count);
    }
}

static int run(job_t *job)
{
    const trnd_lesson_options_t options = options_of(job);
    trnd_arena_t arena = {0};
    trnd_lesson_t lesson;
    trnd_model_t model = {.motif = options.motif, .folds = trnd_folding_names[options.folding]};
    int ret = trnd_lesson_init(&lesson, &job->study, &options, &arena, &job->context);
    if (ret == TRND_OK) {
        report_lesson(job, &lesson);
        ret = compare_sets(job, &lesson, &arena, &model);
    }
    if (ret == TRND_OK && !options.shuffle_labels) {
        ret = keep_model(job, &lesson, &model);
    }
    trnd_arena_free(&arena);
    return ret;
}

static int check(job_t *job)
{
    const trnd_lesson_options_t options = options_of(job);
    return trnd_lesson_check(&job->study, &options, &job->context);
}

static size_t memory(const job_t *job)
{
    const trnd_lesson_options_t options = options_of(job);
    return trnd_lesson_memory(&job->study, &options, job->context.threads);
}

const job_kind_t job_kind_motif_train = {
    .name = "motif-train",
    .question = "Can expression tell real motifs from false ones?",
    .help = "Trains a classifier on the known network's feed-forward loops or bi-fans, measures it "
            "by cross-validation, and keeps it as a model for motif-scan.",
    .needs = JOB_EXPRESSION | JOB_NETWORK,
    .takes = JOB_OPERONS | JOB_GENES,
    .fewest_samples = TRND_MOTIF_FEWEST_SAMPLES,
    .params = params,
    .check = check,
    .memory = memory,
    .run = run,
};

/* The kind `motif-train`: cross-validates motif classifiers, and keeps the best as a model. */
#include <math.h>
#include <string.h>

#include "core/base/number.h"
#include "core/motif/model.h"
#include "core/motif/train.h"
#include "server/jobs/job.h"
#include "server/jobs/tables/motifs.h"

enum {
    BINS = 20,
    FEW_TARGETS = 50,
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

static trnd_table_t *start_performance(job_t *job)
{
    static const trnd_column_t columns[] = {
        {"motif", TRND_TEXT, "The motif that was learned."},
        {"features", TRND_TEXT, "The feature set."},
        {"folds", TRND_TEXT, "How the examples were held out."},
    };
    static const char *const helps[TRND_METRICS] = {
        [TRND_PRECISION] = "The share of the examples called motifs that are; chance is 0.5.",
        [TRND_RECALL] = "The share of the real motifs that were called motifs.",
        [TRND_AUROC] = "How often a real motif scores better than a false one; chance is 0.5.",
        [TRND_F_MEASURE] = "The harmonic mean of precision and recall.",
        [TRND_ERROR_RATE] = "The share of all examples that were called wrongly.",
        [TRND_FALSE_PER_MOTIF] = "False calls for each real motif: the error of Veiga et al.",
    };
    trnd_table_t *table =
        job_add_table(job, "performance", "How well each feature set did on held-out examples.",
                      columns, G_N_ELEMENTS(columns));
    for (size_t metric = 0; metric < TRND_METRICS; metric++) {
        trnd_table_add_column(table,
                              (trnd_column_t){trnd_metric_names[metric], TRND_REAL, helps[metric]});
    }
    for (size_t metric = 0; metric < TRND_METRICS; metric++) {
        char *low = g_strconcat(trnd_metric_names[metric], "_low", NULL);
        char *high = g_strconcat(trnd_metric_names[metric], "_high", NULL);
        trnd_table_add_column(table,
                              (trnd_column_t){low, TRND_REAL, "The bottom of its 95% interval."});
        trnd_table_add_column(table,
                              (trnd_column_t){high, TRND_REAL, "The top of its 95% interval."});
        g_free(low);
        g_free(high);
    }
    return table;
}

static void add_performance(trnd_table_t *table, const job_t *job, trnd_feature_set_t set,
                            const trnd_estimate_t *performance)
{
    trnd_value_t values[3 + 3 * TRND_METRICS] = {
        {.text = job_text(job, "motif")},
        {.text = trnd_feature_set_names[set]},
        {.text = job_text(job, "folds")},
    };
    for (size_t metric = 0; metric < TRND_METRICS; metric++) {
        values[3 + metric].real = performance[metric].value;
        values[3 + TRND_METRICS + 2 * metric].real = performance[metric].low;
        values[4 + TRND_METRICS + 2 * metric].real = performance[metric].high;
    }
    trnd_table_add_row(table, values, G_N_ELEMENTS(values));
}

static const char *class_name(bool is_motif)
{
    return is_motif ? "motif" : "non_motif";
}

static trnd_table_t *start_outputs(job_t *job)
{
    static const trnd_column_t columns[] = {
        {"motif", TRND_TEXT, "The motif that was learned."},
        {"features", TRND_TEXT, "The feature set."},
        {"class", TRND_TEXT, "Whether the examples are real motifs or false ones."},
        {"from", TRND_REAL, "The lowest output in the bin; -1 is surely a motif."},
        {"to", TRND_REAL, "The highest output in the bin; 1 is surely not."},
        {"count", TRND_INTEGER, "How many held-out examples got such an output, in all repeats."},
    };
    return job_add_table(job, "outputs", "Histograms of the outputs for held-out examples.",
                         columns, G_N_ELEMENTS(columns));
}

static void add_outputs(trnd_table_t *table, const trnd_lesson_t *lesson, trnd_feature_set_t set,
                        const float *outputs)
{
    int64_t counts[2][BINS] = {0};
    for (size_t i = 0; i < lesson->examples.count; i++) {
        if (!isnan(outputs[i])) {
            const size_t bin = (size_t)((outputs[i] + 1.0) / 2 * BINS);
            counts[lesson->examples.labels[i].is_motif][MIN(bin, BINS - 1)]++;
        }
    }
    for (int is_motif = 1; is_motif >= 0; is_motif--) {
        for (int bin = 0; bin < BINS; bin++) {
            TRND_TABLE_ADD(table, {.text = trnd_motif_names[lesson->options.motif]},
                           {.text = trnd_feature_set_names[set]}, {.text = class_name(is_motif)},
                           {.real = (2.0 * bin - BINS) / BINS},
                           {.real = (2.0 * (bin + 1) - BINS) / BINS},
                           {.integer = counts[is_motif][bin]});
        }
    }
}

static void add_examples(job_t *job, const trnd_lesson_t *lesson, const float *outputs)
{
    static const trnd_column_t columns[] = {
        {"regulator_1", TRND_TEXT, "One regulator."},
        {"regulator_2", TRND_TEXT, "The other regulator."},
        {"target_1", TRND_TEXT, "The target operon."},
        {"target_2", TRND_TEXT, "A bi-fan's second target."},
        {"class", TRND_TEXT, "Whether the example is a real motif or a false one."},
        {"output", TRND_REAL, "The output while it was held out: -1 is a motif and 1 is not."},
        {"repeat", TRND_INTEGER, "The repeat of the cross-validation."},
        {"fold", TRND_INTEGER, "The fold that held it."},
    };
    trnd_table_t *table =
        job_add_table(job, "examples", "Each held-out example, for the best feature set.", columns,
                      G_N_ELEMENTS(columns));
    const char **regulators = lesson->pool.graph.regulator_names;
    for (size_t repeat = 0; repeat < lesson->options.repeats; repeat++) {
        for (size_t i = lesson->first[repeat]; i < lesson->first[repeat + 1]; i++) {
            if (isnan(outputs[i])) {
                continue;
            }
            const trnd_motif_t *motif = &lesson->examples.questions[i].motif;
            const trnd_label_t *label = &lesson->examples.labels[i];
            TRND_TABLE_ADD(table, {.text = regulators[motif->regulators[0]]},
                           {.text = regulators[motif->regulators[1]]},
                           {.text = motif_operon(&job->study, motif->targets[0])},
                           {.text = motif_operon(&job->study, motif->targets[1])},
                           {.text = class_name(label->is_motif)}, {.real = outputs[i]},
                           {.integer = (int64_t)repeat + 1}, {.integer = label->folds[0] + 1});
        }
    }
}

/* Validates each wanted set, and gives the model the one with the best AUROC. */
static int compare_sets(job_t *job, const trnd_lesson_t *lesson, trnd_arena_t *arena,
                        trnd_model_t *model)
{
    trnd_table_t *performance = start_performance(job);
    trnd_table_t *outputs = start_outputs(job);
    trnd_validation_t best = {0};
    for (trnd_feature_set_t set = 0; set < TRND_FEATURE_SETS; set++) {
        if (!is_wanted(job, set)) {
            continue;
        }
        trnd_validation_t validation;
        const int ret = trnd_lesson_validate(lesson, set, arena, &validation, &job->context);
        if (ret != TRND_OK) {
            return ret;
        }
        add_performance(performance, job, set, validation.performance);
        add_outputs(outputs, lesson, set, validation.outputs);
        if (best.outputs == NULL ||
            validation.performance[TRND_AUROC].value > best.performance[TRND_AUROC].value) {
            best = validation;
            model->features = set;
        }
    }
    memcpy(model->performance, best.performance, sizeof best.performance);
    trnd_report_count(&job->report, "examples.tested", best.tested);
    add_examples(job, lesson, best.outputs);
    return TRND_OK;
}

static void add_origin_count(trnd_table_t *table, const char *field, uint64_t count)
{
    char text[TRND_NUMBER_SIZE];
    trnd_integer_format((int64_t)count, text);
    trnd_model_add_origin(table, field, text);
}

static int add_model(job_t *job, const trnd_lesson_t *lesson, trnd_model_t *model)
{
    const int ret = trnd_lesson_fit(lesson, model->features, &model->classifier, &job->context);
    if (ret != TRND_OK) {
        return ret;
    }
    trnd_model_set_study(model, &job->study);
    trnd_table_t *table =
        job_add_table(job, "model", "The trained classifier, to give to motif-scan.",
                      trnd_model_columns, G_N_ELEMENTS(trnd_model_columns));
    trnd_model_write(model, table);
    add_origin_count(table, "operons", job->study.operon_count);
    add_origin_count(table, "motifs", lesson->pool.motif_count);
    add_origin_count(table, "seed", job->context.seed);
    trnd_model_add_origin(table, "trnd", TRND_VERSION);
    for (const job_input_t *input = job->inputs; input < job->inputs + job->input_count; input++) {
        char *field = g_strconcat(input->param, "_sha256", NULL);
        trnd_model_add_origin(table, field, input->sha256);
        g_free(field);
    }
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
        ret = add_model(job, &lesson, &model);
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

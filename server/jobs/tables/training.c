#include "server/jobs/tables/training.h"

#include <math.h>

#include "core/base/number.h"
#include "server/jobs/tables/motifs.h"

enum {
    BINS = 20
};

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

static void add_performance(trnd_table_t *table, const trnd_lesson_t *lesson,
                            const trnd_validation_t *validation)
{
    const trnd_estimate_t *performance = validation->performance;
    trnd_value_t values[3 + 3 * TRND_METRICS] = {
        {.text = trnd_motif_names[lesson->options.motif]},
        {.text = trnd_feature_set_names[validation->features]},
        {.text = trnd_folding_names[lesson->options.folding]},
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

static void add_outputs(trnd_table_t *table, const trnd_lesson_t *lesson,
                        const trnd_validation_t *validation)
{
    const float *outputs = validation->outputs;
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
                           {.text = trnd_feature_set_names[validation->features]},
                           {.text = class_name(is_motif)}, {.real = (2.0 * bin - BINS) / BINS},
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

void training_add_tables(job_t *job, const trnd_lesson_t *lesson,
                         const trnd_validation_t *validations, size_t count,
                         const trnd_validation_t *best)
{
    trnd_table_t *performance = start_performance(job);
    trnd_table_t *outputs = start_outputs(job);
    for (size_t i = 0; i < count; i++) {
        add_performance(performance, lesson, &validations[i]);
        add_outputs(outputs, lesson, &validations[i]);
    }
    add_examples(job, lesson, best->outputs);
}

static void add_origin_count(trnd_table_t *table, const char *field, uint64_t count)
{
    char text[TRND_NUMBER_SIZE];
    trnd_integer_format((int64_t)count, text);
    trnd_model_add_origin(table, field, text);
}

void training_add_model(job_t *job, const trnd_lesson_t *lesson, const trnd_model_t *model)
{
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
}

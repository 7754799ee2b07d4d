/* One walk over a model's fields both writes and reads it, so the two cannot drift apart. Rows may
 * come in any order, and unknown ones are passed over. */
#include "core/motif/model.h"

#include <math.h>
#include <string.h>

#include "core/base/number.h"

#define FORMAT "trnd motif model"
#define ORIGIN "origin."

enum {
    FIELD,
    VALUE,
};

enum {
    VERSION = 1,
    FIELD_SIZE = 64,
    /* A correlation's noise goes with the root of the samples: this doubles it. */
    MOST_TIMES_FEWER_SAMPLES = 4,
};

/* Far above any trained weight, and low enough that no product of them overflows. */
static const double LARGEST_NUMBER = 1e9;

const trnd_column_t trnd_model_columns[] = {
    {"field", TRND_TEXT, "A part of the trained classifier, or a fact about it."},
    {"value", TRND_TEXT, "Its value."},
};

typedef struct {
    trnd_table_t *written; /* NULL when reading */
    GHashTable *values;    /* by field, when reading */
    int ret;               /* the first failure; the walk goes on, but changes nothing more */
    trnd_error_t *error;
} walk_t;

static void walk_text(walk_t *walk, const char *field, const char **text)
{
    if (walk->written != NULL) {
        TRND_TABLE_ADD(walk->written, {.text = field}, {.text = *text});
    } else if (walk->ret == TRND_OK) {
        *text = g_hash_table_lookup(walk->values, field);
        if (*text == NULL) {
            walk->ret = TRND_FAIL(walk->error, TRND_ERR_INPUT,
                                  "the model has no field \"%s\": give the whole table `model` of "
                                  "a motif-train job",
                                  field);
        }
    }
}

static void refuse(walk_t *walk, const char *field, const char *text, const char *wanted)
{
    walk->ret = TRND_FAIL(walk->error, TRND_ERR_INPUT, "the model's %s is \"%s\", but must be %s",
                          field, text, wanted);
}

static void walk_number(walk_t *walk, const char *field, double *number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    const char *text = g_ascii_formatd(digits, sizeof digits, "%.17g", *number);
    walk_text(walk, field, &text);
    if (walk->written == NULL && walk->ret == TRND_OK) {
        const char *end = text + strlen(text);
        if (end == text || trnd_number_parse(text, end, '.', number) != end ||
            !(fabs(*number) <= LARGEST_NUMBER)) {
            *number = 0;
            refuse(walk, field, text, "a number between -1e9 and 1e9");
        }
    }
}

static void walk_count(walk_t *walk, const char *field, size_t least, size_t most, size_t *count)
{
    double number = (double)*count;
    walk_number(walk, field, &number);
    if (walk->ret == TRND_OK &&
        (number < (double)least || number > (double)most || number != floor(number))) {
        walk->ret = TRND_FAIL(walk->error, TRND_ERR_INPUT,
                              "the model's %s is %g, but must be a whole number from %zu to %zu",
                              field, number, least, most);
    }
    *count = walk->ret == TRND_OK ? (size_t)number : 0;
}

static size_t walk_choice(walk_t *walk, const char *field, const char *const *choices, size_t index)
{
    const char *text = choices[index];
    walk_text(walk, field, &text);
    for (size_t i = 0; walk->ret == TRND_OK && choices[i] != NULL; i++) {
        if (strcmp(text, choices[i]) == 0) {
            return i;
        }
    }
    if (walk->ret == TRND_OK) {
        char *wanted = g_strjoinv(" or ", (char **)choices);
        refuse(walk, field, text, wanted);
        g_free(wanted);
    }
    return 0;
}

/* The fields STEM.1, STEM.2 and so on. */
static void walk_floats(walk_t *walk, const char *stem, float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char field[FIELD_SIZE];
        g_snprintf(field, sizeof field, "%s.%zu", stem, i + 1);
        double number = values[i];
        walk_number(walk, field, &number);
        values[i] = (float)number;
    }
}

static void walk_classifier(walk_t *walk, trnd_classifier_t *classifier)
{
    char stem[FIELD_SIZE];
    trnd_perceptron_t *perceptron = &classifier->perceptron;
    walk_count(walk, "components", 1, classifier->features, &perceptron->inputs);
    walk_floats(walk, "mean", classifier->means, classifier->features);
    for (size_t i = 0; i < perceptron->inputs; i++) {
        g_snprintf(stem, sizeof stem, "component.%zu", i + 1);
        walk_floats(walk, stem, classifier->components[i], classifier->features);
    }
    walk_floats(walk, "low", classifier->lows, perceptron->inputs);
    walk_floats(walk, "high", classifier->highs, perceptron->inputs);
    float *weights = perceptron->weights;
    for (size_t unit = 0; unit < TRND_HIDDEN_UNITS; unit++, weights += perceptron->inputs + 1) {
        g_snprintf(stem, sizeof stem, "hidden.%zu", unit + 1);
        walk_floats(walk, stem, weights, perceptron->inputs + 1);
    }
    walk_floats(walk, "output", weights, TRND_HIDDEN_UNITS + 1);
}

static void walk_performance(walk_t *walk, trnd_model_t *model)
{
    static const char *const endings[] = {"", "_low", "_high"};
    walk_text(walk, "performance.folds", &model->folds);
    for (size_t metric = 0; metric < TRND_METRICS; metric++) {
        trnd_estimate_t *estimate = &model->performance[metric];
        double *numbers[] = {&estimate->value, &estimate->low, &estimate->high};
        for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
            char field[FIELD_SIZE];
            g_snprintf(field, sizeof field, "performance.%s%s", trnd_metric_names[metric],
                       endings[i]);
            walk_number(walk, field, numbers[i]);
        }
    }
}

static void walk_model(walk_t *walk, trnd_model_t *model)
{
    walk_choice(walk, "format", (const char *const[]){FORMAT, NULL}, 0);
    size_t version = VERSION;
    walk_count(walk, "version", 1, (size_t)LARGEST_NUMBER, &version);
    if (version > VERSION) {
        walk->ret = TRND_FAIL(walk->error, TRND_ERR_INPUT,
                              "the model has format version %zu, and this trnd reads up to %d: "
                              "use a newer trnd, or train the model again",
                              version, VERSION);
    }
    model->motif = walk_choice(walk, "motif", trnd_motif_names, model->motif);
    model->features = walk_choice(walk, "features", trnd_feature_set_names, model->features);
    walk_performance(walk, model);
    model->classifier.features = trnd_feature_count(model->features, model->motif);
    walk_classifier(walk, &model->classifier);

    walk_count(walk, "regulators", 0, TRND_MODEL_MOST_REGULATORS, &model->regulator_count);
    for (size_t i = 0; i < model->regulator_count; i++) {
        char field[FIELD_SIZE];
        g_snprintf(field, sizeof field, "regulator.%zu", i + 1);
        walk_text(walk, field, &model->regulators[i]);
    }
    walk_count(walk, ORIGIN "samples", 1, (size_t)LARGEST_NUMBER, &model->samples);
}

void trnd_model_write(const trnd_model_t *model, trnd_table_t *table)
{
    trnd_model_t copy = *model;
    trnd_error_t unused;
    walk_model(&(walk_t){.written = table, .error = &unused}, &copy);
}

void trnd_model_add_origin(trnd_table_t *table, const char *field, const char *value)
{
    char *full = g_strconcat(ORIGIN, field, NULL);
    TRND_TABLE_ADD(table, {.text = full}, {.text = value});
    g_free(full);
}

int trnd_model_read(trnd_model_t *model, const trnd_table_t *table, trnd_error_t *error)
{
    *model = (trnd_model_t){0};
    walk_t walk = {.values = g_hash_table_new(g_str_hash, g_str_equal), .error = error};
    for (size_t row = 0; walk.ret == TRND_OK && row < table->row_count; row++) {
        const char *field = trnd_table_text(table, row, FIELD);
        if (!g_hash_table_insert(walk.values, (char *)field,
                                 (char *)trnd_table_text(table, row, VALUE))) {
            walk.ret = TRND_FAIL(error, TRND_ERR_INPUT, "the model has two fields \"%s\"", field);
        }
    }
    walk_model(&walk, model);
    model->by_operon = g_hash_table_contains(walk.values, ORIGIN "operons_sha256");
    g_hash_table_destroy(walk.values);
    return walk.ret;
}

int trnd_model_check(const trnd_table_t *table, trnd_report_t *report, trnd_error_t *error)
{
    trnd_model_t model;
    int ret = trnd_model_read(&model, table, error);
    if (ret != TRND_OK) {
        return ret;
    }
    trnd_report_text(report, "motif", trnd_motif_names[model.motif]);
    trnd_report_text(report, "features", trnd_feature_set_names[model.features]);
    trnd_report_text(report, "performance.folds", model.folds);
    for (size_t metric = 0; metric < TRND_METRICS; metric++) {
        char key[FIELD_SIZE];
        g_snprintf(key, sizeof key, "performance.%s", trnd_metric_names[metric]);
        trnd_report_number(report, key, model.performance[metric].value);
    }
    for (size_t row = 0; row < table->row_count; row++) {
        const char *field = trnd_table_text(table, row, FIELD);
        if (g_str_has_prefix(field, ORIGIN) && strchr(field + strlen(ORIGIN), '.') == NULL) {
            trnd_report_text(report, field, trnd_table_text(table, row, VALUE));
        }
    }
    trnd_report_count(report, ORIGIN "samples", model.samples);
    return TRND_OK;
}

void trnd_model_set_study(trnd_model_t *model, const trnd_study_t *study)
{
    size_t sizes[TRND_MODEL_MOST_REGULATORS] = {0};
    model->samples = study->sample_count;
    model->regulator_count = 0;
    for (size_t regulator = 0; regulator < study->regulator_count; regulator++) {
        size_t smallest = 0;
        for (size_t i = 1; i < TRND_MODEL_MOST_REGULATORS; i++) {
            smallest = sizes[i] < sizes[smallest] ? i : smallest;
        }
        if (trnd_regulon_size(&study->network, regulator) > sizes[smallest]) {
            model->regulator_count += sizes[smallest] == 0;
            model->regulators[smallest] = study->regulators[regulator].name;
            sizes[smallest] = trnd_regulon_size(&study->network, regulator);
        }
    }
}

int trnd_model_suits(const trnd_model_t *model, const trnd_study_t *study, trnd_error_t *error)
{
    size_t absent = 0;
    const char *example = NULL;
    for (size_t i = 0; i < model->regulator_count; i++) {
        if (trnd_study_find_regulator(study, model->regulators[i]) == TRND_NONE) {
            example = model->regulators[i];
            absent++;
        }
    }
    if (2 * absent > model->regulator_count) {
        return TRND_FAIL_FIELD(error, "model",
                               "the model seems to be for another organism: the network lacks %zu "
                               "of the %zu largest regulators that it was trained on, such as %s; "
                               "train a model on these data",
                               absent, model->regulator_count, example);
    }
    if (study->sample_count * MOST_TIMES_FEWER_SAMPLES < model->samples) {
        return TRND_FAIL_FIELD(error, "model",
                               "the model was trained on %zu samples, and with only %zu it would "
                               "take noise for motifs; train a model on these data",
                               model->samples, study->sample_count);
    }
    return TRND_OK;
}

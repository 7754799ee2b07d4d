#include "server/jobs/tables/contrast.h"

#include <math.h>

#include "core/base/order.h"
#include "core/measure/significance.h"
#include "server/jobs/tables/activities.h"

static const double significant_q = 0.05;
/* Without a comparison, an activity is supported if it varies by this many of its errors. */
static const double supported_errors = 2;

enum {
    MOST_ALIKE_NAMED = 20
};

static const trnd_column_t contrast_columns[] = {
    {"regulator", TRND_TEXT, "The regulator, as the network spells it."},
    {"score", TRND_REAL,
     "The change in standard errors: above 0 the regulator is more active in the test, so that the "
     "genes it activates rise and those it represses fall."},
    {"q", TRND_REAL,
     "The share of false findings to expect if this regulator and all with a lower q are "
     "believed."},
    {"verdict", TRND_TEXT, "What can be said at q < 0.05."},
    {"change", TRND_REAL, "How far the regulator moved a typical target, in log2 units."},
    {"error", TRND_REAL, "The standard error of that change, judged by the replicates."},
    {"targets", TRND_INTEGER, "How many target genes the score rests on."},
    {"operons", TRND_INTEGER, "How many operons those lie in."},
    {"agreement", TRND_REAL, "The share of those targets that moved as the change predicts."},
    {"alike", TRND_TEXT,
     "Regulators with so nearly the same targets that the data cannot tell which of them changed."},
    {"p_replicates", TRND_REAL, "The p-value for a change larger than that between replicates."},
    {"p_targets", TRND_REAL, "The p-value for its targets changing more than other operons."},
    {"own_genes", TRND_TEXT, "The names of the measured genes that code for the regulator."},
};

static const trnd_column_t target_columns[] = {
    {"regulator", TRND_TEXT, "The regulator, as the network spells it."},
    {"target", TRND_TEXT, "A known target, as the expression table spells it."},
    {"target_name", TRND_TEXT, "The target's readable name."},
    {"sign", TRND_TEXT, "What the network knows: + activates, - represses, ? both or unknown."},
    {"change", TRND_REAL,
     "The target's log2 change from control to test or, without a contrast, as the regulator's "
     "activity rises by 1."},
    {"direction", TRND_TEXT, "Whether that change is up or down."},
    {"agrees", TRND_TEXT,
     "Whether the target moved as the link's sign and the regulator's activity predict: yes, no, "
     "or ? if the target did not count."},
    {"operon", TRND_TEXT, "The operon that the target lies in."},
};

static const trnd_column_t regulator_columns[] = {
    {"regulator", TRND_TEXT, "The regulator, as the network spells it."},
    {"status", TRND_TEXT, "Whether it was scored or skipped."},
    {"reason", TRND_TEXT, "Why it was skipped, or what was assumed in order to score it."},
    {"listed_targets", TRND_INTEGER, "Its targets in the network file."},
    {"measured_targets", TRND_INTEGER, "Of those, how many are measured and not constant."},
    {"targets", TRND_INTEGER,
     "Of those, how many vary in these samples, have a usable sign and do not code for it."},
    {"error", TRND_REAL, "The standard error of its activity in one sample, in log2 units."},
    {"supported", TRND_BOOLEAN,
     "Whether it stands out from noise: q < 0.05 or, without a contrast, an activity that varies "
     "by twice its error."},
    {"alike", TRND_TEXT,
     "Regulators with nearly the same targets, which the data cannot tell apart."},
};

static const char *regulator_name(const job_t *job, const trnd_contrast_t *contrast, size_t row)
{
    return job->study.regulators[contrast->footprints.regulator_of[row]].name;
}

static bool is_scored(const trnd_contrast_t *contrast, uint32_t row)
{
    return row != TRND_NONE && !isnan(contrast->verdicts != NULL ? contrast->verdicts[row].score
                                                                 : contrast->by_sample.errors[row]);
}

static bool is_supported(const trnd_contrast_t *contrast, size_t row)
{
    if (contrast->verdicts != NULL) {
        return contrast->verdicts[row].q < significant_q;
    }
    const trnd_matrix_t *activities = &contrast->by_sample.activities;
    const float *values = trnd_matrix_row(activities, row);
    const double spread = trnd_difference(values, 0, activities->columns).variance.value;
    return sqrt(spread) > supported_errors * contrast->by_sample.errors[row];
}

/* A list, from g_malloc. */
static char *name_alike(const job_t *job, const trnd_contrast_t *contrast, size_t row)
{
    const trnd_network_t *alike = &contrast->footprints.alike;
    GString *names = g_string_new(NULL);
    for (size_t i = 0, named = 0; i < trnd_regulon_size(alike, row); i++) {
        const uint32_t other = trnd_regulon(alike, row)[i].target;
        if (other != row && named++ <= MOST_ALIKE_NAMED) {
            g_string_append(names, named > 1 ? TRND_LIST_SEPARATOR : "");
            g_string_append(names, named > MOST_ALIKE_NAMED ? "..."
                                                            : regulator_name(job, contrast, other));
        }
    }
    return g_string_free(names, FALSE);
}

/* Positive if the target moved as predicted, negative if against, and 0 if it did not count. */
static double agreement(const trnd_contrast_t *contrast, const trnd_link_t *link, double change)
{
    const uint32_t row = contrast->footprints.of[link->regulator].row;
    const double moved = contrast->verdicts != NULL ? contrast->verdicts[row].change : 1;
    return trnd_footprints_sign(&contrast->footprints, link) * moved * change;
}

static double share_agreeing(const job_t *job, const trnd_contrast_t *contrast, size_t regulator)
{
    size_t agreeing = 0;
    for (size_t i = 0; i < trnd_regulon_size(&job->study.network, regulator); i++) {
        const trnd_link_t *link = trnd_regulon(&job->study.network, regulator) + i;
        agreeing += agreement(contrast, link, contrast->changes[link->target]) > 0;
    }
    return (double)agreeing / (double)contrast->footprints.of[regulator].targets;
}

static const char *verdict_text(const trnd_contrast_t *contrast, size_t row)
{
    if (!is_supported(contrast, row)) {
        return "no clear change";
    }
    return contrast->verdicts[row].score > 0 ? "more active" : "less active";
}

static void add_contrast(job_t *job, const trnd_contrast_t *contrast, const uint32_t *rows,
                         size_t count)
{
    trnd_table_t *table =
        job_add_table(job, "contrast", "How each regulator's activity changed, the clearest first.",
                      contrast_columns, G_N_ELEMENTS(contrast_columns));
    for (const uint32_t *row = rows; row < rows + count; row++) {
        const uint32_t regulator = contrast->footprints.regulator_of[*row];
        const trnd_footprint_t *footprint = &contrast->footprints.of[regulator];
        const trnd_verdict_t *verdict = &contrast->verdicts[*row];
        g_autofree char *alike = name_alike(job, contrast, *row);
        g_autofree char *own_genes = activities_own_genes(&job->study, regulator);
        TRND_TABLE_ADD(
            table, {.text = regulator_name(job, contrast, *row)}, {.real = verdict->score},
            {.real = verdict->q}, {.text = verdict_text(contrast, *row)}, {.real = verdict->change},
            {.real = verdict->error}, {.integer = (int64_t)footprint->targets},
            {.integer = (int64_t)footprint->operons},
            {.real = share_agreeing(job, contrast, regulator)}, {.text = alike},
            {.real = verdict->p_replicates}, {.real = verdict->p_targets}, {.text = own_genes});
    }
}

static void add_activities(job_t *job, const trnd_comparison_t *comparison,
                           const trnd_contrast_t *contrast, const uint32_t *rows, size_t count)
{
    const trnd_matrix_t *activities = &contrast->by_sample.activities;
    trnd_table_t *table = activities_add_table(
        job,
        "How far each regulator moves a typical target in each sample, in log2 units from the "
        "control or, without one, from the mean; an active repressor is above 0 too.",
        comparison->samples, activities->columns);
    for (const uint32_t *row = rows; row < rows + count; row++) {
        activities_add_row(table, regulator_name(job, contrast, *row),
                           trnd_matrix_row(activities, *row));
    }
}

static void add_target(const job_t *job, const trnd_contrast_t *contrast, const trnd_link_t *link,
                       trnd_table_t *table)
{
    const trnd_study_t *study = &job->study;
    const double change = contrast->changes != NULL ? contrast->changes[link->target]
                                                    : contrast->slopes[link - study->network.links];
    const bool counts = trnd_footprints_sign(&contrast->footprints, link) != 0;
    const char *agrees = agreement(contrast, link, change) > 0 ? "yes" : "no";
    const char *direction = change > 0 ? "up" : change < 0 ? "down" : "";
    TRND_TABLE_ADD(table, {.text = study->regulators[link->regulator].name},
                   {.text = study->genes[link->target].id},
                   {.text = study->genes[link->target].name}, {.text = trnd_sign_text(link->sign)},
                   {.real = change}, {.text = direction}, {.text = counts ? agrees : "?"},
                   {.text = study->operons[study->operon_of[link->target]].name});
}

static void add_targets(job_t *job, const trnd_contrast_t *contrast, const uint32_t *rows,
                        size_t count)
{
    const trnd_network_t *network = &job->study.network;
    trnd_table_t *table =
        job_add_table(job, "targets", "The known targets behind each regulator's activity.",
                      target_columns, G_N_ELEMENTS(target_columns));
    for (const uint32_t *row = rows; row < rows + count; row++) {
        const uint32_t regulator = contrast->footprints.regulator_of[*row];
        for (size_t i = 0; i < trnd_regulon_size(network, regulator); i++) {
            add_target(job, contrast, trnd_regulon(network, regulator) + i, table);
        }
    }
}

static const char *explain(const job_t *job, const trnd_contrast_t *contrast, size_t regulator)
{
    const trnd_footprint_t *footprint = &contrast->footprints.of[regulator];
    const char *unlinked = trnd_study_why_unlinked(&job->study, regulator);
    if (unlinked != NULL) {
        return unlinked;
    }
    if (footprint->row == TRND_NONE) {
        return "apart from its own genes, fewer of its targets are measured and vary than "
               "min_targets asks";
    }
    if (isnan(contrast->by_sample.errors[footprint->row])) {
        return "its signs cancel within operons, or it has every gene as a target";
    }
    if (!is_scored(contrast, footprint->row)) {
        return "its targets lack values in too many samples";
    }
    if (footprint->assumed_sign != 0) {
        return footprint->assumed_sign > 0 ? "too few known signs: taken to be an activator"
                                           : "too few known signs: taken to be a repressor";
    }
    return job->study.regulators[regulator].gene_count > 0
               ? ""
               : "its own expression is not available, and not needed";
}

static void add_regulators(job_t *job, const trnd_contrast_t *contrast)
{
    const trnd_study_t *study = &job->study;
    trnd_table_t *table =
        job_add_table(job, "regulators", "Every regulator: scored, or skipped and why.",
                      regulator_columns, G_N_ELEMENTS(regulator_columns));
    for (size_t regulator = 0; regulator < study->regulator_count; regulator++) {
        const uint32_t row = contrast->footprints.of[regulator].row;
        const bool scored = is_scored(contrast, row);
        g_autofree char *alike = scored ? name_alike(job, contrast, row) : NULL;
        TRND_TABLE_ADD(table, {.text = study->regulators[regulator].name},
                       {.text = scored ? "scored" : "skipped"},
                       {.text = explain(job, contrast, regulator)},
                       {.integer = (int64_t)study->regulators[regulator].listed_targets},
                       {.integer = (int64_t)trnd_regulon_size(&study->network, regulator)},
                       {.integer = (int64_t)contrast->footprints.of[regulator].targets},
                       {.real = scored ? contrast->by_sample.errors[row] : NAN},
                       {.boolean = scored && is_supported(contrast, row)}, {.text = alike});
    }
}

static void report_counts(job_t *job, const trnd_contrast_t *contrast, const uint32_t *rows,
                          size_t count)
{
    const trnd_footprints_t *footprints = &contrast->footprints;
    size_t supported = 0;
    size_t assumed = 0;
    for (const uint32_t *row = rows; row < rows + count; row++) {
        supported += is_supported(contrast, *row);
        assumed += footprints->of[footprints->regulator_of[*row]].assumed_sign != 0;
    }
    trnd_report_count(&job->report, "regulators.scored", count);
    trnd_report_count(&job->report, "regulators.skipped", job->study.regulator_count - count);
    trnd_report_count(&job->report, "regulators.supported", supported);
    if (assumed > 0) {
        trnd_report_warning(&job->report,
                            "%zu of %zu regulators have too few links of known sign, so their "
                            "direction is assumed; the table of regulators names them.",
                            assumed, count);
    }
}

int contrast_add_tables(job_t *job, const trnd_comparison_t *comparison,
                        const trnd_contrast_t *contrast)
{
    const size_t row_count = contrast->footprints.row_count;
    trnd_arena_t arena = {0};
    float *strengths = TRND_NEW(&arena, float, row_count);
    uint32_t *rows = TRND_NEW(&arena, uint32_t, row_count);
    size_t count = 0;
    int ret = trnd_arena_check(&arena, &job->context.error);
    for (uint32_t row = 0; ret == TRND_OK && row < row_count; row++) {
        const float strength =
            contrast->verdicts != NULL ? (float)fabs(contrast->verdicts[row].score) : 0;
        strengths[row] = is_scored(contrast, row) ? strength : -1;
        count += is_scored(contrast, row);
    }
    if (ret == TRND_OK) {
        ret = trnd_order_best(strengths, row_count, count, rows, &job->context.error);
    }
    if (ret == TRND_OK) {
        if (contrast->verdicts != NULL) {
            add_contrast(job, contrast, rows, count);
        }
        add_activities(job, comparison, contrast, rows, count);
        add_targets(job, contrast, rows, count);
        add_regulators(job, contrast);
        report_counts(job, contrast, rows, count);
    }
    trnd_arena_free(&arena);
    return ret;
}

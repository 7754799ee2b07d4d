#include "server/jobs/tables/gtrnetwork.h"

#include "core/measure/pearson.h"
#include "server/jobs/tables/listing.h"

enum {
    PAPERS_SIZE = 600,
    LARGEST_USUAL_SIZE = 10000,
    SIZE_PER_NAME = 100,
    LINKS_PER_TASK = 64,
    LINKS_PER_OPERON = 4, /* a generous guess at how the operon step multiplies a list */
};

typedef struct {
    job_t *job;
    trnd_gtr_method_t method;
    trnd_gtr_fit_t fit;
    listing_t listing;
    double *correlations; /* for each link of the list */
    trnd_arena_t arena;
} reconstruction_t;

/* Unless told, it looks at as many links as are known, or at a few for each name in a question. */
static size_t list_size(const job_t *job)
{
    if (job_has(job, "size")) {
        return job_count(job, "size");
    }
    const size_t names = MAX(job_list_size(job, "of_regulators"), job_list_size(job, "of_targets"));
    const size_t usual = CLAMP(job->study.network.link_count, PAPERS_SIZE, LARGEST_USUAL_SIZE);
    return names > 0 ? MIN(names * SIZE_PER_NAME, usual) : usual;
}

size_t gtrnetwork_memory(const job_t *job)
{
    const trnd_study_t *study = &job->study;
    return trnd_gtr_memory(study) + trnd_gtr_fit_memory(study) +
           listing_memory(job, LINKS_PER_OPERON * list_size(job));
}

static bool uses_own_expression(const reconstruction_t *work)
{
    return work->method.activity == TRND_GTR_OWN_EXPRESSION;
}

/* Scoring */

typedef struct {
    reconstruction_t *work;
    trnd_gtr_t gtr;
    trnd_arena_t prepared;
} scoring_t;

static int estimate_activities(void *shared, trnd_context_t *context)
{
    scoring_t *scoring = shared;
    reconstruction_t *work = scoring->work;
    trnd_context_stage(context, "activities");
    return trnd_gtr_activities(&scoring->gtr, work->method.activity, &work->job->study.network,
                               &work->arena, &work->fit, context);
}

static int prepare_genes(void *shared, trnd_context_t *context)
{
    scoring_t *scoring = shared;
    const trnd_gtr_relevance_t relevance = scoring->work->method.relevance;
    trnd_context_stage(context, relevance == TRND_GTR_APMI ? "ranking" : "scaling");
    return trnd_gtr_prepare(&scoring->gtr, relevance, &scoring->prepared, context);
}

static int score(reconstruction_t *work, trnd_scores_t *scores)
{
    const trnd_gtr_method_t method = work->method;
    trnd_context_t *context = &work->job->context;
    scoring_t scoring = {work, .gtr = {.study = &work->job->study}};
    int ret = trnd_parallel_pair(estimate_activities, prepare_genes, &scoring, context);
    scores->row_of = work->fit.activities.row_of;
    if (ret == TRND_OK) {
        trnd_context_stage(context, "relevance");
        ret = trnd_gtr_relevance(&scoring.gtr, method.relevance, &work->fit, &work->arena,
                                 &scores->values, context);
    }
    trnd_arena_free(&scoring.prepared);
    if (ret == TRND_OK) {
        trnd_context_stage(context, "correction");
        ret = trnd_gtr_finish(&scoring.gtr, method.corrected, &work->fit, &scores->values, context);
    }
    return ret;
}

/* Choosing the links */

static bool passes(const reconstruction_t *work, size_t place)
{
    return work->listing.support[place].q <= TRND_SUPPORT_CUTOFF;
}

static int add_operons(reconstruction_t *work, trnd_shortlist_t *list)
{
    return trnd_shortlist_add_operons(&work->job->study, &work->listing.scores, &work->arena, list,
                                      &work->job->context.error);
}

/* Leaves the scored links that pass, with their operons. */
static int keep_passing(reconstruction_t *work)
{
    const trnd_shortlist_t tested = work->listing.list;
    trnd_shortlist_t *kept = &work->listing.list;
    *kept = (trnd_shortlist_t){.links = TRND_NEW(&work->arena, trnd_prediction_t, tested.count)};
    for (size_t place = 0; kept->links != NULL && place < tested.count; place++) {
        if (!tested.links[place].by_operon && passes(work, place)) {
            kept->links[kept->count++] = tested.links[place];
        }
    }
    const int ret = add_operons(work, kept);
    /* All that is kept was tested, and in this order. */
    for (size_t from = 0, place = 0; ret == TRND_OK && place < kept->count; from++) {
        if (tested.links[from].regulator == kept->links[place].regulator &&
            tested.links[from].target == kept->links[place].target) {
            work->listing.support[place++] = work->listing.support[from];
        }
    }
    return ret;
}

static int sign_range(void *shared, size_t first, size_t end, size_t worker,
                      trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const reconstruction_t *work = shared;
    const trnd_matrix_t *expression = &work->job->study.expression;
    const trnd_activities_t *activities = &work->fit.activities;
    for (size_t place = first; place < end; place++) {
        trnd_prediction_t *link = &work->listing.list.links[place];
        const uint32_t row = activities->row_of[link->regulator];
        work->correlations[place] =
            trnd_pearson(trnd_matrix_row(&activities->values, row),
                         trnd_matrix_row(expression, link->target), expression->columns);
        if (activities->directed[row]) {
            link->sign = work->correlations[place] < 0 ? -1 : 1;
        }
    }
    return TRND_OK;
}

static int pick_links(void *method, trnd_context_t *context)
{
    reconstruction_t *work = method;
    trnd_shortlist_t *list = &work->listing.list;
    const int ret = trnd_shortlist_best(&work->job->study, &work->listing.scores,
                                        list_size(work->job), &work->arena, list, &context->error);
    return ret == TRND_OK ? add_operons(work, list) : ret;
}

static int test_links(reconstruction_t *work)
{
    job_t *job = work->job;
    const trnd_shortlist_t *list = &work->listing.list;
    int ret = listing_test(&work->listing,
                           uses_own_expression(work) ? &work->fit.activities.values : NULL);
    if (ret == TRND_OK && !job_has(job, "size")) {
        ret = keep_passing(work);
    }
    if (ret == TRND_OK) {
        work->correlations = TRND_NEW(&work->arena, double, list->count);
        ret = trnd_arena_check(&work->arena, &job->context.error);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(list->count, LINKS_PER_TASK, sign_range, work, &job->context);
    }
    return ret;
}

/* Tables */

static const trnd_column_t correlation_column = {
    "correlation", TRND_REAL, "Of the gene's expression with the regulator's activity."};

static void fill_link(void *method, size_t place, trnd_value_t *values)
{
    const reconstruction_t *work = method;
    values[0].real = work->correlations[place];
}

static const char *score_help(trnd_gtr_method_t method)
{
    if (method.corrected) {
        return "How far the likeness of gene and activity stands out, in standard deviations, "
               "among the regulator's genes and the gene's regulators; it is no probability.";
    }
    return method.relevance == TRND_GTR_APMI
               ? "The mutual information of the gene's expression and the activity, in bits."
               : "The squared correlation of the gene's expression with the activity.";
}

static char *why_left_out(void *method, size_t regulator)
{
    const reconstruction_t *work = method;
    const trnd_study_t *study = &work->job->study;
    if (uses_own_expression(work)) {
        return g_strdup(
            "no measured gene is known to code for it; `regulators` can name its genes");
    }
    if (trnd_regulon_size(&study->network, regulator) == 0) {
        return g_strdup(trnd_study_why_unlinked(study, regulator));
    }
    const trnd_removal_t *removal = &work->fit.removals[regulator];
    return g_strdup_printf(
        "not identifiable: %s %s; the methods `learned` and P-A-C can score it",
        removal->nested ? "all its measured targets are also targets of"
                        : "too few of its targets tell it from a group of regulators that includes",
        study->regulators[removal->rival].name);
}

static void add_strengths(const reconstruction_t *work)
{
    static const trnd_column_t columns[] = {
        {"regulator", TRND_TEXT, "As the network spells it."},
        {"target", TRND_TEXT, "The gene, as the expression table spells it."},
        {"strength", TRND_REAL,
         "The gene's log2 change for each unit of activity: below 0 if it falls as that rises."},
        {"known_sign", TRND_TEXT, "+ activates, - represses, ? neither, as the network has it."},
        {"agreement", TRND_TEXT, "Whether the strength `agrees` or `disagrees` with a known sign."},
        {"target_name", TRND_TEXT, "The gene's readable name."},
    };
    const trnd_study_t *study = &work->job->study;
    const trnd_activities_t *activities = &work->fit.activities;
    trnd_table_t *table =
        job_add_table(work->job, "strengths", "The fitted control strength of each known link.",
                      columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < activities->network.link_count; i++) {
        const trnd_link_t *link = &activities->network.links[i];
        const double agreement = (double)link->sign * activities->strengths[i];
        const char *verdict = agreement > 0 ? "agrees" : "disagrees";
        TRND_TABLE_ADD(table, {.text = study->regulators[link->regulator].name},
                       {.text = study->genes[link->target].id}, {.real = activities->strengths[i]},
                       {.text = trnd_sign_text(link->sign)},
                       {.text = agreement == 0 ? "" : verdict},
                       {.text = study->genes[link->target].name});
    }
}

static void report_fit(const reconstruction_t *work)
{
    trnd_report_t *report = &work->job->report;
    const trnd_activities_t *activities = &work->fit.activities;
    const trnd_matrix_t *values = &activities->values;
    const bool gnca = work->method.activity == TRND_GTR_GNCA;
    if (gnca) {
        trnd_report_count(report, "activities.rounds", activities->rounds);
        trnd_report_number(report, "activities.variance_explained", activities->explained);
    } else {
        trnd_report_count(report, "activities.components", activities->components);
    }
    if (work->fit.removals != NULL && values->columns <= values->rows) {
        trnd_report_note(report,
                         "%zu samples are too few for %zu activities to be independent. No "
                         "regulator was removed for that; %s.",
                         values->columns, values->rows,
                         gnca ? "the fit is regularised" : "the rank of the fit was limited");
    }
    size_t undirected = 0;
    for (size_t row = 0; row < values->rows; row++) {
        undirected += !activities->directed[row];
    }
    if (undirected > 0) {
        trnd_report_note(report,
                         "Regulators with no link of known sign: %zu. The activity of each rises "
                         "with most of its targets, and its links have the sign ?.",
                         undirected);
    }
}

static void report_passing(const reconstruction_t *work)
{
    trnd_report_t *report = &work->job->report;
    size_t passing = 0;
    for (size_t place = 0; place < work->listing.list.count; place++) {
        passing += passes(work, place);
    }
    trnd_report_count(report, "links.passing", passing);
    trnd_report_number(report, "links.cutoff", TRND_SUPPORT_CUTOFF);
    if (passing == 0) {
        trnd_report_warning(report,
                            "No link passes at a false discovery rate of %g: among so many pairs, "
                            "these data show no signal beyond chance. %s",
                            TRND_SUPPORT_CUTOFF,
                            job_has(work->job, "size")
                                ? "The list is only as long as `size` asked."
                                : "Give `size` to list the best pairs even so.");
    }
}

static void add_tables(reconstruction_t *work)
{
    listing_add_links(&work->listing, score_help(work->method), &correlation_column, 1, fill_link,
                      work);
    report_passing(work);
    listing_add_rest(&work->listing, &work->fit.activities.values,
                     uses_own_expression(work)
                         ? "Each regulator's own expression, in log2 units from its mean."
                         : LISTING_ESTIMATED_ACTIVITIES,
                     why_left_out, work);
    if (!uses_own_expression(work)) {
        add_strengths(work);
        report_fit(work);
    }
}

int gtrnetwork_run(job_t *job, trnd_gtr_method_t method)
{
    reconstruction_t work = {.job = job, .method = method};
    trnd_scores_t scores;
    int ret = score(&work, &scores);
    if (ret == TRND_OK) {
        ret = listing_init(&work.listing, job, scores, pick_links, &work);
    }
    if (ret == TRND_OK) {
        ret = test_links(&work);
    }
    if (ret == TRND_OK) {
        trnd_context_stage(&job->context, "tables");
        add_tables(&work);
    }
    listing_free(&work.listing);
    trnd_arena_free(&work.arena);
    return ret;
}

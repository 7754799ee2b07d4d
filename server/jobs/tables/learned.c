#include "server/jobs/tables/learned.h"

#include "core/activity/activities.h"
#include "core/infer/ranker/cut.h"
#include "core/infer/ranker/reasons.h"
#include "core/infer/ranker/signal.h"
#include "core/infer/ranker/standing.h"
#include "server/jobs/tables/listing.h"

enum {
    /* A default list has at most this many links, and so many more for each known one. */
    ROOM_FOR_LINKS = 10000,
    ROOM_PER_KNOWN_LINK = 3,

    /* Discoveries to list for a question, whether or not they pass, and among how many of the best
     * pairs to look for them. */
    FEWEST_ANSWERS = 20,
    FEWEST_GENE_ANSWERS = 5,
    MOST_SEARCHED = 250000,
};

typedef struct {
    job_t *job;
    const trnd_ranker_t *ranker;
    trnd_ranking_t ranking;
    trnd_signal_t signal;
    trnd_standing_t standing;
    trnd_activities_t activities;
    listing_t listing;
    bool cut_short;         /* the default list had no room for all that passes */
    trnd_reason_t *reasons; /* for each link of the list */
    GString *text;          /* of the cell being made */
    trnd_arena_t arena;
    trnd_arena_t activities_arena; /* apart, since they are fitted beside the ranking */
} learning_t;

static size_t longest_list(const job_t *job)
{
    return job_has(job, "size")
               ? job_count(job, "size")
               : ROOM_FOR_LINKS + ROOM_PER_KNOWN_LINK * job->study.network.link_count;
}

size_t learned_memory(const job_t *job)
{
    const trnd_study_t *study = &job->study;
    const size_t pairs = study->regulator_count * study->gene_count;
    const size_t links = MIN(longest_list(job), pairs);
    return trnd_ranker_memory(study) + trnd_ranker_score_memory(study) + 3 * pairs * sizeof(float) +
           MIN(pairs, MOST_SEARCHED) * 3 * sizeof(trnd_prediction_t) +
           trnd_gnca_memory(&study->network, study->sample_count) + links * sizeof(trnd_reason_t) +
           listing_memory(job, links);
}

/* Scoring */

static int rank(void *shared, trnd_context_t *context)
{
    learning_t *work = shared;
    job_t *job = work->job;
    const trnd_study_t *study = &job->study;
    trnd_context_stage(context, "preparing");
    int ret = trnd_ranker_new(study, &work->arena, &work->ranker, &job->report, context);
    if (ret != TRND_OK) {
        return ret;
    }
    trnd_context_stage(context, "learning");
    const trnd_matrix_t scores =
        trnd_matrix_new(&work->arena, study->regulator_count, study->gene_count);
    ret = trnd_arena_check(&work->arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_ranking_init(&work->ranking, work->ranker, &study->network, &scores,
                                &work->arena, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_signal_test(&work->ranking.features, &work->signal, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_standing_init(&work->standing, &work->ranking, &work->arena, &context->error);
    }
    trnd_context_stage(context, "activities");
    return ret;
}

/* These are for their own table: the ranking makes no use of them. */
static int fit_activities(void *shared, trnd_context_t *context)
{
    learning_t *work = shared;
    const trnd_study_t *study = &work->job->study;
    return trnd_gnca(&study->expression, &study->network, &work->activities_arena,
                     &work->activities, context);
}

/* Closes up the rows of regulators with no link, as the activities do. The ranking's own view of
 * the scores is of no use afterwards. */
static trnd_scores_t take_scores(learning_t *work)
{
    const trnd_matrix_t *all = &work->ranking.scores;
    const size_t rows = work->activities.values.rows;
    for (size_t row = 0; row < rows; row++) {
        memmove(trnd_matrix_row(all, row), trnd_matrix_row(all, work->activities.regulator_of[row]),
                all->columns * sizeof(float));
    }
    return (trnd_scores_t){trnd_matrix_rows(all, 0, rows), work->activities.row_of};
}

/* Choosing the links */

static bool passes(const learning_t *work, const trnd_prediction_t *link)
{
    return work->signal.verdict != TRND_SIGNAL_ABSENT &&
           trnd_ranking_passes(&work->ranking, link->regulator, link->score);
}

/* A question wants an answer, however weak. So does a network too small for the data to be tested
 * on: its regulons' sizes alone would keep even the likeliest link from passing. */
static trnd_quota_t quota_of(const learning_t *work)
{
    const bool of_regulators = job_list_size(work->job, "of_regulators") > 0;
    const bool of_targets = job_list_size(work->job, "of_targets") > 0;
    const bool tiny = work->signal.verdict == TRND_SIGNAL_UNTESTED;
    return (trnd_quota_t){
        .known = of_targets || tiny,
        .in_all = of_regulators || of_targets || tiny ? FEWEST_ANSWERS : 0,
        .by_regulator = of_regulators && !of_targets ? FEWEST_ANSWERS : 0,
        .by_gene = of_targets ? FEWEST_GENE_ANSWERS : 0,
    };
}

static int pick_default_links(learning_t *work, trnd_error_t *error)
{
    const trnd_quota_t quota = quota_of(work);
    const size_t longest = longest_list(work->job);
    const size_t searched = quota.in_all > 0 ? MAX(longest, MOST_SEARCHED) : longest;
    trnd_shortlist_t *list = &work->listing.list;
    int ret = trnd_shortlist_best(&work->job->study, &work->listing.scores,
                                  MIN(searched, work->listing.tested), &work->arena, list, error);
    if (ret == TRND_OK) {
        work->cut_short =
            list->count == searched && list->links[searched - 1].score >= work->ranking.cutoff;
        ret = trnd_ranking_cut(&work->ranking, quota, list, error);
    }
    work->cut_short |= list->count > longest;
    list->count = MIN(list->count, longest);
    return ret;
}

static int pick_links(void *method, trnd_context_t *context)
{
    learning_t *work = method;
    trnd_shortlist_t *list = &work->listing.list;
    int ret = TRND_OK;
    if (job_has(work->job, "size")) {
        ret = trnd_shortlist_best(&work->job->study, &work->listing.scores, longest_list(work->job),
                                  &work->arena, list, &context->error);
    } else if (work->signal.verdict != TRND_SIGNAL_ABSENT) {
        ret = pick_default_links(work, &context->error);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    work->reasons = TRND_NEW(&work->arena, trnd_reason_t, list->count);
    ret = trnd_arena_check(&work->arena, &context->error);
    return ret == TRND_OK ? trnd_ranking_explain(&work->ranking, list, work->reasons, context)
                          : ret;
}

/* Tables */

static const trnd_column_t link_columns[] = {
    {"discovery", TRND_BOOLEAN,
     "Whether no gene of the target's operon was known to have this regulator."},
    {"passes", TRND_BOOLEAN, "Whether the evidence is enough for the default list."},
    {"recall", TRND_REAL, "The share of known links that scored at least this high while hidden."},
    {"enrichment", TRND_REAL, "How many times more often they did so than an unknown pair."},
    /* In the order of trnd_source_t. */
    {"from_regulon_size", TRND_REAL, "Bits that any gene gets for a regulator of this size."},
    {"from_expression", TRND_REAL, "Bits added by behaving like the regulator's known targets."},
    {"from_own_expression", TRND_REAL, "Bits added by behaving like the regulator's own gene."},
    {"from_position", TRND_REAL,
     "Bits added by lying near the regulator's own gene or its known targets."},
    {"from_partners", TRND_REAL,
     "Bits added because the operon's other regulators often work with this one."},
    {"from_operon", TRND_REAL,
     "Bits added by the operon: its length, the gene's fit to it, and any known target in it."},
    {"from_promoter", TRND_REAL, "Bits added by the promoter's sequence; 0 without a genome."},
    {"like", TRND_TEXT, "The known targets that it follows or opposes most closely."},
    {"site", TRND_TEXT, "The promoter's best match to the matrix found for the regulator."},
    {"site_position", TRND_REAL, "Where that starts, in bases from the operon's first codon."},
    {"site_strand", TRND_TEXT, "+ if it reads in the operon's direction, else -."},
    {"site_p", TRND_REAL, "The chance of as good a match at any one place."},
};

static const char *like_names(learning_t *work, const trnd_reason_t *reason)
{
    g_string_truncate(work->text, 0);
    for (size_t i = 0; i < reason->likes.count; i++) {
        g_string_append(work->text, i == 0 ? "" : TRND_LIST_SEPARATOR);
        g_string_append(work->text, work->job->study.genes[reason->likes.genes[i]].name);
    }
    return work->text->str;
}

static void fill_link(void *method, size_t place, trnd_value_t *value)
{
    learning_t *work = method;
    const trnd_prediction_t *link = &work->listing.list.links[place];
    const trnd_reason_t *reason = &work->reasons[place];
    const trnd_site_t *site = reason->site.strand != 0 ? &reason->site : NULL;
    value++->boolean = trnd_is_discovery(&work->ranking, link);
    value++->boolean = passes(work, link);
    value++->real = link->by_operon ? NAN : trnd_standing_recall(&work->standing, link->score);
    value++->real = link->by_operon ? NAN : trnd_standing_enrichment(&work->standing, link->score);
    for (size_t source = 0; source < TRND_SOURCES; source++) {
        value++->real = round(1000.0 * reason->bits[source]) / 1000 + 0.0; /* never -0 */
    }
    value++->text = like_names(work, reason);
    value++->text = site == NULL ? "" : site->sequence;
    value++->real = site == NULL ? NAN : (double)site->position;
    value++->text = site == NULL ? "" : trnd_sign_text(site->strand);
    value->real = site == NULL ? NAN : site->p;
}

static char *why_left_out(void *method, size_t regulator)
{
    const learning_t *work = method;
    return g_strdup(trnd_study_why_unlinked(&work->job->study, regulator));
}

static void add_matrices(const learning_t *work)
{
    const trnd_study_t *study = &work->job->study;
    trnd_table_t *table = job_add_table(
        work->job, "matrices", "The weight matrix found in each regulator's known promoters.",
        trnd_pattern_columns, trnd_pattern_column_count);
    for (size_t regulator = 0; regulator < study->regulator_count; regulator++) {
        trnd_promoter_evidence_tabulate(&work->ranking.features.promoters, regulator,
                                        study->regulators[regulator].name, table);
    }
}

static void report_signal(const learning_t *work)
{
    trnd_report_t *report = &work->job->report;
    if (work->signal.verdict == TRND_SIGNAL_UNTESTED) {
        trnd_report_warning(report, "Too few operons share a regulator to test whether the "
                                    "expression data say anything about this network. Take links "
                                    "that do not pass as leads only.");
        return;
    }
    trnd_report_boolean(report, "ranker.signal", work->signal.verdict == TRND_SIGNAL_PRESENT);
    trnd_report_number(report, "ranker.signal_z", work->signal.z);
    if (work->signal.verdict == TRND_SIGNAL_ABSENT) {
        trnd_report_warning(report,
                            "The expression data carry no signal for this network: a regulator's "
                            "known targets are no more alike than other genes. %s",
                            job_has(work->job, "size")
                                ? "The list is only as long as `size` asked."
                                : "No link is listed; give `size` to list the best pairs even so.");
    }
}

static void report_operons(const learning_t *work)
{
    trnd_report_t *report = &work->job->report;
    const trnd_study_t *study = work->ranker->study;
    if (study->inputs.operons != NULL) {
        return;
    }
    if (study->operon_count < study->gene_count) {
        trnd_report_note(report,
                         "With no `operons`, genes close together on one strand were grouped, "
                         "which made %zu operons. A curated table of them ranks better.",
                         study->operon_count);
    } else {
        trnd_report_note(report, "With no `operons`, the operon mates of known targets count as "
                                 "discoveries, and flatter recall and enrichment.");
    }
}

static void report_ranking(const learning_t *work)
{
    trnd_report_t *report = &work->job->report;
    const trnd_model_t *model = &work->ranking.model;
    const trnd_shortlist_t *list = &work->listing.list;
    size_t discoveries = 0;
    size_t mates = 0;
    size_t passing = 0;
    for (const trnd_prediction_t *link = list->links; link < list->links + list->count; link++) {
        discoveries += trnd_is_discovery(&work->ranking, link);
        mates += link->by_operon;
        passing += passes(work, link);
    }
    trnd_report_count(report, "links.discoveries", discoveries);
    trnd_report_count(report, "links.operon_mates", mates);
    trnd_report_count(report, "links.passing", passing);
    trnd_report_number(report, "links.cutoff", work->ranking.cutoff);
    trnd_report_text(report, "ranker.weights", model->learned ? "learned" : "fixed");
    trnd_report_count(report, "ranker.examples", model->examples);
    if (!model->learned) {
        trnd_report_note(report,
                         "The network is too small to learn from, so fixed weights were used: it "
                         "has %zu regulator-operon pairs to hide, and learning takes %d.",
                         model->examples, TRND_MODEL_FEWEST_EXAMPLES);
    }
    if (work->cut_short) {
        trnd_report_note(
            report,
            "The list stops at %zu links, before the evidence does; `size` can ask for more.",
            list->count);
    }
    if (discoveries == 0 && work->signal.verdict == TRND_SIGNAL_PRESENT &&
        !job_has(work->job, "size")) {
        trnd_report_note(report, "No discovery has enough evidence to be listed; give `size` to "
                                 "list the best pairs even so.");
    }
    report_operons(work);
    report_signal(work);
}

static void add_tables(learning_t *work)
{
    work->text = g_string_new(NULL);
    listing_add_links(
        &work->listing,
        "Bits of evidence: log2 of the odds of a link over those of the average pair, "
        "bent below 1 to stay above 0; it is no probability.",
        link_columns, G_N_ELEMENTS(link_columns), fill_link, work);
    g_string_free(work->text, TRUE);
    listing_add_rest(&work->listing, &work->activities.values, LISTING_ESTIMATED_ACTIVITIES,
                     why_left_out, work);
    if (work->ranker->promoters != NULL) {
        add_matrices(work);
    }
    report_ranking(work);
}

int learned_run(job_t *job)
{
    learning_t work = {.job = job};
    int ret = trnd_parallel_pair(rank, fit_activities, &work, &job->context);
    if (ret == TRND_OK) {
        ret = listing_init(&work.listing, job, take_scores(&work), pick_links, &work);
    }
    if (ret == TRND_OK) {
        ret = listing_test(&work.listing, NULL);
    }
    if (ret == TRND_OK) {
        trnd_context_stage(&job->context, "tables");
        add_tables(&work);
    }
    listing_free(&work.listing);
    trnd_arena_free(&work.activities_arena);
    trnd_arena_free(&work.arena);
    return ret;
}

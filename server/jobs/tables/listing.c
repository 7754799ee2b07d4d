#include "server/jobs/tables/listing.h"

#include "server/jobs/tables/activities.h"
#include "server/jobs/tables/question.h"

enum {
    MOST_LINK_COLUMNS = 40,
};

/* The chance in noise below which a regulon counts as supported. */
static const double COHERENT = 0.01;

static const double FRAGILE_BELOW = 0.8;

size_t listing_memory(const job_t *job, size_t links)
{
    const trnd_study_t *study = &job->study;
    const size_t pairs = study->regulator_count * study->gene_count;
    const size_t link_bytes = MOST_LINK_COLUMNS * sizeof(trnd_cell_t);
    const size_t rows = 5 * study->regulator_count; /* patterns, activities */
    return MIN(links, pairs) * link_bytes + rows * study->sample_count * sizeof(float) +
           (job_boolean(job, "all_pairs") ? pairs * 3 * sizeof(trnd_cell_t) : 0);
}

typedef struct {
    listing_t *listing;
    trnd_step_fn *pick;
    void *method;
} picking_t;

static int pick_links(void *shared, trnd_context_t *context)
{
    const picking_t *picking = shared;
    listing_t *listing = picking->listing;
    const int ret = question_narrow(listing->job, &listing->scores);
    listing->tested = trnd_scores_count(&listing->scores);
    return ret == TRND_OK ? picking->pick(picking->method, context) : ret;
}

static int find_patterns(void *shared, trnd_context_t *context)
{
    listing_t *listing = ((const picking_t *)shared)->listing;
    return trnd_regulon_patterns(&listing->job->study, &listing->arena, &listing->patterns,
                                 context);
}

int listing_init(listing_t *listing, job_t *job, trnd_scores_t scores, trnd_step_fn *pick,
                 void *method)
{
    trnd_context_stage(&job->context, "links");
    *listing = (listing_t){.job = job, .scores = scores};
    listing->new_links = TRND_NEW(&listing->arena, int64_t, job->study.regulator_count);
    listing->gene_texts = TRND_NEW(&listing->arena, uint32_t, job->study.gene_count);
    return trnd_parallel_pair(pick_links, find_patterns, &(picking_t){listing, pick, method},
                              &job->context);
}

int listing_test(listing_t *listing, const trnd_matrix_t *unfitted)
{
    job_t *job = listing->job;
    const trnd_shortlist_t *list = &listing->list;
    const float **witnesses = TRND_NEW(&listing->arena, const float *, list->count);
    listing->support = TRND_NEW(&listing->arena, trnd_support_t, list->count);
    const int ret = trnd_arena_check(&listing->arena, &job->context.error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (size_t i = 0; i < list->count; i++) {
        const trnd_prediction_t *link = &list->links[i];
        witnesses[i] = unfitted != NULL
                           ? trnd_matrix_row(unfitted, listing->scores.row_of[link->regulator])
                           : trnd_regulon_witness(&job->study, &listing->patterns, link->regulator,
                                                  link->target);
    }
    return trnd_support_links(&job->study, list, witnesses, listing->tested, listing->support,
                              &job->context);
}

void listing_free(listing_t *listing)
{
    trnd_arena_free(&listing->arena);
}

/* Links */

static const trnd_column_t regulator_column = {"regulator", TRND_TEXT, "As the network spells it."};
static const trnd_column_t target_column = {"target", TRND_TEXT,
                                            "The gene, as the expression table spells it."};

static void report_pairs(const listing_t *listing, size_t known)
{
    trnd_report_t *report = &listing->job->report;
    trnd_report_count(report, "pairs.tested", listing->tested);
    trnd_report_count(report, "pairs.shown", listing->list.count);
    trnd_report_count(report, "pairs.omitted", listing->tested - listing->list.count);
    trnd_report_count(report, "links.known", known);
    trnd_report_count(report, "links.new", listing->list.count - known);
}

static trnd_table_t *start_links(job_t *job, const char *score_help)
{
    const trnd_column_t columns[] = {
        regulator_column,
        target_column,
        {"score", TRND_REAL, score_help},
        {"sign", TRND_TEXT,
         "+ activates, - represses, ? cannot tell: as the network has it, or else as the data do."},
        {"known", TRND_BOOLEAN, "Whether the link is in the network that was given."},
        {"origin", TRND_TEXT,
         "`scored` if it is here for its own score; `operon` if for another gene of its operon."},
        {"target_name", TRND_TEXT, "The gene's readable name."},
        {"product", TRND_TEXT, "What the gene makes, where the annotation says."},
        {"q", TRND_REAL,
         "The false discovery rate against genes that vary at random: up to 0.05 the gene follows "
         "the regulator's other targets, or its own gene, beyond chance, though perhaps "
         "indirectly."},
        {"stability", TRND_REAL,
         "The chance that q would still be at most 0.05 in a resample of the samples."},
        {"fragile", TRND_BOOLEAN,
         "Whether that chance is below 0.8, or the link cannot be tested."},
    };
    return job_add_table(job, "links", "Regulatory links, best first.", columns,
                         G_N_ELEMENTS(columns));
}

void listing_add_links(listing_t *listing, const char *score_help, const trnd_column_t *columns,
                       size_t column_count, listing_values_fn *fill, void *method)
{
    trnd_table_t *table = start_links(listing->job, score_help);
    const size_t first_count = table->column_count;
    g_assert(first_count + column_count <= MOST_LINK_COLUMNS);
    for (size_t i = 0; i < column_count; i++) {
        trnd_table_add_column(table, columns[i]);
    }

    const trnd_study_t *study = &listing->job->study;
    size_t known_count = 0;
    for (size_t place = 0; !table->failed && place < listing->list.count; place++) {
        const trnd_prediction_t *link = &listing->list.links[place];
        const trnd_gene_t *gene = &study->genes[link->target];
        const trnd_link_t *known =
            trnd_network_find(&study->network, link->regulator, link->target);
        trnd_value_t values[MOST_LINK_COLUMNS] = {
            {.text = study->regulators[link->regulator].name},
            {.text = gene->id},
            {.real = link->score},
            {.text = trnd_sign_text(known != NULL && known->sign != 0 ? known->sign : link->sign)},
            {.boolean = known != NULL},
            {.text = link->by_operon ? "operon" : "scored"},
            {.text = gene->name},
            {.text = gene->product},
            {.real = listing->support[place].q},
            {.real = listing->support[place].stability},
            {.boolean = !(listing->support[place].stability >= FRAGILE_BELOW)},
        };
        fill(method, place, values + first_count);
        trnd_table_add_row(table, values, first_count + column_count);
        known_count += known != NULL;
        listing->new_links[link->regulator] += known == NULL;
    }
    report_pairs(listing, known_count);
}

/* The other tables */

static void add_activities(const listing_t *listing, const trnd_matrix_t *activities,
                           const char *help)
{
    const trnd_study_t *study = &listing->job->study;
    trnd_table_t *table = activities_add_table(listing->job, help, NULL, activities->columns);
    for (size_t r = 0; r < study->regulator_count; r++) {
        const uint32_t row = listing->scores.row_of[r];
        if (row != TRND_NONE) {
            activities_add_row(table, study->regulators[r].name, trnd_matrix_row(activities, row));
        }
    }
}

static void add_regulators(const listing_t *listing, listing_reason_fn *reason, void *method)
{
    const trnd_column_t columns[] = {
        regulator_column,
        {"used", TRND_BOOLEAN, "Whether it was scored."},
        {"reason", TRND_TEXT, "Why it was left out."},
        {"listed_targets", TRND_INTEGER, "Its targets in the network file."},
        {"known_links", TRND_INTEGER, "Of those, how many are measured and pass the filters."},
        {"new_links", TRND_INTEGER, "Its links in the list that were not known."},
        {"coherence", TRND_REAL,
         "How closely one half of its known targets follows the other, from 0 to 1."},
        {"supported", TRND_BOOLEAN,
         "Whether its known targets move together beyond chance (p < 0.01); if not, or if it has "
         "only one, its activity and links rest on little."},
        {"own_genes", TRND_TEXT,
         "The measured genes that code for it; empty if its own expression is not available."},
    };
    job_t *job = listing->job;
    const trnd_study_t *study = &job->study;
    trnd_table_t *table = job_add_table(job, "regulators", "Every regulator, used or left out.",
                                        columns, G_N_ELEMENTS(columns));
    size_t used_count = 0;
    for (size_t r = 0; r < study->regulator_count; r++) {
        const trnd_regulator_t *regulator = &study->regulators[r];
        const bool used = listing->scores.row_of[r] != TRND_NONE;
        g_autofree char *why = used ? NULL : reason(method, r);
        g_autofree char *genes = activities_own_genes(study, r);
        double p;
        const double coherence = trnd_regulon_coherence(study, &listing->patterns, r, &p);
        const trnd_value_t row[] = {
            {.text = regulator->name},
            {.boolean = used},
            {.text = why},
            {.integer = (int64_t)regulator->listed_targets},
            {.integer = (int64_t)trnd_regulon_size(&study->network, r)},
            {.integer = listing->new_links[r]},
            {.real = coherence},
            {.boolean = p < COHERENT},
            {.text = genes},
        };
        trnd_table_add_row(table, row, G_N_ELEMENTS(row));
        used_count += used;
    }
    trnd_report_count(&job->report, "regulators.used", used_count);
    trnd_report_count(&job->report, "regulators.left_out", study->regulator_count - used_count);
}

/* A question with no answer must not pass for one whose answer is "nothing". */
static void warn_of_unscored(job_t *job, const uint32_t *row_of, listing_reason_fn *reason,
                             void *method)
{
    for (size_t i = 0; i < job_list_size(job, "of_regulators"); i++) {
        const uint32_t r =
            trnd_study_find_regulator(&job->study, job_list_text(job, "of_regulators", i));
        if (row_of[r] == TRND_NONE) {
            g_autofree char *why = reason(method, r);
            trnd_report_warning(&job->report, "%s was left out: %s.", job->study.regulators[r].name,
                                why);
        }
    }
}

static void add_scores(const listing_t *listing)
{
    const trnd_column_t columns[] = {
        regulator_column,
        target_column,
        {"score", TRND_REAL, "As in the table of links."},
    };
    const trnd_study_t *study = &listing->job->study;
    trnd_table_t *table = job_add_table(listing->job, "scores", "Every pair that was tested.",
                                        columns, G_N_ELEMENTS(columns));
    uint32_t *gene_texts = listing->gene_texts;
    for (size_t gene = 0; gene < study->gene_count; gene++) {
        gene_texts[gene] = trnd_names_add(&table->texts, study->genes[gene].id);
    }
    trnd_cell_t *cell = trnd_table_extend(table, listing->tested);
    for (size_t r = 0; cell != NULL && r < study->regulator_count; r++) {
        if (listing->scores.row_of[r] == TRND_NONE) {
            continue;
        }
        const float *scores = trnd_matrix_row(&listing->scores.values, listing->scores.row_of[r]);
        const uint32_t regulator_text = trnd_names_add(&table->texts, study->regulators[r].name);
        for (size_t gene = 0; gene < study->gene_count; gene++) {
            if (scores[gene] != TRND_UNSCORED) {
                cell++->integer = regulator_text;
                cell++->integer = gene_texts[gene];
                cell++->real = scores[gene];
            }
        }
    }
}

void listing_add_rest(listing_t *listing, const trnd_matrix_t *activities,
                      const char *activities_help, listing_reason_fn *reason, void *method)
{
    job_t *job = listing->job;
    add_activities(listing, activities, activities_help);
    add_regulators(listing, reason, method);
    warn_of_unscored(job, listing->scores.row_of, reason, method);
    if (job->study.inputs.network != NULL) {
        trnd_table_append(
            job_add_table(job, "unmeasured", "Known links that the data cannot score.", NULL, 0),
            &job->study.unmeasured);
    }
    if (job_boolean(job, "all_pairs")) {
        add_scores(listing);
    }
}

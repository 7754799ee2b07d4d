#include "server/jobs/tables/scan.h"

#include <math.h>
#include <stdlib.h>

#include "core/motif/breakdown.h"
#include "server/jobs/tables/motifs.h"

typedef struct {
    job_t *job;
    const trnd_study_t *study;
    const trnd_scan_options_t *options;
    const trnd_scan_t *scan;
    trnd_arena_t arena;
} work_t;

static const trnd_column_t motif_columns[] = {
    {"regulator_1", TRND_TEXT, "One regulator; in a feed-forward loop, the upper one."},
    {"regulator_2", TRND_TEXT, "The other regulator."},
    {"target_1", TRND_TEXT, "The target operon."},
    {"target_2", TRND_TEXT, "A bi-fan's second target."},
    {"output", TRND_REAL, "The classifier's verdict: -1 is a motif and 1 is not."},
    {"rank", TRND_INTEGER, "1 more than the number of the scan's candidates that did better."},
    {"motif", TRND_TEXT, "The kind of motif."},
    {"known_r1_r2", TRND_BOOLEAN, "Whether the first regulator is known to control the second."},
    {"known_r1_t1", TRND_BOOLEAN, "Whether it is known to control the first target."},
    {"known_r2_t1", TRND_BOOLEAN, "Whether the second is known to control the first target."},
    {"known_r1_t2", TRND_BOOLEAN, "Whether the first is known to control the second target."},
    {"known_r2_t2", TRND_BOOLEAN, "Whether the second is known to control the second target."},
    {"target_1_name", TRND_TEXT, "A readable name for the first target."},
    {"target_2_name", TRND_TEXT, "A readable name for the second target."},
};

static bool is_known(const work_t *work, uint32_t regulator, uint32_t operon)
{
    return operon != TRND_NONE &&
           trnd_network_find(&work->scan->plan.cast.network, regulator, operon) != NULL;
}

static bool controls(const work_t *work, uint32_t regulator, uint32_t other)
{
    return is_known(work, regulator, trnd_regulator_operon(work->study, other));
}

/* Adds the motif's columns and then `extra`, as many as the table has. */
static void add_motif(const work_t *work, trnd_table_t *table, const trnd_candidate_t *candidate,
                      uint64_t better, const trnd_value_t extra[2])
{
    const trnd_study_t *study = work->study;
    const uint32_t a = candidate->motif.regulators[0];
    const uint32_t b = candidate->motif.regulators[1];
    const uint32_t y = candidate->motif.targets[0];
    const uint32_t z = candidate->motif.targets[1];
    const trnd_value_t values[] = {
        {.text = study->regulators[a].name},
        {.text = study->regulators[b].name},
        {.text = motif_operon(study, y)},
        {.text = motif_operon(study, z)},
        {.real = candidate->output},
        {.integer = (int64_t)better + 1},
        {.text = trnd_motif_names[work->options->model->motif]},
        {.boolean = controls(work, a, b)},
        {.boolean = is_known(work, a, y)},
        {.boolean = is_known(work, b, y)},
        {.boolean = is_known(work, a, z)},
        {.boolean = is_known(work, b, z)},
        {.text = motif_operon_name(study, y)},
        {.text = motif_operon_name(study, z)},
        extra[0],
        extra[1],
    };
    trnd_table_add_row(table, values, table->column_count);
}

static void add_candidates(const work_t *work)
{
    trnd_table_t *table = job_add_table(work->job, "candidates", "The accepted motifs, best first.",
                                        motif_columns, G_N_ELEMENTS(motif_columns));
    const trnd_leaders_t *kept = &work->scan->kept;
    for (size_t i = 0, better = 0; i < kept->count; i++) {
        trnd_candidate_t candidate = kept->heap[i];
        better = candidate.output > kept->heap[better].output ? i : better;
        const uint32_t larger = candidate.motif.regulators[0];
        const uint32_t smaller = candidate.motif.regulators[1];
        if (controls(work, smaller, larger) && !controls(work, larger, smaller)) {
            candidate.motif.regulators[0] = smaller;
            candidate.motif.regulators[1] = larger;
        }
        add_motif(work, table, &candidate, better, (trnd_value_t[2]){0});
    }
}

static void add_named(const work_t *work)
{
    trnd_table_t *table = job_add_table(work->job, "named", "The motifs that were asked about.",
                                        motif_columns, G_N_ELEMENTS(motif_columns));
    trnd_table_add_column(
        table, (trnd_column_t){"accepted", TRND_BOOLEAN, "Whether its output passes the cutoff."});
    trnd_table_add_column(table, (trnd_column_t){"rank_for_target", TRND_INTEGER,
                                                 "Its rank among its first target's candidates."});
    for (size_t i = 0; i < work->options->named_count; i++) {
        const trnd_standing_t *standing = &work->scan->standings[i];
        add_motif(work, table, &(trnd_candidate_t){work->options->named[i], standing->output},
                  standing->better,
                  (trnd_value_t[]){{.boolean = standing->output <= work->options->cutoff},
                                   {.integer = (int64_t)standing->better_for_target + 1}});
    }
}

static double share_of(const trnd_tally_t *tally)
{
    return tally->tested > 0 ? (double)tally->accepted / (double)tally->tested : NAN;
}

static void add_targets(const work_t *work)
{
    static const trnd_column_t columns[] = {
        {"target", TRND_TEXT, "The operon."},
        {"share", TRND_REAL, "The share of its candidates that were accepted."},
        {"random_share", TRND_REAL, "The share accepted with random operons in a target's place."},
        {"accepted", TRND_INTEGER, "How many of its candidates were accepted."},
        {"candidates", TRND_INTEGER, "How many candidates it is in."},
        {"target_name", TRND_TEXT, "A readable name for it."},
    };
    trnd_table_t *table = job_add_table(work->job, "targets",
                                        "How much was accepted for each target, against chance.",
                                        columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < work->options->target_count; i++) {
        const uint32_t operon = work->options->targets[i];
        const trnd_tally_t *tally = &work->scan->by_target[i];
        TRND_TABLE_ADD(table, {.text = motif_operon(work->study, operon)},
                       {.real = share_of(tally)}, {.real = share_of(&work->scan->random)},
                       {.integer = (int64_t)tally->accepted}, {.integer = (int64_t)tally->tested},
                       {.text = motif_operon_name(work->study, operon)});
    }
}

static void add_link(const work_t *work, trnd_table_t *table, size_t index)
{
    const trnd_study_t *study = work->study;
    const trnd_tally_t *tally = &work->scan->by_link[index];
    const uint32_t regulator =
        work->scan->plan.regulators[index % work->scan->plan.regulator_count];
    const uint32_t operon = work->options->targets[index / work->scan->plan.regulator_count];
    const trnd_link_t *known = trnd_network_find(&work->scan->plan.cast.network, regulator, operon);
    for (size_t i = 0; i < study->operons[operon].gene_count; i++) {
        const trnd_gene_t *gene = &study->genes[study->operons[operon].genes[i]];
        TRND_TABLE_ADD(
            table, {.text = study->regulators[regulator].name}, {.text = gene->id},
            {.real = share_of(tally)}, {.text = trnd_sign_text(known != NULL ? known->sign : 0)},
            {.boolean = known != NULL}, {.text = gene->name}, {.text = motif_operon(study, operon)},
            {.integer = (int64_t)tally->accepted}, {.real = tally->best});
    }
}

static int compare_links(const void *left, const void *right)
{
    const trnd_tally_t *a = *(const trnd_tally_t *const *)left;
    const trnd_tally_t *b = *(const trnd_tally_t *const *)right;
    if (share_of(a) != share_of(b)) {
        return share_of(a) > share_of(b) ? -1 : 1;
    }
    if (a->best != b->best) {
        return a->best < b->best ? -1 : 1;
    }
    return (a > b) - (a < b);
}

static int add_links(work_t *work)
{
    static const trnd_column_t columns[] = {
        {"regulator", TRND_TEXT, "The regulator."},
        {"target", TRND_TEXT, "A gene of the target operon."},
        {"score", TRND_REAL, "The share of the candidates with this link that were accepted."},
        {"sign", TRND_TEXT, "The sign of a known link; a scan gives none to a new one."},
        {"known", TRND_BOOLEAN, "Whether the network links the regulator to the operon."},
        {"target_name", TRND_TEXT, "A readable name for the gene."},
        {"operon", TRND_TEXT, "The target operon."},
        {"accepted", TRND_INTEGER, "How many accepted candidates have this link."},
        {"best_output", TRND_REAL, "The output of the best of them; -1 is a motif."},
    };
    trnd_table_t *table =
        job_add_table(work->job, "links", "The links that accepted candidates imply, best first.",
                      columns, G_N_ELEMENTS(columns));
    const trnd_tally_t *tallies = work->scan->by_link;
    const size_t count = work->options->target_count * work->scan->plan.regulator_count;
    const trnd_tally_t **implied = TRND_NEW(&work->arena, const trnd_tally_t *, count);
    int ret = trnd_arena_check(&work->arena, &work->job->context.error);
    if (ret != TRND_OK) {
        return ret;
    }
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (tallies[i].accepted > 0) {
            implied[found++] = &tallies[i];
        }
    }
    qsort(implied, found, sizeof *implied, compare_links);
    for (size_t i = 0; i < MIN(found, work->options->most_kept); i++) {
        add_link(work, table, (size_t)(implied[i] - tallies));
    }
    trnd_report_count(&work->job->report, "scan.implied_links", found);
    return TRND_OK;
}

static int add_breakdown(work_t *work, trnd_table_t *table, bool by_condition)
{
    const size_t targets = work->options->target_count;
    trnd_breakdown_t breakdown;
    const int ret = trnd_scan_break_down(work->scan, targets, work->study, by_condition,
                                         &work->arena, &breakdown, &work->job->context.error);
    const trnd_slice_t *slice = breakdown.slices;
    for (size_t i = 0; ret == TRND_OK && i <= targets; i++) {
        const char *target =
            i < targets ? motif_operon(work->study, work->options->targets[i]) : "all targets";
        for (uint32_t label = 0; label < breakdown.labels.count; label++, slice++) {
            TRND_TABLE_ADD(
                table, {.text = target}, {.text = trnd_names_text(&breakdown.labels, label)},
                {.real = slice->weighted_share}, {.real = slice->share},
                {.integer = (int64_t)slice->links}, {.integer = (int64_t)slice->regulators},
                {.text = by_condition ? "condition" : "category"});
        }
    }
    trnd_names_free(&breakdown.labels);
    return ret;
}

static int add_categories(work_t *work)
{
    static const trnd_column_t columns[] = {
        {"target", TRND_TEXT, "The operon, or all targets together."},
        {"category", TRND_TEXT, "A category or condition from the table of regulators."},
        {"weighted_share", TRND_REAL, "Its share of the links, were all categories equally large."},
        {"share", TRND_REAL, "Its share of the links."},
        {"links", TRND_INTEGER, "Its regulators' links, once for each accepted candidate."},
        {"regulators", TRND_INTEGER, "How many of the scanned regulators it has."},
        {"by", TRND_TEXT, "Whether the row is for a category or a condition."},
    };
    trnd_table_t *table = job_add_table(
        work->job, "categories",
        "Which kinds of regulator the links come from; empty unless `regulators` gives kinds.",
        columns, G_N_ELEMENTS(columns));
    const int ret = add_breakdown(work, table, false);
    return ret == TRND_OK ? add_breakdown(work, table, true) : ret;
}

static void add_regulators(const work_t *work)
{
    static const trnd_column_t columns[] = {
        {"regulator", TRND_TEXT, "The regulator."},
        {"used", TRND_BOOLEAN, "Whether it took part in the scan."},
        {"reason", TRND_TEXT, "Why it did not."},
    };
    trnd_table_t *table =
        job_add_table(work->job, "regulators", "Each regulator, used or left out.", columns,
                      G_N_ELEMENTS(columns));
    for (size_t i = 0; i < work->study->regulator_count; i++) {
        const char *why = trnd_scan_why_left_out(work->options->model, work->study, i);
        TRND_TABLE_ADD(table, {.text = work->study->regulators[i].name}, {.boolean = why == NULL},
                       {.text = why});
    }
}

int scan_add_tables(job_t *job, const trnd_scan_options_t *options, const trnd_scan_t *scan)
{
    work_t work = {.job = job, .study = &job->study, .options = options, .scan = scan};
    add_candidates(&work);
    add_targets(&work);
    int ret = add_links(&work);
    if (ret == TRND_OK) {
        ret = add_categories(&work);
    }
    add_named(&work);
    add_regulators(&work);
    trnd_arena_free(&work.arena);
    return ret;
}

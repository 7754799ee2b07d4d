#include "server/jobs/tables/site_tables.h"

#include <math.h>

#include "core/base/order.h"
#include "core/measure/significance.h"

/* The table of promoters has all but the last. */
static const trnd_column_t columns[] = {
    {"target", TRND_TEXT, "The gene whose promoter this is: the first of its operon."},
    {"position", TRND_INTEGER,
     "Where the site's upstream end lies: -1 is the base before the gene, and 0 its first."},
    {"strand", TRND_TEXT, "+ if the site reads in the gene's direction, - if on the other strand."},
    {"sequence", TRND_TEXT, "The site, read on its own strand."},
    {"score", TRND_REAL,
     "For a matrix, the log odds of a site in bits; for a consensus, the positions that match."},
    {"p", TRND_REAL, "The chance of so good a match at one place on one strand of random DNA."},
    {"target_name", TRND_TEXT, "The gene's readable name."},
    {"operon", TRND_TEXT, "The genes that are transcribed from this promoter."},
    {"known", TRND_BOOLEAN, "Whether the network links the regulator to this operon."},
    {"mismatches", TRND_REAL, "The positions at which the site breaks the consensus, if any."},
    {"contig", TRND_TEXT, "The sequence of the genome that holds the site."},
    {"start", TRND_INTEGER, "The site's leftmost base on the contig, from 1."},
    {"end", TRND_INTEGER, "The site's rightmost base on the contig."},
    {"promoter_p", TRND_REAL, "About the chance of so good a match anywhere in a random promoter."},
    {"q", TRND_REAL, "The share of chance matches to expect among the sites at least this good."},
};

enum {
    COLUMNS = G_N_ELEMENTS(columns)
};

static void add_match(trnd_table_t *table, const site_search_t *search, const trnd_match_t *match,
                      size_t places, double q)
{
    const trnd_study_t *study = search->genome.study;
    const trnd_gene_t *gene = &study->genes[search->leaders[match->promoter]];
    const trnd_site_t site =
        trnd_match_describe(match, &search->pattern, &search->promoters, search->p);
    const trnd_place_t *start = &search->promoters.starts[match->promoter];
    const int64_t last = trnd_place_step(start, site.position + (int64_t)search->pattern.width - 1);
    const int64_t first = trnd_place_step(start, site.position);
    const bool known = search->regulator != TRND_NONE &&
                       trnd_network_find(&search->known, search->regulator, match->promoter);
    const trnd_value_t values[COLUMNS] = {
        {.text = gene->id},
        {.integer = site.position},
        {.text = trnd_sign_text(site.strand)},
        {.text = site.sequence},
        {.real = site.score},
        {.real = site.p},
        {.text = gene->name},
        {.text = study->operons[match->promoter].name},
        {.boolean = known},
        {.real = search->is_consensus ? (double)match->cost : NAN},
        {.text = start->contig->name},
        {.integer = 1 + (start->strand > 0 ? first : last)},
        {.integer = 1 + (start->strand > 0 ? last : first)},
        {.real = -expm1((double)places * log1p(-site.p))},
        {.real = q},
    };
    trnd_table_add_row(table, values, table->column_count);
}

/* The matches are the best of many more places that were tried, and their p-values count as such.
 */
static int find_discovery_rates(const site_search_t *search, double *scaled, double *q,
                                trnd_error_t *error)
{
    const trnd_search_t *found = &search->found;
    for (size_t i = 0; i < found->count; i++) {
        scaled[i] =
            search->p[found->matches[i].cost] * (double)found->all_places / (double)found->count;
    }
    return trnd_false_discovery_rates(scaled, found->count, q, error);
}

int site_tables_add(job_t *job, site_search_t *search)
{
    const trnd_search_t *found = &search->found;
    const size_t count = search->chosen_count;
    double *scaled = TRND_NEW(&search->arena, double, found->count);
    double *q = TRND_NEW(&search->arena, double, found->count);
    size_t *places_of = TRND_NEW(&search->arena, size_t, search->promoters.count);
    float *costs = TRND_NEW(&search->arena, float, count);
    uint64_t *scratch = TRND_NEW(&search->arena, uint64_t, 2 * count);
    uint32_t *order = TRND_NEW(&search->arena, uint32_t, count);
    int ret = trnd_arena_check(&search->arena, &job->context.error);
    if (ret == TRND_OK) {
        ret = find_discovery_rates(search, scaled, q, &job->context.error);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    for (size_t i = 0; i < count; i++) {
        places_of[search->chosen[i]] = found->places[i];
        costs[i] = found->best[i].cost;
    }

    trnd_table_t *table = job_add_table(
        job, "sites", "Every match that passes the cutoff, best first.", columns, COLUMNS);
    for (size_t i = 0; i < found->count; i++) {
        add_match(table, search, &found->matches[i], places_of[found->matches[i].promoter], q[i]);
    }

    table = job_add_table(job, "promoters", "Each promoter's best match, however poor.", columns,
                          COLUMNS - 1);
    trnd_order_rising(costs, count, scratch, order);
    for (size_t i = 0; i < count && found->best[order[i]].strand != 0; i++) {
        add_match(table, search, &found->best[order[i]], found->places[order[i]], NAN);
    }

    table = job_add_table(job, "matrices", "What was searched for: each base's share by position.",
                          trnd_pattern_columns, trnd_pattern_column_count);
    trnd_pattern_tabulate(&search->pattern, search->name, table);
    return TRND_OK;
}

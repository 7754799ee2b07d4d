#include "core/activity/footprints.h"

#include <math.h>
#include <string.h>

/* Two footprints are alike if their correlation over the operons is stronger than this. */
static const double alike_correlation = 0.8;

/* A regulator's own gene moves as the cause of a change as often as its effect: by that gene, a
 * deleted regulator that represses itself would look more active than ever. */
static bool is_own_gene(const trnd_regulator_t *regulators, const trnd_link_t *link)
{
    const trnd_regulator_t *regulator = &regulators[link->regulator];
    bool own = false;
    for (size_t i = 0; i < regulator->gene_count; i++) {
        own |= regulator->genes[i] == link->target;
    }
    return own;
}

/* Marks the regulators' genes that are no other regulator's target. They could serve only to show
 * how much genes move by chance, and it is these genes that experiments delete or induce. */
static void mark_idle_genes(const trnd_study_t *study, bool *idle)
{
    for (size_t r = 0; r < study->regulator_count; r++) {
        for (size_t i = 0; i < study->regulators[r].gene_count; i++) {
            idle[study->regulators[r].genes[i]] = true;
        }
    }
    for (size_t i = 0; i < study->network.link_count; i++) {
        const trnd_link_t *link = &study->network.links[i];
        idle[link->target] &= is_own_gene(study->regulators, link);
    }
}

static bool have_same_regulators(const trnd_network_t *reversed, size_t a, size_t b)
{
    const size_t count = trnd_regulon_size(reversed, a);
    bool same = count > 0 && count == trnd_regulon_size(reversed, b);
    for (size_t i = 0; same && i < count; i++) {
        same = trnd_regulon(reversed, a)[i].target == trnd_regulon(reversed, b)[i].target;
    }
    return same;
}

/* Fills `groups`, by gene. Both locus tags and names such as cyoA and cyoB sort the genes of an
 * operon together. But where that would leave little more than one group for each regulator, the
 * table was named by regulon, and each gene stands alone. */
static void guess_operons(const trnd_network_t *reversed, size_t regulators, uint32_t *groups)
{
    const size_t genes = reversed->regulator_count;
    uint32_t count = 0;
    for (size_t gene = 0; gene < genes; gene++) {
        count += gene == 0 || !have_same_regulators(reversed, gene - 1, gene);
        groups[gene] = count - 1;
    }
    for (uint32_t gene = 0; count < 2 * (regulators + 1) && gene < genes; gene++) {
        groups[gene] = gene;
    }
}

/* Numbers the operons that have a gene which is usable and not idle. */
static int find_operons(trnd_footprints_t *footprints, const trnd_study_t *study,
                        const bool *usable, trnd_error_t *error)
{
    trnd_arena_t arena = {0};
    trnd_network_t reversed;
    uint32_t *guesses = TRND_NEW(&arena, uint32_t, study->gene_count);
    uint32_t *numbers = TRND_NEW(&arena, uint32_t, study->gene_count); /* from 1 */
    bool *idle = TRND_NEW(&arena, bool, study->gene_count);
    const uint32_t *groups = study->operon_of;
    int ret = trnd_network_reverse(&study->network, &arena, &reversed, error);
    if (ret == TRND_OK) {
        mark_idle_genes(study, idle);
    }
    if (ret == TRND_OK && study->inputs.operons == NULL) {
        guess_operons(&reversed, footprints->row_count, guesses);
        groups = guesses;
    }
    for (size_t gene = 0; ret == TRND_OK && gene < study->gene_count; gene++) {
        footprints->operon_of[gene] = TRND_NONE;
        if (usable[gene] && !idle[gene]) {
            uint32_t *number = &numbers[groups[gene]];
            if (*number == 0) {
                *number = (uint32_t)++footprints->operon_count;
            }
            footprints->operon_of[gene] = *number - 1;
            footprints->sizes[*number - 1]++;
        }
    }
    trnd_arena_free(&arena);
    return ret;
}

static trnd_footprint_t count_targets(const trnd_study_t *study, size_t regulator,
                                      const bool *usable, size_t fewest_targets)
{
    const trnd_network_t *network = &study->network;
    size_t activated = 0;
    size_t repressed = 0;
    size_t all = 0;
    for (size_t i = 0; i < trnd_regulon_size(network, regulator); i++) {
        const trnd_link_t *link = trnd_regulon(network, regulator) + i;
        if (usable[link->target] && !is_own_gene(study->regulators, link)) {
            activated += link->sign > 0;
            repressed += link->sign < 0;
            all++;
        }
    }
    trnd_footprint_t footprint = {.row = TRND_NONE, .targets = activated + repressed};
    if (footprint.targets < fewest_targets && all > footprint.targets) {
        footprint.targets = all;
        footprint.assumed_sign = repressed > activated ? -1 : 1;
    }
    return footprint;
}

int trnd_footprints_sign(const trnd_footprints_t *footprints, const trnd_link_t *link)
{
    const trnd_footprint_t *footprint = &footprints->of[link->regulator];
    if (footprint->row == TRND_NONE || footprints->operon_of[link->target] == TRND_NONE ||
        is_own_gene(footprints->regulators, link)) {
        return 0;
    }
    return link->sign != 0 ? link->sign : footprint->assumed_sign;
}

/* Links from each operon to the rows that have a term in it. */
static int link_operons(const trnd_footprints_t *footprints, const trnd_network_t *network,
                        trnd_arena_t *arena, trnd_network_t *rows_of, trnd_error_t *error)
{
    trnd_link_t *links =
        TRND_NEW(arena, trnd_link_t, network->link_count + footprints->operon_count);
    size_t count = 0;
    for (size_t i = 0; links != NULL && i < network->link_count; i++) {
        const trnd_link_t *link = &network->links[i];
        if (trnd_footprints_sign(footprints, link) != 0) {
            links[count++] = (trnd_link_t){.regulator = footprints->operon_of[link->target],
                                           .target = footprints->of[link->regulator].row};
        }
    }
    for (uint32_t operon = 0; links != NULL && operon < footprints->operon_count; operon++) {
        links[count++] =
            (trnd_link_t){.regulator = operon, .target = (uint32_t)footprints->row_count};
    }
    return trnd_network_init(rows_of, footprints->operon_count, footprints->row_count + 1, links,
                             count, arena, error);
}

static int find_terms(trnd_footprints_t *footprints, const trnd_network_t *network,
                      trnd_arena_t *arena, trnd_error_t *error)
{
    trnd_network_t rows_of;
    trnd_term_t *terms =
        TRND_NEW(arena, trnd_term_t, network->link_count + footprints->operon_count);
    int ret = link_operons(footprints, network, arena, &rows_of, error);
    if (ret != TRND_OK) {
        return ret;
    }
    footprints->first = rows_of.first;
    footprints->terms = terms;
    for (size_t i = 0; i < rows_of.link_count; i++) {
        terms[i].row = rows_of.links[i].target;
        if (terms[i].row == footprints->row_count) {
            terms[i].sign = 1;
        } else {
            footprints->of[footprints->regulator_of[terms[i].row]].operons++;
        }
    }
    for (size_t i = 0; i < network->link_count; i++) {
        const trnd_link_t *link = &network->links[i];
        const int sign = trnd_footprints_sign(footprints, link);
        if (sign != 0) {
            const uint32_t operon = footprints->operon_of[link->target];
            const uint32_t row = footprints->of[link->regulator].row;
            terms[trnd_network_find(&rows_of, operon, row) - rows_of.links].sign +=
                (float)sign / (float)footprints->sizes[operon];
        }
    }
    return TRND_OK;
}

const trnd_term_t *trnd_footprints_seek(const trnd_footprints_t *footprints, size_t operon,
                                        size_t row)
{
    const trnd_term_t *terms = footprints->terms + footprints->first[operon];
    size_t count = footprints->first[operon + 1] - footprints->first[operon];
    for (; count > 1; count -= count / 2) {
        terms += terms[count / 2].row < row ? count / 2 : 0;
    }
    return terms + (terms->row < row);
}

typedef struct {
    const trnd_footprints_t *footprints;
    const double *weights;
    double *products;
} multiplying_t;

/* Fills the rows up to the diagonal, and their mirror image. */
static int multiply_rows(void *shared, size_t first, size_t end, size_t worker,
                         trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const multiplying_t *work = shared;
    const trnd_footprints_t *footprints = work->footprints;
    const size_t side = footprints->row_count + 1;
    for (size_t a = first; a < end; a++) {
        memset(work->products + a * side, 0, (a + 1) * sizeof(double));
    }
    for (size_t operon = 0; operon < footprints->operon_count; operon++) {
        const trnd_term_t *terms = footprints->terms + footprints->first[operon];
        const trnd_term_t *stop = trnd_footprints_seek(footprints, operon, end);
        for (const trnd_term_t *a = trnd_footprints_seek(footprints, operon, first); a < stop;
             a++) {
            double *row = work->products + a->row * side;
            const double weight = work->weights[operon] * a->sign;
            for (const trnd_term_t *b = terms; b <= a; b++) {
                row[b->row] += weight * b->sign;
            }
        }
    }
    for (size_t b = 0; b < end; b++) {
        for (size_t a = MAX(first, b + 1); a < end; a++) {
            work->products[b * side + a] = work->products[a * side + b];
        }
    }
    return TRND_OK;
}

int trnd_footprints_products(const trnd_footprints_t *footprints, const double *weights,
                             double *products, trnd_context_t *context)
{
    return trnd_parallel_ranges(footprints->row_count + 1, TRND_FOOTPRINT_TASK_ROWS, multiply_rows,
                                &(multiplying_t){footprints, weights, products}, context);
}

static double covariance(const double *products, size_t rows, size_t a, size_t b)
{
    const double *sums = products + rows * (rows + 1);
    return products[a * (rows + 1) + b] - sums[a] * sums[b] / sums[rows];
}

/* Counts the pairs of rows that are alike, and lists them if `links` is not NULL. */
static size_t list_alike(const double *products, size_t rows, trnd_link_t *links)
{
    size_t count = 0;
    for (uint32_t a = 0; a < rows; a++) {
        const double variance = covariance(products, rows, a, a);
        for (uint32_t b = 0; b < rows; b++) {
            const double spreads = sqrt(variance * covariance(products, rows, b, b));
            if (a == b || fabs(covariance(products, rows, a, b)) > alike_correlation * spreads) {
                if (links != NULL) {
                    links[count] = (trnd_link_t){.regulator = a, .target = b};
                }
                count++;
            }
        }
    }
    return count;
}

static int find_alike(trnd_footprints_t *footprints, trnd_arena_t *arena, trnd_context_t *context)
{
    trnd_error_t *error = &context->error;
    const size_t rows = footprints->row_count;
    trnd_arena_t scratch = {0};
    double *weights = TRND_NEW(&scratch, double, footprints->operon_count);
    double *products = TRND_NEW(&scratch, double, (rows + 1) * (rows + 1));
    int ret = trnd_arena_check(&scratch, error);
    if (ret == TRND_OK) {
        for (size_t operon = 0; operon < footprints->operon_count; operon++) {
            weights[operon] = 1;
        }
        ret = trnd_footprints_products(footprints, weights, products, context);
    }
    if (ret == TRND_OK) {
        trnd_link_t *links = TRND_NEW(arena, trnd_link_t, list_alike(products, rows, NULL));
        const size_t count = list_alike(products, rows, links);
        ret = trnd_network_init(&footprints->alike, rows, rows, links, count, arena, error);
    }
    trnd_arena_free(&scratch);
    return ret;
}

int trnd_footprints_init(trnd_footprints_t *footprints, const trnd_study_t *study,
                         const bool *usable, size_t fewest_targets, trnd_arena_t *arena,
                         trnd_context_t *context)
{
    trnd_error_t *error = &context->error;
    *footprints = (trnd_footprints_t){
        .regulators = study->regulators,
        .of = TRND_NEW(arena, trnd_footprint_t, study->regulator_count),
        .regulator_of = TRND_NEW(arena, uint32_t, study->regulator_count),
        .operon_of = TRND_NEW(arena, uint32_t, study->gene_count),
        .sizes = TRND_NEW(arena, uint32_t, study->gene_count),
    };
    int ret = trnd_arena_check(arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (uint32_t regulator = 0; regulator < study->regulator_count; regulator++) {
        trnd_footprint_t *footprint = &footprints->of[regulator];
        *footprint = count_targets(study, regulator, usable, fewest_targets);
        if (footprint->targets >= fewest_targets) {
            footprint->row = (uint32_t)footprints->row_count++;
            footprints->regulator_of[footprint->row] = regulator;
        }
    }
    ret = find_operons(footprints, study, usable, error);
    if (ret == TRND_OK) {
        ret = find_terms(footprints, &study->network, arena, error);
    }
    return ret == TRND_OK ? find_alike(footprints, arena, context) : ret;
}

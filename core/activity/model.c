#include "core/activity/model.h"

#include <cblas.h>
#include <float.h>
#include <math.h>

#include "core/base/order.h"

/* Numbers the genes that have a link, in `numbers`, and makes room for their terms. */
static size_t number_genes(trnd_nca_t *model, const uint32_t *regulator_counts, uint32_t *numbers)
{
    uint32_t count = 0;
    for (uint32_t gene = 0; gene < model->fit->network.target_count; gene++) {
        if (regulator_counts[gene] > 0) {
            model->gene_of[count] = gene;
            model->first_term[count + 1] = model->first_term[count] + regulator_counts[gene];
            numbers[gene] = count++;
        }
    }
    return count;
}

/* Orders the regulators by how often they meet one at a target, which keeps their normal equations
 * sparse. Each meets itself too, so those with no link come last, and are left out. */
static int order_regulators(trnd_nca_t *model, const uint32_t *regulator_counts,
                            trnd_error_t *error)
{
    const trnd_network_t *network = &model->fit->network;
    float *meetings = TRND_NEW(&model->arena, float, network->regulator_count);
    const int ret = trnd_arena_check(&model->arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (size_t i = 0; i < network->link_count; i++) {
        const trnd_link_t *link = &network->links[i];
        meetings[link->regulator] += (float)regulator_counts[link->target];
    }
    return trnd_order_best(meetings, network->regulator_count, model->activities.rows,
                           model->regulator_of, error);
}

static int renumber(trnd_nca_t *model, trnd_error_t *error)
{
    const trnd_network_t *network = &model->fit->network;
    uint32_t *regulator_counts = TRND_NEW(&model->arena, uint32_t, network->target_count);
    uint32_t *numbers = TRND_NEW(&model->arena, uint32_t, network->target_count);
    trnd_link_t *links = TRND_NEW(&model->arena, trnd_link_t, network->link_count);
    int ret = trnd_arena_check(&model->arena, error);
    if (ret == TRND_OK) {
        for (size_t i = 0; i < network->link_count; i++) {
            regulator_counts[network->links[i].target]++;
        }
        ret = order_regulators(model, regulator_counts, error);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    const size_t genes = number_genes(model, regulator_counts, numbers);
    for (uint32_t r = 0, count = 0; r < model->activities.rows; r++) {
        const trnd_link_t *regulon = trnd_regulon(network, model->regulator_of[r]);
        for (size_t i = 0; i < trnd_regulon_size(network, model->regulator_of[r]); i++) {
            model->strengths[count] = regulon[i].sign < 0 ? -1 : 1;
            links[count++] = (trnd_link_t){r, numbers[regulon[i].target], .sign = regulon[i].sign};
        }
    }
    return trnd_network_init(&model->regulons, model->activities.rows, genes, links,
                             network->link_count, &model->arena, error);
}

static int index_by_gene(trnd_nca_t *model, trnd_error_t *error)
{
    const trnd_network_t *regulons = &model->regulons;
    const size_t genes = regulons->target_count;
    float *counts = TRND_NEW(&model->arena, float, genes);
    const int ret = trnd_arena_check(&model->arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (size_t i = 0; i < regulons->link_count; i++) {
        const trnd_link_t *link = &regulons->links[i];
        const size_t term = model->first_term[link->target] + (size_t)counts[link->target]++;
        model->term_regulators[term] = link->regulator;
        model->term_of[i] = (uint32_t)term;
    }
    return trnd_order_best(counts, genes, genes, model->by_terms, error);
}

static int copy_expression(trnd_nca_t *model, const trnd_matrix_t *expression, trnd_error_t *error)
{
    const size_t genes = model->regulons.target_count;
    const int samples = (int)expression->columns;
    model->expression = trnd_matrix_new(&model->arena, genes, expression->columns);
    const int ret = trnd_arena_check(&model->arena, error);
    for (size_t gene = 0; ret == TRND_OK && gene < genes; gene++) {
        trnd_matrix_t row = trnd_matrix_rows(&model->expression, gene, 1);
        cblas_scopy(samples, trnd_matrix_row(expression, model->gene_of[gene]), 1, row.values, 1);
        trnd_matrix_centre_rows(&row);
        model->total_squares += cblas_sdot(samples, row.values, 1, row.values, 1);
    }
    return ret;
}

/* Check the model's arena before use. */
static void allocate(trnd_nca_t *model)
{
    trnd_arena_t *arena = &model->arena;
    const trnd_activities_t *fit = model->fit;
    const size_t links = fit->network.link_count;
    const size_t most_genes = MIN(fit->network.target_count, links);
    model->regulator_of = TRND_NEW(arena, uint32_t, fit->values.rows);
    model->gene_of = TRND_NEW(arena, uint32_t, most_genes);
    model->strengths = TRND_NEW(arena, float, links);
    model->activities = trnd_matrix_new(arena, fit->values.rows, fit->values.columns);
    model->first_term = TRND_NEW(arena, size_t, most_genes + 1);
    model->term_regulators = TRND_NEW(arena, uint32_t, links);
    model->term_of = TRND_NEW(arena, uint32_t, links);
    model->by_terms = TRND_NEW(arena, uint32_t, most_genes);
    model->normal = trnd_normal_new(arena, fit->values.rows);
    model->term_values = TRND_NEW(arena, float, links);
}

int trnd_nca_init(trnd_nca_t *model, const trnd_matrix_t *expression, const trnd_network_t *network,
                  trnd_arena_t *arena, trnd_activities_t *fit, trnd_error_t *error)
{
    *model = (trnd_nca_t){.fit = fit};
    float *strengths = TRND_NEW(arena, float, network->link_count);
    int ret = trnd_activities_init(fit, network, expression->columns, arena, error);
    if (ret == TRND_OK) {
        fit->network = *network;
        fit->strengths = strengths;
        allocate(model);
        ret = renumber(model, error);
    }
    if (ret == TRND_OK) {
        ret = index_by_gene(model, error);
    }
    if (ret == TRND_OK) {
        ret = copy_expression(model, expression, error);
    }
    return ret;
}

void trnd_nca_fill_terms(trnd_nca_t *model, const float *by_link)
{
    for (size_t link = 0; link < model->regulons.link_count; link++) {
        model->term_values[model->term_of[link]] = by_link[link];
    }
}

void trnd_nca_settle(const trnd_nca_t *model)
{
    trnd_activities_t *fit = model->fit;
    for (size_t r = 0; r < model->activities.rows; r++) {
        const trnd_link_t *links = trnd_regulon(&model->regulons, r);
        const size_t size = trnd_regulon_size(&model->regulons, r);
        const float *strengths = model->strengths + model->regulons.first[r];
        double sum = 0, sizes = 0, agreement = 0;
        for (size_t i = 0; i < size; i++) {
            sum += strengths[i];
            sizes += fabsf(strengths[i]);
            agreement += (double)links[i].sign * strengths[i];
        }
        const double direction = agreement != 0 ? agreement : sum;
        const double scale = sizes > FLT_MIN ? copysign(sizes / (double)size, direction) : 1;

        /* Both start as zeros. */
        const uint32_t regulator = model->regulator_of[r];
        const uint32_t row = fit->row_of[regulator];
        cblas_saxpy((int)size, (float)(1 / scale), strengths, 1,
                    fit->strengths + fit->network.first[regulator], 1);
        cblas_saxpy((int)fit->values.columns, (float)scale, trnd_matrix_row(&model->activities, r),
                    1, trnd_matrix_row(&fit->values, row), 1);
        fit->directed[row] = agreement != 0;
    }
}

void trnd_nca_free(trnd_nca_t *model)
{
    trnd_arena_free(&model->arena);
}

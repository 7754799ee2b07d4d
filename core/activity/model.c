/* Both fits cost in proportion to the links, not to genes times regulators. Most pairs of
 * regulators share no target, so their normal equations are sparse, and the Cholesky factor stays
 * so when the few global regulators are eliminated last. */
#include "core/activity/model.h"

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "core/base/order.h"

enum {
    SAMPLES_PER_TASK = 256,
    REGULATORS_PER_TASK = 64,
    GENES_PER_TASK = 256,
};

/* As a share of each activity's squares: keeps a gene's strengths bounded where its regulators'
 * activities are alike, or outnumber the samples. */
static const float STRENGTH_RIDGE = 0.01F;

int trnd_activities_init(trnd_activities_t *activities, const trnd_network_t *network,
                         size_t samples, trnd_arena_t *arena, trnd_error_t *error)
{
    size_t rows = 0;
    for (size_t regulator = 0; regulator < network->regulator_count; regulator++) {
        rows += trnd_regulon_size(network, regulator) > 0;
    }
    *activities = (trnd_activities_t){
        .values = trnd_matrix_new(arena, rows, samples),
        .regulator_of = TRND_NEW(arena, uint32_t, rows),
        .row_of = TRND_NEW(arena, uint32_t, network->regulator_count),
        .directed = TRND_NEW(arena, bool, rows),
    };
    const int ret = trnd_arena_check(arena, error);
    for (uint32_t r = 0, row = 0; ret == TRND_OK && r < network->regulator_count; r++) {
        activities->row_of[r] = TRND_NONE;
        if (trnd_regulon_size(network, r) > 0) {
            activities->regulator_of[row] = r;
            activities->row_of[r] = row++;
        }
    }
    return ret;
}

/* Setting up */

static int keep_linked(trnd_nca_t *model, const trnd_matrix_t *expression, trnd_error_t *error)
{
    const trnd_network_t *network = &model->fit->network;
    bool *linked = TRND_NEW(&model->arena, bool, network->target_count);
    uint32_t *row_of_gene = TRND_NEW(&model->arena, uint32_t, network->target_count);
    trnd_link_t *links = TRND_NEW(&model->arena, trnd_link_t, network->link_count);
    int ret = trnd_arena_check(&model->arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (size_t i = 0; i < network->link_count; i++) {
        linked[network->links[i].target] = true;
    }
    uint32_t genes = 0;
    for (size_t gene = 0; gene < network->target_count; gene++) {
        row_of_gene[gene] = genes;
        genes += linked[gene];
    }
    for (size_t i = 0; i < network->link_count; i++) {
        links[i] = network->links[i];
        links[i].regulator = model->fit->row_of[links[i].regulator];
        links[i].target = row_of_gene[links[i].target];
    }

    model->expression = trnd_matrix_new(&model->arena, genes, expression->columns);
    ret = trnd_network_init(&model->regulons, model->fit->values.rows, genes, links,
                            network->link_count, &model->arena, error);
    const int samples = (int)expression->columns;
    for (size_t gene = 0; ret == TRND_OK && gene < network->target_count; gene++) {
        if (linked[gene]) {
            trnd_matrix_t row = trnd_matrix_rows(&model->expression, row_of_gene[gene], 1);
            cblas_scopy(samples, trnd_matrix_row(expression, gene), 1, row.values, 1);
            trnd_matrix_centre_rows(&row);
            model->total_squares += cblas_sdot(samples, row.values, 1, row.values, 1);
        }
    }
    return ret;
}

static size_t regulators_of(const trnd_nca_t *model, size_t gene, const uint32_t **links)
{
    *links = model->links_by_gene + model->first_of_gene[gene];
    return model->first_of_gene[gene + 1] - model->first_of_gene[gene];
}

static int index_by_gene(trnd_nca_t *model, trnd_error_t *error)
{
    const trnd_network_t *regulons = &model->regulons;
    const size_t count = regulons->regulator_count;
    model->first_of_gene = TRND_NEW(&model->arena, size_t, regulons->target_count + 2);
    model->links_by_gene = TRND_NEW(&model->arena, uint32_t, regulons->link_count);
    model->overlap = TRND_NEW(&model->arena, bool, count *count);
    const int ret = trnd_arena_check(&model->arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    /* A counting sort: each start, one place late, becomes the next gene's as it is used up. */
    size_t *next = model->first_of_gene + 1;
    for (size_t i = 0; i < regulons->link_count; i++) {
        next[regulons->links[i].target + 1]++;
    }
    for (size_t gene = 0; gene < regulons->target_count; gene++) {
        model->most_regulators = MAX(model->most_regulators, next[gene + 1]);
        next[gene + 1] += next[gene];
    }
    for (uint32_t i = 0; i < regulons->link_count; i++) {
        const trnd_link_t *link = &regulons->links[i];
        model->links_by_gene[next[link->target]++] = i;
    }
    for (size_t gene = 0; gene < regulons->target_count; gene++) {
        const uint32_t *links;
        for (size_t i = regulators_of(model, gene, &links); i-- > 0;) {
            bool *row = model->overlap + regulons->links[links[i]].regulator * count;
            for (size_t j = 0; j <= i; j++) {
                row[regulons->links[links[j]].regulator] = true;
            }
        }
    }
    return TRND_OK;
}

static size_t system_size(const trnd_nca_t *model)
{
    return model->most_regulators * (model->most_regulators + 2);
}

static int make_scratch(trnd_nca_t *model, trnd_context_t *context)
{
    trnd_arena_t *arena = &model->arena;
    const size_t count = model->regulons.regulator_count;
    model->order = TRND_NEW(arena, uint32_t, count);
    model->place = TRND_NEW(arena, uint32_t, count);
    model->square = trnd_matrix_new(arena, count, count);
    model->explained = TRND_NEW(arena, float, model->regulons.target_count);
    model->systems = TRND_NEW(arena, float, context->threads *system_size(model));
    float *sizes = TRND_NEW(arena, float, count);
    uint64_t *scratch = TRND_NEW(arena, uint64_t, 2 * count);
    const int ret = trnd_arena_check(arena, &context->error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (size_t r = 0; r < count; r++) {
        sizes[r] = (float)trnd_regulon_size(&model->regulons, r);
    }
    trnd_order_rising(sizes, count, scratch, model->order);
    for (uint32_t i = 0; i < count; i++) {
        model->place[model->order[i]] = i;
    }
    return TRND_OK;
}

int trnd_nca_init(trnd_nca_t *model, const trnd_matrix_t *expression, const trnd_network_t *network,
                  trnd_arena_t *arena, trnd_activities_t *fit, trnd_context_t *context)
{
    *model = (trnd_nca_t){.fit = fit};
    float *strengths = TRND_NEW(arena, float, network->link_count);
    int ret = trnd_activities_init(fit, network, expression->columns, arena, &context->error);
    if (ret == TRND_OK) {
        fit->network = *network;
        fit->strengths = strengths;
        for (size_t i = 0; i < network->link_count; i++) {
            strengths[i] = network->links[i].sign < 0 ? -1.0F : 1.0F;
        }
        ret = keep_linked(model, expression, &context->error);
    }
    if (ret == TRND_OK) {
        ret = index_by_gene(model, &context->error);
    }
    if (ret == TRND_OK) {
        ret = make_scratch(model, context);
    }
    return ret;
}

void trnd_nca_free(trnd_nca_t *model)
{
    trnd_arena_free(&model->arena);
}

/* Activities from strengths */

static void scale_strengths(trnd_nca_t *model)
{
    for (size_t r = 0; r < model->regulons.regulator_count; r++) {
        float *strengths = model->fit->strengths + model->regulons.first[r];
        const int size = (int)trnd_regulon_size(&model->regulons, r);
        const double squares = cblas_dsdot(size, strengths, 1, strengths, 1);
        if (squares > FLT_MIN) {
            cblas_sscal(size, (float)sqrt(size / squares), strengths, 1);
        }
    }
}

/* Leaves in `square` the lower Cholesky factor of strengths' * strengths + ridge, in `order`. */
static int factor_strengths(trnd_nca_t *model, float ridge, trnd_error_t *error)
{
    trnd_matrix_t *square = &model->square;
    const float *strengths = model->fit->strengths;
    memset(square->values, 0, square->rows * square->columns * sizeof(float));
    for (size_t gene = 0; gene < model->regulons.target_count; gene++) {
        const uint32_t *links;
        for (size_t i = regulators_of(model, gene, &links); i-- > 0;) {
            const size_t a = model->place[model->regulons.links[links[i]].regulator];
            for (size_t j = 0; j <= i; j++) {
                const size_t b = model->place[model->regulons.links[links[j]].regulator];
                trnd_matrix_row(square, MAX(a, b))[MIN(a, b)] +=
                    strengths[links[i]] * strengths[links[j]];
            }
        }
    }
    for (size_t i = 0; i < square->rows; i++) {
        /* The share outweighs rounding where large regulons are nearly the same. */
        float *diagonal = trnd_matrix_row(square, i) + i;
        *diagonal += ridge + 1e-5F * *diagonal;
    }
    const int size = (int)square->rows;
    if (LAPACKE_spotrf_work(LAPACK_COL_MAJOR, 'U', size, square->values, MAX(size, 1)) != 0) {
        return TRND_FAIL(error, TRND_ERR_NUMERIC, "the activities have no least-squares fit");
    }
    return TRND_OK;
}

static int solve_samples(void *shared, size_t first, size_t end, size_t worker,
                         trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const trnd_nca_t *model = shared;
    const trnd_network_t *regulons = &model->regulons;
    const trnd_matrix_t *activities = &model->fit->values;
    const int count = (int)(end - first);
    for (size_t i = 0; i < activities->rows; i++) {
        const uint32_t r = model->order[i];
        const float *factor = trnd_matrix_row(&model->square, i);
        float *activity = trnd_matrix_row(activities, r) + first;
        memset(activity, 0, (end - first) * sizeof(float));
        for (size_t link = regulons->first[r]; link < regulons->first[r + 1]; link++) {
            const float *gene = trnd_matrix_row(&model->expression, regulons->links[link].target);
            cblas_saxpy(count, model->fit->strengths[link], gene + first, 1, activity, 1);
        }
        for (size_t j = 0; j < i; j++) {
            if (factor[j] != 0) {
                const float *other = trnd_matrix_row(activities, model->order[j]) + first;
                cblas_saxpy(count, -factor[j], other, 1, activity, 1);
            }
        }
        cblas_sscal(count, 1 / factor[i], activity, 1);
    }
    for (size_t i = activities->rows; i-- > 0;) {
        const float *factor = trnd_matrix_row(&model->square, i);
        float *activity = trnd_matrix_row(activities, model->order[i]) + first;
        cblas_sscal(count, 1 / factor[i], activity, 1);
        for (size_t j = 0; j < i; j++) {
            if (factor[j] != 0) {
                float *other = trnd_matrix_row(activities, model->order[j]) + first;
                cblas_saxpy(count, -factor[j], activity, 1, other, 1);
            }
        }
    }
    return TRND_OK;
}

int trnd_nca_fit_activities(trnd_nca_t *model, float ridge, trnd_context_t *context)
{
    scale_strengths(model);
    int ret = factor_strengths(model, ridge, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(model->expression.columns, SAMPLES_PER_TASK, solve_samples,
                                   model, context);
    }
    return ret;
}

/* Strengths from activities */

/* Leaves in the lower triangle of `square` the products of activities that share a target. */
static int multiply_activities(void *shared, size_t first, size_t end, size_t worker,
                               trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const trnd_nca_t *model = shared;
    const trnd_matrix_t *activities = &model->fit->values;
    for (size_t i = first; i < end; i++) {
        float *products = trnd_matrix_row(&model->square, i);
        for (size_t j = 0; j <= i; j++) {
            if (model->overlap[i * activities->rows + j]) {
                products[j] = cblas_sdot((int)activities->columns, trnd_matrix_row(activities, i),
                                         1, trnd_matrix_row(activities, j), 1);
            }
        }
        products[i] = products[i] * (1 + STRENGTH_RIDGE) + FLT_MIN;
    }
    return TRND_OK;
}

static int solve_genes(void *shared, size_t first, size_t end, size_t worker,
                       trnd_context_t *context)
{
    const trnd_nca_t *model = shared;
    const trnd_matrix_t *activities = &model->fit->values;
    float *products = model->systems + worker * system_size(model);
    float *strengths = products + model->most_regulators;
    float *system = strengths + model->most_regulators;
    for (size_t gene = first; gene < end; gene++) {
        const uint32_t *links;
        const size_t count = regulators_of(model, gene, &links);
        for (size_t i = 0; i < count; i++) {
            const uint32_t r = model->regulons.links[links[i]].regulator;
            products[i] = cblas_sdot((int)activities->columns, trnd_matrix_row(activities, r), 1,
                                     trnd_matrix_row(&model->expression, gene), 1);
            strengths[i] = products[i];
            for (size_t j = 0; j <= i; j++) {
                system[i * count + j] =
                    trnd_matrix_row(&model->square, r)[model->regulons.links[links[j]].regulator];
            }
        }
        if (count == 1) {
            strengths[0] /= system[0];
        } else if (LAPACKE_sposv_work(LAPACK_COL_MAJOR, 'U', (int)count, 1, system, (int)count,
                                      strengths, (int)count) != 0) {
            return TRND_FAIL(&context->error, TRND_ERR_NUMERIC,
                             "the control strengths have no least-squares fit");
        }
        model->explained[gene] = 0;
        for (size_t i = 0; i < count; i++) {
            model->fit->strengths[links[i]] = strengths[i];
            model->explained[gene] += strengths[i] * products[i];
        }
    }
    return TRND_OK;
}

int trnd_nca_fit_strengths(trnd_nca_t *model, trnd_context_t *context)
{
    int ret = trnd_parallel_ranges(model->regulons.regulator_count, REGULATORS_PER_TASK,
                                   multiply_activities, model, context);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(model->regulons.target_count, GENES_PER_TASK, solve_genes, model,
                                   context);
    }
    double explained = 0;
    for (size_t gene = 0; gene < model->regulons.target_count; gene++) {
        explained += model->explained[gene];
    }
    model->fit->explained = explained / MAX(model->total_squares, DBL_MIN);
    return ret;
}

void trnd_nca_settle(trnd_nca_t *model)
{
    trnd_activities_t *fit = model->fit;
    for (size_t r = 0; r < fit->values.rows; r++) {
        const trnd_link_t *links = trnd_regulon(&model->regulons, r);
        const size_t size = trnd_regulon_size(&model->regulons, r);
        float *strengths = fit->strengths + model->regulons.first[r];
        double sum = 0, sizes = 0, agreement = 0;
        for (size_t i = 0; i < size; i++) {
            sum += strengths[i];
            sizes += fabsf(strengths[i]);
            agreement += (double)links[i].sign * strengths[i];
        }
        fit->directed[r] = agreement != 0;
        if (sizes > FLT_MIN) {
            const double scale = copysign(sizes / (double)size, fit->directed[r] ? agreement : sum);
            cblas_sscal((int)size, (float)(1 / scale), strengths, 1);
            cblas_sscal((int)fit->values.columns, (float)scale, trnd_matrix_row(&fit->values, r),
                        1);
        }
    }
}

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
    REGULATORS_PER_TASK = 200,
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

static int order_regulators(trnd_nca_t *model, trnd_error_t *error)
{
    const size_t count = model->regulons.regulator_count;
    model->order = TRND_NEW(&model->arena, uint32_t, count);
    float *sizes = TRND_NEW(&model->arena, float, count);
    uint64_t *scratch = TRND_NEW(&model->arena, uint64_t, 2 * count);
    const int ret = trnd_arena_check(&model->arena, error);
    if (ret == TRND_OK) {
        for (size_t r = 0; r < count; r++) {
            sizes[r] = (float)trnd_regulon_size(&model->regulons, r);
        }
        trnd_order_rising(sizes, count, scratch, model->order);
    }
    return ret;
}

static int index_by_gene(trnd_nca_t *model, trnd_error_t *error)
{
    const trnd_network_t *regulons = &model->regulons;
    const size_t count = regulons->regulator_count;
    const size_t pairs = count * count;
    model->terms = TRND_NEW(&model->arena, trnd_nca_term_t, regulons->link_count);
    model->first_term = TRND_NEW(&model->arena, size_t, regulons->target_count + 1);
    model->overlap = TRND_NEW(&model->arena, bool, pairs);
    size_t *next = TRND_NEW(&model->arena, size_t, regulons->target_count);
    const int ret = trnd_arena_check(&model->arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (size_t i = 0; i < regulons->link_count; i++) {
        next[regulons->links[i].target]++;
    }
    for (size_t gene = 0; gene < regulons->target_count; gene++) {
        model->most_terms = MAX(model->most_terms, next[gene]);
        model->first_term[gene + 1] = model->first_term[gene] + next[gene];
        next[gene] = model->first_term[gene];
    }
    for (uint32_t place = 0; place < count; place++) {
        const uint32_t r = model->order[place];
        for (size_t link = regulons->first[r]; link < regulons->first[r + 1]; link++) {
            const uint32_t gene = regulons->links[link].target;
            model->terms[next[gene]++] = (trnd_nca_term_t){(uint32_t)link, .place = place};
            for (size_t i = model->first_term[gene]; i < next[gene]; i++) {
                model->overlap[place * count + model->terms[i].place] = true;
            }
        }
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
        ret = order_regulators(model, &context->error);
    }
    if (ret == TRND_OK) {
        ret = index_by_gene(model, &context->error);
    }
    if (ret == TRND_OK) {
        model->square = trnd_matrix_new(&model->arena, fit->values.rows, fit->values.rows);
        model->explained = TRND_NEW(&model->arena, float, model->regulons.target_count);
        model->systems = trnd_matrix_new(&model->arena, context->threads,
                                         model->most_terms * (model->most_terms + 2));
        ret = trnd_arena_check(&model->arena, &context->error);
    }
    return ret;
}

void trnd_nca_free(trnd_nca_t *model)
{
    trnd_arena_free(&model->arena);
}

static float *activity_at(const trnd_nca_t *model, size_t place)
{
    return trnd_matrix_row(&model->fit->values, model->order[place]);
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

/* Leaves in the lower triangle of `square` strengths' * strengths. */
static int multiply_strengths(void *shared, size_t first, size_t end, size_t worker,
                              trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const trnd_nca_t *model = shared;
    const trnd_network_t *regulons = &model->regulons;
    for (size_t place = first; place < end; place++) {
        const uint32_t r = model->order[place];
        float *products = trnd_matrix_row(&model->square, place);
        memset(products, 0, (place + 1) * sizeof(float));
        for (size_t link = regulons->first[r]; link < regulons->first[r + 1]; link++) {
            const float strength = model->fit->strengths[link];
            const trnd_nca_term_t *term =
                model->terms + model->first_term[regulons->links[link].target];
            do {
                products[term->place] += strength * term->strength;
            } while (term++->place != place);
        }
    }
    return TRND_OK;
}

/* Leaves in `square` the lower Cholesky factor of that product with the ridge. */
static int factor_strengths(trnd_nca_t *model, float ridge, trnd_context_t *context)
{
    trnd_matrix_t *square = &model->square;
    for (size_t i = 0; i < model->regulons.link_count; i++) {
        model->terms[i].strength = model->fit->strengths[model->terms[i].link];
    }
    const int ret =
        trnd_parallel_ranges(square->rows, REGULATORS_PER_TASK, multiply_strengths, model, context);
    if (ret != TRND_OK) {
        return ret;
    }
    for (size_t i = 0; i < square->rows; i++) {
        /* The share outweighs rounding where large regulons are nearly the same. */
        float *diagonal = trnd_matrix_row(square, i) + i;
        *diagonal += ridge + 1e-5F * *diagonal;
    }
    const int size = (int)square->rows;
    if (LAPACKE_spotrf_work(LAPACK_COL_MAJOR, 'U', size, square->values, MAX(size, 1)) != 0) {
        return TRND_FAIL(&context->error, TRND_ERR_NUMERIC,
                         "the activities have no least-squares fit");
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
        float *activity = activity_at(model, i) + first;
        memset(activity, 0, (end - first) * sizeof(float));
        for (size_t link = regulons->first[r]; link < regulons->first[r + 1]; link++) {
            const float *gene = trnd_matrix_row(&model->expression, regulons->links[link].target);
            cblas_saxpy(count, model->fit->strengths[link], gene + first, 1, activity, 1);
        }
        for (size_t j = 0; j < i; j++) {
            if (factor[j] != 0) {
                const float *other = activity_at(model, j) + first;
                cblas_saxpy(count, -factor[j], other, 1, activity, 1);
            }
        }
        cblas_sscal(count, 1 / factor[i], activity, 1);
    }
    for (size_t i = activities->rows; i-- > 0;) {
        const float *factor = trnd_matrix_row(&model->square, i);
        float *activity = activity_at(model, i) + first;
        cblas_sscal(count, 1 / factor[i], activity, 1);
        for (size_t j = 0; j < i; j++) {
            if (factor[j] != 0) {
                float *other = activity_at(model, j) + first;
                cblas_saxpy(count, -factor[j], activity, 1, other, 1);
            }
        }
    }
    return TRND_OK;
}

int trnd_nca_fit_activities(trnd_nca_t *model, float ridge, trnd_context_t *context)
{
    scale_strengths(model);
    int ret = factor_strengths(model, ridge, context);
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
                products[j] = cblas_sdot((int)activities->columns, activity_at(model, i), 1,
                                         activity_at(model, j), 1);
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
    float *products = trnd_matrix_row(&model->systems, worker);
    float *strengths = products + model->most_terms;
    float *system = strengths + model->most_terms;
    for (size_t gene = first; gene < end; gene++) {
        const trnd_nca_term_t *terms = model->terms + model->first_term[gene];
        const size_t count = model->first_term[gene + 1] - model->first_term[gene];
        for (size_t i = 0; i < count; i++) {
            products[i] =
                cblas_sdot((int)model->expression.columns, activity_at(model, terms[i].place), 1,
                           trnd_matrix_row(&model->expression, gene), 1);
            strengths[i] = products[i];
            for (size_t j = 0; j <= i; j++) {
                system[i * count + j] =
                    trnd_matrix_row(&model->square, terms[i].place)[terms[j].place];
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
            model->fit->strengths[terms[i].link] = strengths[i];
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

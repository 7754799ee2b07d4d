/* The strengths, given the activities: a small regression for each gene, on its own regulators. */
#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "core/activity/bundle.h"
#include "core/activity/model.h"
#include "core/base/product.h"
#include "core/base/sparse.h"

enum {
    LANES = TRND_BUNDLE_LANES,
    MOST_BUNDLED_TERMS = 256, /* past that, a bundle is too large for the cache */
    REGULATORS_PER_TASK = 64,
    DOT_COST = 3, /* of one product of two rows, beside its share in those of all pairs */
};

/* As a share of each activity's squares: keeps a gene's strengths bounded where its regulators'
 * activities are alike, or outnumber the samples. */
static const float RIDGE = 0.01F;

typedef struct {
    const trnd_nca_t *model;
    const trnd_matrix_t *products; /* of the activities that share a target: the lower triangle */
    size_t large_count;            /* of genes with too many terms for a bundle */
    trnd_matrix_t systems;         /* a row for each worker */
    trnd_cpu_t level;
} fitting_t;

/* The activities' products */

static int multiply_sharers(void *shared, size_t first, size_t end, size_t worker,
                            trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const trnd_nca_t *model = shared;
    const trnd_network_t *regulons = &model->regulons;
    const trnd_matrix_t *activities = &model->activities;
    for (size_t r = first; r < end; r++) {
        float *products = trnd_matrix_row(&model->normal.square, r);
        memset(products, 0, (r + 1) * sizeof(float));
        for (size_t link = regulons->first[r]; link < regulons->first[r + 1]; link++) {
            for (size_t term = model->first_term[regulons->links[link].target];
                 term <= model->term_of[link]; term++) {
                const uint32_t other = model->term_regulators[term];
                if (products[other] == 0) {
                    products[other] =
                        cblas_sdot((int)activities->columns, trnd_matrix_row(activities, r), 1,
                                   trnd_matrix_row(activities, other), 1);
                }
            }
        }
    }
    return TRND_OK;
}

static bool do_most_share(const trnd_nca_t *model)
{
    size_t meetings = 0;
    for (size_t gene = 0; gene < model->expression.rows; gene++) {
        meetings += trnd_nca_terms(model, gene) * (trnd_nca_terms(model, gene) - 1);
    }
    return DOT_COST * meetings > model->activities.rows * model->activities.rows;
}

static int multiply_activities(trnd_nca_t *model, trnd_context_t *context)
{
    trnd_matrix_t *products = &model->normal.square;
    const int ret = do_most_share(model)
                        ? trnd_product_gram(trnd_view(&model->activities), products, context)
                        : trnd_parallel_ranges(products->rows, REGULATORS_PER_TASK,
                                               multiply_sharers, model, context);
    for (size_t r = 0; r < products->rows; r++) {
        float *own = trnd_matrix_row(products, r) + r;
        *own = *own * (1 + RIDGE) + FLT_MIN;
    }
    return ret;
}

/* The genes' regressions. Each finds its right side in `term_values`, and leaves its solution. */

/* Copies a row of the gene's equations, up to the diagonal, to every `step`th place. */
static inline void copy_equation(const fitting_t *fitting, size_t gene, size_t row, float *values,
                                 size_t step)
{
    const uint32_t *regulators = fitting->model->term_regulators + fitting->model->first_term[gene];
    const float *products = trnd_matrix_row(fitting->products, regulators[row]);
    for (size_t i = 0; i <= row; i++) {
        values[i * step] = products[regulators[i]];
    }
}

static float *values_of(const trnd_nca_t *model, size_t gene)
{
    return model->term_values + model->first_term[gene];
}

static bool solve_alone(const fitting_t *fitting, size_t gene, float *system)
{
    const size_t size = trnd_nca_terms(fitting->model, gene);
    for (size_t row = 0; row < size; row++) {
        copy_equation(fitting, gene, row, system + row * size, 1);
    }
    return LAPACKE_sposv_work(LAPACK_COL_MAJOR, 'U', (int)size, 1, system, (int)size,
                              values_of(fitting->model, gene), (int)size) == 0;
}

/* The first gene has the most terms. The others are filled up with unknowns that equal zero. */
static bool solve_together(const fitting_t *fitting, const uint32_t *genes, size_t count,
                           trnd_lanes_t *bundle)
{
    const trnd_nca_t *model = fitting->model;
    const size_t size = trnd_nca_terms(model, genes[0]);
    trnd_lanes_t *sides = bundle + trnd_bundle_row(size);
    for (size_t row = 0; row < size; row++) {
        trnd_lanes_t *equations = bundle + trnd_bundle_row(row);
        memset(equations, 0, row * sizeof(trnd_lanes_t));
        for (size_t lane = 0; lane < LANES; lane++) {
            equations[row][lane] = 1;
            sides[row][lane] = 0;
            if (lane < count && row < trnd_nca_terms(model, genes[lane])) {
                copy_equation(fitting, genes[lane], row, &equations[0][lane], LANES);
                sides[row][lane] = values_of(model, genes[lane])[row];
            }
        }
    }
    const bool solved = trnd_bundle_solve(bundle, size, fitting->level);
    for (size_t lane = 0; lane < count; lane++) {
        for (size_t row = 0; row < trnd_nca_terms(model, genes[lane]); row++) {
            values_of(model, genes[lane])[row] = sides[row][lane];
        }
    }
    return solved;
}

/* The tasks are the large genes, and then the bundles. */
static int solve_task(void *shared, size_t task, size_t worker, trnd_context_t *context)
{
    const fitting_t *fitting = shared;
    const trnd_nca_t *model = fitting->model;
    float *system = trnd_matrix_row(&fitting->systems, worker);
    bool solved;
    if (task < fitting->large_count) {
        solved = solve_alone(fitting, model->by_terms[task], system);
    } else {
        const size_t first = fitting->large_count + (task - fitting->large_count) * LANES;
        solved = solve_together(fitting, model->by_terms + first,
                                MIN(model->expression.rows - first, LANES), (trnd_lanes_t *)system);
    }
    return solved ? TRND_OK
                  : TRND_FAIL(&context->error, TRND_ERR_NUMERIC,
                              "the control strengths have no least-squares fit");
}

static int solve_genes(const trnd_nca_t *model, trnd_context_t *context)
{
    const size_t genes = model->expression.rows;
    const size_t most = genes > 0 ? trnd_nca_terms(model, model->by_terms[0]) : 0;
    const size_t room =
        MAX(most * most / LANES + 1, trnd_bundle_row(MIN(most, MOST_BUNDLED_TERMS) + 1));
    trnd_arena_t arena = {0};
    fitting_t fitting = {model, &model->normal.square,
                         .systems = trnd_matrix_new(&arena, context->threads, room * LANES),
                         .level = trnd_cpu_level()};
    for (size_t gene = 0; gene < genes; gene++) {
        fitting.large_count += trnd_nca_terms(model, gene) > MOST_BUNDLED_TERMS;
    }
    int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK) {
        const size_t bundles = (genes - fitting.large_count + LANES - 1) / LANES;
        ret = trnd_parallel_for(fitting.large_count + bundles, solve_task, &fitting, context);
    }
    trnd_arena_free(&arena);
    return ret;
}

int trnd_nca_fit_strengths(trnd_nca_t *model, trnd_context_t *context)
{
    float *sides = model->strengths; /* until the solutions take their place */
    int ret = multiply_activities(model, context);
    if (ret == TRND_OK) {
        ret = trnd_sparse_dots(&model->regulons, &model->activities, &model->expression, sides,
                               context);
    }
    if (ret == TRND_OK) {
        trnd_nca_fill_terms(model, sides);
        ret = solve_genes(model, context);
    }
    double explained = 0;
    for (size_t link = 0; link < model->regulons.link_count; link++) {
        const float strength = model->term_values[model->term_of[link]];
        explained += strength * sides[link];
        model->strengths[link] = strength;
    }
    model->fit->explained = explained / MAX(model->total_squares, DBL_MIN);
    return ret;
}

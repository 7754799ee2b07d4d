/* Expression is the sum of what an operon's regulators do, as network component analysis assumes,
 * but with the things that make real data hard: responses saturate; a few programmes, such as
 * growth rate, move many regulators and genes at once; operon mates share their noise; and a
 * regulator's mRNA says little of its activity. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/simulate/world.h"

enum {
    PROGRAMMES = 4
};

/* In standard deviations of an activity, or in log2 of expression. */
static const double PROGRAMME_ON_ACTIVITY = 0.25;
static const double PROGRAMME_ON_OPERON = 0.15;
static const double ACTIVITY_TAIL_DEGREES = 5;
static const double CONDITION_SHIFT = 3;
static const double ACTIVITY_ON_OWN_MRNA = 0.3;
static const double WEAKEST_CONTROL = 0.25;
static const double STRONGEST_CONTROL = 1.1;
static const double SATURATION = 4;
static const double OPERON_NOISE = 0.4;
static const double GENE_NOISE = 0.3;
static const double MEAN_LEVEL = 9;
static const double LEVEL_SPREAD = 1.6;

typedef struct {
    trnd_world_t *world;
    size_t samples;
    trnd_matrix_t programmes;
    trnd_matrix_t activities;
    float *signal;
    float *values;
} draw_t;

static float gaussian(const draw_t *draw, double spread)
{
    return (float)gsl_ran_gaussian_ziggurat(draw->world->random, spread);
}

static void add_scaled(const draw_t *draw, float *into, const float *row, double weight)
{
    for (size_t sample = 0; sample < draw->samples; sample++) {
        into[sample] += (float)weight * row[sample];
    }
}

static void add_programmes(const draw_t *draw, float *into, double spread)
{
    for (size_t programme = 0; programme < PROGRAMMES; programme++) {
        add_scaled(draw, into, trnd_matrix_row(&draw->programmes, programme),
                   gaussian(draw, spread));
    }
}

static bool is_treated(const draw_t *draw, size_t sample)
{
    return 2 * sample >= draw->samples;
}

static void add_row(trnd_table_t *table, const char *name, const float *values)
{
    trnd_cell_t *cells = trnd_table_extend(table, 1);
    if (cells != NULL) {
        cells[0].integer = trnd_names_add(&table->texts, name);
        for (size_t column = 1; column < table->column_count; column++) {
            cells[column].real = round(values[column - 1] * 1000.0) / 1000;
        }
    }
}

static void list_samples(const draw_t *draw, trnd_table_t *tables)
{
    static const trnd_column_t columns[] = {{"sample", TRND_TEXT, ""},
                                            {"condition", TRND_TEXT, ""}};
    trnd_table_init(&tables[TRND_ORGANISM_SAMPLES], columns, G_N_ELEMENTS(columns));
    trnd_table_init(&tables[TRND_ORGANISM_EXPRESSION], &(trnd_column_t){"gene", TRND_TEXT, ""}, 1);
    trnd_table_init(&tables[TRND_ORGANISM_ACTIVITIES], &(trnd_column_t){"regulator", TRND_TEXT, ""},
                    1);
    for (size_t sample = 0; sample < draw->samples; sample++) {
        char name[16];
        g_snprintf(name, sizeof name, "s%zu", sample + 1);
        TRND_TABLE_ADD(&tables[TRND_ORGANISM_SAMPLES], {.text = name},
                       {.text = is_treated(draw, sample) ? "treated" : "control"});
        trnd_table_add_column(&tables[TRND_ORGANISM_EXPRESSION],
                              (trnd_column_t){name, TRND_REAL, ""});
        trnd_table_add_column(&tables[TRND_ORGANISM_ACTIVITIES],
                              (trnd_column_t){name, TRND_REAL, ""});
    }
}

static void draw_activities(const draw_t *draw, trnd_table_t *table)
{
    trnd_world_t *world = draw->world;
    trnd_random_restart(world->random, world->plan.seed, TRND_WORLD_ACTIVITY);
    for (size_t i = 0; i < PROGRAMMES * draw->samples; i++) {
        draw->programmes.values[i] = gaussian(draw, 1);
    }
    const double unit_variance = sqrt(1 - 2 / ACTIVITY_TAIL_DEGREES);
    for (size_t regulator = 0; regulator < world->plan.regulators; regulator++) {
        float *activity = trnd_matrix_row(&draw->activities, regulator);
        const double direction = regulator % 4 == 1 ? 1 : -1;
        const double shift = trnd_world_changes(world, regulator) ? direction * CONDITION_SHIFT : 0;
        for (size_t sample = 0; sample < draw->samples; sample++) {
            const double own = unit_variance * gsl_ran_tdist(world->random, ACTIVITY_TAIL_DEGREES);
            activity[sample] = (float)(own + (is_treated(draw, sample) ? shift : 0));
        }
        add_programmes(draw, activity, PROGRAMME_ON_ACTIVITY);
        add_row(table, trnd_world_regulator(world, regulator), activity);
    }
}

static void draw_operon_signal(const draw_t *draw, const trnd_network_t *regulators_of,
                               size_t index)
{
    const trnd_world_t *world = draw->world;
    for (size_t sample = 0; sample < draw->samples; sample++) {
        draw->signal[sample] = gaussian(draw, OPERON_NOISE);
    }
    add_programmes(draw, draw->signal, PROGRAMME_ON_OPERON);
    const uint32_t own = world->operons[index].regulator;
    if (own != TRND_NONE) {
        add_scaled(draw, draw->signal, trnd_matrix_row(&draw->activities, own),
                   ACTIVITY_ON_OWN_MRNA);
    }
    for (size_t i = 0; i < trnd_regulon_size(regulators_of, index); i++) {
        const trnd_link_t *link = &trnd_regulon(regulators_of, index)[i];
        const double strength = gsl_ran_flat(world->random, WEAKEST_CONTROL, STRONGEST_CONTROL);
        /* Self-repression must outweigh the mRNA's own part in the activity, or it would not show.
         */
        const double extra = link->target == own ? ACTIVITY_ON_OWN_MRNA : 0;
        add_scaled(draw, draw->signal, trnd_matrix_row(&draw->activities, link->target),
                   link->sign * (strength + extra));
    }
    for (size_t sample = 0; sample < draw->samples; sample++) {
        draw->signal[sample] = (float)(SATURATION * tanh(draw->signal[sample] / SATURATION));
    }
}

static void draw_expression(const draw_t *draw, const trnd_network_t *regulators_of,
                            trnd_table_t *table)
{
    const trnd_world_t *world = draw->world;
    trnd_random_restart(world->random, world->plan.seed, TRND_WORLD_EXPRESSION);
    for (size_t index = 0; index < world->operon_count; index++) {
        const trnd_world_operon_t *operon = &world->operons[index];
        const float operon_level = (float)MEAN_LEVEL + gaussian(draw, LEVEL_SPREAD);
        draw_operon_signal(draw, regulators_of, index);
        for (uint32_t i = 0; i < operon->gene_count; i++) {
            const float level = operon_level + gaussian(draw, GENE_NOISE);
            for (size_t sample = 0; sample < draw->samples; sample++) {
                draw->values[sample] = level + draw->signal[sample] + gaussian(draw, GENE_NOISE);
            }
            add_row(table, world->genes[operon->first_gene + i].name, draw->values);
        }
    }
}

int trnd_world_express(trnd_world_t *world, trnd_organism_t *organism, trnd_error_t *error)
{
    const size_t samples = world->plan.samples;
    const draw_t draw = {
        .world = world,
        .samples = samples,
        .programmes = trnd_matrix_new(&world->arena, PROGRAMMES, samples),
        .activities = trnd_matrix_new(&world->arena, world->plan.regulators, samples),
        .signal = TRND_NEW(&world->arena, float, samples),
        .values = TRND_NEW(&world->arena, float, samples),
    };
    trnd_network_t regulators_of;
    const int ret = trnd_network_reverse(&world->network, &world->arena, &regulators_of, error);
    if (ret == TRND_OK) {
        list_samples(&draw, organism->tables);
        draw_activities(&draw, &organism->tables[TRND_ORGANISM_ACTIVITIES]);
        draw_expression(&draw, &regulators_of, &organism->tables[TRND_ORGANISM_EXPRESSION]);
    }
    return ret;
}

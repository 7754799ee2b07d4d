#include "core/simulate/organism.h"

#include <gsl/gsl_randist.h>
#include <string.h>

#include "core/simulate/world.h"

/* About as many as fit in the largest file that trnd reads. */
static const size_t MOST_VALUES = 300000000;

const char *const trnd_organism_table_names[TRND_ORGANISM_TABLES] = {
    "expression", "network", "truth", "operons", "genes", "regulators", "samples", "activities",
};

static void init_text_table(trnd_table_t *table, const char *const *names)
{
    for (; *names != NULL; names++) {
        trnd_table_add_column(table, (trnd_column_t){*names, TRND_TEXT, ""});
    }
}

static void add_links(const trnd_world_t *world, const trnd_link_t *link, trnd_table_t *table)
{
    const trnd_world_operon_t *operon = &world->operons[link->target];
    for (uint32_t i = 0; i < operon->gene_count; i++) {
        TRND_TABLE_ADD(table, {.text = trnd_world_regulator(world, link->regulator)},
                       {.text = world->genes[operon->first_gene + i].name},
                       {.text = trnd_sign_text(link->sign)});
    }
}

/* What is known is whole operons, as in a curated network, and at least one for each regulator. */
static void list_links(const trnd_world_t *world, trnd_table_t *known, trnd_table_t *truth)
{
    static const char *const columns[] = {"regulator", "target", "sign", NULL};
    init_text_table(known, columns);
    init_text_table(truth, columns);
    trnd_random_restart(world->random, world->plan.seed, TRND_WORLD_KNOWLEDGE);
    for (size_t regulator = 0; regulator < world->plan.regulators; regulator++) {
        const size_t size = trnd_regulon_size(&world->network, regulator);
        size_t wanted = MAX(1, (size_t)(world->plan.known * (double)size + 0.5));
        for (size_t i = 0; i < size; i++) {
            const trnd_link_t *link = &trnd_regulon(&world->network, regulator)[i];
            add_links(world, link, truth);
            if (gsl_rng_uniform_int(world->random, size - i) < wanted) {
                add_links(world, link, known);
                wanted--;
            }
        }
    }
}

static void list_genes(const trnd_world_t *world, trnd_table_t *operons, trnd_table_t *genes)
{
    static const trnd_column_t columns[] = {
        {"id", TRND_TEXT, ""},     {"contig", TRND_TEXT, ""}, {"start", TRND_INTEGER, ""},
        {"end", TRND_INTEGER, ""}, {"strand", TRND_TEXT, ""},
    };
    trnd_table_init(genes, columns, G_N_ELEMENTS(columns));
    init_text_table(operons, (const char *const[]){"operon", "gene", NULL});
    for (size_t index = 0; index < world->operon_count; index++) {
        const trnd_world_operon_t *operon = &world->operons[index];
        const trnd_world_gene_t *members = world->genes + operon->first_gene;
        GString *name = g_string_new(members[0].name);
        for (uint32_t i = 1; i < operon->gene_count; i++) {
            g_string_append_c(name, members[i].name[strlen(members[i].name) - 1]);
        }
        for (const trnd_world_gene_t *gene = members; gene < members + operon->gene_count; gene++) {
            TRND_TABLE_ADD(operons, {.text = name->str}, {.text = gene->name});
            TRND_TABLE_ADD(genes, {.text = gene->name}, {.text = "chromosome"},
                           {.integer = gene->start}, {.integer = gene->end},
                           {.text = trnd_sign_text(operon->strand)});
        }
        g_string_free(name, TRUE);
    }
}

static void list_regulators(const trnd_world_t *world, trnd_table_t *table)
{
    init_text_table(table,
                    (const char *const[]){"regulator", "genes", "category", "conditions", NULL});
    for (size_t regulator = 0; regulator < world->plan.regulators; regulator++) {
        const char *name = trnd_world_regulator(world, regulator);
        const size_t size = trnd_regulon_size(&world->network, regulator);
        const char *category = 15 * size >= world->operon_count ? "global"
                               : size > 8                       ? "regional"
                                                                : "local";
        TRND_TABLE_ADD(table, {.text = name}, {.text = name}, {.text = category},
                       {.text = trnd_world_changes(world, regulator) ? "treated" : ""});
    }
}

static int check_plan(const trnd_organism_plan_t *plan, trnd_error_t *error)
{
    if (3 * plan->regulators > plan->genes) {
        return TRND_FAIL_FIELD(error, "regulators",
                               "%zu genes have room for at most %zu regulators", plan->genes,
                               plan->genes / 3);
    }
    if (2 * plan->changed > plan->regulators) {
        return TRND_FAIL_FIELD(error, "changed", "at most half of the regulators can change");
    }
    if (plan->genes * plan->samples > MOST_VALUES) {
        return TRND_FAIL(error, TRND_ERR_LIMIT,
                         "genes times samples is past the limit of %zu values", MOST_VALUES);
    }
    return TRND_OK;
}

int trnd_organism_init(trnd_organism_t *organism, const trnd_organism_plan_t *plan,
                       trnd_error_t *error)
{
    *organism = (trnd_organism_t){0};
    trnd_table_t *tables = organism->tables;
    trnd_world_t world = {0};
    int ret = check_plan(plan, error);
    if (ret == TRND_OK) {
        ret = trnd_world_init(&world, plan, error);
    }
    if (ret == TRND_OK) {
        list_links(&world, &tables[TRND_ORGANISM_NETWORK], &tables[TRND_ORGANISM_TRUTH]);
        list_genes(&world, &tables[TRND_ORGANISM_OPERONS], &tables[TRND_ORGANISM_GENES]);
        list_regulators(&world, &tables[TRND_ORGANISM_REGULATORS]);
        organism->fasta = trnd_world_sequence(&world);
        ret = trnd_world_express(&world, organism, error);
    }
    for (size_t i = 0; ret == TRND_OK && i < TRND_ORGANISM_TABLES; i++) {
        ret = trnd_table_check(&tables[i], error);
    }
    trnd_arena_free(&world.arena);
    return ret;
}

void trnd_organism_free(trnd_organism_t *organism)
{
    for (size_t i = 0; i < TRND_ORGANISM_TABLES; i++) {
        trnd_table_free(&organism->tables[i]);
    }
    if (organism->fasta != NULL) {
        g_string_free(organism->fasta, TRUE);
    }
}

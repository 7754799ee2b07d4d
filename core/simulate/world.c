/* The shapes follow what is known of Escherichia coli: most operons have one gene; regulon sizes
 * fall off as a power of rank; global regulators control local ones along with their targets, which
 * makes feed-forward loops; and many regulators repress themselves. */
#include "core/simulate/world.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

enum {
    LONGEST_OPERON = 14,
    FEWEST_TARGETS = 3,
    PROMOTER_ROOM = 330,
};

static const double OPERON_END_CHANCE = 0.55;
static const double REGULON_DECAY = 0.85;
static const double GLOBAL_SHARE = 0.05;
static const double SUBORDINATE_CHANCE = 0.5;
static const double SHARED_TARGET_CHANCE = 0.4;
static const double AUTOREGULATION_CHANCE = 0.4;
static const double USUAL_SIGN_CHANCE = 0.85;

/* Without vowels no name is a word. */
static const char LETTERS[] = "bcdfghjlmnpqrstvwxz";

static void draw_operons(trnd_world_t *world)
{
    const trnd_organism_plan_t *plan = &world->plan;
    for (size_t gene = 0; gene < plan->genes;) {
        /* Leave enough genes for each regulator to have an operon. */
        const size_t owed = plan->regulators - MIN(plan->regulators, world->operon_count + 1);
        const size_t drawn = gsl_ran_geometric(world->random, OPERON_END_CHANCE);
        const size_t count = MIN(MIN(drawn, LONGEST_OPERON), plan->genes - gene - owed);
        world->operons[world->operon_count++] = (trnd_world_operon_t){
            .first_gene = (uint32_t)gene,
            .gene_count = (uint32_t)count,
            .strand = gsl_ran_bernoulli(world->random, 0.5) ? 1 : -1,
            .regulator = TRND_NONE,
        };
        gene += count;
    }
    for (uint32_t regulator = 0; regulator < plan->regulators;) {
        const uint32_t operon = (uint32_t)gsl_rng_uniform_int(world->random, world->operon_count);
        if (world->operons[operon].regulator == TRND_NONE) {
            world->operons[operon].regulator = regulator;
            world->home[regulator++] = operon;
        }
    }
}

/* Names rise along the genome, as locus tags do. */
static void name_genes(trnd_world_t *world, size_t index)
{
    const size_t base = strlen(LETTERS);
    const size_t length = world->operon_count <= base * base * base ? 3 : 4;
    size_t code = index * (size_t)pow((double)base, (double)length) / world->operon_count;
    char name[sizeof world->genes->name] = "";
    for (size_t i = length; i-- > 0; code /= base) {
        name[i] = LETTERS[code % base];
    }
    const trnd_world_operon_t *operon = &world->operons[index];
    for (uint32_t i = 0; i < operon->gene_count; i++) {
        name[length] = (char)(i == 0 && operon->regulator != TRND_NONE ? 'R' : 'A' + i);
        memcpy(world->genes[operon->first_gene + i].name, name, sizeof name);
    }
}

static void place_genes(trnd_world_t *world, const trnd_world_operon_t *operon)
{
    int64_t at = world->genome_length + (operon->strand > 0 ? PROMOTER_ROOM : 0);
    for (uint32_t i = 0; i < operon->gene_count; i++) {
        const uint32_t rank = operon->strand > 0 ? i : operon->gene_count - 1 - i;
        trnd_world_gene_t *gene = &world->genes[operon->first_gene + rank];
        gene->start = at + 5 + (int64_t)gsl_rng_uniform_int(world->random, 30);
        gene->end = at =
            gene->start + 3 * (80 + (int64_t)gsl_rng_uniform_int(world->random, 300)) - 1;
    }
    world->genome_length = at + (operon->strand > 0 ? 0 : PROMOTER_ROOM);
}

static size_t regulon_size(const trnd_world_t *world, size_t regulator, double total_weight)
{
    const double share = pow((double)regulator + 1, -REGULON_DECAY) / total_weight;
    const double size = share * world->plan.density * (double)world->operon_count;
    return MAX(FEWEST_TARGETS, MIN((size_t)size, world->operon_count / 2));
}

static void add_link(GArray *links, uint32_t regulator, uint32_t operon)
{
    const trnd_link_t link = {.regulator = regulator, .target = operon};
    g_array_append_val(links, link);
}

/* A function of the pair alone, so that a pair drawn twice gets one sign. */
static int sign_of(const trnd_world_t *world, uint32_t regulator, uint32_t operon)
{
    const uint64_t habit = trnd_random_mix(world->plan.seed, regulator);
    const bool usual = (double)trnd_random_mix(habit, operon) < USUAL_SIGN_CHANCE * 0x1p64;
    return operon != world->home[regulator] && (habit % 2 == 0) == usual ? 1 : -1;
}

static void draw_regulon(trnd_world_t *world, uint32_t regulator, size_t size, GArray *links)
{
    gsl_rng *random = world->random;
    const size_t globals = (size_t)ceil(GLOBAL_SHARE * (double)world->plan.regulators);
    uint32_t superior = TRND_NONE;
    if (regulator >= globals && gsl_ran_bernoulli(random, SUBORDINATE_CHANCE)) {
        superior = (uint32_t)gsl_rng_uniform_int(random, globals);
        add_link(links, superior, world->home[regulator]);
    }
    if (gsl_ran_bernoulli(random, AUTOREGULATION_CHANCE)) {
        add_link(links, regulator, world->home[regulator]);
    }
    for (size_t i = 0; i < size; i++) {
        const uint32_t operon = (uint32_t)gsl_rng_uniform_int(random, world->operon_count);
        add_link(links, regulator, operon);
        if (superior != TRND_NONE && gsl_ran_bernoulli(random, SHARED_TARGET_CHANCE)) {
            add_link(links, superior, operon);
        }
    }
}

static int draw_network(trnd_world_t *world, trnd_error_t *error)
{
    double total_weight = 0;
    for (size_t regulator = 0; regulator < world->plan.regulators; regulator++) {
        total_weight += pow((double)regulator + 1, -REGULON_DECAY);
    }
    GArray *drawn = g_array_new(FALSE, FALSE, sizeof(trnd_link_t));
    for (uint32_t regulator = 0; regulator < world->plan.regulators; regulator++) {
        draw_regulon(world, regulator, regulon_size(world, regulator, total_weight), drawn);
    }
    const size_t count = drawn->len;
    trnd_link_t *links = TRND_NEW(&world->arena, trnd_link_t, count);
    for (size_t i = 0; links != NULL && i < count; i++) {
        links[i] = g_array_index(drawn, trnd_link_t, i);
        links[i].sign = (int8_t)sign_of(world, links[i].regulator, links[i].target);
    }
    g_array_free(drawn, TRUE);
    return trnd_network_init(&world->network, world->plan.regulators, world->operon_count, links,
                             count, &world->arena, error);
}

int trnd_world_init(trnd_world_t *world, const trnd_organism_plan_t *plan, trnd_error_t *error)
{
    *world = (trnd_world_t){.plan = *plan};
    world->genes = TRND_NEW(&world->arena, trnd_world_gene_t, plan->genes);
    world->operons = TRND_NEW(&world->arena, trnd_world_operon_t, plan->genes);
    world->home = TRND_NEW(&world->arena, uint32_t, plan->regulators);
    world->random = trnd_random_new(&world->arena, plan->seed, TRND_WORLD_LAYOUT);
    const int ret = trnd_arena_check(&world->arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    draw_operons(world);
    for (size_t operon = 0; operon < world->operon_count; operon++) {
        name_genes(world, operon);
        place_genes(world, &world->operons[operon]);
    }
    world->genome_length += PROMOTER_ROOM;
    trnd_random_restart(world->random, plan->seed, TRND_WORLD_WIRING);
    return draw_network(world, error);
}

/* Every other one from the second largest on: sizeable regulons, but not the one that touches all.
 */
bool trnd_world_changes(const trnd_world_t *world, size_t regulator)
{
    return regulator % 2 == 1 && regulator / 2 < world->plan.changed;
}

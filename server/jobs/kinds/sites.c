/* Binding sites in promoters: by a consensus, by known sites, or by a matrix found in a regulon. */
#include <math.h>

#include "core/sequence/discover.h"
#include "core/sequence/known.h"
#include "server/jobs/tables/site_tables.h"

enum {
    FEWEST_PROMOTERS = 2, /* to discover a matrix in */
    MOST_ENRICHMENT = 10, /* of matches over chance, for estimating memory */
    BYTES_PER_ROW = 256,
};

static const double EVEN_BASES[TRND_BASES] = {0.25, 0.25, 0.25, 0.25};

static const param_t params[] = {
    {"regulator", PARAM_TEXT,
     .help = "Whose sites to look for. Alone, its matrix is discovered in the promoters of its "
             "targets in the network."},
    {"sites", PARAM_INPUT, "Known binding sites to make the matrix from, as in BindingSiteSet.txt.",
     .input = TRND_INPUT_SITES},
    {"consensus", PARAM_TEXT,
     .help = "A site in IUPAC codes, such as TGTGANNNNNNTCACA, to look for instead of a matrix."},
    {"mismatches", PARAM_INTEGER, "At how many positions a site may break the consensus.",
     .preset = "0", .most = TRND_SITE_MOST_BASES},
    {"p", PARAM_NUMBER, "List the matches to a matrix whose p-value is at most this.",
     .preset = "0.0001", .most = 1},
    {"targets", PARAM_TEXT, "Search only the promoters of these genes or operons.", .list = true},
    {"upstream", PARAM_INTEGER, "How many bases before each gene to search.", .preset = "300",
     .most = 3000, .advanced = true},
    {"downstream", PARAM_INTEGER, "How many of the gene's own first bases to search.",
     .preset = "50", .most = TRND_PROMOTER_MOST_BASES - 3000, .advanced = true},
    {"topology", PARAM_TEXT,
     "Whether contigs are circles; auto takes them so in a genome of at most eight.",
     .preset = "auto", .choices = trnd_topology_names, .advanced = true},
    {0},
};

static bool discovers(const job_t *job)
{
    return !job_has(job, "consensus") && !job_has(job, "sites");
}

static int check_regulon(job_t *job)
{
    trnd_error_t *error = &job->context.error;
    const char *name = job_text(job, "regulator");
    if (name == NULL) {
        return TRND_FAIL_FIELD(error, "regulator",
                               "say what to look for: a `consensus`, known `sites`, or a "
                               "`regulator` with a `network`");
    }
    if (!job_has(job, "network")) {
        return TRND_FAIL_FIELD(error, "network",
                               "to discover the matrix of %.60s, give a network with its targets",
                               name);
    }
    const uint32_t regulator = trnd_study_find_regulator(&job->study, name);
    if (regulator == TRND_NONE) {
        return TRND_FAIL_FIELD(error, "regulator", "the network has no regulator called \"%.60s\"",
                               name);
    }
    const char *why = trnd_study_why_unlinked(&job->study, regulator);
    return why == NULL ? TRND_OK
                       : TRND_FAIL_FIELD(error, "regulator", "%.60s has no target: %s", name, why);
}

static int check(job_t *job)
{
    trnd_error_t *error = &job->context.error;
    for (size_t i = 0; i < job_list_size(job, "targets"); i++) {
        const char *name = job_list_text(job, "targets", i);
        if (trnd_study_find_operon(&job->study, name) == TRND_NONE) {
            return TRND_FAIL_FIELD(error, "targets", "no one gene or operon is called \"%.60s\"",
                                   name);
        }
    }
    if (job_has(job, "consensus")) {
        trnd_pattern_t pattern;
        return job_has(job, "sites")
                   ? TRND_FAIL_FIELD(error, "sites", "give a consensus or known sites, not both")
                   : trnd_pattern_parse(&pattern, job_text(job, "consensus"), EVEN_BASES, error);
    }
    if (job_count(job, "mismatches") > 0) {
        return TRND_FAIL_FIELD(error, "mismatches",
                               "mismatches apply to a consensus; for a matrix, raise `p`");
    }
    if (job_has(job, "sites")) {
        const char *spelling = NULL;
        return trnd_known_sites_regulator(&job_input(job, "sites")->table,
                                          job_text(job, "regulator"), &spelling, error);
    }
    return check_regulon(job);
}

/* The share of all places that would match by chance. */
static double chance_of_match(const job_t *job)
{
    trnd_pattern_t pattern;
    trnd_error_t error;
    if (!job_has(job, "consensus") ||
        trnd_pattern_parse(&pattern, job_text(job, "consensus"), EVEN_BASES, &error) != TRND_OK) {
        return job_number(job, "p");
    }
    double p[TRND_SITE_MOST_BASES + 1];
    trnd_pattern_p_values(&pattern, job_count(job, "mismatches"), p);
    return p[job_count(job, "mismatches")];
}

static size_t memory(const job_t *job)
{
    const size_t operons = job->study.operon_count;
    const size_t bases = operons * (job_count(job, "upstream") + job_count(job, "downstream"));
    const double matches = (double)bases * fmin(1, MOST_ENRICHMENT * chance_of_match(job));
    return bases + (discovers(job) ? trnd_discovery_memory(&job->study) : 0) +
           (operons + (size_t)fmin(matches, TRND_MOST_MATCHES)) * BYTES_PER_ROW;
}

/* Lists the promoters that were asked for, or else all that there are. */
static int choose_promoters(job_t *job, site_search_t *search, bool *asked)
{
    const size_t targets = job_list_size(job, "targets");
    for (size_t i = 0; i < targets; i++) {
        const char *name = job_list_text(job, "targets", i);
        const uint32_t operon = trnd_study_find_operon(&job->study, name);
        if (search->promoters.starts[operon].contig == NULL) {
            return TRND_FAIL_FIELD(&job->context.error, "targets",
                                   "%.60s has no place on the genome", name);
        }
        asked[operon] = true;
    }
    size_t unplaced = 0;
    for (uint32_t operon = 0; operon < job->study.operon_count; operon++) {
        if (search->promoters.starts[operon].contig == NULL) {
            unplaced++;
        } else if (targets == 0 || asked[operon]) {
            search->chosen[search->chosen_count++] = operon;
        }
    }
    trnd_report_count(&job->report, "promoters.count", search->chosen_count);
    trnd_report_count(&job->report, "promoters.without_a_place", unplaced);
    return TRND_OK;
}

static int cut_promoters(job_t *job, site_search_t *search)
{
    trnd_error_t *error = &job->context.error;
    const size_t count = job->study.operon_count;
    trnd_place_t *starts = TRND_NEW(&search->arena, trnd_place_t, count);
    bool *asked = TRND_NEW(&search->arena, bool, count);
    search->leaders = TRND_NEW(&search->arena, uint32_t, count);
    search->chosen = TRND_NEW(&search->arena, uint32_t, count);
    int ret = trnd_arena_check(&search->arena, error);
    if (ret == TRND_OK) {
        ret = trnd_genome_init(&search->genome, &job->study,
                               (trnd_topology_t)job_choice(job, "topology"), &search->arena,
                               &job->report, error);
    }
    if (ret == TRND_OK) {
        for (size_t operon = 0; operon < count; operon++) {
            search->leaders[operon] = trnd_operon_leader(&search->genome, operon);
            if (search->leaders[operon] != TRND_NONE) {
                starts[operon] = search->genome.starts[search->leaders[operon]];
            }
        }
        ret = trnd_promoters_init(&search->promoters, starts, count, job_count(job, "upstream"),
                                  job_count(job, "downstream"), &search->arena, &job->context);
    }
    return ret == TRND_OK ? choose_promoters(job, search, asked) : ret;
}

static void report_discovery(job_t *job, const trnd_candidate_t *best, size_t promoters)
{
    trnd_report_count(&job->report, "matrix.promoters", promoters);
    trnd_report_text(&job->report, "matrix.shape", trnd_shape_names[best->shape]);
    trnd_report_number(&job->report, "matrix.support", best->support);
    trnd_report_note(&job->report,
                     "The matrix was fitted to the known targets' promoters, so p-values are too "
                     "small in those, and in any that overlap them.");
    if (best->support < TRND_CLEAR_SUPPORT) {
        trnd_report_warning(&job->report,
                            "The matrix is no better than promoters drawn at random often give. "
                            "Trust it only if it is like a site that you know.");
    }
}

static int discover(job_t *job, site_search_t *search)
{
    trnd_discovery_t discovery;
    int ret = trnd_discovery_init(&discovery, &search->genome, &job->study, &search->arena,
                                  &job->context);
    if (ret != TRND_OK) {
        return ret;
    }
    trnd_finder_t *finder = trnd_finder_new(&discovery, TRND_EFFORT_THOROUGH, &search->arena);
    ret = trnd_arena_check(&search->arena, &job->context.error);
    if (ret != TRND_OK) {
        return ret;
    }
    const size_t promoters =
        trnd_finder_choose(finder, trnd_regulon(&search->known, search->regulator),
                           trnd_regulon_size(&search->known, search->regulator),
                           trnd_regulator_operon(&job->study, search->regulator), 0);
    if (promoters < FEWEST_PROMOTERS) {
        return TRND_FAIL_FIELD(&job->context.error, "regulator",
                               "a matrix takes at least %d promoters to discover, and %.60s has "
                               "%zu; give a consensus or known sites",
                               FEWEST_PROMOTERS, search->name, promoters);
    }
    trnd_finalists_t finalists;
    trnd_finder_search(finder, &finalists);
    trnd_candidate_pattern(&finalists.best[0], discovery.index.promoters.background,
                           &search->pattern);
    trnd_pattern_weigh(&search->pattern, search->promoters.background);
    report_discovery(job, &finalists.best[0], promoters);
    return TRND_OK;
}

static int make_pattern(job_t *job, site_search_t *search)
{
    trnd_error_t *error = &job->context.error;
    const double *background = search->promoters.background;
    const char *asked = job_text(job, "regulator");
    search->name = asked != NULL ? asked : "consensus";
    search->is_consensus = job_has(job, "consensus");
    int ret = trnd_network_group(&job->study.network, job->study.operon_of, job->study.operon_count,
                                 &search->arena, &search->known, error);
    if (ret == TRND_OK && search->is_consensus) {
        ret = trnd_pattern_parse(&search->pattern, job_text(job, "consensus"), background, error);
    }
    if (ret == TRND_OK && job_has(job, "sites")) {
        const trnd_table_t *sites = &job_input(job, "sites")->table;
        ret = trnd_known_sites_regulator(sites, asked, &search->name, error);
        if (ret == TRND_OK) {
            ret = trnd_known_sites_pattern(sites, search->name, background, &search->pattern,
                                           &job->report, error);
        }
    }
    search->regulator =
        trnd_study_find_regulator(&job->study, asked != NULL ? asked : search->name);
    if (search->regulator != TRND_NONE) {
        search->name = job->study.regulators[search->regulator].name;
    } else if (asked != NULL && job_has(job, "network")) {
        trnd_report_warning(&job->report, "The network has no regulator called \"%.60s\".", asked);
    }
    return ret == TRND_OK && discovers(job) ? discover(job, search) : ret;
}

static void report_search(job_t *job, const site_search_t *search, double p)
{
    char consensus[TRND_SITE_MOST_BASES + 1];
    trnd_pattern_consensus(&search->pattern, consensus);
    trnd_report_text(&job->report, "matrix.consensus", consensus);
    for (size_t base = 0; base < TRND_BASES; base++) {
        g_autofree char *key = g_strdup_printf("background.%c", trnd_base_letter((uint8_t)base));
        trnd_report_number(&job->report, key, search->promoters.background[base]);
    }
    trnd_report_count(&job->report, "sites.found", search->found.count);
    trnd_report_number(&job->report, "sites.by_chance", p * (double)search->found.all_places);
    if (search->found.count == 0) {
        trnd_report_note(&job->report, "No match passes the cutoff. The table `promoters` has the "
                                       "best one in each promoter.");
    }
}

static int find_sites(job_t *job, site_search_t *search)
{
    if (search->promoters.length < search->pattern.width) {
        return TRND_FAIL_FIELD(&job->context.error, "upstream",
                               "a site of %zu bases does not fit in promoters of %zu",
                               search->pattern.width, search->promoters.length);
    }
    const size_t costs = search->pattern.width * UINT8_MAX + 1;
    search->p = TRND_NEW(&search->arena, double, costs);
    int ret = trnd_arena_check(&search->arena, &job->context.error);
    if (ret != TRND_OK) {
        return ret;
    }
    trnd_pattern_p_values(&search->pattern, costs - 1, search->p);
    size_t bound = search->is_consensus ? job_count(job, "mismatches") + 1 : 0;
    const double most_p = job_number(job, "p");
    while (!search->is_consensus && bound < costs && search->p[bound] <= most_p) {
        bound++;
    }
    ret = trnd_search_init(&search->found, &search->pattern, bound, &search->promoters,
                           search->chosen, search->chosen_count, &search->arena, &job->context);
    if (ret == TRND_OK) {
        report_search(job, search, bound > 0 ? search->p[bound - 1] : 0);
    }
    return ret;
}

static int run(job_t *job)
{
    site_search_t search = {0};
    trnd_context_stage(&job->context, "promoters");
    int ret = cut_promoters(job, &search);
    if (ret == TRND_OK) {
        trnd_context_stage(&job->context, "matrix");
        ret = make_pattern(job, &search);
    }
    if (ret == TRND_OK) {
        trnd_context_stage(&job->context, "search");
        ret = find_sites(job, &search);
    }
    if (ret == TRND_OK) {
        ret = site_tables_add(job, &search);
    }
    trnd_arena_free(&search.arena);
    return ret;
}

const job_kind_t job_kind_sites = {
    .name = "sites",
    .question = "Where does a regulator bind?",
    .help = "Searches both strands of every promoter for a consensus, for a matrix made from known "
            "sites, or for one that it discovers in the promoters of a regulator's targets.",
    .needs = JOB_GENOME | JOB_GENES,
    .takes = JOB_OPERONS | JOB_NETWORK,
    .params = params,
    .check = check,
    .memory = memory,
    .run = run,
};

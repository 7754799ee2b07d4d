/* A database lists a site once for each gene that it serves, on that gene's strand, and its authors
 * disagree on where a site ends. So repeats are dropped, and each site in turn is shifted or turned
 * to fit the others. Moving has a price, which leaves a true alignment as it was given. A few sites
 * that face both ways can hold each other in place, so they are also aligned afresh to each of
 * some.
 */
#include "core/sequence/known.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/read/input.h"

enum {
    MOST_ROUNDS = 20,
    MOST_SHIFT = 6, /* beyond what a site's own length allows, and only into flanks */
    FEW_SITES = 5,
    MANY_SITES = 200, /* these find their way from any start */
    FRESH_STARTS = 12,
};

/* In bits. A site with flanks was cut from a genome, where either strand is as likely. */
static const double PRICE_OF_MOVING = 4;
static const double PRICE_OF_TURNING_FLANKS = 2;
static const double LEAST_GAIN = 1; /* for each site, or the given alignment stands */

typedef struct {
    const char *letters; /* with the flanks */
    int length;
    int core;  /* where the site itself begins */
    int width; /* of the site itself */
    int first; /* of the bases that are aligned; they may hang over either end */
    bool turned;
} site_t;

typedef struct {
    site_t *sites;
    size_t count;
    int width;
    const double *background;
    double counts[TRND_SITE_MOST_BASES][TRND_BASES + 1];
} alignment_t;

static const char *regulator_at(const trnd_table_t *sites, size_t row)
{
    return trnd_table_text(sites, row, TRND_SITES_REGULATOR);
}

static bool same_name(const char *a, const char *b)
{
    return g_ascii_strcasecmp(a, b) == 0;
}

int trnd_known_sites_regulator(const trnd_table_t *sites, const char *asked, const char **regulator,
                               trnd_error_t *error)
{
    const char *found = NULL;
    const char *other = NULL;
    for (size_t row = 0; row < sites->row_count; row++) {
        const char *name = regulator_at(sites, row);
        if (name[0] == '\0') {
            continue;
        }
        if (!same_name(name, asked != NULL ? asked : found != NULL ? found : name)) {
            other = name;
        } else if (found == NULL || strcmp(name, found) < 0) {
            found = name;
        }
    }
    if (asked == NULL && other != NULL) {
        return TRND_FAIL_FIELD(error, "regulator",
                               "the known sites are of several regulators, such as %.60s and "
                               "%.60s; say which one with `regulator`",
                               found, other);
    }
    if (found == NULL && other != NULL) {
        return TRND_FAIL_FIELD(
            error, "regulator",
            "none of the known sites is of \"%.60s\"; they are of regulators such as %.60s", asked,
            other);
    }
    *regulator = found != NULL ? found : "";
    return TRND_OK;
}

static site_t read_site(const char *letters)
{
    site_t site = {.letters = letters, .length = (int)strlen(letters)};
    int end = site.length;
    while (site.core < end && g_ascii_islower(letters[site.core])) {
        site.core++;
    }
    while (end > site.core && g_ascii_islower(letters[end - 1])) {
        end--;
    }
    site.width = end - site.core;
    return site;
}

/* The same text for a site and its reverse complement. */
static char *site_key(const site_t *site)
{
    g_autofree char *forward = g_strdup(site->letters);
    g_autofree char *reverse = g_strdup(site->letters);
    for (int i = 0; i < site->length; i++) {
        const uint8_t base = trnd_base_of(site->letters[i]);
        forward[i] = trnd_base_letter(base);
        reverse[site->length - 1 - i] = trnd_base_letter(trnd_base_complement(base));
    }
    return g_strdup(strcmp(forward, reverse) <= 0 ? forward : reverse);
}

static int compare_sites(const void *a, const void *b)
{
    return strcmp(((const site_t *)a)->letters, ((const site_t *)b)->letters);
}

/* Bare sites may be alike by nature; only flanks can show that two rows are one place. */
static void drop_repeats(alignment_t *alignment)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < alignment->count; i++) {
        const site_t *site = &alignment->sites[i];
        if (site->width == site->length || g_hash_table_add(seen, site_key(site))) {
            alignment->sites[kept++] = *site;
        }
    }
    alignment->count = kept;
}

/* The commonest width that a pattern can have; 0 if none. */
static int usual_width(const alignment_t *alignment)
{
    size_t seen[TRND_SITE_MOST_BASES + 1] = {0};
    for (size_t i = 0; i < alignment->count; i++) {
        if (alignment->sites[i].width <= TRND_SITE_MOST_BASES) {
            seen[alignment->sites[i].width]++;
        }
    }
    int usual = 0;
    for (int width = 1; width <= TRND_SITE_MOST_BASES; width++) {
        usual = seen[width] > seen[usual] ? width : usual;
    }
    return usual;
}

static uint8_t aligned_base(const alignment_t *alignment, const site_t *site, int position)
{
    const int at = site->first + (site->turned ? alignment->width - 1 - position : position);
    const uint8_t base =
        at >= 0 && at < site->length ? trnd_base_of(site->letters[at]) : TRND_NO_BASE;
    return site->turned ? trnd_base_complement(base) : base;
}

static void add_site(alignment_t *alignment, const site_t *site, double weight)
{
    for (int position = 0; position < alignment->width; position++) {
        alignment->counts[position][aligned_base(alignment, site, position)] += weight;
    }
}

static double share_of(const alignment_t *alignment, int position, size_t base)
{
    const double *counts = alignment->counts[position];
    return (counts[base] + alignment->background[base]) /
           (counts[0] + counts[1] + counts[2] + counts[3] + 1);
}

static int centred(const alignment_t *alignment, const site_t *site)
{
    return site->core + (site->width - alignment->width) / 2;
}

/* The site's log odds under the counts, less the price of how it lies. */
static double fit_of(const alignment_t *alignment, const site_t *site)
{
    double odds = 1;
    for (int position = 0; position < alignment->width; position++) {
        const uint8_t base = aligned_base(alignment, site, position);
        if (base != TRND_NO_BASE) {
            odds *= share_of(alignment, position, base) / alignment->background[base];
        }
    }
    const double turning = site->width < site->length ? PRICE_OF_TURNING_FLANKS : PRICE_OF_MOVING;
    return log2(fmax(odds, DBL_MIN)) - (site->turned ? turning : 0) -
           (site->first != centred(alignment, site) ? PRICE_OF_MOVING : 0);
}

/* Moves a site to where it best fits the counts, which do not hold it. */
static void move_site(const alignment_t *alignment, site_t *site)
{
    const int spare = site->width - alignment->width;
    const int from = site->core + MIN(spare, 0) - MIN(site->core, MOST_SHIFT);
    const int to =
        site->core + MAX(spare, 0) + MIN(site->length - site->core - site->width, MOST_SHIFT);
    double best = -INFINITY;
    site_t tried = *site;
    for (tried.first = from; tried.first <= to; tried.first++) {
        for (int turned = 0; turned < 2; turned++) {
            tried.turned = turned;
            const double fit = fit_of(alignment, &tried);
            if (fit > best) {
                best = fit;
                *site = tried;
            }
        }
    }
}

static void lay_as_given(alignment_t *alignment)
{
    memset(alignment->counts, 0, sizeof alignment->counts);
    for (site_t *site = alignment->sites; site < alignment->sites + alignment->count; site++) {
        site->first = centred(alignment, site);
        site->turned = false;
        add_site(alignment, site, 1);
    }
}

/* Returns the sum of each site's fit to the others, after it has been moved if it `may_move`. */
static double sweep(alignment_t *alignment, bool may_move)
{
    double total = 0;
    for (site_t *site = alignment->sites; site < alignment->sites + alignment->count; site++) {
        add_site(alignment, site, -1);
        if (may_move) {
            move_site(alignment, site);
        }
        total += fit_of(alignment, site);
        add_site(alignment, site, 1);
    }
    return total;
}

/* Starts from the sites as they were given or, unless it is TRND_NONE, from one `founder`. */
static double align_from(alignment_t *alignment, size_t founder)
{
    lay_as_given(alignment);
    if (founder != TRND_NONE) {
        memset(alignment->counts, 0, sizeof alignment->counts);
        for (size_t i = 0; i < alignment->count; i++) {
            site_t *site = &alignment->sites[(founder + i) % alignment->count];
            move_site(alignment, site);
            add_site(alignment, site, 1);
        }
    }
    double total = 0;
    double last = -INFINITY;
    for (int round = 0; round < MOST_ROUNDS && total != last; round++) {
        last = total;
        total = sweep(alignment, true);
    }
    return total;
}

/* Returns how many sites are not as they were given. */
static size_t align(alignment_t *alignment)
{
    lay_as_given(alignment);
    const double given = sweep(alignment, false);
    size_t best_founder = TRND_NONE;
    double best = align_from(alignment, TRND_NONE);
    const size_t starts = alignment->count < MANY_SITES ? MIN(alignment->count, FRESH_STARTS) : 0;
    for (size_t start = 0; start < starts; start++) {
        const size_t founder = start * alignment->count / starts;
        const double total = align_from(alignment, founder);
        if (total > best + PRICE_OF_MOVING) {
            best = total;
            best_founder = founder;
        }
    }
    if (best < given + LEAST_GAIN * (double)alignment->count) {
        lay_as_given(alignment);
    } else if (starts > 0) {
        align_from(alignment, best_founder);
    }
    size_t changed = 0;
    for (size_t i = 0; i < alignment->count; i++) {
        const site_t *site = &alignment->sites[i];
        changed += site->turned || site->first != site->core || site->width != alignment->width;
    }
    return changed;
}

static void gather_sites(const trnd_table_t *sites, const char *regulator, alignment_t *alignment,
                         trnd_report_t *report)
{
    size_t nameless = 0;
    for (size_t row = 0; row < sites->row_count; row++) {
        if (!same_name(regulator_at(sites, row), regulator)) {
            nameless += regulator_at(sites, row)[0] == '\0';
            continue;
        }
        const site_t site = read_site(trnd_table_text(sites, row, TRND_SITES_SEQUENCE));
        if (site.width > 0) {
            alignment->sites[alignment->count++] = site;
        }
    }
    if (nameless > 0) {
        trnd_report_warning(report, "Known sites that name no regulator were left out: %zu.",
                            nameless);
    }
    qsort(alignment->sites, alignment->count, sizeof(site_t), compare_sites);
    drop_repeats(alignment);
    alignment->width = usual_width(alignment);
}

int trnd_known_sites_pattern(const trnd_table_t *sites, const char *regulator,
                             const double *background, trnd_pattern_t *pattern,
                             trnd_report_t *report, trnd_error_t *error)
{
    trnd_arena_t arena = {0};
    alignment_t alignment = {TRND_NEW(&arena, site_t, sites->row_count), .background = background};
    int ret = trnd_arena_check(&arena, error);
    if (ret != TRND_OK) {
        goto out;
    }
    gather_sites(sites, regulator, &alignment, report);
    if (alignment.width == 0) {
        ret = TRND_FAIL_FIELD(error, "sites",
                              "no known site of \"%.60s\" has a sequence of 1 to %d bases",
                              regulator, TRND_SITE_MOST_BASES);
        goto out;
    }

    trnd_report_count(report, "matrix.sites", alignment.count);
    trnd_report_count(report, "matrix.realigned", align(&alignment));
    if (alignment.count < FEW_SITES) {
        trnd_report_warning(report, "A matrix from so few sites (%zu) will miss most others.",
                            alignment.count);
    }
    *pattern = (trnd_pattern_t){.width = (size_t)alignment.width, .support = NAN};
    for (int position = 0; position < alignment.width; position++) {
        for (size_t base = 0; base < TRND_BASES; base++) {
            pattern->shares[position][base] = (float)share_of(&alignment, position, base);
        }
    }
    trnd_pattern_weigh(pattern, background);
out:
    trnd_arena_free(&arena);
    return ret;
}

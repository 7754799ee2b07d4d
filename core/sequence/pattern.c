/* P-values come from convolving the positions' costs (Staden 1989), only as far as is asked for. */
#include "core/sequence/pattern.h"

#include <math.h>
#include <string.h>

static const double BITS_PER_COST = 1.0 / 25;

/* A code's place is the set of its bases: 1 for A, 2 for C, 4 for G and 8 for T. */
static const char iupac_codes[] = "-ACMGRSVTWYHKDBN";

void trnd_pattern_weigh(trnd_pattern_t *pattern, const double *background)
{
    memcpy(pattern->background, background, sizeof pattern->background);
    pattern->step = BITS_PER_COST;
    pattern->best_score = 0;
    for (size_t i = 0; i < pattern->width; i++) {
        double odds[TRND_BASES];
        double best = -INFINITY;
        for (size_t base = 0; base < TRND_BASES; base++) {
            odds[base] = log2(pattern->shares[i][base] / background[base]);
            best = fmax(best, odds[base]);
        }
        for (size_t base = 0; base < TRND_BASES; base++) {
            const double cost = round((best - odds[base]) / BITS_PER_COST);
            pattern->costs[i][base] = (uint8_t)fmin(cost, UINT8_MAX);
        }
        pattern->best_score += best;
    }
}

/* 0 if the letter is no code. */
static unsigned bases_of_code(char letter)
{
    const char upper = g_ascii_toupper(letter);
    const char *code = strchr(iupac_codes, upper == 'U' ? 'T' : upper);
    return code != NULL ? (unsigned)(code - iupac_codes) : 0;
}

int trnd_pattern_parse(trnd_pattern_t *pattern, const char *consensus, const double *background,
                       trnd_error_t *error)
{
    *pattern = (trnd_pattern_t){.step = 1, .support = NAN};
    memcpy(pattern->background, background, sizeof pattern->background);
    bool specific = false;
    for (const char *letter = consensus; *letter != '\0'; letter++) {
        if (g_ascii_isspace(*letter)) {
            continue;
        }
        const unsigned bases = bases_of_code(*letter);
        if (bases == 0) {
            return TRND_FAIL_FIELD(error, "consensus",
                                   "character %td of the consensus is not one of the IUPAC codes "
                                   "A C G T R Y S W K M B D H V N",
                                   letter - consensus + 1);
        }
        if (pattern->width == TRND_SITE_MOST_BASES) {
            return TRND_FAIL_FIELD(error, "consensus", "a consensus may have at most %d bases",
                                   TRND_SITE_MOST_BASES);
        }
        const int choices = __builtin_popcount(bases);
        for (size_t base = 0; base < TRND_BASES; base++) {
            const bool allowed = (bases >> base & 1) != 0;
            pattern->shares[pattern->width][base] = (float)allowed / (float)choices;
            pattern->costs[pattern->width][base] = !allowed;
        }
        specific |= choices < TRND_BASES;
        pattern->width++;
    }
    pattern->best_score = (double)pattern->width;
    return specific ? TRND_OK
                    : TRND_FAIL_FIELD(error, "consensus", "the consensus has no base but N");
}

void trnd_pattern_consensus(const trnd_pattern_t *pattern, char text[TRND_SITE_MOST_BASES + 1])
{
    for (size_t i = 0; i < pattern->width; i++) {
        const float *shares = pattern->shares[i];
        const float most = fmaxf(fmaxf(shares[0], shares[1]), fmaxf(shares[2], shares[3]));
        unsigned bases = 0;
        for (size_t base = 0; base < TRND_BASES; base++) {
            bases |= (unsigned)(3 * shares[base] > most) << base;
        }
        text[i] = iupac_codes[bases];
    }
    text[pattern->width] = '\0';
}

bool trnd_pattern_is_palindrome(const trnd_pattern_t *pattern)
{
    for (size_t i = 0; i < pattern->width; i++) {
        for (size_t base = 0; base < TRND_BASES; base++) {
            if (pattern->costs[i][base] != pattern->costs[pattern->width - 1 - i][3 - base]) {
                return false;
            }
        }
    }
    return true;
}

void trnd_pattern_p_values(const trnd_pattern_t *pattern, size_t most, double *p)
{
    /* With no position yet, everything costs 0. Going down, each sum reads only old values. */
    for (size_t cost = 0; cost <= most; cost++) {
        p[cost] = 1;
    }
    for (size_t i = 0; i < pattern->width; i++) {
        const uint8_t *costs = pattern->costs[i];
        for (size_t cost = most + 1; cost-- > 0;) {
            double chance = 0;
            for (size_t base = 0; base < TRND_BASES; base++) {
                if (costs[base] <= cost) {
                    chance += pattern->background[base] * p[cost - costs[base]];
                }
            }
            p[cost] = MIN(chance, 1);
        }
    }
}

/* 0 if any base will do, 2 if only one. */
static double logo_height(const float shares[TRND_BASES])
{
    double bits = 2;
    for (size_t base = 0; base < TRND_BASES; base++) {
        bits += shares[base] > 0 ? shares[base] * log2((double)shares[base]) : 0;
    }
    return fmax(bits, 0);
}

const trnd_column_t trnd_pattern_columns[] = {
    {"regulator", TRND_TEXT, "Whose sites the matrix describes."},
    {"position", TRND_INTEGER, "The place within the site, from 1."},
    {"A", TRND_REAL, "The share of sites with A here."},
    {"C", TRND_REAL, "The share of sites with C here."},
    {"G", TRND_REAL, "The share of sites with G here."},
    {"T", TRND_REAL, "The share of sites with T here."},
    {"bits", TRND_REAL, "How conserved the position is, from 0 to 2: its height in a logo."},
    {"support", TRND_REAL,
     "For a discovered matrix, its log odds against chance in bits: under 10, doubt it."},
};
const size_t trnd_pattern_column_count = G_N_ELEMENTS(trnd_pattern_columns);

void trnd_pattern_tabulate(const trnd_pattern_t *pattern, const char *regulator,
                           trnd_table_t *table)
{
    for (size_t i = 0; i < pattern->width; i++) {
        const float *shares = pattern->shares[i];
        TRND_TABLE_ADD(table, {.text = regulator}, {.integer = (int64_t)i + 1}, {.real = shares[0]},
                       {.real = shares[1]}, {.real = shares[2]}, {.real = shares[3]},
                       {.real = logo_height(shares)}, {.real = pattern->support});
    }
}

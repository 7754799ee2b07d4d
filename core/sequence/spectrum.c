#include "core/sequence/spectrum.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum {
    WORD = 5,
    WORDS = 1 << 2 * WORD,
};

static const float DAMPING = 0.3F; /* of the mean frequency: keeps rare words from weighing most */
static const float MOST_LIKENESS = 5;
static const float HALF_TRUSTED = 10; /* promoters */

/* Gives a word and its reverse complement one column, and returns how many there are. */
static size_t number_words(uint16_t *column_of)
{
    uint16_t columns = 0;
    for (size_t word = 0; word < WORDS; word++) {
        size_t reverse = 0;
        for (size_t i = 0; i < WORD; i++) {
            reverse = reverse << 2 | (~word >> 2 * i & 3);
        }
        column_of[word] = reverse < word ? column_of[reverse] : columns++;
    }
    return columns;
}

/* Counts the word in the middle of each window, by the chance that a site lies there. */
static void count_words(const trnd_index_t *index, size_t promoter, const uint16_t *column_of,
                        float *counts)
{
    const uint8_t *pairs = index->windows[promoter].pairs + (TRND_WINDOW - WORD) / 2;
    const float *chances = trnd_matrix_row(&index->chances, promoter);
    for (size_t w = 0; w < TRND_WINDOWS; w++) {
        size_t word = 0;
        for (size_t i = 0; i < WORD; i++) {
            word = word << 2 | pairs[w + i] >> 2;
        }
        counts[column_of[word]] += chances[w];
    }
}

int trnd_spectra_init(trnd_matrix_t *spectra, const trnd_index_t *index, trnd_arena_t *arena,
                      trnd_error_t *error)
{
    uint16_t column_of[WORDS];
    *spectra = trnd_matrix_new(arena, index->promoters.count, number_words(column_of));
    const int ret = trnd_arena_check(arena, error);
    if (ret != TRND_OK) {
        return ret;
    }

    const size_t count = index->first[TRND_FOLDS];
    float usual[WORDS] = {0};
    for (size_t i = 0; i < count; i++) {
        float *row = trnd_matrix_row(spectra, index->dealt[i]);
        count_words(index, index->dealt[i], column_of, row);
        for (size_t column = 0; column < spectra->columns; column++) {
            usual[column] += row[column] / (float)count;
        }
    }
    const float damping = DAMPING / (float)spectra->columns;
    for (size_t i = 0; i < count; i++) {
        float *row = trnd_matrix_row(spectra, index->dealt[i]);
        for (size_t column = 0; column < spectra->columns; column++) {
            row[column] = (row[column] - usual[column]) / sqrtf(usual[column] + damping);
        }
    }
    return TRND_OK;
}

typedef struct {
    const trnd_matrix_t *spectra;
    const trnd_index_t *index;
    const trnd_network_t *network;
    trnd_likeness_t *found;
} comparison_t;

/* Sums the spectra of each regulon's promoters outside the fold, and counts them. */
static void sum_regulons(const comparison_t *comparison, size_t fold, trnd_matrix_t *sums,
                         float *sizes)
{
    const trnd_network_t *network = comparison->network;
    for (const trnd_link_t *link = network->links; link < network->links + network->link_count;
         link++) {
        if (trnd_index_shows(comparison->index, link->target, (trnd_folds_t)1 << fold)) {
            cblas_saxpy((int)sums->columns, 1, trnd_matrix_row(comparison->spectra, link->target),
                        1, trnd_matrix_row(sums, link->regulator), 1);
            sizes[link->regulator]++;
        }
    }
}

static int compare_fold(void *shared, size_t fold, size_t worker, trnd_context_t *context)
{
    (void)worker;
    const comparison_t *comparison = shared;
    const trnd_index_t *index = comparison->index;
    const uint32_t *promoters = index->dealt + index->first[fold];
    const size_t count = index->first[fold + 1] - index->first[fold];
    const size_t sample = trnd_index_sample_size(index);
    const size_t regulators = comparison->network->regulator_count;
    const size_t words = comparison->spectra->columns;

    trnd_arena_t arena = {0};
    trnd_matrix_t sums = trnd_matrix_new(&arena, regulators, words);
    float *sizes = TRND_NEW(&arena, float, regulators);
    trnd_matrix_t rows = trnd_matrix_new(&arena, count + sample, words);
    trnd_matrix_t products = trnd_matrix_new(&arena, regulators, count + sample);
    const int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK && count > 0) {
        for (size_t i = 0; i < rows.rows; i++) {
            const size_t promoter = i < count ? promoters[i] : index->dealt[i - count];
            memcpy(trnd_matrix_row(&rows, i), trnd_matrix_row(comparison->spectra, promoter),
                   words * sizeof(float));
        }
        sum_regulons(comparison, fold, &sums, sizes);
        trnd_matrix_multiply_rows(&sums, &rows, &products);
        for (size_t r = 0; r < regulators; r++) {
            const float *row = trnd_matrix_row(&products, r);
            const float spread = cblas_snrm2((int)sample, row + count, 1) / sqrtf((float)sample);
            float *likeness = trnd_matrix_row(&comparison->found->likeness, r);
            trnd_matrix_row(&comparison->found->trusts, r)[fold] =
                sizes[r] / (sizes[r] + HALF_TRUSTED);
            for (size_t i = 0; i < count && spread > 0; i++) {
                likeness[promoters[i]] = row[i] / (spread + fabsf(row[i]) / MOST_LIKENESS);
            }
        }
    }
    trnd_arena_free(&arena);
    return ret;
}

int trnd_spectra_compare(const trnd_matrix_t *spectra, const trnd_index_t *index,
                         const trnd_network_t *network, trnd_arena_t *arena, trnd_likeness_t *found,
                         trnd_context_t *context)
{
    found->likeness = trnd_matrix_new(arena, network->regulator_count, network->target_count);
    found->trusts = trnd_matrix_new(arena, network->regulator_count, TRND_FOLDS);
    comparison_t comparison = {spectra, index, network, found};
    const int ret = trnd_arena_check(arena, &context->error);
    return ret == TRND_OK ? trnd_parallel_for(TRND_FOLDS, compare_fold, &comparison, context) : ret;
}

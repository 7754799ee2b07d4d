/* The tables of `reconstruct` that are the same for every method. A method scores the pairs, and:
 *
 *     listing_init         narrows the scores to what the user asked about, and has the method
 *                          pick the links (core/infer/shortlist.h)
 *     listing_test
 *     listing_add_links    with columns of the method's own
 *     listing_add_rest
 *     listing_free
 */
#ifndef TRND_JOBS_TABLES_LISTING_H
#define TRND_JOBS_TABLES_LISTING_H

#include "core/infer/shortlist.h"
#include "core/infer/support.h"
#include "core/infer/witness.h"
#include "server/jobs/job.h"

typedef struct {
    job_t *job;
    trnd_scores_t scores;
    size_t tested; /* how many pairs have a score */
    trnd_shortlist_t list;
    trnd_support_t *support; /* for each link of the list */

    trnd_regulon_patterns_t patterns;
    int64_t *new_links;   /* by regulator */
    uint32_t *gene_texts; /* by gene, within the table of scores */
    trnd_arena_t arena;
} listing_t;

/* The bytes that the tables need, for a list of up to `links` links. */
size_t listing_memory(const job_t *job, size_t links);

/* Overwrites with TRND_UNSCORED the pairs that `of_regulators` and `of_targets` rule out, and calls
 * `pick` to fill `list`. Free `listing` whatever the outcome. */
TRND_MUST_USE int listing_init(listing_t *listing, job_t *job, trnd_scores_t scores,
                               trnd_step_fn *pick, void *method);

/* Fills `support`. A link is tested against its regulator's known targets or, if `unfitted` is not
 * NULL, against its row there: an activity that owes nothing to any target. */
TRND_MUST_USE int listing_test(listing_t *listing, const trnd_matrix_t *unfitted);

/* Fills the method's own columns, for the link at this place in the list. */
typedef void listing_values_fn(void *method, size_t place, trnd_value_t *values);

/* Adds the table `links`, and the counts of pairs. `score_help`, a literal, defines the score. */
void listing_add_links(listing_t *listing, const char *score_help, const trnd_column_t *columns,
                       size_t column_count, listing_values_fn *fill, void *method);

#define LISTING_ESTIMATED_ACTIVITIES                                                              \
    "How far each regulator moves a typical target, in log2 units from the mean of the samples; " \
    "an active repressor is above 0 too."

/* Why a regulator has no row of scores, in a string from g_malloc. */
typedef char *listing_reason_fn(void *method, size_t regulator);

/* Adds `activities`, which has the rows of the scores and is described by the literal
 * `activities_help`, such as the one above; `regulators`; `unmeasured`; and with `all_pairs`,
 * `scores`. */
void listing_add_rest(listing_t *listing, const trnd_matrix_t *activities,
                      const char *activities_help, listing_reason_fn *reason, void *method);

void listing_free(listing_t *listing);

#endif

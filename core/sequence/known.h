/* A weight matrix from binding sites that are already known. */
#ifndef TRND_SEQUENCE_KNOWN_H
#define TRND_SEQUENCE_KNOWN_H

#include "core/base/report.h"
#include "core/sequence/pattern.h"

/* Sets `*regulator` to the spelling, in a table of TRND_INPUT_SITES, of the regulator that is
 * `asked` for in any letter case; that may be NULL if the table has only one. If the table names
 * none, all its sites are taken, under the name "". An error blames `regulator`. */
TRND_MUST_USE int trnd_known_sites_regulator(const trnd_table_t *sites, const char *asked,
                                             const char **regulator, trnd_error_t *error);

/* Aligns the regulator's distinct sites and counts their bases, with one more site's worth of the
 * background. An error blames the parameter `sites`. */
TRND_MUST_USE int trnd_known_sites_pattern(const trnd_table_t *sites, const char *regulator,
                                           const double *background, trnd_pattern_t *pattern,
                                           trnd_report_t *report, trnd_error_t *error);

#endif

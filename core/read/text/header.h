/* Which column of a table plays which role, by the names in its header.
 *
 * A format lists, for each role, the words that name it (field.h), the best first. The names come
 * from a row, from a row that is commented out, or from a numbered legend such as RegulonDB's.
 */
#ifndef TRND_READ_HEADER_H
#define TRND_READ_HEADER_H

#include "core/base/report.h"
#include "core/read/text/records.h"

enum {
    TRND_MOST_ROLES = 16,
    TRND_MOST_NAMES = 512, /* columns after these have no role */
};

/* Words that several formats share. */
#define TRND_REGULATOR_WORDS                                                           \
    "regulator regulatorname tf tfname transcriptionfactor transcriptionfactortfname " \
    "sigmafactorname sigmafactor sigmaname srnaname regulatorygene regulators tfs factor"
#define TRND_LOCUS_WORDS "locustag geneid locus bnumber bnum blattner* idref probeid probesetid"
#define TRND_GENE_NAME_WORDS "genename genesymbol symbol gene name"
#define TRND_SAMPLE_WORDS \
    "sample sampleid samplename samples condname geoaccession run runaccession experiment array"

typedef struct {
    const char *const *words; /* by role; an earlier role has the first pick of the columns */
    size_t count;
    size_t required; /* a header has this many of the first roles */
} trnd_roles_t;

#define TRND_ROLES(words, required) (&(trnd_roles_t){words, G_N_ELEMENTS(words), required})

typedef struct {
    trnd_records_t *records;
    const char *names[TRND_MOST_NAMES];
    size_t name_count;                 /* 0 if the table has no header */
    uint32_t columns[TRND_MOST_ROLES]; /* by role, or TRND_NONE */
    trnd_record_t row;                 /* that the names stand in; empty for a legend */
    size_t first_data;                 /* in the head */
    bool from_legend;
} trnd_header_t;

/* Looks for a header with the required roles. Without one, no role has a column, and the data
 * starts after any title. */
bool trnd_header_find(trnd_header_t *header, trnd_records_t *records, const trnd_roles_t *roles);

/* Takes the first row after any title as the header, whatever its names. */
void trnd_header_assume(trnd_header_t *header, const trnd_roles_t *roles);

/* Seeks to the data, and reports the format. */
void trnd_header_start(const trnd_header_t *header, trnd_report_t *report);

/* Moves to the next record of data; false at the end. */
bool trnd_header_next(const trnd_header_t *header);

/* The current record's field for a role; "" if there is no such column. */
static inline const char *trnd_header_field(const trnd_header_t *header, size_t role)
{
    return trnd_record_field(&header->records->record, header->columns[role]);
}

static inline bool trnd_header_has(const trnd_header_t *header, size_t role)
{
    return header->columns[role] != TRND_NONE;
}

/* The name of a role's column, or "". */
static inline const char *trnd_header_name(const trnd_header_t *header, size_t role)
{
    return header->columns[role] < header->name_count ? header->names[header->columns[role]] : "";
}

/* Whether more than half of the head's data passes `test` in a column. */
bool trnd_header_mostly(const trnd_header_t *header, size_t column, bool (*test)(const char *));

/* Whether no two of the head's rows of data are alike in a column. */
bool trnd_header_unique(const trnd_header_t *header, size_t column);

/* The error for a table without the columns that `needed` describes. */
TRND_MUST_USE int trnd_header_fail(const trnd_header_t *header, const char *needed,
                                   trnd_error_t *error);

#endif

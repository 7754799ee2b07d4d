/* What all layouts of a network share: the table of links. */
#ifndef TRND_READ_LINKS_H
#define TRND_READ_LINKS_H

#include "core/base/network.h"
#include "core/read/formats/formats.h"
#include "core/read/formats/sign.h"

/* A row of the network's table. NULL is "". */
typedef struct {
    const char *regulator;
    const char *target;
    trnd_sign_t sign;
    trnd_evidence_t evidence;
    trnd_regulator_kind_t kind;
    const char *target_name;
    const char *regulator_genes;
} trnd_link_row_t;

/* Readies the reader's table, which is still empty, for the two below. */
void trnd_links_start(const trnd_reader_t *reader);

TRND_MUST_USE int trnd_links_add(const trnd_reader_t *reader, const trnd_link_row_t *link);

/* Gives each regulator one kind, and reports the sizes. */
TRND_MUST_USE int trnd_links_finish(const trnd_reader_t *reader);

/* Looks for the header of a list: a table with a link in each row. */
bool trnd_links_find_header(trnd_header_t *header, trnd_records_t *records);

TRND_MUST_USE int trnd_links_read_list(const trnd_reader_t *reader, const trnd_header_t *header);

/* A list with no header: regulator, target, and perhaps a sign or a weight. */
TRND_MUST_USE int trnd_links_read_bare_list(const trnd_reader_t *reader, trnd_header_t *header);

TRND_MUST_USE int trnd_links_read_graphml(const trnd_reader_t *reader);
TRND_MUST_USE int trnd_links_read_json(const trnd_reader_t *reader);

#endif

/* What a file is, by its content: to choose its reader, or to name the user's mistake. */
#ifndef TRND_READ_RECOGNISE_H
#define TRND_READ_RECOGNISE_H

#include "core/read/input.h"
#include "core/read/text/records.h"

typedef enum {
    TRND_SYNTAX_TABLE,
    TRND_SYNTAX_WORKBOOK,
    TRND_SYNTAX_GFF,
    TRND_SYNTAX_FASTA,
    TRND_SYNTAX_GRAPHML,
    TRND_SYNTAX_JSON, /* as trnd exports a table */
} trnd_syntax_t;

/* Fails for a format that trnd does not read, and says what to do. Rewinds the text. */
TRND_MUST_USE int trnd_recognise_syntax(trnd_text_t *text, trnd_syntax_t *syntax,
                                        trnd_error_t *error);

/* What a table looks like, with the benefit of any doubt going to `wanted`. Never an annotation. */
trnd_input_kind_t trnd_recognise_kind(trnd_records_t *records, trnd_input_kind_t wanted);

#endif

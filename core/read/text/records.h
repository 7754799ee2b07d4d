/* Delimited text as records of fields. Comments and blank rows are passed over.
 *
 * Opening reads the first records into `head`, from which the delimiter is chosen and a format can
 * work out its layout. It then seeks to where its data starts, and streams the rest. A failure ends
 * the records and stays in the text (text.h).
 */
#ifndef TRND_READ_RECORDS_H
#define TRND_READ_RECORDS_H

#include "core/read/text/splitter.h"

enum {
    TRND_HEAD_RECORDS = 100,
    TRND_RECORDS_AHEAD = 32,
};

typedef struct {
    trnd_text_t *text;
    char delimiter;
    trnd_record_t record; /* the current one; valid until the next */

    size_t commented_rows; /* comments since the last seek that are as wide as the table */

    trnd_record_t head[TRND_HEAD_RECORDS];
    size_t head_count;    /* at least 1 */
    size_t width;         /* the usual count of fields in the head */
    size_t filled_width;  /* the same without columns at the end that are always empty */
    GPtrArray *preamble;  /* the first comments before the head, whole */
    trnd_record_t remark; /* the last comment before it, split: it may be a header */

    trnd_splitter_t splitters[TRND_RECORDS_AHEAD]; /* those from `taken` to `ready` hold the next */
    size_t taken;
    size_t ready;
    GStringChunk *head_texts;
} trnd_records_t;

/* Close the records whatever the outcome. */
TRND_MUST_USE int trnd_records_open(trnd_records_t *records, trnd_text_t *text,
                                    trnd_error_t *error);

/* Makes the record that starts at or after `line` the next. */
void trnd_records_seek(trnd_records_t *records, size_t line);

/* Moves to the next record; false at the end. The text may be some lines further on. */
bool trnd_records_next(trnd_records_t *records);

/* In place of trnd_records_next, for a reader with a quicker way through most lines. Only the
 * text's current line can be the start of a record of several. */
bool trnd_records_next_line(trnd_records_t *records);
void trnd_records_split(trnd_records_t *records, trnd_line_t line);

/* Splits only a line's first `count` fields; false if a delimiter among them is in quotes. */
bool trnd_records_split_first(trnd_records_t *records, trnd_line_t line, size_t count);

/* Whether a comment before the head starts so. */
bool trnd_records_has_comment(const trnd_records_t *records, const char *start);

/* "TSV", "CSV" and so on. */
const char *trnd_records_format(const trnd_records_t *records);

void trnd_records_close(trnd_records_t *records);

#endif

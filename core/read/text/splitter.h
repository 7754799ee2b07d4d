/* From a line, or several, to the fields of one record. */
#ifndef TRND_READ_SPLITTER_H
#define TRND_READ_SPLITTER_H

#include <csv.h>

#include "core/read/text/record.h"
#include "core/read/text/text.h"

enum {
    TRND_MOST_FIELDS = 1 << 20 /* any after these are dropped */
};

typedef struct {
    trnd_record_t record; /* valid until the next split */
    struct csv_parser parser;
    char delimiter;
    char *texts; /* of the fields, one after another */
    size_t length;
    size_t capacity;
    bool ended;
    bool failed; /* for lack of memory */
} trnd_splitter_t;

void trnd_splitter_init(trnd_splitter_t *splitter);

/* Splits `length` bytes of a text's line. False if they end within quotes, and then the record has
 * only the fields before those. */
bool trnd_splitter_split(trnd_splitter_t *splitter, const char *line, size_t length,
                         char delimiter);

/* Splits a record that starts with the text's current line, and moves the text to its last. False
 * if it has not ended after `most_lines` more. */
bool trnd_splitter_split_lines(trnd_splitter_t *splitter, trnd_text_t *text, char delimiter,
                               size_t most_lines);

void trnd_splitter_free(trnd_splitter_t *splitter);

#endif

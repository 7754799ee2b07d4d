/* Facts for the user about how a file was read or a job was run.
 *
 * The program turns a report into a JSON object. A key with dots, such as "matched.genes", makes
 * nested objects; a fact that is given again replaces the earlier one.
 */
#ifndef TRND_BASE_REPORT_H
#define TRND_BASE_REPORT_H

#include "core/base/table.h"

/* These numbers are stored. */
typedef enum {
    TRND_FACT_TEXT = 0,
    TRND_FACT_NUMBER = 1,
    TRND_FACT_BOOLEAN = 2,
    TRND_FACT_ITEM = 3, /* one more text in the list under its key */
} trnd_fact_t;

enum {
    TRND_REPORT_KEY,
    TRND_REPORT_FACT,
    TRND_REPORT_TEXT,
    TRND_REPORT_NUMBER,
};

/* Empty when zeroed. */
typedef struct {
    trnd_table_t facts; /* a row for each fact, with the columns above */
} trnd_report_t;

void trnd_report_text(trnd_report_t *report, const char *key, const char *text);
void trnd_report_number(trnd_report_t *report, const char *key, double number);
void trnd_report_count(trnd_report_t *report, const char *key, size_t count);
void trnd_report_boolean(trnd_report_t *report, const char *key, bool value);

/* Adds to the list under `key`. The program shows the first thousand; give the count beside it. */
void trnd_report_item(trnd_report_t *report, const char *key, const char *text);

/* Adds a sentence to "notes": something that was changed or assumed. */
void trnd_report_note(trnd_report_t *report, const char *format, ...) TRND_PRINTF(2);

/* Adds a sentence to "warnings": a reason to doubt the result. */
void trnd_report_warning(trnd_report_t *report, const char *format, ...) TRND_PRINTF(2);

/* The count under `key`, or 0 if there is none. */
size_t trnd_report_find_count(const trnd_report_t *report, const char *key);

void trnd_report_free(trnd_report_t *report);

#endif

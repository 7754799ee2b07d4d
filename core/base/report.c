#include "core/base/report.h"

#include <stdarg.h>

static void add_fact(trnd_report_t *report, const char *key, trnd_fact_t fact, const char *text,
                     double number)
{
    static const trnd_column_t columns[] = {
        [TRND_REPORT_KEY] = {"key", TRND_TEXT, ""},
        [TRND_REPORT_FACT] = {"fact", TRND_INTEGER, ""},
        [TRND_REPORT_TEXT] = {"text", TRND_TEXT, ""},
        [TRND_REPORT_NUMBER] = {"number", TRND_REAL, ""},
    };
    if (report->facts.column_count == 0) {
        trnd_table_init(&report->facts, columns, G_N_ELEMENTS(columns));
    }
    TRND_TABLE_ADD(&report->facts, {.text = key}, {.integer = fact}, {.text = text},
                   {.real = number});
}

void trnd_report_text(trnd_report_t *report, const char *key, const char *text)
{
    add_fact(report, key, TRND_FACT_TEXT, text, 0);
}

void trnd_report_number(trnd_report_t *report, const char *key, double number)
{
    add_fact(report, key, TRND_FACT_NUMBER, NULL, number);
}

void trnd_report_count(trnd_report_t *report, const char *key, size_t count)
{
    trnd_report_number(report, key, (double)count);
}

void trnd_report_boolean(trnd_report_t *report, const char *key, bool value)
{
    add_fact(report, key, TRND_FACT_BOOLEAN, NULL, value);
}

void trnd_report_item(trnd_report_t *report, const char *key, const char *text)
{
    add_fact(report, key, TRND_FACT_ITEM, text, 0);
}

__attribute__((format(printf, 3, 0))) static void
add_sentence(trnd_report_t *report, const char *key, const char *format, va_list arguments)
{
    char *sentence = g_strdup_vprintf(format, arguments);
    trnd_report_item(report, key, sentence);
    g_free(sentence);
}

void trnd_report_note(trnd_report_t *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_sentence(report, "notes", format, arguments);
    va_end(arguments);
}

void trnd_report_warning(trnd_report_t *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_sentence(report, "warnings", format, arguments);
    va_end(arguments);
}

size_t trnd_report_find_count(const trnd_report_t *report, const char *key)
{
    for (size_t row = report->facts.row_count; row-- > 0;) {
        if (g_str_equal(trnd_table_text(&report->facts, row, TRND_REPORT_KEY), key)) {
            return (size_t)trnd_table_real(&report->facts, row, TRND_REPORT_NUMBER);
        }
    }
    return 0;
}

void trnd_report_free(trnd_report_t *report)
{
    trnd_table_free(&report->facts);
}

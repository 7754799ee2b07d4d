/* Decimal points and decimal commas. Most numbers show which they have; "1,234" alone does not. */
#include <string.h>

#include "core/read/expression/layout.h"

#define DIGITS "0123456789"

enum {
    GROUP = 3,
    JUDGED_COLUMNS = 64,
};

/* How one of the two marks is used. */
typedef struct {
    size_t decimal;  /* it can only be the decimal mark */
    size_t grouping; /* it can only stand between thousands */
    size_t either;
    bool beside_hundreds; /* in a column with a bare number such as 512, as grouping would be */
    const char *example;
    size_t line;
    size_t column;
} usage_t;

static void tally_mark(usage_t *usage, const char *field, char mark, size_t line, size_t column)
{
    const char *digits = field + strcspn(field, DIGITS ".,");
    const char *at = strchr(digits, mark);
    if (at == NULL) {
        return;
    }
    const size_t before = strspn(digits, DIGITS);
    const char *after = at + 1 + strspn(at + 1, DIGITS);
    if (*after == '.' || *after == ',') {
        usage->grouping++;
    } else if (digits + before != at || before == 0 || before > GROUP || *digits == '0' ||
               after - at != GROUP + 1 || *after != '\0') {
        usage->decimal++;
    } else if (usage->either++ == 0) {
        usage->example = field;
        usage->line = line;
        usage->column = column + 1;
    }
}

static usage_t find_usage(const trnd_layout_t *layout, const trnd_records_t *records, char mark)
{
    usage_t usage = {0};
    const size_t end = MIN(layout->width, layout->first_value + JUDGED_COLUMNS);
    for (size_t column = layout->first_value; column < end; column++) {
        if (trnd_layout_describes(layout, column)) {
            continue;
        }
        const size_t earlier = usage.either;
        bool hundreds = false;
        for (size_t i = layout->first_data; i < records->head_count; i++) {
            const char *field = trnd_record_field(&records->head[i], column);
            if (trnd_field_is_number(field)) {
                tally_mark(&usage, field, mark, records->head[i].line, column);
                hundreds |= trnd_field_is_index(field) && strlen(field) == GROUP;
            }
        }
        usage.beside_hundreds |= hundreds && usage.either > earlier;
    }
    return usage;
}

int trnd_layout_find_notation(trnd_layout_t *layout, const trnd_reader_t *reader)
{
    const char *asked = reader->options->decimal;
    if (asked != NULL && strcmp(asked, "auto") != 0) {
        layout->notation = (trnd_notation_t){strcmp(asked, "comma") == 0 ? ',' : '.', true};
        return TRND_OK;
    }
    const usage_t point = find_usage(layout, reader->records, '.');
    const usage_t comma = find_usage(layout, reader->records, ',');
    const size_t for_point = point.decimal + comma.grouping;
    const size_t for_comma = comma.decimal + point.grouping;
    const usage_t *unclear = comma.either > point.either ? &comma : &point;
    if (for_point + for_comma == 0 && unclear->beside_hundreds) {
        const int ret = TRND_FAIL_LINE(reader->error, unclear->line, unclear->column,
                                       "\"%s\" may be a fraction or be in the thousands: set "
                                       "`decimal` to point or comma",
                                       unclear->example);
        g_strlcpy(reader->error->field, "decimal", sizeof reader->error->field);
        return ret;
    }
    const bool commas = for_point + for_comma > 0 ? for_comma > for_point : unclear == &comma;
    const usage_t *other = commas ? &point : &comma;
    layout->notation = (trnd_notation_t){
        .point = commas ? ',' : '.',
        .grouped = other->grouping > 0 || other->beside_hundreds,
    };
    if (commas) {
        trnd_report_note(reader->report, "Numbers were read with a decimal comma.");
    }
    return TRND_OK;
}

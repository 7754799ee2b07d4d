#include "server/jobs/json.h"

#include <math.h>
#include <string.h>

enum {
    MOST_ITEMS = 1000
};

json_t *json_from_number(double number)
{
    if (!isfinite(number)) {
        return json_null();
    }
    if (number == floor(number) && fabs(number) <= 0x1p53) {
        return json_integer((json_int_t)number);
    }
    return json_real(number);
}

/* Follows the dots of `*key` down from `object`, making objects on the way, and leaves the last
 * word in `*key`. */
static json_t *descend(json_t *object, const char **key)
{
    for (const char *dot; (dot = strchr(*key, '.')) != NULL; *key = dot + 1) {
        const size_t length = (size_t)(dot - *key);
        if (!json_is_object(json_object_getn(object, *key, length))) {
            json_object_setn_new(object, *key, length, json_object());
        }
        object = json_object_getn(object, *key, length);
    }
    return object;
}

/* A fact's text may have been cut short within a character. */
static json_t *json_from_text(const char *text)
{
    char *valid = g_utf8_make_valid(text, -1);
    json_t *json = json_string(valid);
    g_free(valid);
    return json;
}

static void add_item(json_t *object, const char *key, const char *text)
{
    if (!json_is_array(json_object_get(object, key))) {
        json_object_set_new(object, key, json_array());
    }
    json_t *list = json_object_get(object, key);
    if (json_array_size(list) < MOST_ITEMS) {
        json_array_append_new(list, json_from_text(text));
    }
}

json_t *json_from_report(const trnd_report_t *report)
{
    const trnd_table_t *facts = &report->facts;
    json_t *json = json_object();
    for (size_t row = 0; row < facts->row_count; row++) {
        const char *key = trnd_table_text(facts, row, TRND_REPORT_KEY);
        const char *text = trnd_table_text(facts, row, TRND_REPORT_TEXT);
        const double number = trnd_table_real(facts, row, TRND_REPORT_NUMBER);
        json_t *object = descend(json, &key);
        switch (trnd_table_integer(facts, row, TRND_REPORT_FACT)) {
        case TRND_FACT_NUMBER:
            json_object_set_new(object, key, json_from_number(number));
            break;
        case TRND_FACT_BOOLEAN:
            json_object_set_new(object, key, json_boolean(number != 0));
            break;
        case TRND_FACT_ITEM:
            add_item(object, key, text);
            break;
        default:
            json_object_set_new(object, key, json_from_text(text));
        }
    }
    return json;
}

json_t *json_from_columns(const trnd_column_t *columns, size_t count)
{
    static const char *const type_names[] = {[TRND_TEXT] = "text",
                                             [TRND_REAL] = "real",
                                             [TRND_INTEGER] = "integer",
                                             [TRND_BOOLEAN] = "boolean"};
    json_t *list = json_array();
    for (const trnd_column_t *column = columns; column < columns + count; column++) {
        json_array_append_new(list, json_pack("{ss ss ss}", "name", column->name, "type",
                                              type_names[column->type], "help", column->help));
    }
    return list;
}

json_t *json_from_error(const trnd_error_t *error)
{
    json_t *json = json_pack("{si ss ss}", "code", error->code, "title",
                             trnd_error_title(error->code), "detail", error->message);
    if (error->field[0] != '\0') {
        json_object_set_new(json, "field", json_string(error->field));
    }
    if (error->line > 0) {
        json_object_set_new(json, "line", json_integer((json_int_t)error->line));
    }
    if (error->column > 0) {
        json_object_set_new(json, "column", json_integer((json_int_t)error->column));
    }
    return json;
}

int json_to_error(const json_t *json, trnd_error_t *error)
{
    int code = TRND_ERR_SYSTEM;
    const char *detail = "the cause is unknown";
    const char *field = "";
    json_int_t line = 0;
    json_int_t column = 0;
    json_unpack((json_t *)json, "{s?i s?s s?s s?I s?I}", "code", &code, "detail", &detail, "field",
                &field, "line", &line, "column", &column);
    trnd_error_set(error, code, field, (size_t)line, (size_t)column, "%s", detail);
    return code;
}

#include "server/export/format.h"

#include <csv.h>
#include <math.h>
#include <string.h>

#include "core/base/number.h"
#include "server/jobs/json.h"
#include "server/jobs/params.h"

/* Values */

static void put_value(GString *text, trnd_type_t type, trnd_value_t value, const char *missing)
{
    char number[TRND_NUMBER_SIZE];
    if (type == TRND_BOOLEAN) {
        g_string_append(text, value.boolean ? "true" : "false");
    } else if (type == TRND_INTEGER) {
        g_string_append_len(text, number, (gssize)trnd_integer_format(value.integer, number));
    } else if (isfinite(value.real)) {
        g_string_append_len(text, number, (gssize)trnd_number_format(value.real, number));
    } else {
        g_string_append(text, missing);
    }
}

/* Delimited text */

/* Whether a spreadsheet would run it. A sign such as "+" is too short to be a formula. */
static bool is_formula(const char *text)
{
    if (text[0] == '\0' || strchr("=+-@\t\r", text[0]) == NULL ||
        text[strspn(text, "+-")] == '\0') {
        return false;
    }
    const char *end = text + strlen(text);
    double number;
    return trnd_number_parse(text, end, '.', &number) != end || !isfinite(number);
}

static void put_quoted(GString *text, const char *field)
{
    const size_t start = text->len;
    const size_t size = csv_write(NULL, 0, field, strlen(field));
    g_string_set_size(text, start + size);
    csv_write(text->str + start, size, field, strlen(field));
}

/* Every field is followed by the delimiter, and end_line turns the last into the line's end. */
static void put_text(printer_t *printer, const char *field)
{
    char *guarded = is_formula(field) ? g_strconcat("'", field, NULL) : NULL;
    field = guarded != NULL ? guarded : field;
    size_t plain = 0;
    while ((unsigned char)field[plain] >= ' ' && field[plain] != '"' &&
           field[plain] != printer->format->delimiter) {
        plain++;
    }
    if (field[plain] == '\0') {
        g_string_append_len(printer->text, field, (gssize)plain);
    } else {
        put_quoted(printer->text, field);
    }
    g_string_append_c(printer->text, printer->format->delimiter);
    g_free(guarded);
}

static void put_field(printer_t *printer, trnd_type_t type, trnd_value_t value)
{
    if (type == TRND_TEXT) {
        put_text(printer, value.text);
    } else {
        const bool infinite = type == TRND_REAL && isinf(value.real);
        put_value(printer->text, type, value, !infinite ? "NA" : value.real > 0 ? "Inf" : "-Inf");
        g_string_append_c(printer->text, printer->format->delimiter);
    }
}

static void end_line(printer_t *printer)
{
    printer->text->str[printer->text->len - 1] = '\n';
}

static void delimited_head(printer_t *printer)
{
    for (size_t column = 0; column < printer->shape->column_count; column++) {
        put_text(printer, printer->shape->columns[column].name);
    }
    end_line(printer);
}

static void delimited_row(printer_t *printer, const trnd_value_t *row)
{
    for (size_t column = 0; column < printer->shape->column_count; column++) {
        put_field(printer, printer->shape->columns[column].type, row[column]);
    }
    end_line(printer);
}

/* JSON, written a row at a time: a tree of a million rows would take a gigabyte. */

static int append_bytes(const char *bytes, size_t size, void *text)
{
    g_string_append_len(text, bytes, (gssize)size);
    return 0;
}

static void put_json(GString *text, json_t *taken)
{
    json_dump_callback(taken, append_bytes, text, JSON_ENCODE_ANY | JSON_COMPACT);
    json_decref(taken);
}

static void put_json_text(GString *text, const char *string)
{
    size_t plain = 0;
    while ((unsigned char)string[plain] >= ' ' && string[plain] != '"' && string[plain] != '\\') {
        plain++;
    }
    if (string[plain] != '\0') {
        put_json(text, json_string(string));
        return;
    }
    g_string_append_c(text, '"');
    g_string_append_len(text, string, (gssize)plain);
    g_string_append_c(text, '"');
}

static void json_head(printer_t *printer)
{
    g_string_append_printf(printer->text,
                           "{\"total\":%zu,\"offset\":%zu,\"columns\":", printer->total,
                           printer->offset);
    put_json(printer->text,
             json_from_columns(printer->shape->columns, printer->shape->column_count));
    g_string_append(printer->text, ",\"rows\":[");
}

static void json_row(printer_t *printer, const trnd_value_t *row)
{
    GString *text = printer->text;
    g_string_append(text, printer->printed > 0 ? ",\n" : "\n");
    for (size_t i = 0; i < printer->shape->column_count; i++) {
        const trnd_column_t *column = &printer->shape->columns[i];
        g_string_append_c(text, i == 0 ? '{' : ',');
        put_json_text(text, column->name);
        g_string_append_c(text, ':');
        if (column->type == TRND_TEXT) {
            put_json_text(text, row[i].text);
        } else {
            put_value(text, column->type, row[i], "null");
        }
    }
    g_string_append_c(text, '}');
}

/* Links, for other tools */

static const char *sign_of(const printer_t *printer, const trnd_value_t *row)
{
    return printer->link.sign != TRND_NONE ? row[printer->link.sign].text : "?";
}

static const char *interaction_of(const printer_t *printer, const trnd_value_t *row)
{
    const char *sign = sign_of(printer, row);
    return g_str_equal(sign, "+")   ? "activates"
           : g_str_equal(sign, "-") ? "represses"
                                    : "regulates";
}

/* Gephi wants weights above zero and BEELINE ranks by their absolute value, so where a table has
 * lower scores, all are raised alike. */
static trnd_value_t weight_of(const printer_t *printer, const trnd_value_t *row)
{
    static const double LEAST_WEIGHT = 0.001;
    const double score = printer->link.score != TRND_NONE ? row[printer->link.score].real : 1;
    const double raised =
        printer->least_score > 0 ? score : score - printer->least_score + LEAST_WEIGHT;
    return (trnd_value_t){.real = isnan(raised) ? 0 : raised};
}

static void put_pair(printer_t *printer, const trnd_value_t *row)
{
    put_text(printer, row[printer->link.regulator].text);
    put_text(printer, row[printer->link.target].text);
}

static void weighted_row(printer_t *printer, const trnd_value_t *row)
{
    put_pair(printer, row);
    put_field(printer, TRND_REAL, weight_of(printer, row));
    end_line(printer);
}

static void gephi_row(printer_t *printer, const trnd_value_t *row)
{
    put_pair(printer, row);
    put_text(printer, "Directed");
    put_field(printer, TRND_REAL, weight_of(printer, row));
    put_text(printer, sign_of(printer, row));
    end_line(printer);
}

/* Python's decoupler reads `weight` and R's reads `mor`. Neither has a link without a sign. */
static void decoupler_row(printer_t *printer, const trnd_value_t *row)
{
    put_pair(printer, row);
    g_string_append(printer->text, g_str_equal(sign_of(printer, row), "-") ? "-1,-1\n" : "1,1\n");
}

/* SIF has no quoting. */
static void put_sif_name(GString *text, const char *name, char after)
{
    const size_t start = text->len;
    g_string_append(text, name);
    g_strdelimit(text->str + start, "\t\r\n", ' ');
    g_string_append_c(text, after);
}

static void sif_row(printer_t *printer, const trnd_value_t *row)
{
    put_sif_name(printer->text, row[printer->link.regulator].text, '\t');
    put_sif_name(printer->text, interaction_of(printer, row), '\t');
    put_sif_name(printer->text, row[printer->link.target].text, '\n');
}

static void put_markup(GString *text, const char *before, const char *content, const char *after)
{
    char *escaped = g_markup_escape_text(content, -1);
    g_string_append(text, before);
    g_string_append(text, escaped);
    g_string_append(text, after);
    g_free(escaped);
}

static void declare_node(printer_t *printer, const char *id, const char *label)
{
    const uint32_t known = printer->nodes.count;
    if (trnd_names_add(&printer->nodes, id) == known) {
        put_markup(printer->text, "<node id=\"", id, "\">");
        put_markup(printer->text, "<data key=\"label\">", label[0] != '\0' ? label : id,
                   "</data></node>\n");
    }
}

static void put_datum(printer_t *printer, const trnd_value_t *row, uint32_t index)
{
    if (index != TRND_NONE) {
        const trnd_column_t *column = &printer->shape->columns[index];
        g_string_append_printf(printer->text, "<data key=\"%s\">", column->name);
        put_value(printer->text, column->type, row[index], "NaN");
        g_string_append(printer->text, "</data>");
    }
}

static void graphml_row(printer_t *printer, const trnd_value_t *row)
{
    const link_columns_t *link = &printer->link;
    declare_node(printer, row[link->regulator].text, "");
    declare_node(printer, row[link->target].text,
                 link->target_name != TRND_NONE ? row[link->target_name].text : "");
    put_markup(printer->text, "<edge source=\"", row[link->regulator].text, "\"");
    put_markup(printer->text, " target=\"", row[link->target].text, "\">");
    put_markup(printer->text, "<data key=\"interaction\">", interaction_of(printer, row),
               "</data>");
    put_markup(printer->text, "<data key=\"sign\">", sign_of(printer, row), "</data>");
    put_datum(printer, row, link->score);
    put_datum(printer, row, link->known);
    g_string_append(printer->text, "</edge>\n");
}

static const char GRAPHML_HEADER[] =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
    "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n"
    "<key id=\"label\" for=\"node\" attr.name=\"label\" attr.type=\"string\"/>\n"
    "<key id=\"interaction\" for=\"edge\" attr.name=\"interaction\" attr.type=\"string\"/>\n"
    "<key id=\"sign\" for=\"edge\" attr.name=\"sign\" attr.type=\"string\"/>\n"
    "<key id=\"score\" for=\"edge\" attr.name=\"score\" attr.type=\"double\"/>\n"
    "<key id=\"known\" for=\"edge\" attr.name=\"known\" attr.type=\"boolean\"/>\n"
    "<graph id=\"trnd\" edgedefault=\"directed\">\n";

/* The formats */

static const char TSV[] = "text/tab-separated-values; charset=utf-8";
static const char CSV[] = "text/csv; charset=utf-8";

const char *const format_names[] = {
    "tsv", "csv", "json", "sif", "graphml", "gephi", "decoupler", "pyscenic", "beeline", NULL,
};

/* In the order of their names. */
static const format_t formats[G_N_ELEMENTS(format_names) - 1] = {
    {TSV, "tsv", .delimiter = '\t', .head = delimited_head, .row = delimited_row},
    {CSV, "csv", .delimiter = ',', .head = delimited_head, .row = delimited_row},
    {"application/json", "json", .head = json_head, .row = json_row, .tail = "]}\n"},
    {"text/plain; charset=utf-8", "sif", FORMAT_NEEDS_LINKS, .row = sif_row},
    {"application/graphml+xml", "graphml", FORMAT_NEEDS_LINKS, .header = GRAPHML_HEADER,
     .row = graphml_row, .tail = "</graph>\n</graphml>\n", .remembers = true},
    {CSV, "gephi.csv", FORMAT_NEEDS_LINKS, ',', .header = "Source,Target,Type,Weight,sign\n",
     .row = gephi_row},
    {CSV, "decoupler.csv", FORMAT_NEEDS_LINKS, ',', .header = "source,target,weight,mor\n",
     .row = decoupler_row},
    {TSV, "pyscenic.tsv", FORMAT_NEEDS_SCORES, '\t', .header = "TF\ttarget\timportance\n",
     .row = weighted_row},
    /* BEELINE's rankedEdges.csv has tabs, despite its name. */
    {TSV, "beeline.csv", FORMAT_NEEDS_SCORES, '\t', .header = "Gene1\tGene2\tEdgeWeight\n",
     .row = weighted_row},
};

static uint32_t find_typed(const trnd_table_t *shape, const char *name, trnd_type_t type)
{
    const uint32_t column = trnd_table_find_column(shape, name);
    return column != TRND_NONE && shape->columns[column].type == type ? column : TRND_NONE;
}

static link_columns_t find_link_columns(const trnd_table_t *shape)
{
    return (link_columns_t){
        .regulator = find_typed(shape, "regulator", TRND_TEXT),
        .target = find_typed(shape, "target", TRND_TEXT),
        .score = find_typed(shape, "score", TRND_REAL),
        .sign = find_typed(shape, "sign", TRND_TEXT),
        .known = find_typed(shape, "known", TRND_BOOLEAN),
        .target_name = find_typed(shape, "target_name", TRND_TEXT),
    };
}

const format_t *format_find(const char *name, const trnd_table_t *shape)
{
    const link_columns_t link = find_link_columns(shape);
    format_needs_t has = FORMAT_NEEDS_NOTHING;
    if (link.regulator != TRND_NONE && link.target != TRND_NONE) {
        has = link.score != TRND_NONE ? FORMAT_NEEDS_SCORES : FORMAT_NEEDS_LINKS;
    }
    const uint32_t index = choice_index(format_names, name);
    return index != TRND_NONE && formats[index].needs <= has ? &formats[index] : NULL;
}

int printer_init(printer_t *printer, const char *format, const trnd_table_t *shape,
                 trnd_error_t *error)
{
    *printer = (printer_t){
        .format = format_find(format, shape),
        .shape = shape,
        .link = find_link_columns(shape),
        .text = g_string_new(NULL),
        .least_score = 1,
    };
    if (printer->format == NULL) {
        return TRND_FAIL_FIELD(error, "format",
                               "this table does not come as %s, which is for scored links; "
                               "ask for tsv, csv or json",
                               format);
    }
    return TRND_OK;
}

void printer_head(printer_t *printer)
{
    if (printer->format->head != NULL) {
        printer->format->head(printer);
    } else if (printer->format->header != NULL) {
        g_string_append(printer->text, printer->format->header);
    }
}

void printer_row(printer_t *printer, const trnd_value_t *row)
{
    printer->format->row(printer, row);
    printer->printed++;
}

void printer_tail(printer_t *printer)
{
    if (printer->format->tail != NULL) {
        g_string_append(printer->text, printer->format->tail);
    }
}

void printer_free(printer_t *printer)
{
    if (printer->text != NULL) {
        g_string_free(printer->text, TRUE);
    }
    trnd_names_free(&printer->nodes);
}

#include "core/read/text/header.h"

#include <string.h>

enum {
    MOST_TITLE_ROWS = 20,
    QUOTED_FIELDS = 6,
};

/* Returns how many roles found a column, or 0 if one that is required did not. */
static size_t assign_roles(trnd_header_t *header, const trnd_roles_t *roles)
{
    bool taken[TRND_MOST_NAMES] = {0};
    bool complete = true;
    size_t found = 0;
    for (size_t role = 0; role < roles->count; role++) {
        uint32_t best = TRND_NONE;
        header->columns[role] = TRND_NONE;
        for (uint32_t column = 0; column < header->name_count; column++) {
            const uint32_t rank = trnd_field_rank(header->names[column], roles->words[role]);
            /* Only the corner is ever left unnamed. */
            if (rank < best && !taken[column] &&
                (column == 0 || !trnd_field_is(header->names[column], "_"))) {
                best = rank;
                header->columns[role] = column;
            }
        }
        if (best != TRND_NONE) {
            taken[header->columns[role]] = true;
            found++;
        }
        complete = complete && (best != TRND_NONE || role >= roles->required);
    }
    return complete ? found : 0;
}

static void add_name(trnd_header_t *header, const char *name)
{
    if (header->name_count < TRND_MOST_NAMES) {
        header->names[header->name_count++] = name;
    }
}

/* R writes no name above its row names, so that the header is one field short. */
static bool lacks_corner(const trnd_header_t *header, const trnd_roles_t *roles)
{
    if (trnd_record_extent(&header->row) + 1 != header->records->filled_width ||
        *header->row.fields[0] == '\0' || !trnd_header_unique(header, 0)) {
        return false;
    }
    return trnd_header_mostly(header, 0, trnd_field_is_index) ||
           (roles->required == 1 && !trnd_field_is(header->row.fields[0], roles->words[0]));
}

static size_t try_row(trnd_header_t *header, const trnd_record_t *row, size_t first_data,
                      const trnd_roles_t *roles)
{
    *header = (trnd_header_t){.records = header->records, .row = *row, .first_data = first_data};
    if (row->count > 0 && lacks_corner(header, roles)) {
        add_name(header, "");
    }
    for (size_t column = 0; column < trnd_record_extent(row); column++) {
        add_name(header, row->fields[column]);
    }
    return assign_roles(header, roles);
}

static bool is_plus(const char *field)
{
    return strcmp(field, "+") == 0;
}

/* A legend is comments of the form "# (1) What the first column holds". */
static size_t try_legend(trnd_header_t *header, const trnd_roles_t *roles)
{
    const GPtrArray *preamble = header->records->preamble;
    *header = (trnd_header_t){.records = header->records, .from_legend = true};
    for (size_t i = 0; i < preamble->len; i++) {
        const char *entry = preamble->pdata[i];
        entry += strspn(entry, "#\t ,;\"");
        if (*entry == '(' && g_ascii_strtoull(entry + 1, NULL, 10) == header->name_count + 1) {
            add_name(header, entry + 1);
        }
    }
    /* The legend of RegulonDB 6.7's sigma factors skips the column of signs before its last. */
    const size_t count = header->name_count;
    if (count > 0 && count + 1 == header->records->filled_width &&
        trnd_header_mostly(header, count - 1, is_plus)) {
        add_name(header, header->names[count - 1]);
        header->names[count - 1] = "sign";
    }
    return assign_roles(header, roles);
}

static bool is_title(const trnd_records_t *records, const trnd_record_t *record)
{
    const size_t filled = trnd_record_filled(record);
    return records->filled_width > 1 && filled == 1 && *record->fields[0] != '\0' &&
           (records->filled_width > 2 || record->count == 2 || strchr(record->fields[0], ' '));
}

/* The row of the head in which most roles have a name, or TRND_NONE. Below a row that is as full,
 * one known word is more likely data than a header. */
static uint32_t best_row(trnd_header_t *header, const trnd_roles_t *roles)
{
    const trnd_records_t *records = header->records;
    uint32_t best = TRND_NONE;
    size_t most = 0;
    size_t fullest = 0;
    for (uint32_t i = 0; i < MIN(records->head_count, MOST_TITLE_ROWS); i++) {
        const trnd_record_t *row = &records->head[i];
        const size_t filled = trnd_record_filled(row);
        const bool skipped = is_title(records, row) ||
                             trnd_field_is_number(row->fields[trnd_record_extent(row) - 1]);
        const size_t found = skipped ? 0 : try_row(header, row, i + 1, roles);
        if (found > most && (found > 1 || (filled > fullest && best == TRND_NONE))) {
            best = i;
            most = found;
        }
        fullest = is_title(records, row) ? fullest : MAX(fullest, filled);
    }
    return best;
}

bool trnd_header_find(trnd_header_t *header, trnd_records_t *records, const trnd_roles_t *roles)
{
    header->records = records;
    const uint32_t row = best_row(header, roles);
    if (row != TRND_NONE) {
        return try_row(header, &records->head[row], row + 1, roles) > 0;
    }
    const bool full_remark = trnd_record_filled(&records->remark) >= records->filled_width;
    if (try_legend(header, roles) > 0 ||
        (full_remark && try_row(header, &records->remark, 0, roles) > 0)) {
        return true;
    }
    size_t first = 0;
    while (first + 1 < records->head_count && is_title(records, &records->head[first])) {
        first++;
    }
    try_row(header, &(trnd_record_t){0}, first, roles);
    return false;
}

void trnd_header_assume(trnd_header_t *header, const trnd_roles_t *roles)
{
    try_row(header, &header->records->head[header->first_data], header->first_data + 1, roles);
}

void trnd_header_start(const trnd_header_t *header, trnd_report_t *report)
{
    trnd_records_t *records = header->records;
    trnd_records_seek(records, header->first_data < records->head_count
                                   ? records->head[header->first_data].line
                                   : SIZE_MAX);
    const bool regulondb =
        header->from_legend ||
        g_str_has_prefix(header->row.count > 0 ? header->row.fields[0] : "", "1)");
    trnd_report_text(report, "format", regulondb ? "RegulonDB" : trnd_records_format(records));
}

bool trnd_header_next(const trnd_header_t *header)
{
    trnd_records_t *records = header->records;
    const trnd_record_t *record = &records->record;
    while (trnd_records_next(records)) {
        const size_t extent = trnd_record_extent(record);
        if (header->row.count > 0 && extent > MAX(header->name_count, records->width) &&
            header->name_count < TRND_MOST_NAMES) {
            (void)TRND_FAIL_LINE(&records->text->failure, record->line, extent,
                                 "\"%.60s\" stands past the last column: put a field that holds "
                                 "the delimiter into quotes",
                                 record->fields[extent - 1]);
            return false;
        }
        /* Files that were joined end to end repeat their header. */
        if (!trnd_record_equal(record, &header->row)) {
            return true;
        }
    }
    return false;
}

bool trnd_header_mostly(const trnd_header_t *header, size_t column, bool (*test)(const char *))
{
    const trnd_records_t *records = header->records;
    size_t passed = 0;
    for (size_t i = header->first_data; i < records->head_count; i++) {
        passed += test(trnd_record_field(&records->head[i], column));
    }
    return 2 * passed > records->head_count - header->first_data;
}

bool trnd_header_unique(const trnd_header_t *header, size_t column)
{
    const trnd_records_t *records = header->records;
    trnd_names_t seen = {0};
    for (size_t i = header->first_data; i < records->head_count; i++) {
        trnd_names_add(&seen, trnd_record_field(&records->head[i], column));
    }
    const bool unique = seen.count == records->head_count - header->first_data;
    trnd_names_free(&seen);
    return unique;
}

int trnd_header_fail(const trnd_header_t *header, const char *needed, trnd_error_t *error)
{
    const trnd_record_t *row =
        header->row.count > 0 ? &header->row : &header->records->head[header->first_data];
    g_autoptr(GString) start = g_string_new(NULL);
    for (size_t column = 0; column < MIN(row->count, QUOTED_FIELDS); column++) {
        g_string_append_printf(start, "%s\"%.40s\"", column > 0 ? ", " : "", row->fields[column]);
    }
    return TRND_FAIL_LINE(error, row->line, 0,
                          "the table starts with %s: it needs a header row that names %s",
                          start->str, needed);
}

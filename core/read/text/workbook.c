#include "core/read/text/workbook.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* xlsx2csv puts a line "MARK NUMBER - NAME" before each sheet. XML cannot hold this character. */
#define SHEET_MARK "\f"
#define NAME_MARK " - "
#define WORKBOOK_PART "xl/workbook"

/* The places of fields in a zip archive's directory (PKWARE's APPNOTE, 4.3.12 and 4.3.16). */
enum {
    END_SIZE = 22,
    END_DIRECTORY = 16,
    ENTRY_SIZE = 46,
    ENTRY_UNPACKED = 24,
    ENTRY_NAME_LENGTH = 28,
    ENTRY_EXTRA_LENGTH = 30,
    ENTRY_COMMENT_LENGTH = 32,
};

static size_t little_endian(const unsigned char *bytes, size_t count)
{
    size_t number = 0;
    while (count > 0) {
        number = number << 8 | bytes[--count];
    }
    return number;
}

/* The sum of the sizes in the directory, past which Python does not unpack. */
static uint64_t unpacked_size(const unsigned char *zip, size_t size)
{
    size_t end = size - END_SIZE;
    while (end > 0 && memcmp(zip + end, "PK\5\6", 4) != 0) {
        end--;
    }
    uint64_t total = 0;
    for (size_t at = little_endian(zip + end + END_DIRECTORY, 4); at + ENTRY_SIZE <= end;) {
        total += little_endian(zip + at + ENTRY_UNPACKED, 4);
        at += ENTRY_SIZE + little_endian(zip + at + ENTRY_NAME_LENGTH, 2) +
              little_endian(zip + at + ENTRY_EXTRA_LENGTH, 2) +
              little_endian(zip + at + ENTRY_COMMENT_LENGTH, 2);
    }
    return total;
}

static int fail_unreadable(trnd_error_t *error)
{
    return TRND_FAIL(error, TRND_ERR_INPUT,
                     "this is a zip archive but no readable xlsx workbook: unpack it, or save the "
                     "sheet as xlsx or CSV");
}

/* Copies the archive, which may have been gzipped, to where the child can open it. */
static int copy_archive(trnd_text_t *text, FILE *archive, trnd_error_t *error)
{
    char block[BUFSIZ];
    size_t size = 0;
    for (size_t count; (count = trnd_text_bytes(text, block, sizeof block)) > 0;) {
        size += fwrite(block, 1, count, archive);
    }
    if (fflush(archive) != 0 || ferror(archive)) {
        return TRND_FAIL_ERRNO(error, "cannot copy the workbook");
    }
    if (size < END_SIZE || text->failure.code != TRND_OK) {
        return fail_unreadable(error);
    }
    void *zip = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fileno(archive), 0);
    if (zip == MAP_FAILED) {
        return TRND_FAIL_MEMORY(error);
    }
    const uint64_t unpacked = unpacked_size(zip, size);
    const bool is_workbook = memmem(zip, size, WORKBOOK_PART, strlen(WORKBOOK_PART)) != NULL;
    munmap(zip, size);
    if (!is_workbook) {
        return fail_unreadable(error);
    }
    return unpacked > text->byte_limit ? trnd_text_too_large(text->byte_limit, error) : TRND_OK;
}

typedef struct {
    const char *wanted; /* or NULL */
    GPtrArray *names;   /* of the sheets that are not empty */
    char *chosen;
    FILE *lines; /* of the chosen sheet */
} sheets_t;

static int keep_sheet(FILE *output, uint64_t byte_limit, sheets_t *sheets, trnd_error_t *error)
{
    char *line = NULL;
    char *unlisted = NULL; /* the current sheet's name, until it shows a cell */
    size_t capacity = 0;
    uint64_t total = 0;
    bool keep = false;
    for (ssize_t length; total <= byte_limit && (length = getline(&line, &capacity, output)) > 0;) {
        total += (uint64_t)length;
        if (g_str_has_prefix(line, SHEET_MARK) && strstr(line, NAME_MARK) != NULL) {
            g_free(unlisted);
            unlisted = g_strstrip(g_strdup(strstr(line, NAME_MARK) + strlen(NAME_MARK)));
            keep = sheets->chosen == NULL &&
                   (sheets->wanted == NULL || g_ascii_strcasecmp(sheets->wanted, unlisted) == 0);
            continue;
        }
        if (unlisted != NULL && line[strspn(line, "\t\n\"")] != '\0') {
            sheets->chosen = keep ? unlisted : sheets->chosen;
            g_ptr_array_add(sheets->names, g_steal_pointer(&unlisted));
        }
        if (keep) {
            fputs(line, sheets->lines);
        }
    }
    g_free(unlisted);
    free(line);
    if (fflush(sheets->lines) != 0 || ferror(sheets->lines)) {
        return TRND_FAIL_ERRNO(error, "cannot keep the sheet");
    }
    return total > byte_limit ? trnd_text_too_large(byte_limit, error) : TRND_OK;
}

static int convert(FILE *archive, uint64_t byte_limit, sheets_t *sheets, trnd_error_t *error)
{
    /* Ignoring the formats gives each number in full, not as its cell shows it. */
    static const char *const command[] = {
        "xlsx2csv",         "/dev/stdin", "--all",      "--exclude_hidden_sheets",
        "--no-line-breaks", "-p",         "\\f",        "--delimiter=tab",
        "--ignore-formats", "float",      "percentage", NULL,
    };
    char **environment = g_environ_setenv(g_get_environ(), "PYTHONIOENCODING", "utf-8", TRUE);
    GPid child;
    int descriptor;
    const bool started = g_spawn_async_with_pipes_and_fds(
        NULL, command, (const char *const *)environment,
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
        fileno(archive), -1, -1, NULL, NULL, 0, &child, NULL, &descriptor, NULL, NULL);
    g_strfreev(environment);
    if (!started) {
        return TRND_FAIL(error, TRND_ERR_INPUT,
                         "workbooks need the program xlsx2csv, which did not start: install it, "
                         "or save the sheet as CSV");
    }
    FILE *output = fdopen(descriptor, "r");
    int ret =
        output != NULL ? keep_sheet(output, byte_limit, sheets, error) : TRND_FAIL_MEMORY(error);
    if (ret != TRND_OK) {
        kill(child, SIGKILL);
    }
    output != NULL ? fclose(output) : close(descriptor);
    int status = 0;
    waitpid(child, &status, 0);
    return ret == TRND_OK && status != 0 ? fail_unreadable(error) : ret;
}

static int check_choice(const sheets_t *sheets, trnd_error_t *error)
{
    if (sheets->names->len == 0) {
        return TRND_FAIL(error, TRND_ERR_INPUT, "the workbook is empty");
    }
    if (sheets->chosen != NULL && (sheets->wanted != NULL || sheets->names->len == 1)) {
        return TRND_OK;
    }
    g_autofree char *names = g_strjoinv("\", \"", (char **)sheets->names->pdata);
    if (sheets->wanted != NULL) {
        return TRND_FAIL_FIELD(error, "sheet", "the workbook has no sheet \"%s\", only \"%s\"",
                               sheets->wanted, names);
    }
    return TRND_FAIL_FIELD(error, "sheet",
                           "the workbook has several sheets: set `sheet` to one of \"%s\"", names);
}

int trnd_workbook_open(trnd_text_t *text, const char *sheet, trnd_report_t *report,
                       trnd_error_t *error)
{
    const uint64_t byte_limit = text->byte_limit;
    FILE *archive = tmpfile();
    sheets_t sheets = {
        .wanted = sheet,
        .names = g_ptr_array_new_null_terminated(0, g_free, TRUE),
        .lines = tmpfile(),
    };
    int ret = archive != NULL && sheets.lines != NULL
                  ? copy_archive(text, archive, error)
                  : TRND_FAIL_ERRNO(error, "cannot make a temporary file");
    if (ret == TRND_OK) {
        ret = convert(archive, byte_limit, &sheets, error);
    }
    if (ret == TRND_OK) {
        ret = check_choice(&sheets, error);
    }
    if (ret == TRND_OK) {
        trnd_report_text(report, "sheet", sheets.chosen);
        rewind(sheets.lines);
        trnd_text_close(text);
        ret = trnd_text_open(text, fcntl(fileno(sheets.lines), F_DUPFD_CLOEXEC, 0), byte_limit,
                             error);
    }
    g_clear_pointer(&archive, fclose);
    g_clear_pointer(&sheets.lines, fclose);
    g_ptr_array_unref(sheets.names);
    return ret;
}

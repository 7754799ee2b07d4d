/* A line with no quotation mark only needs cutting at its delimiters. Any other goes through libcsv
 * first, whose fields are laid end to end and then cut in the same way. */
#include "core/read/text/splitter.h"

#include <string.h>

#include "core/base/cpu.h"
#include "core/base/word.h"

enum {
    PARSER_STEP = 4096,
};

void trnd_splitter_init(trnd_splitter_t *splitter)
{
    *splitter = (trnd_splitter_t){0};
    csv_init(&splitter->parser, CSV_APPEND_NULL);
    csv_set_blk_size(&splitter->parser, PARSER_STEP);
}

static void reserve(trnd_splitter_t *splitter, size_t length)
{
    if (length + TRND_WORD > splitter->capacity) {
        splitter->capacity = 2 * (length + TRND_WORD);
        splitter->texts = g_realloc(splitter->texts, splitter->capacity);
        splitter->record.fields = g_renew(const char *, splitter->record.fields,
                                          MIN(splitter->capacity, TRND_MOST_FIELDS));
    }
}

/* Copies `length` bytes a word at a time, and makes a field of what stands before each `mark` and
 * of the rest. Unless the mark is NUL, it gives up at a quotation mark. */
TRND_INLINE bool cut(trnd_splitter_t *splitter, const char *text, size_t length, char mark)
{
    char *texts = splitter->texts;
    const char **fields = splitter->record.fields;
    size_t count = 0;
    size_t start = 0;
    for (size_t at = 0; at <= length; at += TRND_WORD) {
        const uint64_t word = trnd_word_load(text + at);
        memmove(texts + at, text + at, TRND_WORD);
        const uint64_t last = length - at < TRND_WORD ? 0x80ULL << CHAR_BIT * (length - at) : 0;
        if (mark != '\0' && (trnd_word_match(word, '"') & (last - 1)) != 0) {
            return false;
        }
        for (uint64_t ends = (trnd_word_match(word, (uint8_t)mark) & (last - 1)) | last;
             ends != 0 && count < TRND_MOST_FIELDS; ends &= ends - 1) {
            const size_t end = at + trnd_word_first(ends);
            fields[count] = trnd_field_end(texts + start, texts + end);
            /* Spaces line columns up, so a run of them is one delimiter. */
            count += mark != ' ' || *fields[count] != '\0';
            start = end + 1;
        }
    }
    splitter->record.count = count;
    return true;
}

static void end_field(void *field, size_t length, void *shared)
{
    trnd_splitter_t *splitter = shared;
    if (length > 0 || splitter->delimiter != ' ') {
        reserve(splitter, splitter->length + length + 1);
        memcpy(splitter->texts + splitter->length, field, length + 1);
        splitter->length += length + 1;
    }
}

static void end_record(int terminator, void *shared)
{
    (void)terminator;
    ((trnd_splitter_t *)shared)->ended = true;
}

static void feed(trnd_splitter_t *splitter, const char *line, size_t length)
{
    struct csv_parser *parser = &splitter->parser;
    splitter->failed |=
        csv_parse(parser, line, length, end_field, end_record, splitter) != length ||
        csv_parse(parser, "\n", 1, end_field, end_record, splitter) != 1;
}

static void start_quoted(trnd_splitter_t *splitter, char delimiter)
{
    csv_fini(&splitter->parser, NULL, NULL, NULL);
    csv_set_delim(&splitter->parser, (unsigned char)delimiter);
    splitter->delimiter = delimiter;
    splitter->length = 0;
    splitter->ended = false;
}

static bool end_quoted(trnd_splitter_t *splitter)
{
    splitter->record.count = 0;
    if (splitter->length > 0) {
        cut(splitter, splitter->texts, splitter->length - 1, '\0');
    }
    return splitter->ended;
}

bool trnd_splitter_split(trnd_splitter_t *splitter, const char *line, size_t length, char delimiter)
{
    reserve(splitter, length);
    if (cut(splitter, line, length, delimiter)) {
        return true;
    }
    start_quoted(splitter, delimiter);
    feed(splitter, line, length);
    return end_quoted(splitter);
}

bool trnd_splitter_split_lines(trnd_splitter_t *splitter, trnd_text_t *text, char delimiter,
                               size_t most_lines)
{
    start_quoted(splitter, delimiter);
    do {
        feed(splitter, text->line, text->length);
    } while (!splitter->ended && most_lines-- > 0 && trnd_text_next(text));
    return end_quoted(splitter);
}

void trnd_splitter_free(trnd_splitter_t *splitter)
{
    csv_free(&splitter->parser);
    g_free(splitter->texts);
    g_free(splitter->record.fields);
}

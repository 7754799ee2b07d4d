#include "core/read/text/text.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BLOCK = 64 << 10,
    LONGEST_LINE = 16 << 20, /* the most genes, with 160 bytes for each */
};

int trnd_text_too_large(uint64_t byte_limit, trnd_error_t *error)
{
    return TRND_FAIL(error, TRND_ERR_LIMIT,
                     "the file is past the limit of %" PRIu64
                     " bytes after decompression (max_file_mb)",
                     byte_limit);
}

size_t trnd_text_bytes(trnd_text_t *text, char *bytes, size_t size)
{
    if (text->failure.code != TRND_OK) {
        return 0;
    }
    const int count = gzread(text->file, bytes, (unsigned)size);
    int code;
    gzerror(text->file, &code); /* a file that is cut short shows only here */
    if (code == Z_ERRNO) {
        trnd_error_set_errno(&text->failure, "cannot read the file");
    } else if (code != Z_OK) {
        (void)TRND_FAIL(&text->failure, TRND_ERR_INPUT,
                        "the gzip data is %s: download or compress the file again",
                        code == Z_BUF_ERROR ? "cut short" : "damaged");
    } else if ((uint64_t)gztell(text->file) > text->byte_limit) {
        text->failure.code = trnd_text_too_large(text->byte_limit, &text->failure);
    }
    return text->failure.code == TRND_OK ? (size_t)count : 0;
}

/* Refuses a large file before any of it is parsed. A gzip file ends with its size, but so might
 * any four bytes of a damaged one: that claim is only the cue to count. */
static int check_size(trnd_text_t *text, int descriptor, off_t size, trnd_error_t *error)
{
    if (gzdirect(text->file)) {
        return (uint64_t)size > text->byte_limit ? trnd_text_too_large(text->byte_limit, error)
                                                 : TRND_OK;
    }
    uint32_t claim;
    if (pread(descriptor, &claim, sizeof claim, size - (off_t)sizeof claim) == sizeof claim &&
        GUINT32_FROM_LE(claim) > text->byte_limit) {
        char block[BLOCK];
        while (trnd_text_bytes(text, block, sizeof block) > 0) {
        }
        trnd_text_rewind(text);
    }
    return TRND_OK;
}

int trnd_text_open(trnd_text_t *text, int descriptor, uint64_t byte_limit, trnd_error_t *error)
{
    *text = (trnd_text_t){.byte_limit = byte_limit, .longest_line = LONGEST_LINE};
    text->file = gzdopen(descriptor, "rb");
    if (text->file == NULL) {
        close(descriptor);
        return TRND_FAIL_MEMORY(error);
    }
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        return TRND_FAIL(error, TRND_ERR_INPUT, "this is a folder, pipe or device, not a file");
    }
    return check_size(text, descriptor, status.st_size, error);
}

/* Turns CR LF and a lone CR into LF, in place, and returns the new length. */
static size_t unify_line_ends(char *block, size_t length, bool *after_return)
{
    const char *from = block;
    const char *end = block + length;
    char *into = block;
    while (from < end) {
        from += *after_return && *from == '\n';
        const char *stop = memchr(from, '\r', (size_t)(end - from));
        *after_return = stop != NULL;
        const size_t span = (size_t)((*after_return ? stop : end) - from);
        if (into != from) {
            memmove(into, from, span);
        }
        into += span;
        from += span;
        if (*after_return) {
            *into++ = '\n';
            from++;
        }
    }
    return (size_t)(into - block);
}

static char *text_at(const trnd_text_t *text, size_t offset)
{
    return (char *)text->buffer.data + offset;
}

/* Moves the unfinished line to the front, with room after it for one more block. */
static int make_room(trnd_text_t *text, trnd_error_t *error)
{
    if (text->next > 0) {
        text->end -= text->next;
        memmove(text->buffer.data, text_at(text, text->next), text->end);
        text->next = 0;
    }
    if (text->end > text->longest_line) {
        return TRND_FAIL(error, TRND_ERR_LIMIT, "line %zu is past the limit of %zu bytes a line",
                         text->line_number + 1, text->longest_line);
    }
    return trnd_buffer_reserve(&text->buffer,
                               text->end + TRND_DECODED_SIZE(BLOCK) + TRND_LINE_PADDING, 1, error);
}

static bool add_block(trnd_text_t *text)
{
    if (text->failure.code != TRND_OK || make_room(text, &text->failure) != TRND_OK) {
        return false;
    }
    char *block = text_at(text, text->end);
    size_t length = trnd_text_bytes(text, block, BLOCK);
    if (length == 0 ||
        trnd_decoder_run(&text->decoder, block, &length, &text->failure) != TRND_OK) {
        return false;
    }
    text->end += unify_line_ends(block, length, &text->after_return);
    return true;
}

bool trnd_text_next(trnd_text_t *text)
{
    static const char byte_order_mark[] = "\uFEFF";
    size_t length = 0;
    bool ended = false;
    while (!ended && (text->next + length < text->end || add_block(text))) {
        char *start = text_at(text, text->next);
        const char *stop = memchr(start + length, '\n', text->end - text->next - length);
        ended = stop != NULL;
        length = ended ? (size_t)(stop - start) : text->end - text->next;
    }
    if (text->failure.code != TRND_OK || (!ended && length == 0)) {
        return false;
    }
    char *line = text_at(text, text->next);
    line[length] = '\0';
    text->next += length + ended;
    /* On any line, because files get joined end to end. */
    const size_t mark = strlen(byte_order_mark);
    text->line = strncmp(line, byte_order_mark, mark) == 0 ? line + mark : line;
    text->length = length - (size_t)(text->line - line);
    text->line_number++;
    return true;
}

const char *trnd_line_skip(trnd_line_t line, char delimiter, size_t count)
{
    const char *rest = line.text;
    for (size_t i = 0; i < count && rest != NULL; i++) {
        rest = strchr(rest, delimiter);
        rest = rest != NULL ? rest + 1 : NULL;
    }
    return rest;
}

void trnd_text_rewind(trnd_text_t *text)
{
    gzrewind(text->file);
    trnd_decoder_free(&text->decoder);
    text->line_number = text->next = text->end = 0;
    text->after_return = false;
}

void trnd_text_close(trnd_text_t *text)
{
    if (text->file != NULL) {
        gzclose(text->file);
    }
    trnd_decoder_free(&text->decoder);
    trnd_buffer_free(&text->buffer);
    *text = (trnd_text_t){0};
}

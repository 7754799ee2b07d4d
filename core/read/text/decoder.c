#include "core/read/text/decoder.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>
#include <unicode/ucsdet.h>

enum {
    LEAD_IN = 32,
    EXCERPT = 256,
    REPEATS = 4,
    PIVOT = 4096,
};

/* NUL is left out: in text it is half of a UTF-16 character. */
static bool is_ascii(const char *bytes, size_t length)
{
    unsigned char seen = 0;
#pragma omp simd reduction(| : seen) simdlen(64)
    for (size_t i = 0; i < length; i++) {
        seen |= (unsigned char)(bytes[i] | (bytes[i] - 1));
    }
    return seen < 0x80;
}

/* What the detector is shown: the place where the block stops being ASCII. The detector is made
 * for prose, and a table has only an accent or two. It is sure of UTF-8 from four characters on,
 * hence the repeats; and it knows Latin-1 only by common words, hence those. */
static GString *make_sample(const char *bytes, size_t length)
{
    size_t first = 0;
    while (is_ascii(bytes + first, 1)) {
        first++;
    }
    first = first < LEAD_IN ? 0 : (first - LEAD_IN) / sizeof(UChar32) * sizeof(UChar32);
    size_t end = MIN(first + EXCERPT, length);
    while (end < MIN(first + 2 * EXCERPT, length) && !is_ascii(bytes + end, 1)) {
        end++; /* never half a character */
    }
    GString *sample = g_string_new(NULL);
    for (int i = 0; i < REPEATS; i++) {
        g_string_append_len(sample, bytes + first, (gssize)(end - first));
    }
    for (int i = 0; i < 2 * REPEATS; i++) {
        g_string_append(sample, " in the rest of the station and ");
    }
    return sample;
}

static void open_converters(trnd_decoder_t *decoder, const char *bytes, size_t length,
                            UErrorCode *status)
{
    GString *sample = make_sample(bytes, length);
    UCharsetDetector *detector = ucsdet_open(status);
    ucsdet_setText(detector, sample->str, (int32_t)sample->len, status);
    decoder->source = ucnv_open(ucsdet_getName(ucsdet_detect(detector, status), status), status);
    decoder->utf8 = ucnv_open("UTF-8", status);
    ucsdet_close(detector);
    g_string_free(sample, TRUE);
}

int trnd_decoder_run(trnd_decoder_t *decoder, char *block, size_t *length, trnd_error_t *error)
{
    if (decoder->source == NULL && is_ascii(block, *length)) {
        return TRND_OK;
    }
    g_autofree char *copy = g_memdup2(block, *length);
    UErrorCode status = U_ZERO_ERROR;
    if (decoder->source == NULL) {
        open_converters(decoder, copy, *length, &status);
    }
    UChar pivot[PIVOT];
    UChar *pivot_from = pivot;
    UChar *pivot_into = pivot;
    const char *bytes = copy;
    char *end = block;
    ucnv_convertEx(decoder->utf8, decoder->source, &end, block + TRND_DECODED_SIZE(*length), &bytes,
                   copy + *length, pivot, &pivot_from, &pivot_into, pivot + PIVOT, false, false,
                   &status);
    *length = (size_t)(end - block);
    if (U_FAILURE(status)) {
        return TRND_FAIL(error, TRND_ERR_INPUT,
                         "cannot decode the text (%s): save the file as UTF-8",
                         u_errorName(status));
    }
    if (memchr(block, '\0', *length) != NULL) {
        return TRND_FAIL(error, TRND_ERR_INPUT,
                         "this is a binary file, not text: export the data as TSV or CSV");
    }
    return TRND_OK;
}

void trnd_decoder_free(trnd_decoder_t *decoder)
{
    ucnv_close(decoder->source);
    ucnv_close(decoder->utf8);
    *decoder = (trnd_decoder_t){0};
}

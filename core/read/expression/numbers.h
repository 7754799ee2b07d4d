/* The numbers of a line, parsed where they lie: most of the time that reading a table takes. */
#ifndef TRND_READ_NUMBERS_H
#define TRND_READ_NUMBERS_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include "core/base/cpu.h"

typedef struct {
    size_t count; /* of fields in each line */
    char delimiter;
    char point;
    trnd_cpu_t level;
} trnd_numbers_t;

/* Parses the text from `at` to `end`, if it has the right count of fields and each is a plain
 * number, "NA" or empty. It reads up to TRND_LINE_PADDING bytes from `end` on (text.h). */
bool trnd_numbers_parse(trnd_numbers_t numbers, const char *at, const char *end, float *values);

static inline float trnd_finite_or_missing(double value)
{
    return fabs(value) <= FLT_MAX ? (float)value : NAN;
}

#endif

/* Numbers to and from text, several times faster than strtod and printf, and in no locale. */
#ifndef TRND_BASE_NUMBER_H
#define TRND_BASE_NUMBER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    TRND_NUMBER_SIZE = 32 /* room for any formatted number and its NUL */
};

/* Reads the number at `first`, with `point` as its decimal mark. Returns where it ends, which is
 * `first` if there is none. "inf" and "nan" are numbers; a leading '+' or space is not. */
const char *trnd_number_parse(const char *first, const char *end, char point, double *value);

/* Writes the shortest text that reads back as the same float, or the same double where a float has
 * not the range. Returns its length. */
size_t trnd_number_format(double value, char text[TRND_NUMBER_SIZE]);

size_t trnd_integer_format(int64_t value, char text[TRND_NUMBER_SIZE]);

#ifdef __cplusplus
}
#endif

#endif

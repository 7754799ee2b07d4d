// The one C++ file: the fastest well-kept conversions have no C interface.
#include "core/base/number.h"

#include <charconv>
#include <cmath>
#include <fast_float/fast_float.h>

template <typename Number> static size_t format(Number value, char *text)
{
    char *end = std::to_chars(text, text + TRND_NUMBER_SIZE - 1, value).ptr;
    *end = '\0';
    return static_cast<size_t>(end - text);
}

const char *trnd_number_parse(const char *first, const char *end, char point, double *value)
{
    const fast_float::parse_options options(fast_float::chars_format::general, point);
    return fast_float::from_chars_advanced(first, end, *value, options).ptr;
}

size_t trnd_number_format(double value, char text[TRND_NUMBER_SIZE])
{
    const float narrow = static_cast<float>(value);
    return std::isnormal(narrow) ? format(narrow, text) : format(value + 0.0, text);
}

size_t trnd_integer_format(int64_t value, char text[TRND_NUMBER_SIZE])
{
    return format(value, text);
}

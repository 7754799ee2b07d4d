/* Functions for loops over every pair. Unlike libm's, the compiler can vectorise them. */
#ifndef TRND_INFER_RANKER_CURVES_H
#define TRND_INFER_RANKER_CURVES_H

#include <math.h>
#include <stdint.h>
#include <string.h>

/* The natural logarithm of a normal float above 0, to about six digits. */
static inline float trnd_quick_log(float x)
{
    /* x is 2^exponent * mantissa, with the mantissa between the roots of 1/2 and 2. */
    const int32_t root_half = 0x3f3504f3;
    int32_t bits;
    memcpy(&bits, &x, sizeof(bits));
    const int32_t exponent = (bits - root_half) >> 23;
    bits -= exponent * (1 << 23);
    float mantissa;
    memcpy(&mantissa, &bits, sizeof(mantissa));

    /* log m = 2 atanh((m - 1) / (m + 1)), by its series. */
    const float s = (mantissa - 1) / (mantissa + 1);
    return (float)exponent * 0.69314718F + s * (2 + s * s * (2.0F / 3 + s * s * 0.408F));
}

/* asinh: the identity near 0, and a logarithm far from it. */
static inline float trnd_squash(float x)
{
    return copysignf(trnd_quick_log(fabsf(x) + sqrtf(x * x + 1)), x);
}

/* x, or 0 if that is greater. */
static inline float trnd_hinge(float x)
{
    return (x + fabsf(x)) / 2;
}

#endif

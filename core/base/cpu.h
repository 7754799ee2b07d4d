/* Which vector instructions to use, chosen at run time.
 *
 * A hot loop is written once, as a TRND_INLINE function, and compiled for each level by thin
 * wrappers marked TRND_AVX2 and TRND_AVX512; the caller picks one by trnd_cpu_level(). Off x86-64
 * the marks are empty and the level is always portable. Intrinsics go within `#ifdef __x86_64__`.
 */
#ifndef TRND_BASE_CPU_H
#define TRND_BASE_CPU_H

#define TRND_INLINE static inline __attribute__((always_inline))

#ifdef __x86_64__
#define TRND_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define TRND_AVX512                                                                         \
    __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi2,avx512vpopcntdq," \
                          "bmi,bmi2,popcnt")))
#else
#define TRND_AVX2
#define TRND_AVX512
#endif

typedef enum {
    TRND_CPU_PORTABLE,
    TRND_CPU_AVX2,
    TRND_CPU_AVX512,
    TRND_CPU_LEVELS,
} trnd_cpu_t;

/* The best level that this processor has, capped by the environment variable TRND_CPU. It reads
 * the environment, so ask once for each piece of work, outside the loop. */
trnd_cpu_t trnd_cpu_level(void);

/* "portable", "avx2" or "avx512": the values of TRND_CPU. */
const char *trnd_cpu_name(trnd_cpu_t level);

#endif

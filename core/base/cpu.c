#include "core/base/cpu.h"

#include <glib.h>

static trnd_cpu_t best_level(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi2") &&
        __builtin_cpu_supports("avx512vpopcntdq")) {
        return TRND_CPU_AVX512;
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        return TRND_CPU_AVX2;
    }
#endif
    return TRND_CPU_PORTABLE;
}

trnd_cpu_t trnd_cpu_level(void)
{
    const trnd_cpu_t best = best_level();
    const char *cap = g_getenv("TRND_CPU");
    for (trnd_cpu_t level = TRND_CPU_PORTABLE; level < best; level++) {
        if (g_strcmp0(cap, trnd_cpu_name(level)) == 0) {
            return level;
        }
    }
    return best;
}

const char *trnd_cpu_name(trnd_cpu_t level)
{
    static const char *const names[TRND_CPU_LEVELS] = {"portable", "avx2", "avx512"};
    return names[level];
}

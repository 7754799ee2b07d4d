#include "server/cli/startup.h"

#include <malloc.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    HEAP_STEP = 32 << 20,
    OWN_MAPPING = 4 << 20, /* blocks from this size on may get one */
};

/* Written once, before there is a main to hand it to. */
static cpu_set_t allowed;

/* No sanitizer is ready yet. */
__attribute__((no_sanitize("address", "thread", "undefined"))) static void hold_to_one(void)
{
    const int present = sched_getcpu();
    if (present >= 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        cpu_set_t one = {0};
        CPU_SET((size_t)present, &one);
        sched_setaffinity(0, sizeof one, &one);
    }
}

__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(void) = hold_to_one;

void startup_finish(void)
{
    /* A child, which is started as /proc/self/exe, would show in `top` as "exe". */
    prctl(PR_SET_NAME, "trnd");
    if (CPU_COUNT(&allowed) > 0) {
        sched_setaffinity(0, sizeof allowed, &allowed);
    }
}

void startup_keep_heap(void)
{
    mallopt(M_TOP_PAD, HEAP_STEP);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP_STEP);
    mallopt(M_MMAP_THRESHOLD, OWN_MAPPING);
    /* A block that does not fit makes the heap take its first step, which ends at the break. */
    void *volatile block = malloc(OWN_MAPPING / 2);
    free(block);
    madvise((char *)sbrk(0) - HEAP_STEP, HEAP_STEP, MADV_HUGEPAGE);
}

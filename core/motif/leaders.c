#include "core/motif/leaders.h"

trnd_leaders_t trnd_leaders_new(trnd_arena_t *arena, size_t most)
{
    return (trnd_leaders_t){.most = most, .heap = TRND_NEW(arena, trnd_candidate_t, most)};
}

static uint64_t join(const uint32_t two[2])
{
    return (uint64_t)two[0] << 32 | two[1];
}

static bool is_worse(const trnd_candidate_t *a, const trnd_candidate_t *b)
{
    if (G_LIKELY(a->output != b->output)) {
        return a->output > b->output;
    }
    if (join(a->motif.targets) != join(b->motif.targets)) {
        return join(a->motif.targets) > join(b->motif.targets);
    }
    return join(a->motif.regulators) > join(b->motif.regulators);
}

/* Puts `candidate` in place of the worst of the first `count`. */
static void replace_worst(trnd_candidate_t *heap, size_t count, trnd_candidate_t candidate)
{
    size_t hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * hole + 1) {
        child += child + 1 < count && is_worse(&heap[child + 1], &heap[child]);
        if (!is_worse(&heap[child], &candidate)) {
            break;
        }
        heap[hole] = heap[child];
    }
    heap[hole] = candidate;
}

void trnd_leaders_offer(trnd_leaders_t *leaders, const trnd_candidate_t *candidate)
{
    trnd_candidate_t *heap = leaders->heap;
    if (leaders->count < leaders->most) {
        size_t hole = leaders->count++;
        for (; hole > 0 && is_worse(candidate, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2) {
            heap[hole] = heap[(hole - 1) / 2];
        }
        heap[hole] = *candidate;
    } else if (is_worse(&heap[0], candidate)) {
        replace_worst(heap, leaders->count, *candidate);
    }
}

void trnd_leaders_close(trnd_leaders_t *leaders)
{
    for (size_t left = leaders->count; left > 1; left--) {
        const trnd_candidate_t worst = leaders->heap[0];
        replace_worst(leaders->heap, left - 1, leaders->heap[left - 1]);
        leaders->heap[left - 1] = worst;
    }
}

#include "core/motif/shortlist.h"

trnd_shortlist_t trnd_shortlist_new(trnd_arena_t *arena, size_t most)
{
    return (trnd_shortlist_t){.most = most, .heap = TRND_NEW(arena, trnd_candidate_t, most)};
}

static uint64_t join(const uint32_t two[2])
{
    return (uint64_t)two[0] << 32 | two[1];
}

static bool is_worse(const trnd_candidate_t *a, const trnd_candidate_t *b)
{
    if (a->output != b->output) {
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

void trnd_shortlist_offer(trnd_shortlist_t *list, const trnd_candidate_t *candidate)
{
    trnd_candidate_t *heap = list->heap;
    if (list->count < list->most) {
        size_t hole = list->count++;
        for (; hole > 0 && is_worse(candidate, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2) {
            heap[hole] = heap[(hole - 1) / 2];
        }
        heap[hole] = *candidate;
    } else if (is_worse(&heap[0], candidate)) {
        replace_worst(heap, list->count, *candidate);
    }
}

void trnd_shortlist_close(trnd_shortlist_t *list)
{
    for (size_t left = list->count; left > 1; left--) {
        const trnd_candidate_t worst = list->heap[0];
        replace_worst(list->heap, left - 1, list->heap[left - 1]);
        list->heap[left - 1] = worst;
    }
}

#include "core/motif/breakdown.h"

#include <math.h>

#include "core/measure/pair.h"

/* Adds a pair of regulator, by its place in the scan, and label for each label that one has. */
static void list_labels(const trnd_scan_t *scan, const trnd_study_t *study, bool by_condition,
                        trnd_names_t *labels, GArray *pairs)
{
    bool any = false;
    for (uint32_t i = 0; i < scan->plan.regulator_count; i++) {
        const trnd_regulator_t *regulator = &study->regulators[scan->plan.regulators[i]];
        const char *list = by_condition ? regulator->conditions : regulator->category;
        any |= *list != '\0';
        char **items = g_strsplit(*list != '\0' ? list : "other", TRND_LIST_SEPARATOR, -1);
        for (char **item = items; *item != NULL; item++) {
            const trnd_pair_t pair = {i, trnd_names_add(labels, *item)};
            g_array_append_val(pairs, pair);
        }
        g_strfreev(items);
    }
    if (!any) {
        g_array_set_size(pairs, 0);
        trnd_names_free(labels);
    }
}

static void find_shares(trnd_slice_t *slices, size_t count)
{
    double links = 0;
    double weighted = 0;
    for (size_t i = 0; i < count; i++) {
        slices[i].weighted_share = (double)slices[i].links / (double)slices[i].regulators;
        weighted += slices[i].weighted_share;
        links += (double)slices[i].links;
    }
    for (size_t i = 0; i < count; i++) {
        slices[i].share = links > 0 ? (double)slices[i].links / links : NAN;
        slices[i].weighted_share = links > 0 ? slices[i].weighted_share / weighted : NAN;
    }
}

int trnd_scan_break_down(const trnd_scan_t *scan, size_t target_count, const trnd_study_t *study,
                         bool by_condition, trnd_arena_t *arena, trnd_breakdown_t *breakdown,
                         trnd_error_t *error)
{
    *breakdown = (trnd_breakdown_t){0};
    GArray *pairs = g_array_new(false, false, sizeof(trnd_pair_t));
    list_labels(scan, study, by_condition, &breakdown->labels, pairs);
    const size_t labels = breakdown->labels.count;
    breakdown->slices = TRND_NEW(arena, trnd_slice_t, (target_count + 1) * labels);
    int ret = trnd_arena_check(arena, error);
    for (size_t target = 0; ret == TRND_OK && target <= target_count; target++) {
        trnd_slice_t *slices = breakdown->slices + target * labels;
        for (size_t i = 0; i < pairs->len; i++) {
            const trnd_pair_t pair = g_array_index(pairs, trnd_pair_t, i);
            slices[pair.second].regulators++;
            if (target < target_count) {
                const uint64_t links =
                    scan->by_link[target * scan->plan.regulator_count + pair.first].accepted;
                slices[pair.second].links += links;
                breakdown->slices[target_count * labels + pair.second].links += links;
            }
        }
        find_shares(slices, labels);
    }
    g_array_unref(pairs);
    return ret;
}

/* A part of a list. */
#ifndef TRND_STORE_PAGE_H
#define TRND_STORE_PAGE_H

#include "server/store/store.h"

typedef struct {
    int64_t limit;
    int64_t offset;
} page_t;

/* Ends a transaction that read a page, and sets `*list` to {total, offset, items}. */
static inline TRND_MUST_USE int page_end(txn_t *txn, page_t page, int64_t total, json_t *items,
                                         json_t **list)
{
    json_t *json = json_pack("{s:I, s:I, s:o}", "total", (json_int_t)total, "offset",
                             (json_int_t)page.offset, "items", items);
    return store_end_with(txn, json, list);
}

#endif

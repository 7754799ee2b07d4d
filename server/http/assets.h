/* The page's files. They are read once, at the start, and a request only picks one from that table:
 * no path of a request's ever reaches the file system. */
#ifndef TRND_HTTP_ASSETS_H
#define TRND_HTTP_ASSETS_H

typedef struct assets assets_t;

/* From ../share/trnd/static beside an installed program, or from the checkout that built it. */
assets_t *assets_load(void);

void assets_free(assets_t *assets);

#endif

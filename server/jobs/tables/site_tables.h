/* The tables of the `sites` kind. */
#ifndef TRND_JOBS_TABLES_SITE_TABLES_H
#define TRND_JOBS_TABLES_SITE_TABLES_H

#include "core/sequence/search.h"
#include "server/jobs/job.h"

/* A search, from its inputs to its matches. Promoters are numbered as the study's operons. */
typedef struct {
    trnd_genome_t genome;
    trnd_promoters_t promoters;
    uint32_t *leaders; /* the gene that each stands before */
    uint32_t *chosen;  /* the promoters to search, in rising order */
    size_t chosen_count;

    const char *name;     /* of the pattern, for its table */
    bool is_consensus;    /* so a cost is a number of mismatches */
    trnd_network_t known; /* over the operons */
    uint32_t regulator;   /* within it, or TRND_NONE */
    trnd_pattern_t pattern;
    double *p; /* by cost */

    trnd_search_t found;
    trnd_arena_t arena;
} site_search_t;

/* Adds `sites`, `promoters` and `matrices` to the job. */
TRND_MUST_USE int site_tables_add(job_t *job, site_search_t *search);

#endif

/* A user's file, parsed: the one way in for every format.
 *
 * Whatever its format, a file becomes a table with the columns that its kind fixes below, and a
 * report of what was understood. Names stay as the file spells them; joining one input to another
 * is the work of study.h. A list within a cell has its items between TRND_LIST_SEPARATOR.
 */
#ifndef TRND_READ_INPUT_H
#define TRND_READ_INPUT_H

#include <stdint.h>

#include "core/base/buffer.h"
#include "core/base/matrix.h"
#include "core/base/report.h"
#include "core/base/table.h"

#define TRND_LIST_SEPARATOR "|"

/* These numbers are stored, as are the columns below. */
typedef enum {
    TRND_INPUT_EXPRESSION = 0,
    TRND_INPUT_NETWORK = 1,
    TRND_INPUT_OPERONS = 2,
    TRND_INPUT_GENES = 3,
    TRND_INPUT_REGULATORS = 4,
    TRND_INPUT_SAMPLES = 5,
    TRND_INPUT_SITES = 6,
    TRND_INPUT_GENOME = 7,
    TRND_INPUT_MODEL = 8,
    /* Only ever asked for: genes, regulators, samples or sites, whichever the content shows. */
    TRND_INPUT_ANNOTATION = 9,
} trnd_input_kind_t;

/* Expression: a row for each row of `values`. No id stands twice. */
enum {
    TRND_EXPRESSION_GENE,
    TRND_EXPRESSION_NAME, /* a gene name that the file gives beside a probe's id, or "" */
};

/* A network: a row for each link. A pair may stand twice, and then gets merged on matching. */
enum {
    TRND_NETWORK_REGULATOR,
    TRND_NETWORK_TARGET,
    TRND_NETWORK_SIGN,            /* "+", "-", "+-" (dual) or "?" */
    TRND_NETWORK_EVIDENCE,        /* one of trnd_evidence_names */
    TRND_NETWORK_KIND,            /* one of trnd_regulator_kind_names */
    TRND_NETWORK_TARGET_NAME,     /* a second identifier of the target, or "" */
    TRND_NETWORK_REGULATOR_GENES, /* a list, or "" */
};

/* Operons: a row for each gene. */
enum {
    TRND_OPERONS_OPERON,
    TRND_OPERONS_GENE,
    TRND_OPERONS_GENE_NAME, /* a second identifier of the gene, or "" */
};

/* Genes: a row for each gene. Only the id is sure to be there. */
enum {
    TRND_GENES_ID,
    TRND_GENES_NAME,
    TRND_GENES_SYNONYMS, /* a list: old names, old locus tags, ids in other databases */
    TRND_GENES_CONTIG,
    TRND_GENES_START,  /* an integer, from 1; 0 if unknown */
    TRND_GENES_END,    /* an integer: the last base */
    TRND_GENES_STRAND, /* an integer: 1, -1, or 0 if unknown */
    TRND_GENES_PRODUCT,
    TRND_GENES_CODES_FOR, /* a list of the regulators that the gene codes for */
};

/* Regulators: a row for each. A bare list of names fills only the first column. */
enum {
    TRND_REGULATORS_NAME,
    TRND_REGULATORS_GENES, /* a list */
    TRND_REGULATORS_CATEGORY,
    TRND_REGULATORS_CONDITIONS, /* a list */
};

/* Known binding sites: a row for each. */
enum {
    TRND_SITES_REGULATOR,
    TRND_SITES_SEQUENCE, /* the site in upper case, with any flanks in lower case */
    TRND_SITES_TARGET,   /* the gene or transcription unit as the file names it, or "" */
};

/* A genome: a row for each contig. */
enum {
    TRND_GENOME_CONTIG,
    TRND_GENOME_BASES, /* upper case; N for anything but A, C, G and T */
};

/* A sample table keeps the file's columns, as text, with the sample's name moved to the front.
 * A model keeps the file's two columns, field and value, as text. */

typedef enum {
    TRND_FACTOR,
    TRND_SIGMA_FACTOR,
    TRND_SMALL_RNA,
    TRND_MOLECULE,
} trnd_regulator_kind_t;

/* Each of these lists ends with NULL, and is in the order of its enumeration. */
extern const char *const trnd_input_kind_names[];     /* "expression", "network", ... */
extern const char *const trnd_evidence_names[];       /* "unknown", "weak", "strong", "confirmed" */
extern const char *const trnd_regulator_kind_names[]; /* "factor", "sigma", "srna", "molecule" */
extern const char *const trnd_scale_names[];          /* "auto", "log", "linear", "counts" */
extern const char *const trnd_orientation_names[];    /* "auto", "genes", "samples": the rows */

typedef struct {
    uint64_t file_bytes; /* after decompression */
    size_t genes;
    size_t samples;
    size_t links;
} trnd_limits_t;

#define TRND_DEFAULT_LIMITS \
    ((trnd_limits_t){.file_bytes = 2ULL << 30, .genes = 100000, .samples = 20000, .links = 5000000})

/* What the user may say where a file's content cannot. NULL is "auto". */
typedef struct {
    const char *scale;   /* one of trnd_scale_names */
    const char *rows;    /* one of trnd_orientation_names */
    const char *sheet;   /* of a workbook */
    const char *decimal; /* "point" or "comma" */
    trnd_limits_t limits;
    size_t threads; /* 0 is 1; the result is the same for any count */
} trnd_read_options_t;

/* Empty when zeroed. */
typedef struct {
    trnd_input_kind_t kind;
    trnd_table_t table;
    trnd_table_t samples; /* expression only: one text column, a row for each column of `values` */
    trnd_matrix_t values; /* expression only: log2, NAN where missing, never infinite */
    trnd_report_t report;
    trnd_arena_t arena;
    trnd_buffer_t buffer; /* this or the arena owns `values` */
} trnd_input_t;

/* Reads a file, whose format is recognised by content. An error gives the line and the cause but
 * not the path, which means nothing to the user of a server. Free `input` whatever the outcome. */
TRND_MUST_USE int trnd_input_read(trnd_input_t *input, const char *path, trnd_input_kind_t kind,
                                  const trnd_read_options_t *options, trnd_error_t *error);

void trnd_input_free(trnd_input_t *input);

#endif

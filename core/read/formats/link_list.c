/* Networks with a link in each row: RegulonDB's, iModulonDB's, OmniPath's, and plain lists. */
#include <string.h>

#include "core/read/formats/links.h"
#include "core/read/text/list.h"

#define LEVELS "weak strong confirmed"

enum {
    REGULATOR,
    TARGET,
    TARGET_NAME,
    SIGN,
    WEIGHT,
    EVIDENCE,
    KIND,
    REGULATOR_ID,
    REGULATOR_GENES,
    REGULATOR_TAG,
    STIMULATES,
    INHIBITS,
};

enum {
    REMEMBERED = UINT8_MAX /* spellings in one column */
};

static const char *const words[] = {
    [REGULATOR] = (TRND_REGULATOR_WORDS " source from gene1 node1 sourcenode sourcegenesymbol"),
    [TARGET] = ("target targetid targetlocus* blattnernumberbnumberoftheregulated* geneid locustag "
                "targetgene* targetname targets regulatedname regulatedgene* generegulatedby* "
                "gene2 node2 targetnode to tg gene genename"),
    [TARGET_NAME] = "targetname targetgene* generegulatedby* genename",
    [SIGN] = "sign effect regulatoryeffect* function mor mode* regulation* interaction* type",
    [WEIGHT] = "weight",
    [EVIDENCE] = "confidencelevel evidencetype* evidencelevel confidence evidence",
    [KIND] = "kind regulatortype source",
    [REGULATOR_ID] = "regulatorid",
    [REGULATOR_GENES] = "regulatorgenes regulatorgenename genecodingforthetf* sourcegenesymbol",
    [REGULATOR_TAG] = "blattnernumberbnumberoftheregulatory*",
    [STIMULATES] = "isstimulation consensusstimulation",
    [INHIBITS] = "isinhibition consensusinhibition",
};

/* What a field says of its link. */
typedef struct {
    trnd_sign_t sign;
    trnd_evidence_t evidence;
    trnd_regulator_kind_t kind;
} meaning_t;

/* A column of signs, evidence or kinds has few spellings, and each is worked out once. */
typedef struct {
    trnd_names_t spellings;
    meaning_t meanings[REMEMBERED];
    uint8_t by_symbol[UCHAR_MAX + 1]; /* for a spelling of one byte, its index plus one */
} glossary_t;

typedef struct {
    const trnd_reader_t *reader;
    const trnd_header_t *header;
    const char *levels;   /* the words for weak, strong and confirmed, over and over */
    bool sigma_factors;   /* the header says that all regulators are */
    bool target_lists;    /* a field holds several targets */
    size_t signs_from;    /* the role SIGN, WEIGHT or STIMULATES */
    bool signed_weights;  /* and not scores */
    bool negative_weight; /* has been seen */
    glossary_t signs;
    glossary_t evidence;
    glossary_t kinds;
    trnd_list_t names;
    trnd_list_t genes;
    trnd_names_t odd_signs;
    size_t zero_weights;
    size_t incomplete;
    size_t first_incomplete; /* its line */
} list_t;

typedef meaning_t interpret_fn(list_t *list, const char *field);

static inline meaning_t look_up(list_t *list, size_t role, glossary_t *glossary,
                                interpret_fn *interpret)
{
    const char *field = trnd_header_field(list->header, role);
    if (*field == '\0') {
        return (meaning_t){0};
    }
    uint8_t *symbol = field[1] == '\0' ? &glossary->by_symbol[(unsigned char)*field] : NULL;
    const uint32_t known =
        symbol != NULL ? *symbol - 1U : trnd_names_find(&glossary->spellings, field);
    if (known != TRND_NONE) {
        return glossary->meanings[known];
    }
    const meaning_t meaning = interpret(list, field);
    if (glossary->spellings.count < REMEMBERED) {
        glossary->meanings[trnd_names_add(&glossary->spellings, field)] = meaning;
        if (symbol != NULL) {
            *symbol = (uint8_t)glossary->spellings.count;
        }
    }
    return meaning;
}

static meaning_t interpret_sign(list_t *list, const char *field)
{
    meaning_t meaning = {.kind =
                             strcasestr(field, "sigma") != NULL ? TRND_SIGMA_FACTOR : TRND_FACTOR};
    /* Codes such as 1, 2 and 3 mean what their author says. */
    const bool coded = trnd_field_is_index(field) && strcmp(field, "1") > 0;
    if (coded || !trnd_sign_read(field, &meaning.sign)) {
        trnd_names_add(&list->odd_signs, field);
    }
    return meaning;
}

static meaning_t interpret_evidence(list_t *list, const char *field)
{
    const uint32_t rank = trnd_field_rank(field, list->levels);
    return (meaning_t){.evidence = rank != TRND_NONE
                                       ? TRND_EVIDENCE_WEAK + rank % TRND_EVIDENCE_CONFIRMED
                                       : TRND_EVIDENCE_UNKNOWN};
}

static meaning_t interpret_kind(list_t *list, const char *field)
{
    (void)list;
    return (meaning_t){.kind = strcasestr(field, "sigma") != NULL ? TRND_SIGMA_FACTOR
                               : trnd_field_is(field, "*srna smallrna ncrna mirna") ? TRND_SMALL_RNA
                               : trnd_field_is(field, "*molecule compound metabolite")
                                   ? TRND_MOLECULE
                                   : TRND_FACTOR};
}

/* RegulonDB's ids end in the class of the thing and a number: CNC is a compound, and PDC a gene
 * product that is no transcription factor, which mostly means a small RNA. */
static trnd_regulator_kind_t kind_of(list_t *list, const char *regulator)
{
    if (list->sigma_factors || ((*regulator == 's' || *regulator == 'S') &&
                                g_ascii_strncasecmp(regulator, "sigma", strlen("sigma")) == 0)) {
        return TRND_SIGMA_FACTOR;
    }
    const trnd_regulator_kind_t stated = look_up(list, KIND, &list->kinds, interpret_kind).kind;
    const char *id = trnd_header_field(list->header, REGULATOR_ID);
    if (stated != TRND_FACTOR || *id == '\0' || !g_str_has_prefix(id, "RDB")) {
        return stated;
    }
    return strstr(id, "PDC") != NULL   ? TRND_SMALL_RNA
           : strstr(id, "CNC") != NULL ? TRND_MOLECULE
                                       : TRND_FACTOR;
}

static bool is_set(const char *flag)
{
    return *flag == '1' || (*flag != '0' && trnd_field_is(flag, "true t yes"));
}

/* Weights that are all positive are scores, as from GENIE3, and say nothing of the sign. Returns
 * false for a score of 0, which is no link. */
static bool read_weight(list_t *list, trnd_sign_t *sign)
{
    const char *field = trnd_header_field(list->header, WEIGHT);
    double weight;
    const bool plain = trnd_field_number(field, TRND_PLAIN_NOTATION, &weight);
    if (plain) {
        *sign = trnd_sign_of_number(weight);
    } else if (!trnd_sign_read(field, sign)) {
        trnd_names_add(&list->odd_signs, field);
        return true;
    }
    list->negative_weight |= *sign == TRND_SIGN_REPRESSES;
    if (list->signed_weights || !(plain || trnd_field_is_number(field))) {
        return true;
    }
    const bool zero = *sign == TRND_SIGN_UNKNOWN;
    list->zero_weights += zero;
    *sign = TRND_SIGN_UNKNOWN;
    return !zero;
}

/* Sets the link's sign, and its kind where the word for the effect shows that. Returns false if the
 * row is no link. */
static bool read_effect(list_t *list, trnd_link_row_t *link)
{
    if (list->signs_from == SIGN) {
        const meaning_t effect = look_up(list, SIGN, &list->signs, interpret_sign);
        link->sign = effect.sign;
        link->kind = effect.kind;
        return true;
    }
    if (list->signs_from == WEIGHT) {
        return read_weight(list, &link->sign);
    }
    link->sign = (is_set(trnd_header_field(list->header, STIMULATES)) ? TRND_SIGN_ACTIVATES : 0) |
                 (is_set(trnd_header_field(list->header, INHIBITS)) ? TRND_SIGN_REPRESSES : 0);
    return true;
}

/* Adds the link once for each item of a list, which takes the place of `*name`. */
static int add_each(list_t *list, trnd_link_row_t *link, const char **name)
{
    TRND_LIST_READ(&list->names, *name);
    int ret = TRND_OK;
    for (size_t i = 0; ret == TRND_OK && i < list->names.count; i++) {
        *name = list->names.items[i];
        ret = trnd_links_add(list->reader, link);
    }
    return ret;
}

/* iModulonDB names a complex by its genes, as in "flhD;flhC". OmniPath names it "COMPLEX:" and
 * accessions, and gives its genes as "FOS_JUN". */
static const char *regulator_genes(list_t *list, const char *regulator)
{
    const char *names = trnd_header_field(list->header, REGULATOR_GENES);
    const char *tags = trnd_header_field(list->header, REGULATOR_TAG);
    if (*names == '\0' && *tags == '\0') {
        return strchr(regulator, ';') != NULL ? TRND_LIST_READ(&list->genes, regulator) : NULL;
    }
    g_autofree char *subunits =
        g_str_has_prefix(regulator, "COMPLEX:") ? g_strdelimit(g_strdup(names), "_", ',') : NULL;
    return TRND_LIST_READ(&list->genes, subunits != NULL ? subunits : names, tags);
}

/* RegulonDB 6.7 repeats some links with an old name, or an obsolete tag, where the tag should be.
 */
static const char *target_of(const trnd_header_t *header)
{
    const char *target = trnd_header_field(header, TARGET);
    const char *name = trnd_header_field(header, TARGET_NAME);
    const bool stale = header->from_legend &&
                       (strpbrk(target, "0123456789") == NULL || strchr(target, '(') != NULL);
    return stale ? trnd_field_or(name, target) : trnd_field_or(target, name);
}

static int add_row(list_t *list)
{
    const trnd_header_t *header = list->header;
    const char *name = trnd_header_field(header, TARGET_NAME);
    trnd_link_row_t link = {
        .regulator = trnd_header_field(header, REGULATOR),
        .target = target_of(header),
    };
    const size_t line = header->records->record.line;
    if (*link.target == '\0') {
        list->first_incomplete = list->incomplete++ == 0 ? line : list->first_incomplete;
        return TRND_OK;
    }
    if (*link.regulator == '\0') {
        return TRND_FAIL_LINE(list->reader->error, line, header->columns[REGULATOR] + 1,
                              "the link to \"%.60s\" has no regulator: name it in every row",
                              link.target);
    }
    if (!read_effect(list, &link)) {
        return TRND_OK;
    }
    link.kind = link.kind != TRND_FACTOR ? link.kind : kind_of(list, link.regulator);
    link.evidence = look_up(list, EVIDENCE, &list->evidence, interpret_evidence).evidence;
    link.target_name = *name != '\0' && strcmp(name, link.target) != 0 ? name : NULL;
    link.regulator_genes = regulator_genes(list, link.regulator);
    /* RegulonDB gives a promoter's sigma factors in one field. */
    if (link.kind == TRND_SIGMA_FACTOR && strchr(link.regulator, ',') != NULL) {
        return add_each(list, &link, &link.regulator);
    }
    return list->target_lists ? add_each(list, &link, &link.target)
                              : trnd_links_add(list->reader, &link);
}

/* The first negative weight shows that the weights have signs, and the reading starts again. */
static int add_rows(list_t *list)
{
    trnd_header_start(list->header, list->reader->report);
    int ret = TRND_OK;
    while (ret == TRND_OK && trnd_header_next(list->header)) {
        ret = add_row(list);
        if (list->negative_weight && !list->signed_weights) {
            list->signed_weights = true;
            list->reader->table->row_count = list->zero_weights = list->incomplete = 0;
            trnd_header_start(list->header, list->reader->report);
        }
    }
    return ret;
}

/* OmniPath has a flag for either sign, and its column "type" is the kind of interaction. */
static size_t source_of_signs(const trnd_header_t *header)
{
    const bool flags = trnd_header_has(header, STIMULATES) && trnd_header_has(header, INHIBITS);
    if (trnd_header_has(header, SIGN) &&
        !(flags && trnd_field_is(trnd_header_name(header, SIGN), "type"))) {
        return SIGN;
    }
    return trnd_header_has(header, WEIGHT) ? WEIGHT : flags ? STIMULATES : SIGN;
}

static void report_list(const list_t *list, trnd_report_t *report)
{
    static const char *const keys[] = {[REGULATOR] = "columns.regulator",
                                       [TARGET] = "columns.target",
                                       [SIGN] = "columns.sign",
                                       [WEIGHT] = "columns.weight",
                                       [EVIDENCE] = "columns.evidence"};
    for (size_t role = 0; role < G_N_ELEMENTS(keys); role++) {
        const char *name = trnd_header_name(
            list->header, role == SIGN && list->signs_from == STIMULATES ? STIMULATES : role);
        if (keys[role] != NULL && *name != '\0') {
            trnd_report_text(report, keys[role], name);
        }
    }
    if (list->odd_signs.count > 0) {
        trnd_report_warning(report,
                            "Effects that are no known sign, such as \"%s\", were read as ?; "
                            "unknown_effects lists them.",
                            trnd_names_text(&list->odd_signs, 0));
    }
    for (uint32_t i = 0; i < list->odd_signs.count; i++) {
        trnd_report_item(report, "unknown_effects", trnd_names_text(&list->odd_signs, i));
    }
    if (list->zero_weights > 0) {
        trnd_report_note(report, "Rows with weight 0 were read as no link: %zu.",
                         list->zero_weights);
    }
    if (list->incomplete > 0) {
        trnd_report_warning(report, "Rows with no target were left out: %zu, from line %zu on.",
                            list->incomplete, list->first_incomplete);
    }
}

bool trnd_links_find_header(trnd_header_t *header, trnd_records_t *records)
{
    return trnd_header_find(header, records, TRND_ROLES(words, 2));
}

int trnd_links_read_list(const trnd_reader_t *reader, const trnd_header_t *header)
{
    /* Letters are RegulonDB's code and numbers iModulonDB's; elsewhere they mean other things. */
    const char *evidence = trnd_header_name(header, EVIDENCE);
    const bool imodulondb = trnd_field_is(trnd_header_name(header, TARGET), "geneid");
    list_t list = {
        .reader = reader,
        .header = header,
        .levels = trnd_field_is(evidence, "confidencelevel") ? LEVELS " w s c"
                  : imodulondb                               ? LEVELS " 0 1 2 00 10 20"
                                                             : LEVELS,
        .sigma_factors = trnd_field_is(trnd_header_name(header, REGULATOR), "sigma*"),
        .target_lists = trnd_field_is(trnd_header_name(header, TARGET), "targets targetgenes"),
        .signs_from = source_of_signs(header),
    };
    const int ret = add_rows(&list);
    report_list(&list, reader->report);
    trnd_names_free(&list.signs.spellings);
    trnd_names_free(&list.evidence.spellings);
    trnd_names_free(&list.kinds.spellings);
    trnd_list_free(&list.names);
    trnd_list_free(&list.genes);
    trnd_names_free(&list.odd_signs);
    return ret;
}

static bool is_level(const char *field)
{
    return trnd_field_is(field, LEVELS);
}

/* Whether a list's first row is a header, in words that are not known. TF is also transferrin's
 * gene, so a sign or weight beside it shows a link. */
static bool is_header(const trnd_record_t *row, bool weighted)
{
    const char *third = trnd_record_field(row, 2);
    trnd_sign_t sign;
    const bool is_sign = trnd_sign_read(third, &sign);
    const bool has_effect = sign != TRND_SIGN_UNKNOWN;
    return (trnd_field_is(row->fields[0], TRND_REGULATOR_WORDS " source") && !has_effect) ||
           trnd_field_is(trnd_record_field(row, 1), "v2 column2 target* regulated*") ||
           (weighted ? !trnd_field_is_number(third) && !trnd_field_is_missing(third) : !is_sign);
}

int trnd_links_read_bare_list(const trnd_reader_t *reader, trnd_header_t *header)
{
    const trnd_record_t *first = &reader->records->head[header->first_data];
    header->columns[REGULATOR] = 0;
    header->columns[TARGET] = 1;
    const bool weighted = trnd_header_mostly(header, 2, trnd_field_is_number);
    header->columns[weighted ? WEIGHT : SIGN] = 2;
    for (uint32_t column = 3; column < MIN(first->count, TRND_MOST_ROLES); column++) {
        if (trnd_header_mostly(header, column, is_level)) {
            header->columns[EVIDENCE] = column;
        }
    }
    trnd_report_note(reader->report,
                     "No header names the columns; they were read as regulator, target%s.",
                     reader->records->filled_width > 2 ? ", sign" : "");
    if (is_header(first, weighted)) {
        trnd_report_note(reader->report, "Line %zu was taken for a header, and not for a link.",
                         first->line);
        header->first_data++;
    }
    return trnd_links_read_list(reader, header);
}

/* Networks with a link in each row: RegulonDB's, iModulonDB's, decoupler's, and plain lists. */
#include "core/read/formats/links.h"

#include <string.h>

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
};

static const char *const words[] = {
    [REGULATOR] = (TRND_REGULATOR_WORDS " source from gene1 node1 sourcenode"),
    [TARGET] = ("target targetid targetlocus* blattnernumberbnumberoftheregulated* geneid locustag "
                "targetgene* targetname targets regulatedname regulatedgene* generegulatedby* "
                "gene2 node2 targetnode to tg gene genename"),
    [TARGET_NAME] = "targetname targetgene* generegulatedby* genename",
    [SIGN] = "sign effect regulatoryeffect* function mor mode* regulation* interaction* type",
    [WEIGHT] = "weight",
    [EVIDENCE] = "confidencelevel evidencetype* evidencelevel confidence evidence",
    [KIND] = "kind regulatortype source",
    [REGULATOR_ID] = "regulatorid",
    [REGULATOR_GENES] = "regulatorgenes regulatorgenename genecodingforthetf*",
    [REGULATOR_TAG] = "blattnernumberbnumberoftheregulatory*",
};

const char *trnd_sign_of(const char *field)
{
    static const char *const symbols[][2] = {
        {"+", "+"},      {"-", "-"},      {"?", "?"},       {"", "?"},   {"+-", "+-"},
        {"-+", "+-"},    {"+/-", "+-"},   {"-/+", "+-"},    {"+?", "?"}, {"-?", "?"},
        {"\u2212", "-"}, {"\u2013", "-"}, {"\u00b1", "+-"}, {"->", "+"}, {"-|", "-"},
    };
    /* The first that fits counts: "anti-activation" is not activation. */
    static const char *const meanings[][2] = {
        {"dual* both mixed ambiguous activatorrepressor repressoractivator", "+-"},
        {"*antiactivat* *inactivat* *destabili*", "-"},
        {"*antirepress* *derepress*", "+"},
        {"*repress* *inhibit* *negativ* neg down* minus r", "-"},
        {"*activat* *positiv* *stimulat* induc* pos up upregulat* plus a sigma*", "+"},
        {"*unknown* na nan none null regulat* interacts* controls* binds directed pd pp", "?"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
        if (strcmp(field, symbols[i][0]) == 0) {
            return symbols[i][1];
        }
    }
    double value;
    if (trnd_field_number(field, TRND_PLAIN_NOTATION, &value) ||
        trnd_field_number(field, (trnd_notation_t){',', false}, &value)) {
        return trnd_sign_text(value);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++) {
        if (trnd_field_is(field, meanings[i][0])) {
            return meanings[i][1];
        }
    }
    return NULL;
}

int trnd_links_add(const trnd_reader_t *reader, const trnd_link_row_t *link)
{
    TRND_TABLE_ADD(reader->table, {.text = link->regulator}, {.text = link->target},
                   {.text = link->sign != NULL ? link->sign : "?"},
                   {.text = trnd_evidence_names[link->evidence]},
                   {.text = trnd_regulator_kind_names[link->kind]}, {.text = link->target_name},
                   {.text = link->regulator_genes});
    return trnd_limit_check(reader->table->row_count, reader->options->limits.links, "links",
                            reader->error);
}

typedef struct {
    const trnd_reader_t *reader;
    const trnd_header_t *header;
    const char *levels;  /* the words for weak, strong and confirmed, over and over */
    bool sigma_factors;  /* the header says that all regulators are */
    bool target_lists;   /* a field holds several targets */
    bool signed_weights; /* some weight is negative */
    trnd_names_t odd_signs;
    size_t zero_weights;
    size_t incomplete;
    size_t first_incomplete; /* its line */
} list_t;

static trnd_evidence_t evidence_of(const list_t *list)
{
    const char *field = trnd_header_field(list->header, EVIDENCE);
    const uint32_t rank = *field != '\0' ? trnd_field_rank(field, list->levels) : TRND_NONE;
    return rank != TRND_NONE ? TRND_EVIDENCE_WEAK + rank % TRND_EVIDENCE_CONFIRMED
                             : TRND_EVIDENCE_UNKNOWN;
}

/* RegulonDB's ids end in the class of the thing and a number: CNC is a compound, and PDC a gene
 * product that is no transcription factor, which mostly means a small RNA. */
static trnd_regulator_kind_t kind_of(const list_t *list, const char *regulator)
{
    const char *kind = trnd_header_field(list->header, KIND);
    const char *id = trnd_header_field(list->header, REGULATOR_ID);
    const bool regulondb = g_str_has_prefix(id, "RDB");
    if (list->sigma_factors || g_ascii_strncasecmp(regulator, "sigma", strlen("sigma")) == 0 ||
        strcasestr(kind, "sigma") != NULL ||
        strcasestr(trnd_header_field(list->header, SIGN), "sigma") != NULL) {
        return TRND_SIGMA_FACTOR;
    }
    if ((regulondb && strstr(id, "PDC") != NULL) ||
        (*kind != '\0' && trnd_field_is(kind, "*srna smallrna ncrna mirna"))) {
        return TRND_SMALL_RNA;
    }
    if ((regulondb && strstr(id, "CNC") != NULL) ||
        (*kind != '\0' && trnd_field_is(kind, "*molecule compound metabolite"))) {
        return TRND_MOLECULE;
    }
    return TRND_FACTOR;
}

/* The row's sign, or NULL if its weight says that there is no link. */
static const char *sign_of(list_t *list)
{
    const bool weighted = !trnd_header_has(list->header, SIGN);
    const char *field = trnd_header_field(list->header, weighted ? WEIGHT : SIGN);
    const char *sign = trnd_sign_of(field);
    /* Codes such as 1, 2 and 3 mean what their author says. */
    const bool coded = !weighted && trnd_field_is_index(field) && strcmp(field, "1") > 0;
    if (sign == NULL || coded) {
        trnd_names_add(&list->odd_signs, field);
        return "?";
    }
    if (weighted && !list->signed_weights && trnd_field_is_number(field)) {
        list->zero_weights += *sign == '?';
        return *sign == '?' ? NULL : "?";
    }
    return sign;
}

/* Adds the link once for each item of a list, which takes the place of `*name`. */
static int add_each(const trnd_reader_t *reader, trnd_link_row_t *link, const char **name)
{
    g_autofree char *list = g_strdup(*name);
    g_autoptr(GPtrArray) items = trnd_field_split(list);
    int ret = TRND_OK;
    for (size_t i = 0; ret == TRND_OK && i < items->len; i++) {
        *name = items->pdata[i];
        ret = trnd_links_add(reader, link);
    }
    return ret;
}

/* iModulonDB names a complex by its genes, as in "flhD;flhC". */
static char *regulator_genes(const trnd_header_t *header, const char *regulator)
{
    const char *names = trnd_header_field(header, REGULATOR_GENES);
    const char *tags = trnd_header_field(header, REGULATOR_TAG);
    if (*names == '\0' && *tags == '\0') {
        return strchr(regulator, ';') != NULL ? trnd_field_list(regulator) : NULL;
    }
    g_autofree char *both = g_strconcat(names, ",", tags, NULL);
    return trnd_field_list(both);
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
    link.sign = sign_of(list);
    if (link.sign == NULL) {
        return TRND_OK;
    }
    g_autofree char *genes = regulator_genes(header, link.regulator);
    link.regulator_genes = genes;
    link.target_name = strcmp(name, link.target) != 0 ? name : NULL;
    link.evidence = evidence_of(list);
    link.kind = kind_of(list, link.regulator);
    /* RegulonDB gives a promoter's sigma factors in one field. */
    if (link.kind == TRND_SIGMA_FACTOR && strchr(link.regulator, ',') != NULL) {
        return add_each(list->reader, &link, &link.regulator);
    }
    return list->target_lists ? add_each(list->reader, &link, &link.target)
                              : trnd_links_add(list->reader, &link);
}

/* Weights that are all positive are scores, as from GENIE3, and say nothing of the sign. */
static bool has_negative_weight(const trnd_header_t *header, trnd_report_t *report)
{
    trnd_header_start(header, report);
    while (trnd_header_next(header)) {
        if (g_strcmp0(trnd_sign_of(trnd_header_field(header, WEIGHT)), "-") == 0) {
            return true;
        }
    }
    return false;
}

static void report_list(const list_t *list, trnd_report_t *report)
{
    static const char *const keys[] = {[REGULATOR] = "columns.regulator",
                                       [TARGET] = "columns.target",
                                       [SIGN] = "columns.sign",
                                       [WEIGHT] = "columns.weight",
                                       [EVIDENCE] = "columns.evidence"};
    for (size_t role = 0; role < G_N_ELEMENTS(keys); role++) {
        if (keys[role] != NULL && *trnd_header_name(list->header, role) != '\0') {
            trnd_report_text(report, keys[role], trnd_header_name(list->header, role));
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
    };
    if (!trnd_header_has(header, SIGN) && trnd_header_has(header, WEIGHT)) {
        list.signed_weights = has_negative_weight(header, reader->report);
    }
    trnd_header_start(header, reader->report);
    int ret = TRND_OK;
    while (ret == TRND_OK && trnd_header_next(header)) {
        ret = add_row(&list);
    }
    report_list(&list, reader->report);
    trnd_names_free(&list.odd_signs);
    return ret;
}

static bool is_level(const char *field)
{
    return trnd_field_is(field, LEVELS);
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
    const char *third = trnd_record_field(first, 2);
    if (trnd_field_is(trnd_record_field(first, 1), "v2 column2 target* regulated*") ||
        (weighted ? !trnd_field_is_number(third) && !trnd_field_is_missing(third)
                  : trnd_sign_of(third) == NULL)) {
        header->first_data++; /* a header, in words that are not known */
    }
    trnd_report_note(reader->report,
                     "No header names the columns; they were read as regulator, target%s.",
                     reader->records->filled_width > 2 ? ", sign" : "");
    return trnd_links_read_list(reader, header);
}

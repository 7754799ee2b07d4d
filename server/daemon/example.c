#include "server/daemon/example.h"

#include "server/daemon/intake.h"
#include "server/daemon/submit.h"
#include "server/jobs/fields.h"
#include "server/store/inputs.h"

typedef struct {
    const char *param;
    const char *file; /* that `trnd simulate` writes */
    const char *name;
    trnd_input_kind_t kind;
} piece_t;

static const piece_t pieces[] = {
    {"expression", "expression.tsv", "Example expression", TRND_INPUT_EXPRESSION},
    {"network", "network.tsv", "Example network", TRND_INPUT_NETWORK},
    {"operons", "operons.tsv", "Example operons", TRND_INPUT_OPERONS},
    {"genes", "genes.tsv", "Example genes", TRND_INPUT_GENES},
    {"regulators", "regulators.tsv", "Example regulators", TRND_INPUT_REGULATORS},
    {"samples", "samples.tsv", "Example samples", TRND_INPUT_SAMPLES},
    {"genome", "genome.fna", "Example genome", TRND_INPUT_GENOME},
};

/* Adds the new input's id to `params`. */
static int store_piece(const daemon_t *daemon, int64_t user, const char *folder,
                       const piece_t *piece, json_t *params, trnd_error_t *error)
{
    char *bytes;
    size_t size;
    if (!g_file_get_contents(path_in(folder, "%s", piece->file).text, &bytes, &size, NULL)) {
        return TRND_FAIL(error, TRND_ERR_SYSTEM, "cannot read the simulated %s", piece->file);
    }
    const intake_order_t order = {daemon_new_item(daemon, user, piece->name), .kind = piece->kind};
    intake_t intake;
    json_t *input = NULL;
    int ret = intake_begin(&intake, daemon, user, size, error);
    if (ret == TRND_OK) {
        ret = intake_write(&intake, bytes, size, error);
    }
    if (ret == TRND_OK) {
        ret = intake_finish(&intake, &order, &input, error);
    }
    if (ret == TRND_OK) {
        json_object_set(params, piece->param, json_object_get(input, "id"));
    }
    json_decref(input);
    intake_free(&intake);
    g_free(bytes);
    return ret;
}

static void take_back(const daemon_t *daemon, int64_t user, const json_t *params)
{
    for (const piece_t *piece = pieces; piece < pieces + G_N_ELEMENTS(pieces); piece++) {
        const item_ref_t item = {user, input_collection_of(piece->kind),
                                 json_get_integer(params, piece->param)};
        trnd_error_t ignored; /* it was never stored, or else its owner can delete it */
        G_GNUC_UNUSED const int ret = daemon_delete(daemon, item, &ignored);
    }
}

int example_make(const daemon_t *daemon, int64_t user, json_t **job, trnd_error_t *error)
{
    path_t folder;
    int ret = folder_make_temporary(&folder, daemon->scratch.text, error);
    if (ret == TRND_OK) {
        const char *const argv[] = {CHILD_SELF,        "simulate",     "--out",
                                    folder.text,       "--genes=1200", "--samples=120",
                                    "--regulators=40", "--changed=3",  NULL};
        ret = daemon_run_child(daemon, argv, error);
    }
    json_t *params = json_object();
    for (size_t i = 0; ret == TRND_OK && i < G_N_ELEMENTS(pieces); i++) {
        ret = store_piece(daemon, user, folder.text, &pieces[i], params, error);
    }
    if (ret == TRND_OK) {
        const submission_t submission = {user, "reconstruct", params, "Example: new targets"};
        ret = submit_job(daemon, &submission, job, error);
    }
    if (ret != TRND_OK) {
        take_back(daemon, user, params);
    }
    json_decref(params);
    folder_remove(folder.text);
    return ret;
}

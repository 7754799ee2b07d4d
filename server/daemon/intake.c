#include "server/daemon/intake.h"

#include <inttypes.h>
#include <string.h>

#include "server/jobs/pool/parse_task.h"
#include "server/jobs/pool/task.h"
#include "server/store/inputs.h"

/* A file of unknown size has the disk measured again whenever it has grown by this much. */
enum {
    BYTES_TO_A_MEASURE = 1 << 20
};

static int check_size(const daemon_t *daemon, uint64_t bytes, trnd_error_t *error)
{
    const uint64_t most = daemon->settings->limits.file_bytes;
    return bytes <= most ? TRND_OK
                         : TRND_FAIL(error, TRND_ERR_LIMIT,
                                     "the file is past the limit of %" PRIu64 " MiB (max_file_mb)",
                                     most >> 20);
}

int intake_begin(intake_t *intake, const daemon_t *daemon, int64_t owner, uint64_t expected,
                 trnd_error_t *error)
{
    *intake = (intake_t){.daemon = daemon};
    int ret = check_size(daemon, expected, error);
    if (ret == TRND_OK) {
        ret = items_check_room(daemon->store, daemon_new_item(daemon, owner, NULL),
                               (int64_t)expected, error);
    }
    if (ret == TRND_OK) {
        ret = folder_make_temporary(&intake->folder, daemon->scratch.text, error);
    }
    if (ret == TRND_OK) {
        ret = file_open(&intake->spool, path_in(intake->folder.text, INPUT_ORIGINAL).text, "we",
                        error);
    }
    return ret;
}

int intake_write(intake_t *intake, const void *bytes, size_t size, trnd_error_t *error)
{
    const uint64_t before = intake->bytes;
    intake->bytes += size;
    intake->has_line_end = intake->has_line_end || memchr(bytes, '\n', size) != NULL ||
                           memchr(bytes, '\r', size) != NULL;
    int ret = check_size(intake->daemon, intake->bytes, error);
    if (ret == TRND_OK && intake->bytes / BYTES_TO_A_MEASURE > before / BYTES_TO_A_MEASURE) {
        ret = data_folder_check_room(store_folder(intake->daemon->store), size, error);
    }
    if (ret == TRND_OK && fwrite(bytes, 1, size, intake->spool) != size) {
        ret = TRND_FAIL_ERRNO(error, "cannot keep the file");
    }
    return ret;
}

static int parse(intake_t *intake, const intake_order_t *order, json_t **facts, trnd_error_t *error)
{
    const daemon_t *daemon = intake->daemon;
    const char *folder = intake->folder.text;
    int ret = file_close(g_steal_pointer(&intake->spool), path_in(folder, INPUT_ORIGINAL).text,
                         TRND_OK, error);
    if (ret == TRND_OK) {
        ret = parse_task_lay(folder, order->kind, order->options, &daemon->settings->limits, error);
    }
    if (ret == TRND_OK) {
        ret = daemon_run_child(daemon, (const char *[]){CHILD_SELF, "parse-task", folder, NULL},
                               error);
        if (ret != TRND_OK) {
            trnd_error_prefix(error, "the file could not be read: ");
        }
    }
    return ret == TRND_OK ? task_read_outcome(folder, facts, error) : ret;
}

int intake_finish(intake_t *intake, const intake_order_t *order, json_t **input,
                  trnd_error_t *error)
{
    store_t *store = intake->daemon->store;
    input_draft_t draft = {0};
    int ret = parse(intake, order, &draft.facts, error);
    if (ret == TRND_ERR_INPUT || ret == TRND_ERR_LIMIT) {
        trnd_error_prefix(error, "%s: ", order->item.name);
    }
    if (ret == TRND_OK) {
        json_object_set(draft.facts, "origin", order->origin);
        ret = input_draft_blobs(store, &draft, intake->folder.text, error);
    }
    folder_remove(intake->folder.text);
    intake->folder.text[0] = '\0';

    if (ret == TRND_OK) {
        ret = input_add(store, order->item, &draft, input, error);
    }
    if (ret != TRND_OK) {
        blobs_discard(store, &draft.blobs);
    }
    json_decref(draft.facts);
    return ret;
}

void intake_free(intake_t *intake)
{
    if (intake->spool != NULL) {
        fclose(intake->spool);
    }
    if (intake->folder.text[0] != '\0') {
        folder_remove(intake->folder.text);
    }
    *intake = (intake_t){0};
}

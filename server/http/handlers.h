/* The handlers of the routes, by the file that has them. docs/api.md says what each does. */
#ifndef TRND_HTTP_HANDLERS_H
#define TRND_HTTP_HANDLERS_H

#include "server/http/routes.h"

/* api_items.c, for inputs and jobs alike */
handler_fn api_delete_item;
TRND_MUST_USE int api_change_item(request_t *request, handler_fn *show);
TRND_MUST_USE int api_read_filter(request_t *request, item_filter_t *filter);

/* api_inputs.c */
handler_fn api_upload, api_list_inputs, api_show_input, api_change_input, api_input_file,
    api_input_table;

/* api_jobs.c */
handler_fn api_kinds, api_check_job, api_submit_job, api_example, api_list_jobs, api_show_job,
    api_change_job, api_cancel_job, api_job_table, api_save_network;

/* api_people.c */
handler_fn api_me, api_sign_in, api_make_link, api_list_tokens, api_make_token, api_revoke_token,
    api_list_users, api_add_user, api_change_user;

/* api_service.c */
handler_fn api_health, api_metrics;

/* openapi.c */
handler_fn api_description;

/* assets.c */
handler_fn api_page;

#endif

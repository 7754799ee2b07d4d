/* Excel workbooks, turned into text by the program xlsx2csv. */
#ifndef TRND_READ_WORKBOOK_H
#define TRND_READ_WORKBOOK_H

#include "core/base/report.h"
#include "core/read/text/text.h"

/* Replaces `text`, whose bytes are a zip archive, with one sheet as tab-separated lines. `sheet` is
 * its name, or NULL for the only one that is not empty. */
TRND_MUST_USE int trnd_workbook_open(trnd_text_t *text, const char *sheet, trnd_report_t *report,
                                     trnd_error_t *error);

#endif

#include "server/jobs/tables/sample_size.h"

#include "core/infer/gtrnetwork.h"
#include "core/infer/ranker.h"

enum {
    FEWEST_SAMPLES = MAX((int)TRND_GTR_FEWEST_SAMPLES, (int)TRND_RANKER_FEWEST_SAMPLES),
    FEW_SAMPLES = 20,
};

int sample_size_check(job_t *job)
{
    const size_t samples = job->study.sample_count;
    if (samples < FEWEST_SAMPLES) {
        return TRND_FAIL_FIELD(&job->context.error, "expression",
                               "finding links takes at least %d samples, and there are %zu; "
                               "`activity` can compare two conditions with fewer",
                               FEWEST_SAMPLES, samples);
    }
    if (samples < FEW_SAMPLES) {
        trnd_report_warning(&job->report,
                            "With only %zu samples the power is low: most true links will be "
                            "missed, and the order of the others is rough.",
                            samples);
    }
    return TRND_OK;
}

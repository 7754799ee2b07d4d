#include "server/jobs/tables/motifs.h"

const char *motif_operon(const trnd_study_t *study, uint32_t operon)
{
    return operon != TRND_NONE ? study->operons[operon].name : "";
}

const char *motif_operon_name(const trnd_study_t *study, uint32_t operon)
{
    if (operon == TRND_NONE) {
        return "";
    }
    const trnd_operon_t *own = &study->operons[operon];
    const trnd_gene_t *gene = &study->genes[own->genes[0]];
    return own->gene_count == 1 && g_str_equal(own->name, gene->id) ? gene->name : own->name;
}

void motif_report_graph(job_t *job, const trnd_graph_t *graph)
{
    const trnd_study_t *study = &job->study;
    trnd_report_count(&job->report, "graph.regulators", graph->network.regulator_count);
    trnd_report_count(&job->report, "graph.links", graph->network.link_count);
    size_t linked = 0;
    size_t geneless = 0;
    for (size_t regulator = 0; regulator < study->regulator_count; regulator++) {
        const bool has_links = trnd_regulon_size(&study->network, regulator) > 0;
        linked += has_links;
        if (has_links && study->regulators[regulator].gene_count == 0) {
            trnd_report_item(&job->report, "graph.regulators_without_gene",
                             study->regulators[regulator].name);
            geneless++;
        }
    }
    /* Without a list of genes, a regulator that nothing controls rightly has none. */
    if (geneless == linked || (2 * geneless > linked && study->inputs.expression != NULL)) {
        trnd_report_warning(&job->report,
                            "The genes of %zu of the %zu regulators were not found, so no link "
                            "leads to them and feed-forward loops may be missed. A `regulators` "
                            "table or a gene annotation can name their genes.",
                            geneless, linked);
    }
}

void motif_warn_of_chance(job_t *job, const trnd_model_t *model)
{
    /* With its gene names scrambled, real expression still gives about 0.53: the mean of a long
     * operon varies less, and motifs favour long operons. */
    const double least_useful = 0.55;
    const trnd_estimate_t auroc = model->performance[TRND_AUROC];
    if (auroc.low < least_useful) {
        trnd_report_warning(&job->report,
                            "The model is not clearly better than chance: its AUROC is %.2f "
                            "(%.2f to %.2f), where meaningless data can give up to %.2f.",
                            auroc.value, auroc.low, auroc.high, least_useful);
    }
}

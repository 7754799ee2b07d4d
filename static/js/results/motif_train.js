/* The page of `motif-train`: how well the classifier tells real motifs from false ones. */
/** @import {Row} from "../lib/types.js" */
/** @import {Page, Result} from "./result.js" */
import { dots } from "../figures/dots.js";
import { histogram } from "../figures/histogram.js";
import { address } from "../lib/address.js";
import { label } from "../lib/format.js";
import { card, chooser, columns, heading, linkButton } from "../parts/blocks.js";
import { figure } from "../parts/figure.js";

const MEASURES = ["auroc", "precision", "recall"];

/** @type {Page[]} */
export const pages = [{ name: "performance", title: "Performance", draw: performance }];

/** @param {Result} result */
async function performance(result) {
  const { id, model } = result.job;
  const ranked = await result.rows("performance", { sort: "-auroc" });
  const [histograms, table] = await Promise.all([
    outputs(result, ranked),
    result.table("performance", {
      show: ["motif", "features", "folds", ...MEASURES, "f", "error"],
    }),
  ]);
  const estimates = ranked.flatMap((row) =>
    MEASURES.map((measure) => ({
      name: row.features,
      series: label(measure),
      value: row[measure],
      low: row[`${measure}_low`],
      high: row[`${measure}_high`],
    })),
  );
  const frame = {
    title: "Performance by feature set",
    sentence:
      "On examples that were held out of the training, with 95% intervals. Guessing gives 0.5, and a perfect classifier 1.",
    table: result.tableAddress("performance"),
  };
  const scan = address("ask/motif-scan", { from: `${id}` });
  return [
    model !== null &&
      card(
        heading(
          "h2",
          "The classifier is stored",
          "It can now look for the regulators of any genes.",
          linkButton(scan, "Scan genes with it", "primary"),
        ),
      ),
    columns(figure(frame, dots(estimates, { axis: "Performance", domain: [0, 1] })), histograms),
    table,
  ];
}

/** @param {Result} result
 * @param {Row[]} ranked */
async function outputs(result, ranked) {
  const sets = ranked.map((row) => `${row.features}`);
  const features = sets.find((set) => set === result.query.get("features")) ?? sets[0];
  const bins = await result.rows("outputs", { features });
  const series = [
    { name: "real motifs", bins: bins.filter((bin) => bin.class === "motif") },
    { name: "false ones", bins: bins.filter((bin) => bin.class !== "motif") },
  ];
  const choices = sets.map((set) => ({
    href: result.address("performance", { features: set }),
    text: set,
    current: set === features,
  }));
  return figure(
    {
      title: `Outputs with the feature set ${features}`,
      sentence: "A good classifier puts real motifs near −1 and false ones near 1.",
      table: result.tableAddress("outputs"),
      controls: sets.length > 1 && chooser("Feature set", "chips", choices),
    },
    histogram(series, "Output", "Examples"),
  );
}

/* The page of `evaluate`: which method finds hidden links best. */
/** @import {Row} from "../lib/types.js" */
/** @import {Page, Result} from "./result.js" */
import { curves } from "../figures/curves.js";
import { dots } from "../figures/dots.js";
import { SERIES } from "../figures/sheet.js";
import { percent } from "../lib/format.js";
import { chooser, columns } from "../parts/blocks.js";
import { figure } from "../parts/figure.js";

/** @type {Page[]} */
export const pages = [{ name: "accuracy", title: "Accuracy", draw: accuracy }];

/** Nothing is hidden when a second network is the truth.
 * @param {number} hide */
const shareName = (hide) => (hide > 0 ? `${percent(hide)} hidden` : "against the second network");

/** @param {Result} result */
async function accuracy(result) {
  const ranked = await result.rows("performance", { sort: "-aupr" });
  ranked.sort((a, b) => a.hide - b.hide);
  const [lines, table, comparisons] = await Promise.all([
    precisionAndRecall(result, ranked),
    result.table("performance", { sort: "-aupr", pageSize: 12 }),
    result.has("comparisons") && result.table("comparisons", { pageSize: 12 }),
  ]);
  return [columns(areas(result, ranked), lines), table, comparisons];
}

/** @param {Result} result
 * @param {Row[]} ranked */
function areas(result, ranked) {
  const estimates = ranked.map(({ method, baseline, hide, aupr, aupr_sd: spread }) => ({
    name: baseline ? `${method} (baseline)` : method,
    series: shareName(hide),
    value: aupr,
    low: spread && aupr - spread,
    high: spread && aupr + spread,
  }));
  return figure(
    {
      title: "Accuracy of each method",
      sentence:
        "AUPR, the area under the precision-recall curve, is 1 if every hidden link comes first. A useful method beats the baselines. Lines span one standard deviation.",
      table: result.tableAddress("performance"),
    },
    dots(estimates, { axis: "AUPR" }),
  );
}

/** @param {Result} result
 * @param {Row[]} ranked */
async function precisionAndRecall(result, ranked) {
  const shares = [...new Set(ranked.map((row) => row.hide))];
  const hide = shares.find((share) => `${share}` === result.query.get("hide")) ?? shares[0];
  /** @param {boolean} baseline */
  const names = (baseline) =>
    ranked.filter((row) => row.hide === hide && row.baseline === baseline).map((row) => row.method);
  const methods = names(false).slice(0, SERIES.length);
  const choices = shares.map((share) => ({
    href: result.address("accuracy", { hide: `${share}` }),
    text: shareName(share),
    current: share === hide,
  }));
  const part = methods.length < names(false).length ? ` The best ${methods.length} are drawn.` : "";
  return figure(
    {
      title: `Precision against recall, ${shareName(hide)}`,
      sentence: `Going down a method’s list: the share of it that is right (precision), against the share of the hidden links found so far (recall).${part}`,
      table: result.tableAddress("curves"),
      controls: shares.length > 1 && chooser("Share that was hidden", "chips", choices),
    },
    curves(await result.rows("curves", { hide }), methods, names(true)),
  );
}

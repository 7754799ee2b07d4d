/* The pages of `motif-scan`: what was accepted, for which targets, and by which regulators. */
/** @import {Row} from "../lib/types.js" */
/** @import {Page, Result} from "./result.js" */
import { bars, besideKeys } from "../figures/bars.js";
import { donut } from "../figures/donut.js";
import { number, percent } from "../lib/format.js";
import { columns } from "../parts/blocks.js";
import { figure } from "../parts/figure.js";
import { LINK_CELLS, saveAsNetwork, targetName } from "./links.js";
import { motifList } from "./motif_list.js";

const MOST_TARGETS = 30;

/** @param {Row} row */
const caption = (row) => `rank ${number(row.rank)} · output ${number(row.output)}`;

/** @type {Page[]} */
export const pages = [
  { name: "links", title: "Links", draw: links },
  {
    name: "candidates",
    title: "Candidates",
    needs: "candidates",
    draw: (result) => motifList(result, "candidates", "Candidate motifs", caption),
  },
  {
    name: "named",
    title: "Your motifs",
    needs: "named",
    draw: (result) => motifList(result, "named", "The motifs that you named", caption),
  },
];

/** @param {Result} result */
async function links(result) {
  const [shares, byCategory, byCondition, table] = await Promise.all([
    accepted(result),
    breakdown(result, "category"),
    breakdown(result, "condition"),
    result.table("links", {
      show: ["regulator", "target", "operon", "known", "score", "accepted", "best_output"],
      cells: LINK_CELLS,
      actions: saveAsNetwork(result),
    }),
  ]);
  return [shares, (byCategory || byCondition) && columns(byCategory, byCondition), table];
}

/** @param {Result} result */
async function accepted(result) {
  const targets = await result.rows("targets", { sort: "-share", limit: MOST_TARGETS });
  const items = targets.map((row) => ({
    name: targetName(row),
    value: row.share,
    beside: row.random_share,
  }));
  const legend = besideKeys("this target", "random operons");
  return figure(
    {
      title: "Accepted share by target",
      sentence: "A target stands out only where its bar passes the mark for random operons.",
      table: result.tableAddress("targets"),
    },
    bars(items, { axis: "Share of candidates accepted", legend, format: percent }),
  );
}

/** @param {Result} result
 * @param {string} by */
async function breakdown(result, by) {
  const rows = await result.rows("categories", { target: "all targets", by });
  const drawing = donut(rows.map((row) => ({ name: row.category, share: row.weighted_share })));
  const frame = {
    title: `Accepted links by ${by}`,
    sentence: `Each ${by}’s share of the links, were they all to have equally many regulators.`,
    table: result.tableAddress("categories"),
  };
  return drawing && figure(frame, drawing);
}

/* The pages of `motifs`: the counts against chance, and the motifs themselves. */
/** @import {Page, Result} from "./result.js" */
import { bars, besideKeys } from "../figures/bars.js";
import { label } from "../lib/format.js";
import { columns } from "../parts/blocks.js";
import { figure } from "../parts/figure.js";
import { motifList } from "./motif_list.js";

/** @type {Page[]} */
export const pages = [
  { name: "census", title: "Counts", draw: census },
  {
    name: "feed-forward",
    title: "Feed-forward loops",
    needs: "feed_forward",
    draw: (result) =>
      motifList(result, "feed_forward", "Feed-forward loops", (row) => label(row.type)),
  },
  {
    name: "bi-fan",
    title: "Bi-fans",
    needs: "bi_fan",
    draw: (result) => motifList(result, "bi_fan", "Bi-fans", () => ""),
  },
];

/** @param {Result} result */
async function census(result) {
  const [counts, types, table] = await Promise.all([
    result.rows("census"),
    result.rows("feed_forward_types"),
    result.table("census", { cells: { motif: (row) => label(row.motif) } }),
  ]);
  const legend = besideKeys("in this network", "random networks: mean and two SD");
  /* Bi-fans far outnumber loops, so each has an axis of its own. */
  const against = ["feed_forward", "bi_fan"].map((family) => {
    const items = counts
      .filter(({ motif }) => motif.startsWith(family))
      .map(({ motif, count, random_mean: mean, random_sd: spread }) => ({
        name: motif === family ? "All" : "Induced",
        value: count,
        beside: mean,
        low: spread && Math.max(mean - 2 * spread, 0),
        high: spread && mean + 2 * spread,
      }));
    const frame = {
      title: `${label(family)} motifs against chance`,
      sentence:
        "In a random network each operon keeps its number of links. An induced motif has no further link among its operons.",
      table: result.tableAddress("census"),
    };
    return figure(frame, bars(items, { axis: "Count", legend }));
  });
  const frame = {
    title: "Feed-forward loops by type",
    sentence: result.help("feed_forward", "type"),
    table: result.tableAddress("feed_forward_types"),
  };
  const byType = types.map(({ type, count }) => ({ name: label(type), value: count }));
  return [columns(against), table, figure(frame, bars(byType, { axis: "Count" }))];
}

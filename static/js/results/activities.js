/* The heat map of activities, which two kinds of job have. */
/** @import {Page, Result} from "./result.js" */
import { heatMap, MOST_CLUSTERED } from "../figures/heat_map.js";
import { number } from "../lib/format.js";
import { figure } from "../parts/figure.js";

const MOST_REGULATORS = 400;

/** A table with a column for each sample has its text columns first.
 * @param {Result} result
 * @param {string} table */
export function sampleNames(result, table) {
  return result
    .columns(table)
    .filter(({ type }) => type === "real")
    .map(({ name }) => name);
}

/** @type {Page} */
export const activities = {
  name: "activities",
  title: "Activities",
  needs: "activities",
  async draw(result) {
    const { rows, total } = await result.read("activities", { limit: MOST_REGULATORS });
    const samples = sampleNames(result, "activities");
    const profiles = rows.map((row) => ({
      name: row.regulator,
      href: result.regulatorAddress(row.regulator),
      values: samples.map((sample) => row[sample]),
    }));
    const clustered = samples.length > MOST_CLUSTERED ? "Regulators" : "Regulators and samples";
    const part =
      total > rows.length ? ` The first ${rows.length} of ${number(total)} are drawn.` : "";
    return [
      figure(
        {
          title: "Activity of each regulator in each sample",
          sentence: `Red is more active than that regulator’s mean, and blue less. ${clustered} that behave alike are side by side.${part}`,
          table: result.tableAddress("activities"),
        },
        heatMap(profiles, samples),
      ),
    ];
  },
};

/* The page of `sites`: what was looked for, and where it was found. */
/** @import {Page, Result} from "./result.js" */
import { logo } from "../figures/logo.js";
import { promoters } from "../figures/promoters.js";
import { h } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { columns } from "../parts/blocks.js";
import { figure } from "../parts/figure.js";
import { LINK_CELLS, targetName } from "./links.js";

const MOST_SITES = 15;

/** @type {Page[]} */
export const pages = [{ name: "sites", title: "Sites", draw: sites }];

/** @param {Result} result */
async function sites(result) {
  const { params, summary } = result.job;
  /* Without a network and a regulator to look up in it, every site would seem new. */
  const known = params.network && (params.regulator || params.sites) ? ["known"] : [];
  const [matrix, best, table] = await Promise.all([
    result.rows("matrices"),
    result.rows("sites", { limit: MOST_SITES }),
    result.table("sites", {
      show: ["target", "operon", ...known, "position", "strand", "sequence", "score", "p", "q"],
      cells: { ...LINK_CELLS, sequence: (row) => h("code", {}, row.sequence) },
    }),
  ]);
  const pattern = {
    title: "The pattern that was looked for",
    sentence: "A taller letter is a commoner base, and a taller stack varies less.",
    table: result.tableAddress("matrices"),
  };
  const places = {
    title: "Where the best sites lie",
    sentence: `Each line is a promoter, with its gene starting at 0. The search found ${count(summary.sites.found, "site")}, where chance would give ${number(summary.sites.by_chance)}.`,
    table: result.tableAddress("sites"),
  };
  const found = best.map((row) => {
    const { position, sequence, strand } = row;
    return { name: targetName(row), position, sequence, strand };
  });
  return [columns(figure(pattern, logo(matrix)), figure(places, promoters(found))), table];
}

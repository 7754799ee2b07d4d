/* The pages of `activity`: which regulators changed, and the targets that say so. */
/** @import {Row} from "../lib/types.js" */
/** @import {Page, Result} from "./result.js" */
import { bars } from "../figures/bars.js";
import { swatch } from "../figures/legend.js";
import { COLOUR } from "../figures/sheet.js";
import { address } from "../lib/address.js";
import { label, line, listed, number } from "../lib/format.js";
import { card, link, notice, numbers, subject } from "../parts/blocks.js";
import { figure } from "../parts/figure.js";
import { activities } from "./activities.js";
import { LINK_CELLS, regulatorLink, targetName } from "./links.js";

const MOST_REGULATORS = 20;
const MOST_TARGETS = 30;
const VERDICTS = new Map([
  ["more active", COLOUR.up],
  ["less active", COLOUR.down],
]);

/** @type {Page[]} */
export const pages = [
  { name: "changes", title: "Changes", needs: "contrast", draw: changes },
  { ...activities, draw: bySample },
  { name: "regulators", title: "Regulators", draw: regulators },
  { name: "regulator", title: "Regulator", under: "regulators", draw: regulator },
];

/** @param {Result} result */
function cells(result) {
  return {
    regulator: (/** @type {Row} */ row) => regulatorLink(result, row.regulator),
    alike: (/** @type {Row} */ row) => listed(row.alike),
  };
}

/** @param {Result} result */
async function changes(result) {
  const [rows, table] = await Promise.all([
    result.rows("contrast", { limit: MOST_REGULATORS }),
    result.table("contrast", {
      show: ["regulator", "score", "q", "verdict", "change", "targets", "agreement", "alike"],
      cells: cells(result),
    }),
  ]);
  const items = rows
    .sort((a, b) => b.score - a.score)
    .map(({ regulator: name, score: value, verdict }) => ({
      name,
      value,
      colour: VERDICTS.get(verdict) ?? COLOUR.neutral,
      href: result.regulatorAddress(name),
    }));
  const legend = [
    swatch("more active in the test", COLOUR.up),
    swatch("less active", COLOUR.down),
    swatch("no clear change", COLOUR.neutral),
  ];
  const frame = {
    title: "The regulators that changed most",
    sentence: `${result.help("contrast", "score")} Choose a regulator to see its targets.`,
    table: result.tableAddress("contrast"),
  };
  return [figure(frame, bars(items, { axis: "Score", legend })), table];
}

/** @param {Result} result */
async function bySample(result) {
  const again = link(address("ask/activity", { from: `${result.job.id}` }), "run it again");
  const words = [
    "Nothing was compared. To see which regulators changed, ",
    again,
    " with a test and a control, or with “Ratios” if the table holds log ratios.",
  ];
  return [!result.has("contrast") && notice(words), ...(await activities.draw(result))];
}

/** @param {Result} result */
async function regulators(result) {
  return [await result.table("regulators", { cells: cells(result) })];
}

/** @param {Result} result */
async function regulator(result) {
  const where = { regulator: result.query.get("name") ?? "" };
  const [[contrast], [facts], targets, table] = await Promise.all([
    result.rows("contrast", where),
    result.rows("regulators", where),
    result.rows("targets", where),
    result.table("targets", {
      where,
      sort: "-change",
      show: ["target", "operon", "sign", "change", "direction", "agrees"],
      cells: LINK_CELLS,
    }),
  ]);
  const scores = (contrast ? ["score", "q", "agreement"] : []).map((name) => ({
    name: label(name),
    value: number(contrast[name]),
    help: result.help("contrast", name),
  }));
  return [
    card(
      subject(where.regulator, line(contrast?.verdict ?? facts?.status, facts?.reason)),
      contrast && numbers(scores),
    ),
    targetChanges(result, where.regulator, targets),
    table,
  ];
}

/** @param {Result} result
 * @param {string} regulator
 * @param {Row[]} targets */
function targetChanges(result, regulator, targets) {
  const items = targets
    .sort((a, b) => Math.abs(b.change) - Math.abs(a.change))
    .slice(0, MOST_TARGETS)
    .sort((a, b) => b.change - a.change)
    .map((row) => ({
      name: `${targetName(row)} (${row.sign.replace("-", "−")})`,
      value: row.change,
      colour: row.agrees === "yes" ? COLOUR.accent : COLOUR.neutral,
    }));
  const legend = [
    swatch("moved as its sign and the activity predict", COLOUR.accent),
    swatch("did not, or cannot say", COLOUR.neutral),
  ];
  return figure(
    {
      title: `The targets of ${regulator} that moved most`,
      sentence: `Beside each name is its known sign: ${regulator} activates (+) or represses (−) it.`,
      table: result.tableAddress("targets"),
    },
    bars(items, { axis: "Change in expression (log₂)", legend }),
  );
}

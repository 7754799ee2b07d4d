/* The page of one link: why it is believed. */
/** @import {Row} from "../lib/types.js" */
/** @import {Page, Result} from "./result.js" */
import { bars } from "../figures/bars.js";
import { logo } from "../figures/logo.js";
import { scatter } from "../figures/scatter.js";
import { COLOUR } from "../figures/sheet.js";
import { get, Problem } from "../lib/api.js";
import { label, line, listed, number } from "../lib/format.js";
import {
  card,
  columns,
  definitions,
  folded,
  link,
  notice,
  numbers,
  subject,
} from "../parts/blocks.js";
import { figure } from "../parts/figure.js";
import { sampleNames } from "./activities.js";
import { LINK_CELLS, regulatorLink, targetName } from "./links.js";

export const SCORES = ["score", "recall", "enrichment", "correlation", "q", "stability"];
const PART = "from_";
const CLEAR_SUPPORT = 10; /* bits */

/** @type {Page} */
export const evidence = {
  name: "link",
  title: "Link",
  under: "links",
  async draw(result) {
    const regulator = result.query.get("regulator") ?? "";
    const target = result.query.get("target") ?? "";
    const [[row], [activity], expression, matrix] = await Promise.all([
      result.rows("links", { regulator, target }),
      result.rows("activities", { regulator }),
      expressionOf(result, target),
      result.rows("matrices", { regulator }),
    ]);
    if (!row) return [notice("This result has no such link.")];
    return [
      summary(result, row),
      columns(activity && profile(result, row, activity, expression), parts(result, row)),
      row.site && site(result, row, matrix),
    ];
  },
};

/** Nothing if the dataset was deleted, or was not shared with the result.
 * @param {Result} result
 * @param {string} gene
 * @returns {Promise<Row | undefined>} */
async function expressionOf({ job }, gene) {
  try {
    return (await get(`datasets/${job.params.expression}/table`, { gene })).rows[0];
  } catch (error) {
    if (!(error instanceof Problem && error.status === 404)) throw error;
  }
}

/** @param {Result} result
 * @param {Row} row */
function summary(result, row) {
  const verb = row.sign === "+" ? "activates" : row.sign === "-" ? "represses" : "regulates";
  const title = [
    regulatorLink(result, row.regulator),
    ` ${verb} `,
    link(result.address("gene", { id: row.target }), targetName(row)),
  ];
  const scores = SCORES.filter((name) => row[name] != null).map((name) => ({
    name: label(name),
    value: number(row[name]),
    help: result.help("links", name),
  }));
  const alike = row.like && `It behaves like the known targets ${listed(row.like)}`;
  return card(subject(title, line(row.product, alike), LINK_CELLS.known(row)), numbers(scores));
}

/** @param {Result} result
 * @param {Row} row
 * @param {Row} activity
 * @param {Row | undefined} expression */
function profile(result, row, activity, expression) {
  const points = sampleNames(result, "activities").map((name) => ({
    name,
    x: activity[name],
    y: expression?.[name],
  }));
  if (points.every(({ y }) => y == null)) {
    return notice(
      "Activity cannot be drawn against expression: the dataset is private or deleted, or the run averaged its probes or samples.",
    );
  }
  return figure(
    {
      title: `${targetName(row)} against the activity of ${row.regulator}`,
      sentence:
        "Each dot is a sample, as it was uploaded. An activated gene rises to the right, and a repressed one falls.",
      table: result.tableAddress("activities"),
    },
    scatter(points, `Activity of ${row.regulator}`, `Expression of ${targetName(row)} (log₂)`),
  );
}

/** @param {Result} result
 * @param {Row} row */
function parts(result, row) {
  const kinds = result
    .columns("links")
    .filter(({ name }) => name.startsWith(PART) && row[name] !== null)
    .map(({ name, help }) => ({ name: label(name.slice(PART.length)), value: row[name], help }));
  const items = kinds.map((kind) => ({
    ...kind,
    colour: kind.value > 0 ? COLOUR.accent : COLOUR.neutral,
  }));
  const frame = {
    title: "What each kind of evidence added",
    sentence:
      "The bars add up to the score, unless that is below 1. One that points left speaks against the link.",
    table: result.tableAddress("links"),
    footer: folded("What they are", definitions(kinds.map(({ name, help }) => [name, help]))),
  };
  return kinds.length > 0 && figure(frame, bars(items, { axis: "Bits" }));
}

/** A sentence to add if a discovered matrix may be chance: its logo would look as good as any.
 * @param {Row[]} matrix */
export function doubt([first]) {
  return first?.support < CLEAR_SUPPORT
    ? " Doubt this pattern: promoters drawn at random often share one as good."
    : "";
}

/** @param {Result} result
 * @param {Row} row
 * @param {Row[]} matrix */
function site(result, row, matrix) {
  const place = `at ${number(row.site_position)} from the operon’s first codon, on the ${row.site_strand} strand`;
  return figure(
    {
      title: `The best site for ${row.regulator} in the promoter`,
      sentence: `The site, ${place}, is spelt out beneath the pattern that the known targets share.${doubt(matrix)}`,
      table: result.tableAddress("matrices"),
    },
    logo(matrix, row.site),
  );
}

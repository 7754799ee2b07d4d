/* The pages of `reconstruct`: all links, then those of one regulator or one gene. */
/** @import {Row} from "../lib/types.js" */
/** @import {TableOptions} from "../parts/table.js" */
/** @import {Page, Result} from "./result.js" */
import { bars } from "../figures/bars.js";
import { logo } from "../figures/logo.js";
import { network } from "../figures/network.js";
import { count, line, number } from "../lib/format.js";
import { columns, heading, link } from "../parts/blocks.js";
import { figure } from "../parts/figure.js";
import { activities } from "./activities.js";
import { evidence } from "./evidence.js";
import { LINK_CELLS, saveAsNetwork, targetId, targetName } from "./links.js";

const MOST_BARS = 14;

/** @type {Page[]} */
export const pages = [
  { name: "links", title: "Links", draw: overview },
  { name: "regulators", title: "Regulators", draw: regulators },
  { name: "regulator", title: "Regulator", under: "regulators", draw: regulator },
  { name: "gene", title: "Gene", under: "links", draw: gene },
  evidence,
  activities,
];

/** @param {Result} result
 * @param {string} name */
const regulatorLink = (result, name) => link(result.address("regulator", { name }), name);

/** @param {Result} result
 * @param {Partial<TableOptions>} options */
function linksTable(result, options) {
  return result.table("links", {
    show: [
      "regulator",
      "target",
      "sign",
      "known",
      "score",
      "recall",
      "enrichment",
      "correlation",
      "q",
      "stability",
      "product",
    ],
    cells: {
      ...LINK_CELLS,
      regulator: (row) => regulatorLink(result, row.regulator),
      target: (row) => [
        link(result.address("gene", { id: row.target }), targetName(row)),
        targetId(row),
      ],
    },
    extra: {
      title: "Evidence",
      cell: ({ regulator, target }) => link(result.address("link", { regulator, target }), "Why?"),
    },
    ...options,
  });
}

/** The best known and new links of a regulator, or of a gene.
 * @param {Result} result
 * @param {"regulator" | "target"} column
 * @param {Row} centre one of its links
 * @param {number} limit for each side */
async function neighbourhood(result, column, centre, limit) {
  const outward = column === "regulator";
  /** @param {Row} row */
  const neighbour = ({ regulator, target, target_name, sign, known }) => ({
    name: outward ? targetName({ target, target_name }) : regulator,
    href: result.address("link", { regulator, target }),
    sign,
    known,
  });
  /** @param {boolean} known */
  async function side(known) {
    const { rows, total } = await result.read("links", { [column]: centre[column], known, limit });
    const part = total > rows.length ? `best ${rows.length} of ${number(total)}` : `${total}`;
    return { title: line(known ? "Known" : "New", part), neighbours: rows.map(neighbour) };
  }
  const sides = await Promise.all([side(true), side(false)]);
  const name = outward ? centre.regulator : targetName(centre);
  return figure(
    {
      title: outward ? `What ${name} controls` : `What controls ${name}`,
      sentence: "New links are dashed. Choose a name to see its evidence.",
      table: result.tableAddress("links"),
    },
    network(name, sides, outward ? "out" : "in"),
  );
}

/** @param {Result} result */
async function overview(result) {
  const [[best], ranked] = await Promise.all([
    result.rows("links", { known: false, limit: 1 }),
    result.rows("regulators", { sort: "-new_links", limit: MOST_BARS }),
  ]);
  const [around, table] = await Promise.all([
    best && neighbourhood(result, "regulator", best, MOST_BARS),
    linksTable(result, {
      preset: best ? { known: "false" } : {},
      actions: (filters) => saveAsNetwork(result, filters),
    }),
  ]);
  const counts = ranked
    .filter((row) => row.new_links > 0)
    .map(({ regulator: name, new_links: value }) => ({
      name,
      value,
      href: result.address("regulator", { name }),
    }));
  const frame = {
    title: "Regulators with the most new links",
    sentence: "Choose a regulator to see its targets.",
    table: result.tableAddress("regulators"),
  };
  return [around && columns(around, figure(frame, bars(counts, { axis: "New links" }))), table];
}

/** @param {Result} result */
async function regulators(result) {
  const cells = { regulator: (/** @type {Row} */ row) => regulatorLink(result, row.regulator) };
  return [await result.table("regulators", { cells, preset: { sort: "-new_links" } })];
}

/** @param {Result} result */
async function regulator(result) {
  const where = { regulator: result.query.get("name") ?? "" };
  const [[facts], matrix, around, table] = await Promise.all([
    result.rows("regulators", where),
    result.rows("matrices", where),
    neighbourhood(result, "regulator", where, 20),
    linksTable(result, { where, title: `Links of ${where.regulator}` }),
  ]);
  const sentence = facts
    ? line(count(facts.known_links, "known link"), count(facts.new_links, "new link"), facts.reason)
    : "This result has no such regulator.";
  const frame = {
    title: `The site that ${where.regulator} may bind`,
    sentence: "The pattern that its known targets’ promoters share. A taller stack varies less.",
    table: result.tableAddress("matrices"),
  };
  return [
    heading("h2", where.regulator, sentence),
    columns(around, matrix.length > 0 && figure(frame, logo(matrix))),
    table,
  ];
}

/** @param {Result} result */
async function gene(result) {
  const where = { target: result.query.get("id") ?? "" };
  /** @type {Row[]} */
  const [first = where] = await result.rows("links", { ...where, limit: 1 });
  const name = targetName(first);
  return [
    heading("h2", [name, targetId(first)], first.product),
    ...(await Promise.all([
      neighbourhood(result, "target", first, 12),
      linksTable(result, { where, title: `Links to ${name}` }),
    ])),
  ];
}

/* The pages of `reconstruct`: all links, then those of one regulator or one gene. */
/** @import {Query, Row} from "../lib/types.js" */
/** @import {TableOptions} from "../parts/table.js" */
/** @import {Page, Result} from "./result.js" */
import { bars } from "../figures/bars.js";
import { logo } from "../figures/logo.js";
import { network } from "../figures/network.js";
import { h } from "../lib/dom.js";
import { count, line, listed, number } from "../lib/format.js";
import { columns, link, subject } from "../parts/blocks.js";
import { figure } from "../parts/figure.js";
import { activities } from "./activities.js";
import { doubt, evidence, SCORES } from "./evidence.js";
import { LINK_CELLS, regulatorLink, saveAsNetwork, targetId, targetName } from "./links.js";

const MOST_BARS = 14;
const LINK_COLUMNS = ["regulator", "target", "sign", "known"];

/** @type {Page[]} */
export const pages = [
  { name: "links", title: "Links", draw: overview },
  { name: "regulators", title: "Regulators", draw: regulators },
  { name: "regulator", title: "Regulator", under: "regulators", draw: regulator },
  { name: "gene", title: "Gene", under: "links", draw: gene },
  evidence,
  activities,
];

/** The links that are news. The learned method tells them from the operon mates of known targets.
 * @param {Result} result
 * @returns {Query} */
function discoveries(result) {
  const told = result.columns("links").some(({ name }) => name === "discovery");
  return told ? { discovery: true } : { known: false };
}

/** @param {Result} result
 * @param {Partial<TableOptions>} options
 * @param {boolean} [newFirst] */
async function linksTable(result, options, newFirst) {
  const described = (await result.rows("links", { limit: 20 })).some((row) => row.product);
  const fresh = { "New links": discoveries(result) };
  return result.table("links", {
    subsets: {
      ...(newFirst && fresh),
      "All links": {},
      ...fresh,
      "Known links": { known: true },
      "Added through operons": { known: false, origin: "operon" },
    },
    show: [...LINK_COLUMNS, ...SCORES, ...(described ? ["product"] : [])],
    cells: {
      ...LINK_CELLS,
      product: (row) => h("span", { class: "brief soft" }, row.product),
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
    const { rows, total } = await result.read("links", {
      [column]: centre[column],
      ...(known ? { known } : discoveries(result)),
      limit,
    });
    const part =
      total > rows.length ? `best ${rows.length} of ${number(total)} listed` : `${total}`;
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
    network(name, sides, outward),
  );
}

/** Someone who asked about genes wants all their regulators; anyone else, what is new.
 * @param {Result} result */
async function overview(result) {
  const { of_regulators: regulators, of_targets: targets } = result.job.params;
  const byGene = !!targets?.length && !regulators?.length;
  const [best] = await result.rows("links", { ...(!byGene && discoveries(result)), limit: 1 });
  const [around, beside, table] = await Promise.all([
    best && neighbourhood(result, byGene ? "target" : "regulator", best, MOST_BARS),
    best &&
      !byGene &&
      (regulators?.length === 1 ? siteLogo(result, best.regulator) : busiest(result)),
    linksTable(result, { actions: saveAsNetwork(result) }, !!best && !byGene),
  ]);
  return [around && columns(around, beside), table];
}

/** @param {Result} result */
async function busiest(result) {
  const query = { "new_links.min": 1, sort: "-new_links", limit: MOST_BARS };
  const counts = (await result.rows("regulators", query)).map(
    ({ regulator: name, new_links: value }) => ({
      name,
      value,
      href: result.regulatorAddress(name),
    }),
  );
  const frame = {
    title: "Regulators with the most new links",
    sentence: "Links added through operons count too. Choose a regulator to see its targets.",
    table: result.tableAddress("regulators"),
  };
  return figure(frame, bars(counts, { axis: "New links" }));
}

/** Nothing if the job had no genome.
 * @param {Result} result
 * @param {string} regulator */
async function siteLogo(result, regulator) {
  const matrix = await result.rows("matrices", { regulator });
  const frame = {
    title: `The site that ${regulator} may bind`,
    sentence: `The pattern that its known targets’ promoters share. A taller stack varies less.${doubt(matrix)}`,
    table: result.tableAddress("matrices"),
  };
  return matrix.length > 0 && figure(frame, logo(matrix));
}

/** @param {Result} result */
async function regulators(result) {
  /** @type {TableOptions["cells"]} */
  const cells = {
    regulator: (row) => regulatorLink(result, row.regulator),
    own_genes: (row) => listed(row.own_genes),
  };
  return [await result.table("regulators", { cells, sort: "-new_links" })];
}

/** @param {Result} result */
async function regulator(result) {
  const where = { regulator: result.query.get("name") ?? "" };
  const [[facts], { total: fresh }, around, site, table] = await Promise.all([
    result.rows("regulators", where),
    result.read("links", { ...where, ...discoveries(result), limit: 0 }),
    neighbourhood(result, "regulator", where, 20),
    siteLogo(result, where.regulator),
    linksTable(result, { where, title: `Links of ${where.regulator}` }),
  ]);
  const sentence = facts
    ? line(
        `${count(facts.known_links, "known target")} measured`,
        count(fresh, "new link"),
        facts.new_links > fresh && `${number(facts.new_links - fresh)} added through operons`,
        facts.reason,
      )
    : "This result has no such regulator.";
  return [subject(where.regulator, sentence), columns(around, site), table];
}

/** @param {Result} result */
async function gene(result) {
  const where = { target: result.query.get("id") ?? "" };
  /** @type {Row[]} */
  const [first = where] = await result.rows("links", { ...where, limit: 1 });
  const name = targetName(first);
  return [
    subject([name, targetId(first)], first.product),
    ...(await Promise.all([
      neighbourhood(result, "target", first, 12),
      linksTable(result, { where, title: `Links to ${name}` }),
    ])),
  ];
}

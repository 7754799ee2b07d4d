/* The one table. The server searches, filters, sorts and pages it, so its size does not matter. */
/** @import {Column, Query, Row, Rows} from "../lib/types.js" */
/** @import {Child} from "../lib/dom.js" */
import { download } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { label, number } from "../lib/format.js";
import { card, definitions, failure, folded, heading, prose, row, small } from "./blocks.js";
import { button, menu } from "./buttons.js";
import { searchBox, select } from "./controls.js";
import { describe } from "./report.js";
import { TableState } from "./table_state.js";

const MOST_EXPLAINED = 5;
const SHORT_TABLE = 10; /* rows, which need no search */
const LONG_TEXT = 30;

/** @type {Record<string, string | undefined>} */
const FORMATS = {
  tsv: "Tab-separated",
  csv: "Comma-separated",
  json: "JSON",
  sif: "Cytoscape (SIF)",
  graphml: "Cytoscape (GraphML)",
  gephi: "Gephi",
  pyscenic: "pySCENIC",
  beeline: "BEELINE",
};

/** @typedef {object} TableOptions
 * @property {string} path in the API
 * @property {string} key
 * @property {Column[]} columns
 * @property {string} title
 * @property {string} [help]
 * @property {string[]} [formats]
 * @property {Query} [where] filters that the user cannot change
 * @property {Record<string, Query>} [subsets] filters to choose from, beginning with the first
 * @property {string} [sort] to begin with
 * @property {string[]} [show] the columns to show, of those that there are; all unless given
 * @property {boolean} [verbatim] the columns are named by the user, as samples are
 * @property {Record<string, (row: Row) => Child>} [cells] how to draw some columns
 * @property {{title: string, cell: (row: Row) => Child}} [extra] a last column of the page's own
 * @property {Child} [actions]
 * @property {(rows: Row[]) => void} [onRows] is told of each page that is shown
 * @property {number} [pageSize] */

/** Resolves once the first rows are there.
 * @param {TableOptions} options */
export async function table(options) {
  const state = new TableState(options);
  const first = await state.fetch();
  const { columns } = state;
  const scroller = h("div", { class: "scroller", tabindex: 0, role: "group" });
  const grid = new Grid(columns, options, (sort) => change({ sort }));
  const pager = new Pager(state.pageSize, (offset) => change({ offset: `${offset || ""}` }));
  let latest = 0;

  /** @param {Rows} page */
  function show(page) {
    grid.show(page.rows, state.values.sort);
    pager.show(page);
    options.onRows?.(page.rows);
    if (grid.element.parentNode !== scroller) fill(scroller, grid.element);
  }

  /** @param {Record<string, string>} values */
  async function change(values) {
    if (!scroller.isConnected) return;
    const turn = ++latest;
    state.set({ offset: "", ...values });
    scroller.ariaBusy = "true";
    try {
      const page = await state.fetch();
      if (turn === latest) show(page);
    } catch (error) {
      if (turn === latest) fill(scroller, failure(error));
    }
    if (turn === latest) scroller.ariaBusy = null;
  }

  scroller.ariaLabel = options.title;
  show(first);
  const all = options.columns.length;
  const cut = !options.show && all > columns.length;
  const short = first.total <= SHORT_TABLE && !state.values.search && state.subsets.size === 1;
  return card(
    heading(
      "h2",
      options.title,
      options.help && prose(options.help),
      options.actions,
      exporter(state),
    ),
    !short && filters(state, change),
    scroller,
    !short && pager.element,
    cut && small(`The first ${columns.length} of ${number(all)} columns are shown.`),
    glossary(columns, options.verbatim),
  );
}

/** The header stays while the rows change, so a button in it keeps the focus. */
class Grid {
  /** @param {Column[]} columns
   * @param {TableOptions} options
   * @param {(sort: string) => void} onSort */
  constructor(columns, options, onSort) {
    this.columns = columns;
    this.options = options;
    this.sort = "";
    this.headers = columns.map(({ name, type, help }) => {
      const [first, second] = type === "text" ? [name, `-${name}`] : [`-${name}`, name];
      /* A second click turns the order even if the rows of the first have not yet come. */
      const onclick = () => onSort((this.sort = this.sort === first ? second : first));
      const text = options.verbatim ? name : label(name);
      return h("th", { class: type }, h("button", { title: help, onclick }, text));
    });
    this.body = h("tbody");
    const last = options.extra && h("th", {}, options.extra.title);
    this.element = h("table", {}, h("thead", {}, h("tr", {}, this.headers, last)), this.body);
  }

  /** @param {Row[]} rows
   * @param {string} sort */
  show(rows, sort) {
    const { cells = {}, extra } = this.options;
    this.sort = sort;
    this.columns.forEach(({ name }, index) => {
      const order = sort === name ? "ascending" : sort === `-${name}` ? "descending" : null;
      this.headers[index].ariaSort = order;
    });
    /** @param {Row} row */
    const line = (row) => [
      ...this.columns.map(({ name, type }) =>
        h(
          "td",
          { class: type, title: row[name]?.length > LONG_TEXT && row[name] },
          Object.hasOwn(cells, name) ? cells[name](row) : describe(row[name]),
        ),
      ),
      extra && h("td", {}, extra.cell(row)),
    ];
    fill(
      this.body,
      rows.map((row) => h("tr", {}, line(row))),
    );
  }
}

class Pager {
  /** @param {number} size
   * @param {(offset: number) => void} onTurn */
  constructor(size, onTurn) {
    this.offset = 0;
    this.status = h("p", { class: "small", role: "status" });
    this.previous = button("Previous", () => onTurn(Math.max(this.offset - size, 0)), "quiet");
    this.next = button("Next", () => onTurn(this.offset + size), "quiet");
    this.element = h("div", { class: "row pager" }, this.status, this.previous, this.next);
  }

  /** @param {Rows} page */
  show({ offset, total, rows }) {
    const end = offset + rows.length;
    this.offset = offset;
    this.previous.disabled = offset === 0;
    this.next.disabled = end >= total;
    this.previous.hidden = this.next.hidden = rows.length === total;
    this.status.textContent =
      rows.length === 0 ? "No rows" : `${number(offset + 1)}–${number(end)} of ${number(total)}`;
  }
}

/** @param {TableState} state
 * @param {(values: Record<string, string>) => void} change */
function filters({ values, subsets, options }, change) {
  const box = searchBox(`Search in ${options.title}`, values.search, (search) =>
    change({ search }),
  );
  const choice = select(
    [...subsets.keys()].map((name) => [name, name]),
    values.rows,
  );
  choice.ariaLabel = `Rows of ${options.title}`;
  choice.onchange = () => change({ rows: choice.value });
  return row(box, subsets.size > 1 && choice);
}

/** @param {TableState} state */
function exporter(state) {
  const { path, formats = ["tsv", "csv", "json"] } = state.options;
  /* Without a limit, JSON gives only a page. */
  const limit = Number.MAX_SAFE_INTEGER;
  const buttons = formats.map((format) =>
    button(FORMATS[format] ?? format, () => download(path, { ...state.filters(), format, limit })),
  );
  return menu("Download", buttons, "quiet");
}

/** Scores are explained in the open, and the other columns on request.
 * @param {Column[]} columns
 * @param {boolean | undefined} verbatim */
function glossary(columns, verbatim) {
  const distinct = columns.filter(({ help }, index) => help && help !== columns[index - 1]?.help);
  const scores = distinct.filter(({ type }) => type === "real").slice(0, MOST_EXPLAINED);
  const others = distinct.filter((column) => !scores.includes(column));
  return [
    scores.length > 0 &&
      h(
        "div",
        {},
        scores.map(({ name, help }) =>
          small(!verbatim && h("strong", {}, label(name), ": "), prose(help)),
        ),
      ),
    others.length > 0 &&
      !verbatim &&
      folded(
        "The other columns",
        definitions(others.map(({ name, help }) => [label(name), prose(help)])),
      ),
  ];
}

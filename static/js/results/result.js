/* A finished job, as the pages that show it need it. */
/** @import {Leaf} from "../lib/dom.js" */
/** @import {Job, Query, Rows} from "../lib/types.js" */
/** @import {TableOptions} from "../parts/table.js" */
import { address } from "../lib/address.js";
import { get } from "../lib/api.js";
import { label } from "../lib/format.js";
import { table } from "../parts/table.js";

const MOST_DRAWN_ROWS = 20_000;

/** @typedef {object} Page
 * @property {string} name in the address
 * @property {string} title of its tab
 * @property {string} [under] the page whose tab it shares, if it has none of its own
 * @property {string} [needs] a table without which it is not shown
 * @property {(result: Result) => Promise<Leaf[]>} draw */

export class Result {
  /** @param {Job} job
   * @param {URLSearchParams} query of the address */
  constructor(job, query) {
    this.job = job;
    this.query = query;
  }

  /** @param {string} name */
  #find(name) {
    return this.job.tables.find((table) => table.name === name);
  }

  /** Whether there is such a table, with any rows.
   * @param {string} name */
  has(name) {
    return !!this.#find(name)?.rows;
  }

  /** @param {string} name */
  columns(name) {
    return this.#find(name)?.columns ?? [];
  }

  /** The sentence that explains a table, or one of its columns.
   * @param {string} name
   * @param {string} [column] */
  help(name, column) {
    const owner = column
      ? this.columns(name).find(({ name }) => name === column)
      : this.#find(name);
    return owner?.help ?? "";
  }

  /** @param {string} page
   * @param {Record<string, string>} [query] */
  address(page, query) {
    return address(`jobs/${this.job.id}/${page}`, query);
  }

  /** @param {string} name */
  regulatorAddress(name) {
    return this.address("regulator", { name });
  }

  /** @param {string} name */
  tableAddress(name) {
    return this.address("tables", { table: name });
  }

  /** Rows to draw from; none if the job has no such table.
   * @param {string} name
   * @param {Query} [query]
   * @returns {Promise<Pick<Rows, "rows" | "total">>} */
  async read(name, query) {
    if (!this.has(name)) return { rows: [], total: 0 };
    return get(`jobs/${this.job.id}/tables/${name}`, { limit: MOST_DRAWN_ROWS, ...query });
  }

  /** @param {string} name
   * @param {Query} [query] */
  async rows(name, query) {
    return (await this.read(name, query)).rows;
  }

  /** @param {string} name
   * @param {Partial<TableOptions>} [options] */
  table(name, options) {
    return table({
      path: `jobs/${this.job.id}/tables/${name}`,
      key: name,
      columns: this.columns(name),
      title: label(name),
      help: this.help(name),
      formats: this.#find(name)?.formats,
      verbatim: name === "activities",
      ...options,
    });
  }
}

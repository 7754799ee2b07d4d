/* Which rows and columns of a table are shown. What the user has chosen is kept in the address,
 * under the table's key. */
/** @import {Column, Query, Rows} from "../lib/types.js" */
/** @import {TableOptions} from "./table.js" */
import { here, remember } from "../lib/address.js";
import { get } from "../lib/api.js";
import { label } from "../lib/format.js";

const MOST_COLUMNS = 40;

export class TableState {
  /** @param {TableOptions} options */
  constructor(options) {
    const { columns, show, key, sort = "" } = options;
    const query = here().query;
    this.options = options;
    this.pageSize = options.pageSize ?? 20;
    this.columns = show
      ? show.flatMap((name) => columns.filter((column) => column.name === name))
      : columns.slice(0, MOST_COLUMNS);
    this.subsets = new Map(Object.entries(options.subsets ?? yesAndNo(this.columns)));
    const presets = { sort, search: "", offset: "", rows: [...this.subsets.keys()][0] };
    this.values = Object.fromEntries(
      Object.entries(presets).map(([name, preset]) => [
        name,
        query.get(`${key}.${name}`) ?? preset,
      ]),
    );
  }

  /** @param {Record<string, string>} values */
  set(values) {
    for (const [name, value] of Object.entries(values)) {
      this.values[name] = value;
      remember({ [`${this.options.key}.${name}`]: value });
    }
  }

  /** The query for all the chosen rows, in their order.
   * @returns {Query} */
  filters() {
    const { sort, search, rows } = this.values;
    return {
      ...(sort && { sort }),
      ...(search && { search }),
      ...this.subsets.get(rows),
      ...this.options.where,
    };
  }

  /** @returns {Promise<Rows>} */
  fetch() {
    const offset = this.values.offset || 0;
    return get(this.options.path, { ...this.filters(), limit: this.pageSize, offset });
  }
}

/** All rows, and two subsets for each column of yes and no.
 * @param {Column[]} columns */
function yesAndNo(columns) {
  /** @type {Record<string, Query>} */
  const subsets = { "All rows": {} };
  for (const { name } of columns.filter(({ type }) => type === "boolean")) {
    subsets[label(name)] = { [name]: true };
    subsets[`Not ${label(name).toLowerCase()}`] = { [name]: false };
  }
  return subsets;
}

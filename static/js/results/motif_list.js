/* A table of motifs, with a diagram of each of the rows that it shows. */
/** @import {Row} from "../lib/types.js" */
/** @import {Result} from "./result.js" */
import { motifs } from "../figures/motif.js";
import { fill, h } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { figure } from "../parts/figure.js";

/** @param {Result} result
 * @param {string} name of the table
 * @param {string} title
 * @param {(row: Row) => string} caption */
export async function motifList(result, name, title, caption) {
  const holder = h("div");
  const sentence =
    "Regulators are in bold. The diagrams follow the table below: search it, or turn its pages.";
  const [first] = await result.rows(name, { limit: 1 });
  const columns = Object.keys(first).filter((column) => first[column] !== "");
  const table = await result.table(name, {
    pageSize: 12,
    show: columns.filter((column) => !/^(sign|known)_|_name$|^motif$/.test(column)),
    cells: {
      type: (row) => label(row.type),
      target_1: (row) => row.target_1_name || row.target_1,
      target_2: (row) => row.target_2_name || row.target_2,
    },
    onRows: (rows) => fill(holder, figure({ title, sentence }, motifs(rows, caption))),
  });
  return [holder, table];
}

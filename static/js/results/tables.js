/* Every table of any result, in full. */
/** @import {Page} from "./result.js" */
import { label, line, number } from "../lib/format.js";
import { chooser } from "../parts/blocks.js";

/** @type {Page} */
export const tables = {
  name: "tables",
  title: "Tables",
  async draw(result) {
    const all = result.job.tables;
    const chosen = all.find(({ name }) => name === result.query.get("table")) ?? all[0];
    const choices = all.map(({ name, rows }) => ({
      href: result.tableAddress(name),
      text: line(label(name), number(rows)),
      current: name === chosen.name,
    }));
    return [chooser("Tables", "chips", choices), await result.table(chosen.name)];
  },
};

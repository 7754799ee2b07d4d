/* A table of links, wherever one is shown. */
/** @import {Row} from "../lib/types.js" */
/** @import {TableOptions} from "../parts/table.js" */
/** @import {Result} from "./result.js" */
import { signOf } from "../figures/sheet.js";
import { address } from "../lib/address.js";
import { send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { inputPath } from "../lib/inputs.js";
import { badge, link } from "../parts/blocks.js";
import { button } from "../parts/buttons.js";
import { ask } from "../parts/form.js";

/** @param {Row} row */
export function targetName(row) {
  return `${row.target_name || row.target}`;
}

/** The target's id, where that says more than its name.
 * @param {Row} row */
export function targetId(row) {
  return targetName(row) !== row.target && h("span", { class: "soft" }, ` ${row.target}`);
}

/** @param {Result} result
 * @param {string} name */
export function regulatorLink(result, name) {
  return link(result.regulatorAddress(name), name);
}

/** @type {NonNullable<TableOptions["cells"]>} */
export const LINK_CELLS = {
  target: (row) => [targetName(row), targetId(row)],
  sign: ({ sign }) =>
    h(
      "span",
      { class: sign === "+" || sign === "-" ? signOf(sign).text : "soft" },
      signOf(sign).text,
    ),
  known: (row) => (row.known ? badge("known") : badge(row.origin === "operon" ? "operon" : "new")),
};

/** The button that stores a result's links for use in later jobs.
 * @param {Result} result */
export function saveAsNetwork({ job }) {
  /** @param {Row} values */
  async function action({ name = "", least_score: least, only_new_links: onlyNew }) {
    const query = {
      name,
      ...(least !== undefined && { "score.min": least }),
      ...(onlyNew && { known: false }),
    };
    location.assign(address(inputPath(await send("POST", `jobs/${job.id}/network`, { query }))));
  }
  const open = () =>
    ask({
      title: "Save as a network",
      text: "The links that this result lists become a network for any later question.",
      params: [
        { name: "name", default: job.name },
        { name: "least_score", type: "number", help: "Leave it empty to keep every score." },
        { name: "only_new_links", type: "boolean" },
      ],
      verb: "Save",
      action,
    });
  return button("Save as a network…", open, "quiet");
}

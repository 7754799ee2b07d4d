/* What the server says of a file or a run: any report, without knowing its keys. */
/** @import {Values} from "../lib/types.js" */
/** @import {Child} from "../lib/dom.js" */
import { h } from "../lib/dom.js";
import { label, number } from "../lib/format.js";
import { definitions, folded, prose } from "./blocks.js";

const MOST_REMARKS = 2;
const LONGEST_OPEN_LIST = 48; /* characters */

/** @param {string[] | undefined} sentences
 * @param {"" | "warning"} tone */
function remarks(sentences, tone) {
  if (!sentences) return null;
  const lines = sentences.map((sentence) => h("p", {}, prose(sentence)));
  const rest = lines.length > MOST_REMARKS + 1 ? lines.splice(MOST_REMARKS) : [];
  const more = rest.length > 0 && folded(`And ${rest.length} more`, rest);
  return h("div", { class: `notice stack tight ${tone}` }, lines, more);
}

/** @param {Values} report */
export const warnings = (report) => remarks(report.warnings, "warning");

/** @param {Values} report */
export const notes = (report) => remarks(report.notes, "");

/** Everything but the notes and the warnings. Each nested object is a titled group.
 * @param {Values} report */
export function facts(report) {
  const all = Object.entries(report).filter(([key]) => key !== "notes" && key !== "warnings");
  const loose = all.filter(([, value]) => value !== undefined && !isGroup(value));
  const groups = all
    .filter(([, value]) => isGroup(value))
    .map(([key, group]) => h("div", {}, h("h3", {}, label(key)), pairs(Object.entries(group))));
  return h(
    "div",
    { class: groups.length > 0 && "report" },
    loose.length > 0 && pairs(loose),
    groups,
  );
}

/** @param {any} value */
const isGroup = (value) => value?.constructor === Object;

/** @param {[string, any][]} entries */
function pairs(entries) {
  return definitions(flatten(entries).map(([key, value]) => [label(key), describe(value)]));
}

/** @param {[string, any][]} entries
 * @returns {[string, any][]} */
function flatten(entries) {
  return entries.flatMap(([key, value]) =>
    isGroup(value)
      ? flatten(Object.entries(value).map(([inner, part]) => [`${key} ${inner}`, part]))
      : [[key, value]],
  );
}

/** Any value in a report or a table.
 * @param {string | number | boolean | null | string[]} value
 * @returns {Child} */
export function describe(value) {
  if (Array.isArray(value)) {
    const all = value.join(", ");
    return all.length > LONGEST_OPEN_LIST ? folded(`Show ${number(value.length)}`, all) : all;
  }
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "string" ? value : number(value);
}

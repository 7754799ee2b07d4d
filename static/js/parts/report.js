/* What the server says of a file or a run: any report, without knowing its keys. */
/** @import {Values} from "../lib/types.js" */
/** @import {Child} from "../lib/dom.js" */
import { label, number } from "../lib/format.js";
import { definitions, folded, notice } from "./blocks.js";

const LONGEST_OPEN_LIST = 8;

/** @param {Values} report */
export function warnings(report) {
  return /** @type {string[]} */ (report.warnings ?? []).map((text) => notice(text, "warning"));
}

/** @param {Values} report */
export function notes(report) {
  return /** @type {string[]} */ (report.notes ?? []).map((text) => notice(text));
}

/** Everything but the notes and the warnings. Nested keys are joined: "Matched genes".
 * @param {Values} report */
export function facts(report) {
  const plain = Object.entries(report).filter(([key]) => key !== "notes" && key !== "warnings");
  return definitions(flatten(plain).map(([key, value]) => [label(key), describe(value)]));
}

/** @param {[string, any][]} entries
 * @returns {[string, any][]} */
function flatten(entries) {
  return entries.flatMap(([key, value]) =>
    value?.constructor === Object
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
    return value.length > LONGEST_OPEN_LIST ? folded(`Show ${number(value.length)}`, all) : all;
  }
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "string" ? value : number(value);
}

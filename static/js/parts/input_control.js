/* The control for a job's input: one of the stored files, or a new upload. */
/** @import {Input} from "../lib/types.js" */
/** @import {Control} from "./controls.js" */
import { address } from "../lib/address.js";
import { fill, h } from "../lib/dom.js";
import { ago, line } from "../lib/format.js";
import { collectionOf } from "../lib/inputs.js";
import { link, notice, row } from "./blocks.js";
import { select } from "./controls.js";
import { notes, warnings } from "./report.js";
import { filePicker, transfer } from "./upload.js";

/** @param {string} name of the parameter
 * @param {string} kind of input that it takes
 * @param {Input[]} inputs of every kind; an upload is added to them
 * @param {number | undefined} chosen
 * @returns {Control} */
export function inputControl(name, kind, inputs, chosen) {
  /** @param {Input} input
   * @returns {[number, string]} */
  const option = (input) => [input.id, line(input.name, ago(input.created))];
  const suitable = inputs.filter((input) => input.kind === kind);
  const target = select([["", "None"], ...suitable.map(option)], chosen);
  const element = h("div", { class: "stack tight" });
  const understood = h("div", { class: "stack tight" });

  /** @param {Input} input */
  function onStored(input) {
    inputs.unshift(input);
    if (input.kind !== kind) {
      fill(understood, notice(`${input.name} was stored, but it lists ${input.kind}.`, "warning"));
      return;
    }
    const [value, text] = option(input);
    target.add(h("option", { value, selected: true }, text), 1);
    target.dispatchEvent(new Event("input", { bubbles: true }));
    fill(understood, warnings(input.report), notes(input.report));
  }

  const picker = filePicker(name, element, (file) =>
    element.append(transfer(collectionOf(kind).name, file, onStored)),
  );
  element.append(row(target, picker), understood);
  if (kind === "model" && suitable.length === 0) {
    understood.append(
      notice([
        "No model yet: ",
        link(address("ask/motif-train"), "train one first"),
        ". Or do without: ",
        link(address("ask/reconstruct"), "rank the links"),
        " to your genes, by naming them under “Of targets”.",
      ]),
    );
  }
  return { element, target, read: () => Number(target.value) || undefined };
}

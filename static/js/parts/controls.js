/* The control that suits a parameter. */
/** @import {Param} from "../lib/types.js" */
import { h } from "../lib/dom.js";

/** @typedef {object} Control
 * @property {HTMLElement} target what takes the label, and the focus after an error
 * @property {HTMLElement} [element] what is shown, if that is more than the target
 * @property {() => any} read gives undefined when nothing is filled in */

/** @param {[value: string | number, text: string][]} options
 * @param {unknown} value */
export function select(options, value) {
  return h(
    "select",
    {},
    options.map(([key, text]) => h("option", { value: key, selected: key === value }, text)),
  );
}

/** @param {Param} param
 * @param {any} value
 * @returns {Control} */
export function control(param, value) {
  if (param.type === "boolean") {
    const target = h("input", { type: "checkbox", checked: !!value });
    return { target, read: () => target.checked };
  }
  if (!param.choices) return typed(param, value);
  return param.list ? severalOf(param.choices, value ?? []) : oneOf(param, param.choices, value);
}

/** @param {Param} param
 * @param {string[]} choices
 * @param {string | undefined} value
 * @returns {Control} */
function oneOf(param, choices, value) {
  const offered = param.default === undefined ? ["", ...choices] : choices;
  const target = select(
    offered.map((choice) => [choice, choice || "–"]),
    value,
  );
  return { target, read: () => target.value || undefined };
}

/** @param {string[]} choices
 * @param {string[]} chosen
 * @returns {Control} */
function severalOf(choices, chosen) {
  const boxes = choices.map((value) =>
    h("input", { type: "checkbox", value, checked: chosen.includes(value) }),
  );
  const target = h(
    "div",
    { class: "chips", role: "group", tabindex: -1 },
    boxes.map((box) => h("label", {}, box, box.value)),
  );
  const read = () => boxes.filter((box) => box.checked).map((box) => box.value);
  return { target, read: () => (read().length > 0 ? read() : undefined) };
}

/** Text that should be a number and is not goes as it is, for the server to refuse by name.
 * @param {Param} param
 * @param {unknown} value
 * @returns {Control} */
function typed({ type, list }, value) {
  const numeric = type === "integer" || type === "number";
  const target = h("input", {
    type: type === "password" ? type : "text",
    value: [value].flat().join(", "),
    placeholder: list && "Separate with commas",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  /** @param {string} text */
  const parse = (text) => (numeric && Number.isFinite(+text) ? +text : text);
  function read() {
    const pieces = list ? target.value.split(",") : [target.value];
    const values = pieces
      .map((piece) => piece.trim())
      .filter(Boolean)
      .map(parse);
    return list && values.length > 0 ? values : values[0];
  }
  return { target, read };
}

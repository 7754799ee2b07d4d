/* The control that suits a parameter. */
/** @import {Param} from "../lib/types.js" */
import { debounce, fill, h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { small } from "./blocks.js";

const FEW_CHOICES = 30; /* which need no search */
const MOST_CHIPS = 300;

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
  return param.list
    ? severalOf(param, param.choices, value ?? [])
    : oneOf(param, param.choices, value);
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

/** What is ticked stays in view whatever is searched for.
 * @param {Param} param
 * @param {string[]} choices
 * @param {string[]} ticked
 * @returns {Control} */
function severalOf(param, choices, ticked) {
  const chosen = new Set(ticked);
  const target = h("div", { class: "chips", role: "group", tabindex: -1 });

  /** @param {string} value */
  function chip(value) {
    const box = h("input", { type: "checkbox", checked: chosen.has(value) });
    box.oninput = () => (box.checked ? chosen.add(value) : chosen.delete(value));
    return h("label", {}, box, value);
  }

  /** @param {string} words */
  function show(words) {
    const fitting = choices.filter((value) => value.toLowerCase().includes(words.toLowerCase()));
    const shown = new Set([...chosen, ...fitting.slice(0, MOST_CHIPS)]);
    const more = fitting.filter((value) => !shown.has(value)).length;
    const chips = choices.filter((value) => shown.has(value)).map(chip);
    fill(target, chips, more > 0 && small(`and ${number(more)} more: search for them`));
  }

  function read() {
    const values = choices.filter((value) => chosen.has(value));
    return values.length > 0 ? values : undefined;
  }

  show("");
  if (choices.length <= FEW_CHOICES) return { target, read };
  const search = searchBox(`Search for ${param.name}`, "", show);
  return { target, read, element: h("div", { class: "stack tight" }, search, target) };
}

/** @param {string} name for screen readers
 * @param {string} value
 * @param {(words: string) => void} onSearch is called when the typing pauses */
export function searchBox(name, value, onSearch) {
  const box = h("input", { type: "search", value, placeholder: "Search", "aria-label": name });
  box.oninput = debounce(() => onSearch(box.value.trim()));
  /* Within a form, Enter would submit it. */
  box.onkeydown = (event) => event.key !== "Enter";
  return box;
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

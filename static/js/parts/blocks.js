/* The small pieces that views are built of. None has any behaviour. */
/** @import {Child} from "../lib/dom.js" */
import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";

/** A sentence from the server, which puts the names of parameters between backticks.
 * @param {string} sentence */
export function prose(sentence = "") {
  return sentence
    .split(/`([\w-]+)`/)
    .map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/** @param {Child[]} children */
export const view = (...children) => h("div", { class: "view" }, ...children);

/** @param {Child[]} children */
export const card = (...children) => h("section", { class: "card" }, ...children);

/** @param {Child[]} children */
export const columns = (...children) => h("div", { class: "columns" }, ...children);

/** @param {Child[]} children */
export const row = (...children) => h("div", { class: "row" }, ...children);

/** @param {Child[]} children */
export const small = (...children) => h("p", { class: "small" }, ...children);

/** @param {Child[]} children */
export const list = (...children) => h("ul", { class: "list" }, ...children);

/** @param {Child} title
 * @param {Child} details
 * @param {Child[]} rest */
export const item = (title, details, ...rest) =>
  h("li", {}, h("div", {}, title, small(details)), ...rest);

/** @param {string} href
 * @param {Child[]} children */
export const link = (href, ...children) => h("a", { href }, ...children);

/** @param {string} href
 * @param {string} text */
export const linkButton = (href, text, style = "") =>
  h("a", { href, class: `button ${style}` }, text);

/** @param {string} text */
export const badge = (text, style = text) => h("span", { class: `badge ${style}` }, text);

/** @param {string} summary
 * @param {Child[]} children */
export const folded = (summary, ...children) =>
  h("details", {}, h("summary", {}, summary), ...children);

/** @param {"h1" | "h2"} level
 * @param {Child} title
 * @param {Child} [sentence]
 * @param {Child[]} actions */
export function heading(level, title, sentence, ...actions) {
  return h(
    "div",
    { class: "heading" },
    h("div", {}, h(level, {}, title), sentence ? h("p", { class: "soft" }, sentence) : null),
    actions.length > 0 && row(...actions),
  );
}

/** The heading of a page about one regulator, gene or link.
 * @param {Child} title
 * @param {Child} sentence
 * @param {Child[]} actions */
export function subject(title, sentence, ...actions) {
  return heading("h2", h("span", { class: "subject" }, title), sentence, ...actions);
}

/** Links of which one is the current.
 * @param {string} name for screen readers
 * @param {"tabs" | "chips"} style
 * @param {{href: string, text: string, current: boolean}[]} choices */
export function chooser(name, style, choices) {
  return h(
    "nav",
    { class: style, "aria-label": name },
    choices.map(({ href, text, current }) =>
      h("a", { href, "aria-current": current && "page" }, text),
    ),
  );
}

/** @param {Child} text
 * @param {"" | "warning" | "failure"} tone */
export function notice(text, tone = "") {
  return h("p", { class: `notice ${tone}`, role: tone === "failure" && "alert" }, text);
}

/** An error in words. The first letter is left as it is, since it may begin a gene's name.
 * @param {unknown} error */
export function explain(error) {
  const place = error instanceof Problem && error.line ? `Line ${number(error.line)}: ` : "";
  return place + (error instanceof Error ? error.message : error);
}

/** @param {unknown} error */
export const failure = (error) => notice(prose(explain(error)), "failure");

/** A few numbers that matter, in large type.
 * @param {{name: string, value: string, help?: string}[]} items */
export function numbers(items) {
  return h(
    "dl",
    { class: "numbers" },
    items.map(({ name, value, help }) =>
      h(
        "div",
        {},
        h("dt", {}, name),
        h("dd", {}, value),
        help && h("dd", { class: "small" }, prose(help)),
      ),
    ),
  );
}

/** @param {[string, Child][]} pairs */
export function definitions(pairs) {
  return h(
    "dl",
    { class: "facts" },
    pairs.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );
}

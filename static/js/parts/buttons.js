/* Buttons, menus and the dialog. */
/** @import {Child} from "../lib/dom.js" */
import { h } from "../lib/dom.js";
import { failure, row } from "./blocks.js";

/** Shows a modal dialog, which removes itself when it closes.
 * @param {string} title
 * @param {(close: () => void) => Child} content */
export function openDialog(title, content) {
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() });
  const body = content(() => dialog.close());
  dialog.append(h("div", { class: "card" }, h("h2", {}, title), body));
  addEventListener("hashchange", () => dialog.close(), { once: true });
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {string} title
 * @param {Child[]} children */
export function tell(title, ...children) {
  openDialog(title, (close) => [...children.flat(2), row(button("Close", close))]);
}

/** Its action runs once at a time, and if that fails the user is told why.
 * @param {string} text
 * @param {() => unknown} action */
export function button(text, action, style = "") {
  const element = h("button", { type: "button", class: `button ${style}`, onclick }, text);
  async function onclick() {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await action();
    } catch (error) {
      tell("That did not work", failure(error));
    }
    element.ariaBusy = null;
  }
  return element;
}

/** A button that opens onto more buttons.
 * @param {string} text
 * @param {Child} buttons */
export function menu(text, buttons, style = "") {
  const opener = button(`${text} ▾`, () => show(panel.hidden), style);
  const panel = h("div", { onclick: close }, buttons);
  /** @type {HTMLElement} */
  const element = h(
    "div",
    {
      class: "menu",
      /* Safari gives a clicked button no focus; this way the focus still stays within. */
      tabindex: -1,
      onkeydown: (event) => event.key === "Escape" && close(),
      onfocusout: (event) => element.contains(event.relatedTarget) || show(false),
    },
    opener,
    panel,
  );
  /** @param {boolean} open */
  function show(open) {
    panel.hidden = !open;
    opener.ariaExpanded = `${open}`;
    if (open) panel.scrollIntoView({ block: "nearest" });
  }
  function close() {
    opener.focus();
    show(false);
  }
  opener.ariaLabel = text;
  show(false);
  return element;
}

/** Text for the user to take elsewhere. Browsers lend the clipboard only to secure pages.
 * @param {string} text */
export function copyable(text) {
  const copy = button(
    "Copy",
    async () => {
      await navigator.clipboard.writeText(text);
      copy.textContent = "Copied";
    },
    "quiet",
  );
  return h("div", { class: "copyable" }, h("pre", {}, text), isSecureContext && copy);
}

/* The one form builder: for a job kind's parameters as the registry describes them, and for every
 * other question that the page asks. The server does all the checking. */
/** @import {Param, Values} from "../lib/types.js" */
/** @import {Control} from "./controls.js" */
import { Problem } from "../lib/api.js";
import { configure, fill, h } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { explain, failure, prose, row } from "./blocks.js";
import { button, openDialog } from "./buttons.js";
import { control } from "./controls.js";

let fieldsMade = 0;

/** A control with its label, its help, and a place for its error. */
class Field {
  /** @param {Param} param
   * @param {Control} control */
  constructor(param, control) {
    this.param = param;
    this.id = `field-${++fieldsMade}`;
    this.element = h("div", { class: "field" });
    this.error = h("p", { class: "error", id: `${this.id}-error` });
    this.control = control;
    this.use(control);
  }

  /** @param {Control} control */
  use(control) {
    const { id, param } = this;
    const { target, element = target } = control;
    const title = h("label", { id: `${id}-label`, for: id }, label(param.name));
    const help = h("p", { class: "small", id: `${id}-help` }, prose(param.help));
    this.control = control;
    configure(target, {
      id,
      "aria-labelledby": title.id,
      "aria-describedby": `${this.error.id} ${help.id}`,
    });
    const top = param.type === "boolean" ? row(element, title) : [title, element];
    fill(this.element, top, this.error, help);
    this.blame("");
  }

  /** @param {string} message empty to clear it */
  blame(message) {
    fill(this.error, prose(message));
    this.error.hidden = !message;
    this.control.target.ariaInvalid = message ? "true" : null;
    if (message) this.element.closest("details")?.setAttribute("open", "");
  }
}

export class Form {
  /** @param {Param[]} params
   * @param {Values} values those that differ from the defaults
   * @param {(param: Param, value: any) => Control} makeControl */
  constructor(params, values = {}, makeControl = control) {
    this.fields = params.map(
      (param) => new Field(param, makeControl(param, values[param.name] ?? param.default)),
    );
    this.message = h("div", { hidden: true });
    this.element = h("form", { class: "stack" });
  }

  /** The fields that pass a test, in a grid.
   * @param {(param: Param) => unknown} wanted */
  grid(wanted = () => true) {
    const fields = this.fields.filter((field) => wanted(field.param));
    const elements = fields.map((field) => field.element);
    return fields.length > 0 && h("div", { class: "fields" }, elements);
  }

  /** @param {string | undefined} name */
  field(name) {
    return this.fields.find((field) => field.param.name === name);
  }

  /** @returns {Values} */
  values() {
    const entries = this.fields.map((field) => [field.param.name, field.control.read()]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  /** Shows an error beside its field, or else in `message`. With none, clears the last one.
   * @param {unknown} [error] */
  blame(error) {
    const culprit = error instanceof Problem ? this.field(error.field) : undefined;
    for (const field of this.fields) field.blame(field === culprit ? explain(error) : "");
    this.message.hidden = !error || !!culprit;
    fill(this.message, !this.message.hidden && failure(error));
    return culprit;
  }

  /** The button that hands the values to `action`.
   * @param {string} text
   * @param {(values: Values) => unknown} action */
  submit(text, action, style = "primary") {
    const element = h("button", { class: `button ${style}` }, text);
    this.element.onsubmit = async (event) => {
      event.preventDefault();
      if (element.ariaBusy) return;
      element.ariaBusy = "true";
      try {
        await action(this.values());
      } catch (error) {
        this.blame(error)?.control.target.focus();
      }
      element.ariaBusy = null;
    };
    return element;
  }
}

/** Asks in a dialog, which stays open until `action` has succeeded or the user gives up.
 * @param {object} question
 * @param {string} question.title
 * @param {string} [question.text]
 * @param {Param[]} [question.params]
 * @param {string} question.verb
 * @param {boolean} [question.dangerous]
 * @param {(values: Values) => unknown} question.action */
export function ask({ title, text, params = [], verb, dangerous, action }) {
  openDialog(title, (close) => {
    const form = new Form(params);
    const submit = form.submit(
      verb,
      async (values) => {
        await action(values);
        close();
      },
      dangerous ? "danger" : "primary",
    );
    const buttons = row(button("Cancel", close), submit);
    return fill(form.element, text && h("p", {}, text), form.grid(), form.message, buttons);
  });
}

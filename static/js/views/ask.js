/* The form for one kind of job, which the server checks while it is being filled in. */
/** @import {Input, Job, Kind, Values, Visit} from "../lib/types.js" */
import { address } from "../lib/address.js";
import { get, Problem, send } from "../lib/api.js";
import { debounce, fill, h } from "../lib/dom.js";
import { label, number } from "../lib/format.js";
import { allInputs } from "../lib/inputs.js";
import { carriedOver, defaultName, likelyInputs } from "../lib/presets.js";
import {
  card,
  explain,
  folded,
  heading,
  notice,
  numbers,
  prose,
  small,
  view,
} from "../parts/blocks.js";
import { control } from "../parts/controls.js";
import { Form } from "../parts/form.js";
import { inputControl } from "../parts/input_control.js";
import { facts, notes, warnings } from "../parts/report.js";
import { offerSampleNames } from "../parts/sample_choices.js";

const NAME = { name: "name", help: "What to call this result." };

/** @param {Visit} visit */
export default async function ask({ path: [, name], query }) {
  /** @type {[Kind[], Input[], {items: Job[], total: number}, Job | null]} */
  const [kinds, inputs, history, earlier] = await Promise.all([
    get("kinds"),
    allInputs(),
    get("jobs", { mine: true }),
    query.has("from") ? get(`jobs/${Number(query.get("from"))}`) : null,
  ]);
  const kind = kinds.find((kind) => kind.name === name);
  if (!kind) throw new Problem(404, { detail: "This server has no such kind of job." });

  const start = earlier ? carriedOver(kind, earlier) : likelyInputs(kind, inputs, history);
  const form = new Form([...kind.params, NAME], start, (param, value) =>
    param.input ? inputControl(param.name, param.input, inputs, value) : control(param, value),
  );
  /** @param {Values} values */
  const request = ({ name, ...params }) => ({
    body: { kind: kind.name, name: name ?? defaultName(kind, params, inputs), params },
  });
  const run = form.submit("Run", async (values) => {
    location.assign(address(`jobs/${(await send("POST", "jobs", request(values))).id}`));
  });

  const cards = fields(form);
  const outlook = await liveCheck(form, (values) => send("POST", "jobs/check", request(values)));
  const aside = card(heading("h2", "Before you run it"), outlook, form.message, run);
  fill(form.element, h("div", { class: "with-aside" }, cards, aside));
  return view(heading("h1", kind.question, kind.help), form.element);
}

/** Checks the form now and after each change. The element shows what matched.
 * @param {Form} form
 * @param {(values: Values) => Promise<{summary: Values}>} check */
async function liveCheck(form, check) {
  const element = h("div", { class: "stack", role: "status" });
  const offerNames = offerSampleNames(form);
  let latest = 0;

  async function outlook() {
    await offerNames();
    const missing = form.fields.filter(({ param, control }) => param.required && !control.read());
    if (missing.length === 0) return matches((await check(form.values())).summary);
    return small(`Still needed: ${missing.map(({ param }) => param.name).join(", ")}.`);
  }

  async function update() {
    const turn = ++latest;
    try {
      const content = await outlook();
      if (turn !== latest) return;
      form.blame();
      fill(element, content);
    } catch (error) {
      if (turn !== latest) return;
      const culprit = form.blame(error);
      /* A field that is only not yet filled in is no mistake. */
      if (culprit?.control.read() === undefined) culprit?.blame("");
      const words = culprit && [
        h("strong", {}, label(culprit.param.name), ": "),
        ...prose(explain(error)),
      ];
      fill(element, words && notice(words, "warning"));
    }
  }

  form.element.oninput = debounce(update);
  await update();
  return element;
}

/** @param {Form} form */
function fields(form) {
  return view(
    card(
      heading("h2", "Data"),
      form.grid((param) => param.input && !param.advanced),
    ),
    card(
      heading("h2", "Settings"),
      form.grid((param) => !param.input && !param.advanced),
      folded(
        "Advanced options",
        form.grid((param) => param.advanced),
      ),
    ),
  );
}

/** @param {Values} summary of the check */
function matches(summary) {
  const { matched = {}, left_out: leftOut } = summary;
  const main = ["genes", "samples", "regulators", "links"].filter((name) => matched[name]);
  return [
    numbers(main.map((name) => ({ name, value: number(matched[name]) }))),
    warnings(summary),
    folded("What matched, and what did not", notes(summary), facts({ matched, left_out: leftOut })),
  ];
}

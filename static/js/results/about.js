/* How a result came about, and how to get it again. */
/** @import {Job, Values} from "../lib/types.js" */
/** @import {Page} from "./result.js" */
import { url } from "../lib/api.js";
import { label } from "../lib/format.js";
import { card, definitions, folded, heading } from "../parts/blocks.js";
import { copyable } from "../parts/buttons.js";
import { facts, notes, warnings } from "../parts/report.js";

/** @type {Page} */
export const about = {
  name: "about",
  title: "About this run",
  async draw({ job }) {
    const { params, inputs, seconds, machine, version, ...rest } = job.summary;
    for (const shownElsewhere of ["kind", "seed", "tables"]) delete rest[shownElsewhere];
    return [
      card(heading("h2", "What was done"), notes(rest), facts(rest)),
      card(heading("h2", "Inputs"), definitions(Object.entries(inputs).map(inputFacts))),
      card(
        heading("h2", "How it was run"),
        facts({ parameters: params, seconds, machine: { version, ...machine } }),
      ),
      repeat(job),
    ];
  },
};

/** @param {[string, Values]} input
 * @returns {[string, Node]} */
function inputFacts([param, { name, sha256, report = {} }]) {
  return [
    label(param),
    folded(name, warnings(report), notes(report), facts({ sha256, ...report })),
  ];
}

/** The curl command that runs the job again.
 * @param {Job} job */
export function repeat({ kind, params }) {
  /** @param {string} text */
  const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const command = [
    `curl ${quote(url("jobs").href)}`,
    `-H "Authorization: Bearer $TOKEN"`,
    `-d ${quote(JSON.stringify({ kind, params }))}`,
  ];
  return card(
    heading("h2", "Repeat it from a script", "Set TOKEN to one from your account."),
    copyable(command.join(" \\\n  ")),
  );
}

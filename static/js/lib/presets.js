/* What a job's form holds before the user has chosen anything. */
/** @import {Input, Job, Kind, Values} from "./types.js" */
import { kindTitle } from "./kinds.js";

/** The parameters that say what a job is about, with the word that leads to each in its name. */
const TOPICS = {
  of_regulators: "of",
  regulator: "of",
  consensus: "like",
  of_targets: "to",
  targets: "for",
  test: "in",
};
const LONGEST_PART = 40; /* of a name, in characters */

/** The inputs to begin with. The network and any required input are the newest of their kinds,
 * though never a network of saved predictions. Any other must be likely to be of the same organism.
 * @param {Kind} kind
 * @param {Input[]} inputs newest first
 * @param {{items: Job[], total: number}} history newest first
 * @returns {Values} */
export function likelyInputs(kind, inputs, history) {
  /* An input such as `truth` changes what the job means, so it is never filled in. */
  const params = kind.params.filter(
    ({ name, input, required }) => input && (required || name === input),
  );
  /** @param {string | undefined} wanted */
  const ofKind = (wanted) =>
    inputs.filter(({ kind, origin }) => kind === wanted && !(kind === "network" && origin));
  const [network] = ofKind("network");
  const [expression] = ofKind("expression");

  /** A table of samples goes with its expression table, and all else with the network too.
   * @param {Input} input */
  function belongs(input) {
    const anchors = (input.kind === "samples" ? [expression] : [network, expression]).filter(
      Boolean,
    );
    return (
      anchors.some((anchor) => usedTogether(input, anchor, history.items)) ||
      input.id > lastJobBefore(anchors[0] ?? input, history)
    );
  }
  return Object.fromEntries(
    params.map(({ name, input, required }) => [
      name,
      ofKind(input).find((candidate) => required || name === "network" || belongs(candidate))?.id,
    ]),
  );
}

/** @param {Input} one
 * @param {Input} other
 * @param {Job[]} jobs */
function usedTogether(one, other, jobs) {
  return jobs.some(({ params }) => params[one.kind] === one.id && params[other.kind] === other.id);
}

/** The id of the job that came before an input: whatever has a higher one came with it, or later.
 * @param {Input} input
 * @param {{items: Job[], total: number}} history */
function lastJobBefore(input, { items, total }) {
  return items.find((job) => job.id < input.id)?.id ?? (items.length < total ? input.id - 1 : 0);
}

/** An earlier job's parameters; or if it was of another kind, its inputs and the model that it made.
 * @param {Kind} kind
 * @param {Job} job
 * @returns {Values} */
export function carriedOver(kind, job) {
  if (job.kind === kind.name) return job.params;
  const inputs = kind.params.filter((param) => param.input);
  return {
    ...Object.fromEntries(inputs.map(({ name }) => [name, job.params[name]])),
    model: job.model,
  };
}

/** Such as "New links of Fur from compendium.tsv".
 * @param {Kind} kind
 * @param {Values} params
 * @param {Input[]} inputs */
export function defaultName(kind, params, inputs) {
  const { expression, genome, network } = params;
  const source = inputs.find(({ id }) => id === (expression ?? genome ?? network));
  const topics = Object.entries(TOPICS)
    .filter(([name]) => params[name])
    .map(([name, word]) => `${word} ${brief([params[name]].flat().join(", "))}`);
  return [kindTitle(kind.name), ...topics, ...(source ? ["from", brief(source.name)] : [])].join(
    " ",
  );
}

/** @param {string} text */
function brief(text) {
  const characters = [...text];
  return characters.length > LONGEST_PART ? `${characters.slice(0, LONGEST_PART).join("")}…` : text;
}

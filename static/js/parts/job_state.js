/* A job in a line: where it stands. */
/** @import {Job, Me} from "../lib/types.js" */
import { address } from "../lib/address.js";
import { count, line, percent } from "../lib/format.js";
import { badge, item, link } from "./blocks.js";
import { provenance } from "./stored.js";

/** @param {Job} job */
export function isUnderWay({ state }) {
  return state === "queued" || state === "running";
}

/** Its place in the queue, or its stage; empty once it has ended.
 * @param {Job} job */
export function standing({ state, queue_position: position, progress }) {
  if (progress) return line(progress.stage, progress.done > 0 && percent(progress.done));
  if (position) return position === 1 ? "next in the queue" : `${count(position - 1, "job")} ahead`;
  return state === "running" ? "starting" : "";
}

/** @param {Job} job
 * @param {Me} me */
export function jobItem(job, me) {
  return item(
    link(address(`jobs/${job.id}`), job.name),
    line(job.kind, job.params.method, provenance(job, me), standing(job)),
    job.state !== "succeeded" && badge(job.state),
  );
}

/* One job: its progress while it runs, and then its pages. */
/** @import {Job, Visit} from "../lib/types.js" */
/** @import {Page} from "../results/result.js" */
import { address, refresh } from "../lib/address.js";
import { get, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { capital, line } from "../lib/format.js";
import { card, chooser, failure, heading, linkButton, notice, view } from "../parts/blocks.js";
import { button } from "../parts/buttons.js";
import { isUnderWay, standing } from "../parts/job_state.js";
import { warnings } from "../parts/report.js";
import { manage, provenance } from "../parts/stored.js";
import { about, repeat } from "../results/about.js";
import { Result } from "../results/result.js";
import { tables } from "../results/tables.js";

/** A kind that is not here still has its tables and its summary.
 * @type {Record<string, (() => Promise<{pages: Page[]}>) | undefined>} */
const FIGURES = {
  reconstruct: () => import("../results/reconstruct.js"),
  activity: () => import("../results/activity.js"),
  evaluate: () => import("../results/evaluate.js"),
  motifs: () => import("../results/motifs.js"),
  "motif-train": () => import("../results/motif_train.js"),
  "motif-scan": () => import("../results/motif_scan.js"),
  sites: () => import("../results/sites.js"),
};

/** @param {Visit} visit */
export default async function job({ path: [, id, page], query, me, signal }) {
  /** @type {Job} */
  const job = await get(`jobs/${Number(id)}`);
  const path = `jobs/${job.id}`;
  const top = heading(
    "h1",
    job.name,
    line(job.kind, job.params.method, provenance(job, me)),
    linkButton(address(`ask/${job.kind}`, { from: `${job.id}` }), "Run again with changes"),
    manage(job, me, path, "jobs"),
  );
  if (job.state === "succeeded") return view(top, await results(new Result(job, query), page));
  return view(
    top,
    isUnderWay(job) && progress(job, job.owner === me.name, signal),
    job.error && notice(`It failed: ${job.error.detail}`, "failure"),
    job.state === "cancelled" && notice("It was cancelled."),
    repeat(job),
  );
}

/** @param {Result} result
 * @param {string | undefined} name of the page; the first if there is none */
async function results(result, name) {
  const own = (await FIGURES[result.job.kind]?.())?.pages ?? [];
  const pages = [...own, tables, about].filter(({ needs }) => !needs || result.has(needs));
  const page = pages.find((page) => page.name === name) ?? pages[0];
  const tabs = pages
    .filter(({ under }) => !under)
    .map(({ name, title }) => ({
      href: result.address(name),
      text: title,
      current: name === (page.under ?? page.name),
    }));
  return [
    chooser("Pages of this result", "tabs", tabs),
    (page === pages[0] || page === about) && warnings(result.job.summary),
    ...(await page.draw(result)),
  ];
}

/** Follows the job, and draws the view again when it ends.
 * @param {Job} job
 * @param {boolean} mine
 * @param {AbortSignal} signal */
function progress(job, mine, signal) {
  const stage = h("span");
  const bar = h("progress", { "aria-label": "Progress of this stage" });
  const cancel = button("Cancel", () => send("POST", `jobs/${job.id}/cancel`).then(refresh));
  const sentence = "You can leave this page: the job goes on.";
  const element = card(heading("h2", stage, sentence, mine && cancel), bar);

  async function follow() {
    while (isUnderWay(job) && !signal.aborted) {
      stage.textContent = capital(standing(job));
      bar.value = job.progress?.done ?? 0;
      job = await get(`jobs/${job.id}`, { wait: 1 });
    }
    if (!signal.aborted) refresh();
  }
  follow().catch((error) => {
    /* The daemon may only be restarting, and then the job carries on. */
    bar.replaceWith(failure(error));
    setTimeout(() => signal.aborted || refresh(), 5000);
  });
  return element;
}

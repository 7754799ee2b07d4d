/* The start: the questions that can be asked, and the example for an account with no results. */
/** @import {Job, Kind, Visit} from "../lib/types.js" */
import { address } from "../lib/address.js";
import { get, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { kindPlace } from "../lib/kinds.js";
import { card, heading, linkButton, list, view } from "../parts/blocks.js";
import { button } from "../parts/buttons.js";
import { jobItem } from "../parts/job_state.js";

/** @param {Visit} visit */
export default async function home({ me }) {
  /** @type {[Kind[], {items: Job[]}]} */
  const [kinds, recent] = await Promise.all([get("kinds"), get("jobs", { limit: 4, mine: true })]);
  kinds.sort((a, b) => kindPlace(a.name) - kindPlace(b.name));
  return view(
    heading("h1", "What would you like to know?"),
    recent.items.length === 0 && invitation(),
    h("div", { class: "questions" }, kinds.map(question)),
    recent.items.length > 0 &&
      card(
        heading("h2", "Your latest results", "", linkButton(address("jobs"), "See all", "quiet")),
        list(recent.items.map((job) => jobItem(job, me))),
      ),
  );
}

/** @param {Kind} kind */
function question({ name, question, help }) {
  const href = address(`ask/${name}`);
  return h("a", { class: "card", href }, h("h2", {}, question), h("p", {}, help));
}

function invitation() {
  async function runExample() {
    location.assign(address(`jobs/${(await send("POST", "example")).id}`));
  }
  return h(
    "section",
    { class: "card invitation" },
    heading(
      "h2",
      "New here?",
      "See a result in a few seconds, on a simulated bacterium.",
      button("Run the example", runExample, "primary"),
      linkButton(address("data"), "Upload my files"),
    ),
  );
}

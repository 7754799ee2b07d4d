/* All jobs, kept up to date while any is under way. */
/** @import {Job, Visit} from "../lib/types.js" */
import { address, remember } from "../lib/address.js";
import { get } from "../lib/api.js";
import { fill } from "../lib/dom.js";
import { card, failure, heading, linkButton, list, row, small, view } from "../parts/blocks.js";
import { searchBox } from "../parts/controls.js";
import { isUnderWay, jobItem } from "../parts/job_state.js";

const PAGE_SIZE = 50;

/** @param {Visit} visit */
export default async function jobs({ query, me, signal }) {
  const content = card();
  let offset = Number(query.get("offset"));
  let timer = 0;
  const search = searchBox("Search by name", query.get("search") ?? "", () => {
    offset = 0;
    keepUp();
  });

  async function update() {
    const words = search.value;
    /** @type {{total: number, items: Job[]}} */
    const { total, items } = await get("jobs", { search: words, offset, limit: PAGE_SIZE });
    if (signal.aborted || words !== search.value) return;
    remember({ search: words, offset: `${offset || ""}` });
    /** @param {string} text
     * @param {number} to */
    const turn = (text, to) =>
      linkButton(address("jobs", { search: words, offset: `${Math.max(to, 0)}` }), text, "quiet");
    const turns = [
      offset > 0 && turn("Newer", offset - PAGE_SIZE),
      offset + PAGE_SIZE < total && turn("Older", offset + PAGE_SIZE),
    ];
    const focused = [...content.querySelectorAll("a")].findIndex((a) => a.matches(":focus"));
    fill(
      content,
      total > 0
        ? list(items.map((job) => jobItem(job, me)))
        : small(words ? "No result has such a name." : "Nothing here yet."),
      turns.some(Boolean) && row(turns),
    );
    content.querySelectorAll("a")[focused]?.focus({ preventScroll: true });
    clearTimeout(timer);
    if (items.some(isUnderWay)) timer = setTimeout(keepUp, 1500);
  }
  const keepUp = () => update().catch((error) => content.prepend(failure(error)));

  await update();
  const more = linkButton(address("ask"), "Ask a question", "primary");
  return view(
    heading("h1", "Results", "Yours, and those shared with the lab.", search, more),
    content,
  );
}

/* Shows the view that the address names. Views are loaded when they are first needed. */
/** @import {Visit} from "./lib/types.js" */
import { here } from "./lib/address.js";
import { get, Problem, session } from "./lib/api.js";
import { fill } from "./lib/dom.js";
import { COLLECTIONS } from "./lib/inputs.js";
import { explain, heading, linkButton, row, view } from "./parts/blocks.js";
import { redeemLink, signIn } from "./views/sign_in.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const nav = /** @type {HTMLElement} */ (document.querySelector(".masthead nav"));
let current = new AbortController();

/** The section of the page that a path belongs to, and its view.
 * @param {string[]} path
 * @returns {[string, Promise<{default: (visit: Visit) => Promise<Node>}>]} */
function route([name = "ask", id]) {
  if (name === "ask") return [name, id ? import("./views/ask.js") : import("./views/home.js")];
  if (name === "jobs") return [name, id ? import("./views/job.js") : import("./views/jobs.js")];
  if (name === "data") return [name, import("./views/data.js")];
  if (name === "account") return [name, import("./views/account.js")];
  if (COLLECTIONS.some((collection) => collection.name === name)) {
    return ["data", import("./views/input.js")];
  }
  throw new Problem(404, { detail: "There is nothing at this address." });
}

/** @param {AbortSignal} signal */
async function draw(signal) {
  try {
    await redeemLink();
    if (!session.token()) return signIn();
    const { path, query } = here();
    const [section, loading] = route(path);
    for (const link of nav.querySelectorAll("a")) {
      link.ariaCurrent = link.hash === `#/${section}` ? "page" : null;
    }
    const [module, me] = await Promise.all([loading, get("me")]);
    return await module.default({ path, query, me, signal });
  } catch (error) {
    const status = error instanceof Problem ? error.status : 0;
    if (status === 401) return signIn(error);
    const title = status === 404 ? "Not found" : "This cannot be shown";
    return view(heading("h1", title, explain(error)), row(linkButton("#/", "Back to the start")));
  }
}

/** The last view stays until the next is ready, so nothing flashes.
 * @param {Event} [event] */
async function show(event) {
  current.abort();
  const { signal } = (current = new AbortController());
  /* Going back returns to the same place, and a choice within a figure stays there. */
  const top = history.state?.top ?? (main.querySelector(".figure .chips :focus") ? scrollY : 0);
  main.ariaBusy = "true";
  const content = await draw(signal);
  if (signal.aborted) return;
  fill(main, content);
  main.ariaBusy = null;
  nav.hidden = !session.token();
  const title = main.querySelector("h1");
  document.title = `${title?.textContent} · trnd`;
  if (title && event?.type === "hashchange") {
    title.tabIndex = -1;
    title.focus({ preventScroll: true });
    scrollTo(0, 0);
    /* Figures are drawn in the frame after the next, and only then has the view its height. */
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    if (top > 0 && !signal.aborted) scrollTo(0, top);
  }
}

history.scrollRestoration = "manual";
main.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")) history.replaceState({ top: scrollY }, "");
});
addEventListener("hashchange", show);
addEventListener("refresh", show);
/* Or else a file that is dropped a little wide would replace the page. */
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());
show();

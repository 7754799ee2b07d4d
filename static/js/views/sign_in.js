/* Signing in, by a single-use link or with a token. */
import { address, refresh } from "../lib/address.js";
import { send, session } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { heading, row, small } from "../parts/blocks.js";
import { Form } from "../parts/form.js";

/** Takes the code of `#sign-in=CODE&next=jobs/1` out of the history, and trades it for a token. */
export async function redeemLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const code = link.get("sign-in");
  if (!code) return;
  history.replaceState(null, "", address(link.get("next")?.replace(/^\//, "") ?? ""));
  try {
    session.begin((await send("POST", "sign-in", { body: { code } })).token);
  } catch (error) {
    /* Someone who opens their link a second time is signed in already. */
    if (!session.token()) throw error;
  }
}

/** The address stays as it is, so a colleague's link leads to its view afterwards.
 * @param {unknown} [reason] why the last attempt or session ended */
export function signIn(reason) {
  session.end();
  const form = new Form([{ name: "token", type: "password" }]);
  const submit = form.submit("Sign in", async ({ token = "" }) => {
    /* The browser gets a token of its own: signing out must not revoke one that scripts use. */
    const body = { name: "browser" };
    const made = await send("POST", "tokens", { body, token: encodeURIComponent(token) });
    session.begin(made.token);
    refresh();
  });
  form.blame(reason);
  return h(
    "div",
    { class: "view narrow" },
    heading(
      "h1",
      "Which transcription factors regulate which genes?",
      "Bring an expression table and the links that are known, and get new ones to test.",
    ),
    h("div", { class: "card" }, fill(form.element, form.grid(), form.message, row(submit))),
    small(
      "No token? Ask your admin for one, or on the server run ",
      h("code", {}, "trnd user add NAME"),
      ".",
    ),
  );
}

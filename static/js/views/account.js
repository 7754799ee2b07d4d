/* The user's tokens and, for an admin, the lab's users. */
/** @import {Me, User, Visit} from "../lib/types.js" */
import { refresh } from "../lib/address.js";
import { getAll, send, session } from "../lib/api.js";
import { ago, bytes, line } from "../lib/format.js";
import { card, heading, item, list, small, view } from "../parts/blocks.js";
import { button, copyable, tell } from "../parts/buttons.js";
import { ask } from "../parts/form.js";

/** @typedef {{id: number, name: string, created: string}} Token */

/** @param {Visit} visit */
export default async function account({ me }) {
  const [tokens, users] = await Promise.all([getAll("tokens"), me.admin ? getAll("users") : []]);
  const storage = `${bytes(me.bytes)} of ${bytes(me.quota.bytes)} stored`;
  return view(
    heading(
      "h1",
      me.name,
      line(me.admin && "Admin", storage, `trnd ${me.version}`),
      button("Sign in elsewhere", showSignInLink),
      button("Sign out", () => signOut(me)),
    ),
    card(
      heading(
        "h2",
        "Tokens",
        "A token lets a script or a browser act as you.",
        button("New token…", addToken),
      ),
      list(tokens.map((token) => tokenItem(token, me))),
    ),
    me.admin &&
      card(
        heading(
          "h2",
          "Users",
          "Admins manage users, but cannot see their private files.",
          button("Add a user…", addUser),
        ),
        list(users.map((user) => userItem(user, me))),
      ),
  );
}

/** @param {Me} me */
async function signOut(me) {
  await send("DELETE", `tokens/${me.token_id}`);
  session.end();
  refresh();
}

/** @param {string} link relative to the page */
const copyableLink = (link) => copyable(new URL(link, location.href).href);

async function showSignInLink() {
  const { link } = await send("POST", "sign-in-links");
  tell("Sign in elsewhere", small("This link signs you in, once."), copyableLink(link));
}

function addToken() {
  ask({
    title: "New token",
    params: [{ name: "name", help: "What it is for, such as “cluster scripts”." }],
    verb: "Make it",
    async action(body) {
      const { token } = await send("POST", "tokens", { body });
      refresh();
      tell("Your new token", small("Copy it now: it is not shown again."), copyable(token));
    },
  });
}

/** @param {Token} token
 * @param {Me} me */
function tokenItem({ id, name, created }, me) {
  const revoke = () =>
    ask({
      title: "Revoke this token?",
      text: `Whatever uses “${name}” stops working at once.`,
      verb: "Revoke",
      dangerous: true,
      action: () => send("DELETE", `tokens/${id}`).then(refresh),
    });
  const inUse = id === me.token_id;
  const details = line(ago(created), inUse && "in use here");
  return item(name, details, !inUse && button("Revoke…", revoke, "quiet"));
}

function addUser() {
  ask({
    title: "Add a user",
    params: [{ name: "name" }, { name: "admin", type: "boolean" }],
    verb: "Add",
    async action(body) {
      const { name, link, token } = await send("POST", "users", { body });
      refresh();
      tell(
        `Send these to ${name}`,
        small("A link that signs them in, once:"),
        copyableLink(link),
        small("Their token, which is not shown again:"),
        copyable(token),
      );
    },
  });
}

/** @param {User} user
 * @param {Me} me */
function userItem({ id, name, admin, disabled, bytes: stored }, me) {
  /** @param {string} text
   * @param {object} body */
  const change = (text, body) =>
    button(text, () => send("PATCH", `users/${id}`, { body }).then(refresh), "quiet");
  return item(
    name,
    line(admin && "admin", disabled && "disabled", `${bytes(stored)} stored`),
    id !== me.id && [
      change(admin ? "Remove as admin" : "Make admin", { admin: !admin }),
      change(disabled ? "Enable" : "Disable", { disabled: !disabled }),
    ],
  );
}

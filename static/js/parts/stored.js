/* What inputs and jobs have in common: an owner, who can rename, share and delete them. */
/** @import {Me, Stored} from "../lib/types.js" */
import { address, refresh } from "../lib/address.js";
import { send } from "../lib/api.js";
import { ago, line } from "../lib/format.js";
import { button, copyable, menu, tell } from "./buttons.js";
import { ask } from "./form.js";
import { small } from "./blocks.js";

/** Such as "5 minutes ago · shared by ada".
 * @param {Stored} thing
 * @param {Me} me */
export function provenance({ created, shared, owner }, me) {
  const sharing = owner === me.name ? "shared with the lab" : `shared by ${owner}`;
  return line(ago(created), shared && sharing);
}

/** The owner's menu; nothing for anyone else.
 * @param {Stored} thing
 * @param {Me} me
 * @param {string} path in the API
 * @param {string} home the view to go to once it is deleted */
export function manage(thing, me, path, home) {
  /** @param {object} body */
  const change = (body) => send("PATCH", path, { body }).then(refresh);

  const rename = () =>
    ask({
      title: "Rename",
      params: [{ name: "name", default: thing.name }],
      verb: "Rename",
      action: ({ name = "" }) => change({ name }),
    });

  async function share() {
    await change({ shared: true });
    const text =
      "Everyone in the lab can now open this address. Only you can change what is there.";
    tell("Shared", small(text), copyable(location.href));
  }

  const remove = () =>
    ask({
      title: "Delete for good?",
      text: `“${thing.name}” cannot be brought back.`,
      verb: "Delete",
      dangerous: true,
      action: () => send("DELETE", path).then(() => location.replace(address(home))),
    });

  return (
    thing.owner === me.name &&
    menu("Manage", [
      button("Rename…", rename),
      thing.shared
        ? button("Stop sharing", () => change({ shared: false }))
        : button("Share with the lab", share),
      button("Delete…", remove),
    ])
  );
}

/* One stored file: what was understood, and a preview. */
/** @import {Input, Visit} from "../lib/types.js" */
import { address } from "../lib/address.js";
import { get, getFile, upload } from "../lib/api.js";
import { save } from "../lib/dom.js";
import { line } from "../lib/format.js";
import { collectionOf, inputPath, inputSize } from "../lib/inputs.js";
import { card, heading, linkButton, view } from "../parts/blocks.js";
import { button } from "../parts/buttons.js";
import { facts, notes, warnings } from "../parts/report.js";
import { manage, provenance } from "../parts/stored.js";
import { table } from "../parts/table.js";
import { askHowToRead } from "../parts/upload.js";

/** @param {Visit} visit */
export default async function stored({ path: [collection, id], me }) {
  /** @type {Input} */
  const input = await get(`${collection}/${Number(id)}`);
  const path = inputPath(input);
  return view(
    heading(
      "h1",
      input.name,
      line(collectionOf(input.kind).title, inputSize(input), provenance(input, me)),
      input.origin && linkButton(address(`jobs/${input.origin.job}`), "Where it came from"),
      button("Download the file", async () => save(await getFile(`${path}/file`), input.name)),
      manage(input, me, path, "data"),
    ),
    warnings(input.report),
    card(
      heading(
        "h2",
        "What was understood",
        "",
        input.kind === "expression" && button("Read it differently…", () => reread(input), "quiet"),
      ),
      notes(input.report),
      facts(input.report),
    ),
    /* One row of a genome is megabytes of bases. */
    input.kind !== "genome" &&
      (await table({
        path: `${path}/table`,
        key: "preview",
        columns: (await get(`${path}/table`, { limit: 0 })).columns,
        title: "Preview",
        verbatim: input.kind === "expression" || input.kind === "samples",
        pageSize: 10,
      })),
  );
}

/** @param {Input} input */
function reread(input) {
  return askHowToRead("The file is stored a second time, read as you say.", async (options) => {
    const file = await getFile(`${inputPath(input)}/file`);
    const again = await upload(input.collection, file, { name: input.name, ...options });
    location.assign(address(inputPath(again)));
  });
}

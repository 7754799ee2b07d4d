/* The stored files, with a card for each collection that takes drops. */
/** @import {Input, Me, Visit} from "../lib/types.js" */
import { address } from "../lib/address.js";
import { line } from "../lib/format.js";
import { allInputs, COLLECTIONS, inputPath, inputSize } from "../lib/inputs.js";
import { card, columns, heading, item, link, linkButton, list, view } from "../parts/blocks.js";
import { notes, warnings } from "../parts/report.js";
import { provenance } from "../parts/stored.js";
import { filePicker, transfer } from "../parts/upload.js";

/** @param {Visit} visit */
export default async function data({ me }) {
  const inputs = await allInputs();
  return view(
    heading(
      "h1",
      "Data",
      "Drop files onto the cards, just as you have them. Most questions need only the first two.",
      linkButton(address("ask"), "Ask a question", "primary"),
    ),
    columns(COLLECTIONS.map((collection) => shelf(collection, inputs, me))),
  );
}

/** @param {typeof COLLECTIONS[number]} collection
 * @param {Input[]} inputs
 * @param {Me} me */
function shelf({ name, title, help }, inputs, me) {
  const element = card();
  const files = list(
    inputs.filter((input) => input.collection === name).map((input) => inputItem(input, me)),
  );
  const picker = filePicker(title, element, (file) =>
    files.before(transfer(name, file, (input) => files.prepend(inputItem(input, me)))),
  );
  element.append(heading("h2", title, help, picker), files);
  return element;
}

/** Only a fresh upload has its report, and so tells what was understood.
 * @param {Input} input
 * @param {Me} me */
function inputItem(input, me) {
  const report = input.report ?? {};
  return item(
    link(address(inputPath(input)), input.name),
    line(report.format, inputSize(input), provenance(input, me)),
    warnings(report),
    notes(report),
  );
}

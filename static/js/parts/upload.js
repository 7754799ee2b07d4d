/* Taking files from the user: by a button or a drop, with progress and a second chance. */
/** @import {Input, Query} from "../lib/types.js" */
import { upload } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { bytes, percent } from "../lib/format.js";
import { readingOptions } from "../lib/inputs.js";
import { failure, row, small } from "./blocks.js";
import { button } from "./buttons.js";
import { ask } from "./form.js";

/** A button that chooses files. They can also be dropped anywhere on `zone`.
 * @param {string} what is to be uploaded, for screen readers
 * @param {HTMLElement} zone
 * @param {(file: File) => void} onFile */
export function filePicker(what, zone, onFile) {
  const input = h("input", { type: "file", multiple: true });
  input.onchange = () => {
    [...(input.files ?? [])].forEach(onFile);
    input.value = "";
  };
  zone.ondragover = () => zone.classList.add("dropping");
  zone.ondragleave = () => zone.classList.remove("dropping");
  zone.ondrop = (event) => {
    zone.classList.remove("dropping");
    [...(event.dataTransfer?.files ?? [])].forEach(onFile);
  };
  const element = button("Upload", () => input.click());
  element.ariaLabel = `Upload ${what}`;
  return element;
}

/** Asks how a file should be read.
 * @param {string} text
 * @param {(options: Query) => unknown} action */
export async function askHowToRead(text, action) {
  const params = await readingOptions();
  ask({ title: "How should it be read?", text, params, verb: "Read it", action });
}

/** Uploads a file. The element shows how that goes, and removes itself at the end.
 * @param {string} collection
 * @param {File} file
 * @param {(input: Input) => void} onStored */
export function transfer(collection, file, onStored) {
  const element = h("div", { class: "stack tight" });

  /** @param {Query} options */
  async function attempt(options) {
    const bar = h("progress", { value: 0, "aria-label": `Uploading ${file.name}` });
    const status = small(file.name);
    fill(element, status, bar);
    try {
      const input = await upload(collection, file, options, (share) => {
        const stage = share < 1 ? `${percent(share)} of ${bytes(file.size)}` : "reading it";
        status.textContent = `${file.name}: ${stage}…`;
        bar.value = share;
      });
      element.remove();
      onStored(input);
    } catch (error) {
      const retry = () => askHowToRead(file.name, (chosen) => void attempt(chosen));
      const buttons = row(
        collection === "datasets" && button("Say how to read it…", retry, "quiet"),
        button("Dismiss", () => element.remove(), "quiet"),
      );
      fill(element, failure(error), buttons);
    }
  }

  attempt({});
  return element;
}

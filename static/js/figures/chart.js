/* Observable Plot, in the page's style. Importing this module loads the library. */
/** @import {PlotOptions} from "@observablehq/plot" */
import { configure } from "../lib/dom.js";
import { loadPlot } from "../lib/vendor.js";
import { clip, FONT, labelRoom } from "./sheet.js";

export const Plot = await loadPlot();

/** Axis labels sit in the middle of their axes, as in print. Colours are given as they are.
 * @param {PlotOptions} options */
export function chart({ x, y, ...options }) {
  const axis = /** @type {const} */ ({ labelAnchor: "center", labelArrow: "none", tickSize: 3 });
  const picture = /** @type {SVGSVGElement} */ (
    Plot.plot({
      marginTop: 10,
      marginRight: 16,
      marginBottom: 42,
      marginLeft: 56,
      color: { type: "identity" },
      x: { ...axis, ...x },
      y: { ...axis, ...y },
      ...options,
    })
  );
  /* The Content-Security-Policy forbids Plot's inline style sheet; results.css stands in for it. */
  picture.querySelector("style")?.remove();
  /* Plot labels its groups "bar" or "x-axis tick", which is noise to a screen reader. */
  for (const group of picture.querySelectorAll("g[aria-label]")) {
    group.removeAttribute("aria-label");
  }
  return configure(picture, FONT);
}

/** The options for a chart with a row for each name.
 * @param {string[]} names
 * @param {number} width
 * @param {number} rowHeight
 * @returns {PlotOptions} */
export function namedRows(names, width, rowHeight) {
  const room = labelRoom(names, width);
  return {
    width,
    height: names.length * rowHeight + 52,
    marginLeft: room + 12,
    y: {
      type: "band",
      domain: names,
      label: null,
      tickSize: 0,
      tickFormat: (name) => clip(name, room),
    },
  };
}

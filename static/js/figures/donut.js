/* Shares of a whole. */
/** @import {Drawing} from "../parts/figure.js" */
import { svg } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { swatch } from "./legend.js";
import { COLOUR, SERIES, sheet } from "./sheet.js";

const RADIUS = 80;
const THICKNESS = 34;

/** Parts past the last colour are drawn as one.
 * @param {{name: string, share: number}[]} parts
 * @returns {Drawing | null} */
export function donut(parts) {
  const ranked = parts.filter((part) => part.share > 0).sort((a, b) => b.share - a.share);
  if (ranked.length === 0) return null;
  const rest = ranked.splice(SERIES.length).reduce((sum, part) => sum + part.share, 0);
  const slices = [...ranked, ...(rest > 0 ? [{ name: "others", share: rest }] : [])].map(
    ({ name, share }, index) => ({
      share,
      title: `${name}, ${percent(share)}`,
      colour: SERIES[index] ?? COLOUR.neutral,
    }),
  );

  /** @param {number} width */
  function draw(width) {
    const around = 2 * Math.PI * RADIUS;
    const outer = RADIUS + THICKNESS / 2 + 2;
    let start = 0;
    const arcs = slices.map(({ share, title, colour }) => {
      const arc = {
        r: RADIUS,
        stroke: colour,
        "stroke-dasharray": `${Math.max(share * around - (share < 1 ? 2 : 0), 0.5)} ${around}`,
        transform: `rotate(${start * 360 - 90})`,
      };
      start += share;
      return svg("circle", arc, svg("title", {}, title));
    });
    const ring = { transform: `translate(${width / 2} ${outer})`, "stroke-width": THICKNESS };
    return sheet(width, 2 * outer, svg("g", { ...ring, fill: "none" }, arcs));
  }
  return { draw, legend: slices.map(({ title, colour }) => swatch(title, colour)) };
}

/* A horizontal bar for each of some named things. */
/** @import {Drawing} from "../parts/figure.js" */
/** @import {Key} from "./legend.js" */
import { svg } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { chart, Plot } from "./chart.js";
import { swatch } from "./legend.js";
import { clip, COLOUR, labelRoom } from "./sheet.js";

/* A bar is pale where a mark must show on it. */
const BEHIND_MARK = 0.4;

/** The legend for bars with a value beside each.
 * @param {string} bar
 * @param {string} beside
 * @returns {Key[]} */
export function besideKeys(bar, beside) {
  const mark = () => svg("rect", { x: 13, y: -7, width: 2, height: 14 });
  return [swatch(bar, COLOUR.accent, BEHIND_MARK), { text: beside, mark }];
}

/** @typedef {object} Bar
 * @property {string} name
 * @property {number} value
 * @property {string} [colour]
 * @property {string} [href]
 * @property {number} [beside] a value to compare it with, drawn as a tick
 * @property {number} [low] with `high`, an interval around that
 * @property {number} [high] */

/** @param {Bar[]} items from the top down
 * @param {{axis: string, legend?: Key[], format?: (value: number) => string}} options
 * @returns {Drawing | null} */
export function bars(items, { axis, legend, format = number }) {
  if (items.length === 0) return null;
  /* By position, since two things may have one name. */
  const y = items.map((_, index) => index);
  const values = items.flatMap((bar) => [bar.value, bar.beside ?? 0, bar.high ?? 0]);
  const whole = values.every(Number.isInteger);
  /** @param {number} width */
  function draw(width) {
    const room = labelRoom(
      items.map((bar) => bar.name),
      width,
    );
    return chart({
      width,
      height: items.length * Math.min(Math.max(200 / items.length, 20), 40) + 52,
      marginLeft: room + 10,
      x: {
        label: axis,
        grid: true,
        nice: true,
        ticks: Math.min(width / 110, whole ? Math.max(...values.map(Math.abs)) : Infinity),
        tickFormat: format === number ? undefined : format,
      },
      y: { type: "band", domain: y, padding: 0.3, axis: null },
      marks: [
        Plot.barX(items, {
          x: "value",
          y,
          fill: (bar) => bar.colour ?? COLOUR.accent,
          fillOpacity: items[0].beside === undefined ? 1 : BEHIND_MARK,
          title: (bar) => `${bar.name}: ${format(bar.value)}`,
          rx: 1.5,
        }),
        Plot.ruleY(items, { y, x1: "low", x2: "high" }),
        Plot.tickX(items, { y, x: "beside", strokeWidth: 2, inset: -2 }),
        Plot.ruleX([0], { stroke: COLOUR.soft }),
        Plot.text(items, {
          y,
          text: (bar) => clip(bar.name, room),
          href: items.some((bar) => bar.href) ? "href" : undefined,
          frameAnchor: "left",
          textAnchor: "end",
          dx: -8,
          fill: "currentColor",
        }),
      ],
    });
  }
  return { draw, legend };
}

/* What all drawings share: their type, their colours, and the ends of links. */
/** @import {Child} from "../lib/dom.js" */
import { svg } from "../lib/dom.js";

export const FONT = { "font-family": "IBM Plex Sans, sans-serif", "font-size": 12 };

/** Each is defined, light and dark, in base.css. */
export const COLOUR = {
  accent: "var(--accent)",
  card: "var(--card)",
  down: "var(--down)",
  neutral: "var(--neutral)",
  rule: "var(--rule)",
  soft: "var(--soft)",
  up: "var(--up)",
  wash: "var(--wash)",
};
export const SERIES = Array.from({ length: 7 }, (_, index) => `var(--series-${index})`);

const SIGNS = new Map([
  ["+", { text: "activates", colour: "var(--activates)", end: "M1 0-7-4V4Z" }],
  ["-", { text: "represses", colour: "var(--represses)", end: "M0-5.5V5.5H-2V-5.5Z" }],
]);
const UNSIGNED = {
  text: "either or unknown",
  colour: COLOUR.soft,
  end: "M0 0A3 3 0 0 0-6 0A3 3 0 0 0 0 0",
};

/** @param {string} sign */
export function signOf(sign) {
  return SIGNS.get(sign) ?? UNSIGNED;
}

/** A link's line with the end that shows its sign: an arrow, a bar or a dot. A new link is dashed.
 * @param {string} path which ends at the tip
 * @param {{x: number, y: number, degrees: number}} tip
 * @param {{sign: string, known?: boolean, colour?: string}} link */
export function linkLine(path, { x, y, degrees }, { sign, known, colour = signOf(sign).colour }) {
  const { end } = signOf(sign);
  const dashes = known === false && "4 3";
  return svg(
    "g",
    {},
    svg("path", {
      d: path,
      fill: "none",
      stroke: colour,
      "stroke-width": 1.3,
      "stroke-dasharray": dashes,
    }),
    svg("path", { d: end, fill: colour, transform: `translate(${x} ${y}) rotate(${degrees})` }),
  );
}

/** @param {number} width
 * @param {number} height
 * @param {Child[]} children */
export function sheet(width, height, ...children) {
  const viewBox = `0 0 ${width} ${height}`;
  return svg("svg", { width, height, viewBox, fill: "currentColor", ...FONT }, ...children);
}

/** Text that is centred on its y.
 * @param {string} words
 * @param {number} x
 * @param {number} y
 * @param {"start" | "middle" | "end"} anchor
 * @param {Record<string, string | number>} attributes */
export function text(words, x, y, anchor = "start", attributes = {}) {
  return svg("text", { x, y, dy: "0.35em", "text-anchor": anchor, ...attributes }, words);
}

const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d")
);

/** @param {string} words */
export function textWidth(words) {
  ruler.font = `${FONT["font-size"]}px ${FONT["font-family"]}`;
  return ruler.measureText(words).width;
}

/** The words, cut short with an ellipsis if they need more room than there is.
 * @param {string} words
 * @param {number} room */
export function clip(words, room) {
  const share = room / textWidth(words);
  return share >= 1 ? words : `${words.slice(0, Math.max(words.length * share - 2, 1))}…`;
}

/** The room that a column of labels needs, up to a third of the figure.
 * @param {string[]} labels
 * @param {number} width */
export function labelRoom(labels, width) {
  return Math.min(Math.ceil(Math.max(0, ...labels.map(textWidth))) + 2, width / 3);
}

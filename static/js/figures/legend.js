/* A legend is drawn within its picture, so that a saved file has it too. */
import { configure, svg } from "../lib/dom.js";
import { clip, COLOUR, linkLine, signOf, text, textWidth } from "./sheet.js";

const LINE_HEIGHT = 20;
const MARK_WIDTH = 22;

/** @typedef {{text: string, mark: () => SVGElement}} Key */

/** @param {string} text
 * @param {string} colour
 * @returns {Key} */
export function swatch(text, colour, opacity = 1) {
  const box = { x: 5, y: -5.5, width: 11, height: 11, rx: 2 };
  return { text, mark: () => svg("rect", { ...box, fill: colour, "fill-opacity": opacity }) };
}

/** @param {string} text
 * @param {string} colour
 * @param {string} [dashes]
 * @returns {Key} */
export function stroke(text, colour, dashes) {
  const line = { d: "M0 0H17", stroke: colour, "stroke-width": 2, "stroke-dasharray": dashes };
  return { text, mark: () => svg("path", line) };
}

/** A key for each sign that occurs.
 * @param {string[]} signs */
export function signKeys(signs) {
  return ["+", "-", "?"]
    .filter((sign) => signs.some((other) => signOf(other) === signOf(sign)))
    .map((sign) => ({
      text: signOf(sign).text,
      mark: () => linkLine("M0 0H16", { x: 17, y: 0, degrees: 0 }, { sign }),
    }));
}

/** Makes the picture taller, and sets the keys in centred lines beneath it.
 * @param {SVGSVGElement} picture
 * @param {Key[]} keys */
export function addLegend(picture, keys) {
  if (keys.length === 0) return;
  const { width, height } = picture.viewBox.baseVal;
  const lines = [{ group: svg("g"), used: 0 }];
  for (const key of keys) {
    const words = clip(key.text, width - MARK_WIDTH);
    const needed = MARK_WIDTH + textWidth(words) + 14;
    if (lines[lines.length - 1].used + needed > width) lines.push({ group: svg("g"), used: 0 });
    const last = lines[lines.length - 1];
    const name = text(words, MARK_WIDTH, 0, "start", { fill: COLOUR.soft });
    last.group.append(svg("g", { transform: `translate(${last.used} 0)` }, key.mark(), name));
    last.used += needed;
  }
  lines.forEach(({ group, used }, index) => {
    const y = height + (index + 1) * LINE_HEIGHT;
    group.setAttribute("transform", `translate(${(width - used) / 2} ${y})`);
    picture.append(group);
  });
  const total = height + (lines.length + 0.5) * LINE_HEIGHT;
  configure(picture, { height: total, viewBox: `0 0 ${width} ${total}` });
}

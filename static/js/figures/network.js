/* The network around one regulator or gene: its known links fan out to the left, and its new ones
 * to the right. Every name leads on to the next view. */
/** @import {Drawing} from "../parts/figure.js" */
import { svg } from "../lib/dom.js";
import { signKeys } from "./legend.js";
import { clip, COLOUR, labelRoom, linkLine, sheet, text, textWidth } from "./sheet.js";

const ROW_HEIGHT = 20;
const TOP = 30;

/** @typedef {{name: string, href: string, sign: string, known: boolean}} Neighbour */
/** @typedef {{title: string, neighbours: Neighbour[]}} Side */

/** @typedef {object} Layout
 * @property {number} x of the centre
 * @property {number} y
 * @property {number} hub half the width of the centre's box
 * @property {number} spacing between the links where they meet that box
 * @property {number} room for a name
 * @property {boolean} outward */

/** @param {string} centre
 * @param {[left: Side, right: Side]} sides
 * @param {boolean} outward whether the links leave the centre or reach it
 * @returns {Drawing | null} */
export function network(centre, sides, outward) {
  const all = sides.flatMap((side) => side.neighbours);
  if (all.length === 0) return null;
  const names = all.map((neighbour) => neighbour.name);
  const rows = Math.max(3, ...sides.map((side) => side.neighbours.length));
  /* Ends that reach the centre each need a place of their own on it. */
  const spacing = outward ? 0.7 : 13;
  const height = Math.max(32, rows * spacing + 12);

  /** @param {number} available */
  function draw(available) {
    const width = Math.min(available, 680);
    const name = clip(centre, width / 6);
    const [x, y] = [width / 2, TOP + (rows * ROW_HEIGHT) / 2];
    const hub = textWidth(name) * 0.62 + 14;
    const layout = { x, y, hub, spacing, room: labelRoom(names, width * 0.7), outward };
    return sheet(
      width,
      TOP + rows * ROW_HEIGHT + 4,
      fan(sides[0], -1, layout),
      fan(sides[1], 1, layout),
      svg("rect", { x: x - hub, y: y - height / 2, width: 2 * hub, height, rx: outward ? 16 : 6 }),
      text(name, x, y, "middle", { fill: COLOUR.card, "font-size": 14, "font-weight": 600 }),
    );
  }
  return { draw, legend: signKeys(all.map((neighbour) => neighbour.sign)) };
}

/** @param {Side} side
 * @param {-1 | 1} way left or right
 * @param {Layout} layout */
function fan({ title, neighbours }, way, { x, y, hub, spacing, room, outward }) {
  const spokes = neighbours.flatMap((neighbour, row) => {
    const step = row - (neighbours.length - 1) / 2;
    const inner = { x: x + way * (outward ? hub : hub + 3), y: y + step * spacing };
    const outer = { x: x + way * (x - room - 8), y: y + step * ROW_HEIGHT };
    const name = clip(neighbour.name, room);
    const words = text(name, outer.x + way * 7, outer.y, way < 0 ? "end" : "start");
    return [
      outward ? curve(inner, outer, neighbour) : curve(outer, inner, neighbour),
      svg("a", { href: neighbour.href }, words),
    ];
  });
  return [
    text(title, x + way * x, 10, way < 0 ? "start" : "end", { fill: COLOUR.soft }),
    ...spokes,
  ];
}

/** @param {{x: number, y: number}} from
 * @param {{x: number, y: number}} to
 * @param {Neighbour} link */
function curve(from, to, link) {
  const way = Math.sign(to.x - from.x);
  const bend = (from.x + to.x) / 2;
  const swerve = `C${bend} ${from.y} ${bend} ${to.y} ${to.x - way * 10} ${to.y}`;
  const path = `M${from.x} ${from.y}${swerve}h${way * 9}`;
  return linkLine(path, { ...to, degrees: way > 0 ? 0 : 180 }, link);
}

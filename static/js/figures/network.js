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

/** @param {string} centre
 * @param {[left: Side, right: Side]} sides
 * @param {"out" | "in"} direction whether the links leave the centre or reach it
 * @returns {Drawing | null} */
export function network(centre, sides, direction) {
  const all = sides.flatMap((side) => side.neighbours);
  if (all.length === 0) return null;
  const rows = Math.max(3, ...sides.map((side) => side.neighbours.length));
  const middle = TOP + (rows * ROW_HEIGHT) / 2;
  /* Ends that reach the centre each need a place of their own on it. */
  const spacing = direction === "in" ? 13 : 0.7;
  const hubHeight = Math.max(32, rows * spacing + 12);

  /** @param {number} available */
  function draw(available) {
    const width = Math.min(available, 680);
    const name = clip(centre, width / 6);
    const hub = textWidth(name) * 0.62 + 14;
    const room = labelRoom(
      all.map((neighbour) => neighbour.name),
      width * 0.7,
    );

    /** @param {Side} side
     * @param {number} index */
    function fan({ title, neighbours }, index) {
      const way = index === 0 ? -1 : 1;
      const anchor = index === 0 ? "end" : "start";
      /** @param {number} distance from the centre */
      const at = (distance) => width / 2 + way * distance;
      const edge = width / 2 - room - 8;
      const spokes = neighbours.map((neighbour, row) => {
        const step = row - (neighbours.length - 1) / 2;
        const inner = { x: at(hub + (direction === "in" ? 3 : 0)), y: middle + step * spacing };
        const outer = { x: at(edge), y: middle + step * ROW_HEIGHT };
        const words = text(clip(neighbour.name, room), at(edge + 7), outer.y, anchor);
        return [
          direction === "out" ? curve(inner, outer, neighbour) : curve(outer, inner, neighbour),
          svg("a", { href: neighbour.href }, words),
        ];
      });
      const style = { fill: COLOUR.soft, "font-weight": 500 };
      return svg(
        "g",
        {},
        text(title, at(width / 2), 10, index === 0 ? "start" : "end", style),
        spokes,
      );
    }

    const box = {
      x: width / 2 - hub,
      y: middle - hubHeight / 2,
      width: 2 * hub,
      height: hubHeight,
    };
    return sheet(
      width,
      TOP + rows * ROW_HEIGHT + 4,
      sides.map(fan),
      svg("rect", { ...box, rx: direction === "in" ? 6 : 16 }),
      text(name, width / 2, middle, "middle", {
        fill: COLOUR.card,
        "font-size": 14,
        "font-weight": 600,
      }),
    );
  }
  return { draw, legend: signKeys(all.map((neighbour) => neighbour.sign)) };
}

/** @param {{x: number, y: number}} from
 * @param {{x: number, y: number}} to
 * @param {Neighbour} link */
function curve(from, to, link) {
  const way = Math.sign(to.x - from.x);
  const bend = (from.x + to.x) / 2;
  const path = `M${from.x} ${from.y}C${bend} ${from.y} ${bend} ${to.y} ${to.x - way * 10} ${to.y}h${way * 9}`;
  return linkLine(path, { ...to, degrees: way > 0 ? 0 : 180 }, link);
}

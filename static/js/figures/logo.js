/* A sequence logo (Schneider and Stephens 1990), with one site's bases beneath it. */
/** @import {Row} from "../lib/types.js" */
/** @import {Drawing} from "../parts/figure.js" */
import { svg } from "../lib/dom.js";
import { COLOUR, SERIES, sheet, text } from "./sheet.js";

const LEFT = 36;
const BASELINE = 130;
const PER_BIT = 60;

/* Outlines in a box of 100 by 100, so that a saved logo needs no font. */
const LETTERS = [
  { base: "A", fill: SERIES[2], d: "M0 100 40 0H60L100 100H79L68 70H32L21 100ZM38 54H62L50 21Z" },
  { base: "C", fill: SERIES[0], d: "M97 24A52 50 0 1 0 97 76L80 66A32 33 0 1 1 80 34Z" },
  { base: "G", fill: SERIES[4], d: "M97 24A52 50 0 1 0 98 73V47H55V63H80V66A32 33 0 1 1 80 34Z" },
  { base: "T", fill: SERIES[1], d: "M0 0H100V18H60V100H40V18H0Z" },
];

/** @param {Row[]} matrix a row for each position, with each base's share and the bits
 * @param {string} site
 * @returns {Drawing | null} */
export function logo(matrix, site = "") {
  if (matrix.length === 0) return null;
  /** @param {number} available */
  function draw(available) {
    const step = Math.min((available - LEFT) / matrix.length, 30);
    const stacks = matrix.map((position, index) => {
      const x = LEFT + index * step;
      const under = site[index] ?? (index === 0 || index % 5 === 4 ? `${index + 1}` : "");
      const style = site ? { "font-size": Math.min(step, 15), "font-weight": 500 } : undefined;
      return [
        ...stack(position, x, step),
        text(under, x + step / 2, BASELINE + 14, "middle", style),
      ];
    });
    const soft = { fill: COLOUR.soft };
    return sheet(
      LEFT + matrix.length * step,
      BASELINE + 26,
      svg("path", { d: `M${LEFT - 4} ${BASELINE}v${-2 * PER_BIT}`, stroke: COLOUR.neutral }),
      [0, 1, 2].map((bits) => text(`${bits}`, LEFT - 9, BASELINE - bits * PER_BIT, "end", soft)),
      text("Bits", 0, 0, "middle", { transform: `translate(7 ${BASELINE - PER_BIT}) rotate(-90)` }),
      stacks,
    );
  }
  return { draw };
}

/** @param {Row} position
 * @param {number} x
 * @param {number} width */
function stack(position, x, width) {
  let top = BASELINE;
  return LETTERS.toSorted((a, b) => position[a.base] - position[b.base]).map(
    ({ base, d, fill }) => {
      const height = position[base] * position.bits * PER_BIT;
      top -= height;
      const transform = `translate(${x + 0.5} ${top}) scale(${(width - 1) / 100} ${height / 100})`;
      return svg("path", { d, fill, transform, "fill-rule": "evenodd" });
    },
  );
}

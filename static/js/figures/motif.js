/* Small diagrams of feed-forward loops and bi-fans, in a grid. */
/** @import {Row} from "../lib/types.js" */
/** @import {Drawing} from "../parts/figure.js" */
import { svg } from "../lib/dom.js";
import { signKeys, stroke } from "./legend.js";
import { clip, COLOUR, linkLine, sheet, text } from "./sheet.js";

const WIDTH = 144;
const HEIGHT = 128;

/* The nodes are r1 and r2, the regulators, and t1 and t2, the targets. A link has its two ends. */
const LOOP = {
  nodes: { r1: [-38, 12], r2: [40, 47], t1: [-38, 82] },
  links: { r1_r2: [-20, 23, 16, 39], r1_t1: [-38, 23, -38, 71], r2_t1: [16, 55, -20, 71] },
};
const BI_FAN = {
  nodes: { r1: [-36, 12], r2: [36, 12], t1: [-36, 82], t2: [36, 82] },
  links: {
    r1_t1: [-38, 23, -38, 71],
    r1_t2: [-28, 23, 24, 70],
    r2_t1: [28, 23, -24, 70],
    r2_t2: [38, 23, 38, 71],
  },
};

/** @param {Row[]} rows of a table of motifs, whose links have either signs or `known` flags
 * @param {(row: Row) => string} caption
 * @returns {Drawing | null} */
export function motifs(rows, caption) {
  if (rows.length === 0) return null;
  const signs = rows.flatMap((row) =>
    Object.keys(row).flatMap((name) => (name.startsWith("sign_") ? row[name] : [])),
  );
  /** @param {number} width */
  function draw(width) {
    const across = [6, 4, 3, 2].find((count) => count * WIDTH <= width) ?? 1;
    const cells = rows.map((row, index) => {
      const x = (((index % across) + 0.5) * width) / across;
      const transform = `translate(${x} ${Math.floor(index / across) * HEIGHT})`;
      const words = text(caption(row), 0, 104, "middle", { fill: COLOUR.soft, "font-size": 11 });
      return svg("g", { transform }, diagram(row), words);
    });
    return sheet(width, Math.ceil(rows.length / across) * HEIGHT - 12, cells);
  }
  const novelty = [stroke("known link", COLOUR.soft), stroke("new link", COLOUR.accent, "4 3")];
  return { draw, legend: signs.length > 0 ? signKeys(signs) : novelty };
}

/** @param {Row} row */
function diagram(row) {
  const { nodes, links } = row.target_2 ? BI_FAN : LOOP;
  /** @type {Record<string, string>} */
  const names = {
    r1: row.regulator_1,
    r2: row.regulator_2,
    t1: row.target_1_name || row.target_1,
    t2: row.target_2_name || row.target_2,
  };
  const lines = Object.entries(links).map(([link, [fromX, fromY, x, y]]) => {
    const degrees = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
    const known = row[`known_${link}`];
    const style = {
      sign: row[`sign_${link}`],
      known,
      colour: known === false ? COLOUR.accent : undefined,
    };
    return linkLine(`M${fromX} ${fromY}L${x} ${y}`, { x, y, degrees }, style);
  });
  const labels = Object.entries(nodes).map(([node, [x, y]]) => {
    const weight = { "font-weight": node.startsWith("r") ? 600 : 400 };
    const words = text(clip(names[node], 68), x, y, "middle", weight);
    return svg("g", {}, svg("title", {}, names[node]), words);
  });
  return [...lines, ...labels];
}

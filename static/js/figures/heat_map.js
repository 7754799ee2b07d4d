/* Regulators by samples, both clustered. */
/** @import {Drawing} from "../parts/figure.js" */
import { h, svg } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { clusterOrder, standardise } from "./cluster.js";
import { swatch } from "./legend.js";
import { clip, COLOUR, labelRoom, sheet, text } from "./sheet.js";

const ROW_HEIGHT = 14;
const FULL_COLOUR = 3; /* standard deviations */
const MOST_CLUSTERED = 1500;
/* Cells are pixels, which cannot follow the theme; but these are see-through and suit both. */
const UP = "#d1354d";
const DOWN = "#2478c8";

/** @param {number} z */
const paint = (z) => ({
  colour: z > 0 ? UP : DOWN,
  opacity: Math.min(Math.abs(z) / FULL_COLOUR, 1),
});

/** @param {{name: string, href?: string, values: (number | null)[]}[]} profiles
 * @param {string[]} samples
 * @returns {Drawing | null} */
export function heatMap(profiles, samples) {
  if (profiles.length === 0) return null;
  const scaled = profiles.map((profile) => standardise(profile.values));
  const rows = clusterOrder(scaled);
  const bySample = samples.map((_, sample) => scaled.map((values) => values[sample]));
  const columns = samples.length <= MOST_CLUSTERED ? clusterOrder(bySample) : [...samples.keys()];
  const cells = rows.map((row) => columns.map((column) => scaled[row][column]));
  const href = pixels(cells);
  const height = rows.length * ROW_HEIGHT;

  /** @param {number} available */
  function draw(available) {
    const room = labelRoom(
      profiles.map((profile) => profile.name),
      available,
    );
    const left = room + 8;
    const width = Math.min(available - left, columns.length * 40);
    const step = width / columns.length;
    const foot = step >= 12 ? labelRoom(samples, 540) + 8 : 0;
    const hint = svg("title");
    const image = svg("image", { href, x: left, width, height, preserveAspectRatio: "none" }, hint);
    image.style.imageRendering = "pixelated";
    image.onpointermove = ({ clientX, clientY }) => {
      const box = image.getBoundingClientRect();
      const row = Math.floor(((clientY - box.y) / box.height) * rows.length);
      const column = Math.floor(((clientX - box.x) / box.width) * columns.length);
      const z = cells[row]?.[column];
      if (z === undefined) return;
      hint.textContent = `${profiles[rows[row]].name} in ${samples[columns[column]]}: ${number(z)}`;
    };
    const rowNames = rows.map((row, index) => {
      const { name, href } = profiles[row];
      const words = text(clip(name, room), room, (index + 0.5) * ROW_HEIGHT, "end", {
        "font-size": 11,
      });
      return href ? svg("a", { href, fill: "currentColor", tabindex: -1 }, words) : words;
    });
    const columnNames = foot
      ? columns.map((column, index) => {
          const transform = `translate(${left + (index + 0.5) * step} ${height + 6}) rotate(-90)`;
          return text(clip(samples[column], foot - 8), 0, 0, "end", { transform, "font-size": 11 });
        })
      : text(count(columns.length, "sample"), left + width / 2, height + 12, "middle", {
          fill: COLOUR.soft,
        });
    return sheet(left + width, height + (foot || 20), image, rowNames, columnNames);
  }
  const legend = [-3, -2, -1, 1, 2, 3].map((z) =>
    swatch(`${z > 0 ? "+" : ""}${number(z)} SD`, paint(z).colour, paint(z).opacity),
  );
  return { draw, legend };
}

/** The cells as an image: a hundred thousand rectangles would slow the page and swell the file.
 * Each is several pixels wide and high, so that it stays sharp in a program that smooths images.
 * @param {number[][]} cells */
function pixels(cells) {
  const across = Math.ceil(1200 / cells[0].length);
  const canvas = h("canvas", { width: cells[0].length * across, height: cells.length * 8 });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  cells.forEach((values, row) =>
    values.forEach((z, column) => {
      ({ colour: context.fillStyle, opacity: context.globalAlpha } = paint(z));
      context.fillRect(column * across, row * 8, across, 8);
    }),
  );
  return canvas.toDataURL();
}

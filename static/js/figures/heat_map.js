/* Regulators by samples, both clustered. It may be several screens tall, so its key and the
 * samples' names are at the top. */
/** @import {Drawing} from "../parts/figure.js" */
import { h, svg } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { clusterOrder, standardise } from "./cluster.js";
import { clip, COLOUR, labelRoom, sheet, text } from "./sheet.js";

const ROW_HEIGHT = 14;
const KEY_HEIGHT = 44;
const SMALL = { "font-size": 11 };
const FULL_COLOUR = 3; /* standard deviations */
const MOST_PIXELS = 1_500_000;
export const MOST_CLUSTERED = 1500; /* samples */
/* Cells are pixels, which cannot follow the theme; but these are see-through and suit both. */
const UP = [209, 53, 77];
const DOWN = [36, 120, 200];

/** @typedef {{name: string, href: string, values: (number | null)[]}} Profile */

/** @param {Profile[]} profiles
 * @param {string[]} sampleNames
 * @returns {Drawing} */
export function heatMap(profiles, sampleNames) {
  const { rows, samples, cells } = arrange(profiles, sampleNames);
  const href = pixels(cells);
  const height = rows.length * ROW_HEIGHT;

  /** @param {number} available */
  function draw(available) {
    const room = labelRoom(
      rows.map((row) => row.name),
      available,
    );
    const x = room + 8;
    const width = Math.min(available - x, Math.max(samples.length * 56, 220));
    const step = width / samples.length;
    const named = step >= 12;
    const y = KEY_HEIGHT + (named ? labelRoom(samples, 540) + 6 : 18);
    const rowNames = rows.map(({ name, href }, index) => {
      const words = text(clip(name, room), room, y + (index + 0.5) * ROW_HEIGHT, "end", SMALL);
      return svg("a", { href, tabindex: -1 }, words);
    });
    const columnNames = named
      ? samples.map((name, index) => {
          const transform = `translate(${x + (index + 0.5) * step} ${y - 6}) rotate(-90)`;
          return text(clip(name, y - KEY_HEIGHT - 6), 0, 0, "start", { transform, ...SMALL });
        })
      : text(count(samples.length, "sample"), x + width / 2, y - 10, "middle", SMALL);
    const image = cellImage({ href, x, y, width, height }, (across, down) => {
      const [row, column] = [Math.floor(down * rows.length), Math.floor(across * samples.length)];
      return `${rows[row]?.name} in ${samples[column]}: ${number(cells[row]?.[column] ?? null)}`;
    });
    return sheet(x + width, y + height, colourKey(x + width / 2), image, rowNames, columnNames);
  }
  return { draw };
}

/** @param {Profile[]} profiles
 * @param {string[]} samples */
function arrange(profiles, samples) {
  const scaled = profiles.map((profile) => standardise(profile.values));
  const rows = clusterOrder(scaled);
  const columns =
    samples.length <= MOST_CLUSTERED
      ? clusterOrder(samples.map((_, sample) => scaled.map((values) => values[sample])))
      : [...samples.keys()];
  return {
    rows: rows.map((row) => profiles[row]),
    samples: columns.map((column) => samples[column]),
    cells: rows.map((row) => columns.map((column) => scaled[row][column])),
  };
}

/** The cells as an image: a hundred thousand rectangles would slow the page and swell the file.
 * Where there is room, each is several pixels wide and high, so that it stays sharp in a program
 * that smooths images.
 * @param {number[][]} cells */
function pixels(cells) {
  const [columns, rows] = [cells[0].length, cells.length];
  const image = new ImageData(columns, rows);
  let at = 0;
  for (const values of cells) {
    for (const z of values) {
      const colour = z > 0 ? UP : DOWN;
      for (const channel of colour) image.data[at++] = channel;
      image.data[at++] = (255 * Math.abs(z)) / FULL_COLOUR;
    }
  }
  const exact = new OffscreenCanvas(columns, rows);
  exact.getContext("2d")?.putImageData(image, 0, 0);

  const width = columns * Math.ceil(1200 / columns);
  const height = rows * Math.min(Math.ceil(MOST_PIXELS / width / rows), 8);
  const canvas = h("canvas", { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.imageSmoothingEnabled = false;
  context.drawImage(exact, 0, 0, width, height);
  return canvas.toDataURL();
}

/** @param {Record<string, string | number>} attributes
 * @param {(across: number, down: number) => string} hintAt a place, each way from 0 to 1 */
function cellImage(attributes, hintAt) {
  const hint = svg("title");
  const image = svg("image", { ...attributes, preserveAspectRatio: "none" }, hint);
  image.style.imageRendering = "pixelated";
  image.onpointermove = ({ clientX, clientY }) => {
    const { x, y, width, height } = image.getBoundingClientRect();
    hint.textContent = hintAt((clientX - x) / width, (clientY - y) / height);
  };
  return image;
}

/** @param {number} centre */
function colourKey(centre) {
  const ramp = Array.from({ length: 25 }, (_, step) => (step / 12 - 1) * FULL_COLOUR);
  const box = { x: centre - 70, y: 2, width: 140, height: 10 };
  const soft = { fill: COLOUR.soft, ...SMALL };
  return [
    svg("image", { ...box, href: pixels([ramp]), preserveAspectRatio: "none" }),
    text(`−${FULL_COLOUR}`, centre - 76, 7, "end", soft),
    text(`+${FULL_COLOUR}`, centre + 76, 7, "start", soft),
    text("standard deviations", centre, 22, "middle", soft),
  ];
}

/* Precision against recall, a line for each method. */
/** @import {Row} from "../lib/types.js" */
/** @import {Drawing} from "../parts/figure.js" */
import { chart, Plot } from "./chart.js";
import { stroke } from "./legend.js";
import { COLOUR, SERIES } from "./sheet.js";

const BASELINE_DASHES = ["5 3", "1.5 3", "8 2 2 2"];

/** @param {Row[]} points with method, recall and precision
 * @param {string[]} methods at most one for each colour
 * @param {string[]} baselines
 * @returns {Drawing} */
export function curves(points, methods, baselines) {
  const lines = [
    ...methods.map((name, index) => ({ name, colour: SERIES[index], dashes: undefined })),
    ...baselines.map((name, index) => ({
      name,
      colour: COLOUR.soft,
      dashes: BASELINE_DASHES[index],
    })),
  ];
  const marks = lines.map(({ name, colour, dashes }) =>
    Plot.line(
      points.filter((point) => point.method === name),
      {
        x: "recall",
        y: "precision",
        title: "method",
        stroke: colour,
        strokeDasharray: dashes,
        strokeWidth: 1.8,
      },
    ),
  );
  return {
    legend: lines.map(({ name, colour, dashes }) => stroke(name, colour, dashes)),
    draw: (width) =>
      chart({
        width: Math.min(width, 640),
        height: 320,
        x: { label: "Recall", domain: [0, 1], grid: true, ticks: 5 },
        y: { label: "Precision", zero: true, nice: true, grid: true, ticks: 5 },
        marks: marks.toReversed(),
      }),
  };
}

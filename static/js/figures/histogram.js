/* Counts in bins, for one or more series over each other. */
/** @import {Row} from "../lib/types.js" */
/** @import {Drawing} from "../parts/figure.js" */
import { chart, Plot } from "./chart.js";
import { swatch } from "./legend.js";
import { COLOUR, SERIES } from "./sheet.js";

const OPACITY = 0.6;

/** @param {{name: string, bins: Row[]}[]} series whose bins have from, to and count
 * @param {string} xLabel
 * @param {string} yLabel
 * @returns {Drawing} */
export function histogram(series, xLabel, yLabel) {
  const bin = { x1: "from", x2: "to", y1: 0, y2: "count", fillOpacity: OPACITY, insetRight: 1 };
  const marks = series.map(({ bins }, index) => Plot.rectY(bins, { ...bin, fill: SERIES[index] }));
  return {
    legend: series.map(({ name }, index) => swatch(name, SERIES[index], OPACITY)),
    draw: (width) =>
      chart({
        width,
        height: 300,
        marginLeft: 64,
        x: { label: xLabel, ticks: 5 },
        y: { label: yLabel, grid: true, ticks: 5 },
        marks: [marks, Plot.ruleY([0], { stroke: COLOUR.soft })],
      }),
  };
}

/* Estimates with their intervals: a row for each thing, and a colour and a shape for each series. */
/** @import {Drawing} from "../parts/figure.js" */
import { svg } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { chart, namedRows, Plot } from "./chart.js";
import { COLOUR, SERIES } from "./sheet.js";

const SHAPES = /** @type {const} */ ([
  ["circle", "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0"],
  ["square", "M-3.5-3.5h7v7h-7z"],
  ["triangle", "M0-5 4.5 3h-9z"],
  ["diamond", "M0-5.5 3.5 0 0 5.5-3.5 0z"],
]);

/** @typedef {{name: string, series: string, value: number, low: number | null, high: number | null}} Estimate */

/** Rows and series are in the order in which they first occur.
 * @param {Estimate[]} estimates
 * @param {{axis: string, domain?: [number, number]}} options
 * @returns {Drawing} */
export function dots(estimates, { axis, domain }) {
  const names = [...new Set(estimates.map((estimate) => estimate.name))];
  const series = [...new Set(estimates.map((estimate) => estimate.series))].map((name, index) => ({
    name,
    colour: SERIES[index % SERIES.length],
    shape: SHAPES[index % SHAPES.length],
  }));
  const rowHeight = Math.max(18 + 4 * series.length, Math.min(270 / names.length, 56));
  const marks = series.map(({ name, colour, shape: [symbol] }, index) => {
    const own = estimates.filter((estimate) => estimate.series === name);
    const place = {
      y: "name",
      dy: ((index - (series.length - 1) / 2) * rowHeight * 0.6) / series.length,
    };
    /** @param {Estimate} estimate */
    const title = (estimate) => `${estimate.name}, ${name}: ${number(estimate.value)}`;
    return [
      Plot.ruleY(own, { ...place, x1: "low", x2: "high", stroke: colour }),
      Plot.dot(own, { ...place, x: "value", symbol, r: 3.8, fill: colour, title }),
    ];
  });
  return {
    legend: series.map(({ name, colour, shape: [, d] }) => ({
      text: name,
      mark: () => svg("path", { d, fill: colour, transform: "translate(11 0)" }),
    })),
    draw(width) {
      return chart({
        ...namedRows(names, width, rowHeight),
        x: { label: axis, domain, zero: !domain, nice: true, grid: true, ticks: width / 100 },
        marks: [
          Plot.ruleY(names, {
            stroke: COLOUR.wash,
            strokeWidth: rowHeight - 8,
            strokeOpacity: 0.6,
          }),
          marks,
        ],
      });
    },
  };
}

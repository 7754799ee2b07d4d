/* Named points, with the least-squares line through them. */
/** @import {Drawing} from "../parts/figure.js" */
import { chart, Plot } from "./chart.js";
import { COLOUR } from "./sheet.js";

/** @param {{name: string, x: number | null, y: number | null}[]} points
 * @param {string} xLabel
 * @param {string} yLabel
 * @returns {Drawing} */
export function scatter(points, xLabel, yLabel) {
  const place = { x: "x", y: "y" };
  return {
    draw: (available) =>
      chart({
        width: Math.min(available, 640),
        height: 320,
        inset: 8,
        x: { label: xLabel, grid: true, ticks: 6 },
        y: { label: yLabel, grid: true, ticks: 6 },
        marks: [
          Plot.dot(points, {
            ...place,
            title: "name",
            r: 3,
            fill: COLOUR.accent,
            fillOpacity: 0.55,
          }),
          Plot.linearRegressionY(points, { ...place, ci: 0, stroke: COLOUR.soft }),
        ],
      }),
  };
}

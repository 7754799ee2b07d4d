/* Promoters as lines that end at the first codon, with a box for each site. */
/** @import {Drawing} from "../parts/figure.js" */
import { chart, namedRows, Plot } from "./chart.js";
import { swatch } from "./legend.js";
import { COLOUR, SERIES } from "./sheet.js";

/** @typedef {{name: string, position: number, sequence: string, strand: string}} Site */

/** @param {Site[]} sites
 * @returns {Drawing | null} */
export function promoters(sites) {
  if (sites.length === 0) return null;
  const names = [...new Set(sites.map((site) => site.name))];
  const [same, other] = SERIES;
  /* A site on the gene's strand sits above the line, and one on the other strand below it. */
  const strands = [true, false].map((forward) =>
    Plot.ruleY(
      sites.filter((site) => (site.strand === "+") === forward),
      {
        y: "name",
        x1: "position",
        x2: (site) => site.position + site.sequence.length,
        title: (site) => `${site.sequence} at ${site.position}`,
        dy: forward ? -3.5 : 3.5,
        stroke: forward ? same : other,
        strokeWidth: 6,
      },
    ),
  );
  return {
    legend: [swatch("on the gene’s strand (above)", same), swatch("on the other (below)", other)],
    draw(width) {
      return chart({
        ...namedRows(names, width, 20),
        x: { label: "Bases from the first codon", nice: true, ticks: width / 90 },
        marks: [
          Plot.ruleY(names, { stroke: COLOUR.rule }),
          Plot.ruleX([0], { stroke: COLOUR.soft }),
          strands,
        ],
      });
    },
  };
}

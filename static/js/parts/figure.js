/* The frame of every figure: a title, the sentence that explains it, a legend, and saving. */
/** @import {Child} from "../lib/dom.js" */
/** @import {Key} from "../figures/legend.js" */
import { addLegend } from "../figures/legend.js";
import { configure, fill, h, save, svg } from "../lib/dom.js";
import { card, heading, linkButton, prose, small } from "./blocks.js";
import { button } from "./buttons.js";

const MARGIN = 12;
const PNG_SCALE = 3;

/** @typedef {object} Drawing
 * @property {(width: number) => SVGSVGElement} draw is called again whenever the width changes
 * @property {Key[]} [legend] */

/** @param {object} frame
 * @param {string} frame.title
 * @param {string} frame.sentence
 * @param {string} [frame.table] the address of the table that it is drawn from
 * @param {Child} [frame.controls]
 * @param {Child} [frame.footer]
 * @param {Drawing | null} drawing null if there is nothing to draw */
export function figure({ title, sentence, table, controls, footer }, drawing) {
  if (!drawing) return card(heading("h2", title, sentence), controls, small("There are none."));
  const area = h("div", { class: "drawing" });
  let drawnWidth = 0;

  const render = () => {
    const picture = drawing.draw(drawnWidth);
    addLegend(picture, drawing.legend ?? []);
    const role = picture.querySelector("a") ? "group" : "img";
    return configure(picture, { role, "aria-label": title });
  };
  new ResizeObserver(() => {
    if (area.clientWidth === 0 || area.clientWidth === drawnWidth) return;
    drawnWidth = area.clientWidth;
    /* Drawing changes the height, which an observer may not do to what it observes. */
    requestAnimationFrame(() => fill(area, render()));
  }).observe(area);

  const actions = [
    table && linkButton(table, "Table", "quiet"),
    button("SVG", () => save(asSvg(render()), `${title}.svg`), "quiet"),
    button("PNG", async () => save(await asPng(asSvg(render())), `${title}.png`), "quiet"),
  ];
  const top = h("div", {}, heading("h2", title, "", actions), small(prose(sentence)));
  return h("section", { class: "card figure" }, top, controls, area, footer);
}

/** A file that needs nothing of the page: plain colours, a common typeface, no links.
 * @param {SVGSVGElement} picture */
function asSvg(picture) {
  const paper = h("div", { class: "on-paper" }, picture);
  const drawn = picture.viewBox.baseVal;
  const [width, height] = [drawn.width + 2 * MARGIN, drawn.height + 2 * MARGIN];
  const viewBox = `${-MARGIN} ${-MARGIN} ${width} ${height}`;
  configure(picture, { width, height, viewBox, "font-family": "Helvetica, Arial, sans-serif" });
  picture.prepend(svg("rect", { x: -MARGIN, y: -MARGIN, width, height, fill: "white" }));
  for (const link of picture.querySelectorAll("a")) link.replaceWith(...link.children);
  document.body.append(paper);
  for (const element of [picture, ...picture.querySelectorAll("*")]) {
    for (const paint of ["fill", "stroke"].filter((name) => element.hasAttribute(name))) {
      element.setAttribute(paint, getComputedStyle(element).getPropertyValue(paint));
    }
  }
  paper.remove();
  return new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
}

/** @param {Blob} file */
async function asPng(file) {
  const image = h("img", { src: URL.createObjectURL(file) });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob({ type: "image/png" });
}

/* The libraries in vendor/, loaded when they are first needed. They come as classic scripts. */
import { h } from "./dom.js";

/** @type {Map<string, Promise<unknown>>} */
const requested = new Map();

/** Scripts are fetched side by side, and run in the order in which they were asked for.
 * @param {string} file */
function script(file) {
  const loading =
    requested.get(file) ??
    new Promise((onload, reject) => {
      const onerror = () => reject(new Error(`${file} cannot be loaded. Reload the page.`));
      const element = h("script", { src: `vendor/${file}`, onload, onerror });
      element.async = false;
      document.head.append(element);
    });
  requested.set(file, loading);
  return loading;
}

/** @returns {Promise<typeof import("@observablehq/plot")>} */
export async function loadPlot() {
  await Promise.all([script("d3.min.js"), script("plot.umd.min.js")]);
  return Reflect.get(window, "Plot");
}

/** @returns {Promise<(options: object) => void>} */
export async function loadSwagger() {
  await script("swagger-ui-bundle.js");
  return Reflect.get(window, "SwaggerUIBundle");
}

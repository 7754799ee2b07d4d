/* The one way in which the page makes elements. A string always becomes text, never markup. */

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes */

/** Replaces an element's children. False, null and undefined are left out.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children */
export function fill(element, ...children) {
  const given = children.flat(2).filter((child) => child != null && child !== false);
  element.replaceChildren(...given.map((child) => (child instanceof Node ? child : `${child}`)));
  return element;
}

/** A function, as in `{onclick: close}`, is a listener. False, null and undefined set nothing.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes */
export function configure(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), value);
    } else if (value != null && value !== false) {
      element.setAttribute(name, value === true ? "" : `${value}`);
    }
  }
  return element;
}

/** @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children */
export function h(tag, attributes = {}, ...children) {
  return fill(configure(document.createElement(tag), attributes), ...children);
}

/** @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(configure(element, attributes), ...children);
}

/** Hands a file to the browser to save.
 * @param {Blob} blob
 * @param {string} name */
export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Calls `work` once the calls have paused, as when the user stops typing.
 * @param {() => void} work */
export function debounce(work) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, 200);
  };
}

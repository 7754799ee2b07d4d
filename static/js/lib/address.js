/* The view's address. It is all in the fragment, as in `#/jobs/3/links?links.search=fur`, so the
 * page works under any path and a view can be sent to a colleague. */

/** The parts of the path, and the query. */
export function here() {
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  return { path: path.split("/").filter(Boolean), query: new URLSearchParams(query) };
}

/** @param {string} path
 * @param {Record<string, string> | URLSearchParams} query */
export function address(path, query = {}) {
  const search = `${new URLSearchParams(query)}`;
  return `#/${path}${search && "?"}${search}`;
}

/** Writes a control's state into the address, with no new step in the history. An empty value
 * removes its key.
 * @param {Record<string, string>} values */
export function remember(values) {
  const { path, query } = here();
  for (const [key, value] of Object.entries(values)) {
    if (value) query.set(key, value);
    else query.delete(key);
  }
  history.replaceState(null, "", address(path.join("/"), query));
}

/** Draws the view again, after something that it shows has changed. */
export function refresh() {
  dispatchEvent(new Event("refresh"));
}

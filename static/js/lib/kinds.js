/* What the result of each kind of job is called, with the commonest questions first. */

const TITLES = new Map([
  ["reconstruct", "New links"],
  ["activity", "Regulator activities"],
  ["motif-scan", "Motif scan"],
  ["evaluate", "Methods compared"],
  ["sites", "Binding sites"],
  ["motifs", "Motif counts"],
  ["motif-train", "Motif classifier"],
]);

/** @param {string} kind */
export function kindTitle(kind) {
  return TITLES.get(kind) ?? kind;
}

/** For sorting. A kind that is not listed here comes last.
 * @param {string} kind */
export function kindPlace(kind) {
  return [...TITLES.keys(), kind].indexOf(kind);
}

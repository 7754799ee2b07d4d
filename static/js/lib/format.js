/* Numbers, times and names as people read them. */

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat("en", {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

/** @type {Record<string, string>} */
const SPELLINGS = {
  aupr: "AUPR",
  auroc: "AUROC",
  bi_fan: "bi-fan",
  feed_forward: "feed-forward",
  sd: "SD",
  sha256: "SHA-256",
};

/** Whole numbers in full, others to three digits, and a dash for a missing one.
 * @param {number | null} value */
export function number(value) {
  if (value === null) return "–";
  const size = Math.abs(value);
  if (Number.isInteger(value) || size >= 100) return whole.format(value).replace("-", "−");
  return (size < 0.001 ? value.toExponential(1) : threeDigits.format(value)).replaceAll("-", "−");
}

/** @param {number} share from 0 to 1 */
export function percent(share) {
  return share.toLocaleString("en", { style: "percent", maximumSignificantDigits: 2 });
}

/** @param {number} amount
 * @param {string} noun whose plural ends in s */
export function count(amount, noun) {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** @param {number} size */
export function bytes(size) {
  const units = ["bytes", "kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(size || 1) / 3), units.length - 1);
  return `${Number((size / 1000 ** power).toPrecision(3))} ${units[power]}`;
}

/** "5 minutes ago", or the date once that says more.
 * @param {string} time */
export function ago(time) {
  const minutes = Math.round((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return relative.format(-minutes, "minute");
  if (minutes < 24 * 60) return relative.format(-Math.floor(minutes / 60), "hour");
  return new Date(time).toLocaleDateString("en-GB", { dateStyle: "medium" });
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A name from the API as a label: `aupr_sd` becomes "AUPR SD". Symbols such as `q` stay.
 * @param {string} name */
export function label(name) {
  if (name.length === 1) return name;
  const spelt = name.replace(/bi_fan|feed_forward|[a-z\d]+/g, (word) =>
    Object.hasOwn(SPELLINGS, word) ? SPELLINGS[word] : word,
  );
  return capital(spelt.replaceAll("_", " "));
}

/** A list within one cell of a table.
 * @param {string} cell */
export function listed(cell) {
  return cell.replaceAll("|", ", ");
}

/** Joins short facts into one line, leaving out those that are false or missing.
 * @param {(string | false | null | undefined)[]} facts */
export function line(...facts) {
  return facts.filter(Boolean).join(" · ");
}

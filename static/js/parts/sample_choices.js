/* Samples and conditions as choices in a job's form, so that nobody has to type their names. */
/** @import {Rows} from "../lib/types.js" */
/** @import {Form} from "./form.js" */
import { get } from "../lib/api.js";
import { control } from "./controls.js";

const NAME_SAMPLES = ["test", "control"];
const NAME_COLUMNS = ["column", "centre_batches", "average_replicates"];

/** Gives a function that turns the fields which name samples, or columns of the sample table, into
 * choices from the files that the form now has.
 * @param {Form} form */
export function offerSampleNames(form) {
  /** @type {Map<string, Rows>} */
  const tables = new Map();

  /** @param {string} path
   * @param {number} limit
   * @returns {Promise<Rows>} */
  async function read(path, limit) {
    const table = tables.get(path) ?? (await get(`${path}/table`, { limit }));
    tables.set(path, table);
    return table;
  }

  /** @param {string[]} names of fields
   * @param {string[]} choices */
  function offer(names, choices) {
    for (const field of form.fields.filter(({ param }) => names.includes(param.name))) {
      if (`${field.param.choices ?? ""}` === `${choices}`) continue;
      field.param = { ...field.param, choices: choices.length > 0 ? choices : undefined };
      field.use(control(field.param, choices.length > 0 ? field.control.read() : undefined));
    }
  }

  return async () => {
    const { expression, samples } = form.values();
    const sheet = samples && (await read(`annotations/${samples}`, Number.MAX_SAFE_INTEGER));
    offer(NAME_COLUMNS, sheet ? columnNames(sheet).slice(1) : []);
    for (const name of NAME_COLUMNS) form.field(name)?.element.toggleAttribute("hidden", !sheet);
    if (!expression || !form.field(NAME_SAMPLES[0])) return;
    const { column } = form.values();
    const dataset = await read(`datasets/${expression}`, 0);
    offer(
      NAME_SAMPLES,
      sheet && column ? conditions(sheet, column) : columnNames(dataset).slice(1),
    );
  };
}

/** @param {Rows} table */
function columnNames(table) {
  return table.columns.map((column) => column.name);
}

/** @param {Rows} sheet
 * @param {string[]} columns */
function conditions(sheet, columns) {
  return [...new Set(sheet.rows.map((row) => columns.map((name) => row[name]).join(":")))];
}

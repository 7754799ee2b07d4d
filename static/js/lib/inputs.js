/* The kinds of file that can be stored, in the user's words. */
/** @import {Input, Param} from "./types.js" */
import { get, getAll } from "./api.js";
import { count, line } from "./format.js";

/** Each has the kinds of input that it holds, with what one row of each is. */
export const COLLECTIONS = [
  {
    name: "datasets",
    title: "Expression",
    help: "Genes by samples, as counts or logs: a text table, an Excel workbook, GCT, featureCounts or a GEO file.",
    kinds: { expression: "gene" },
  },
  {
    name: "networks",
    title: "Known network",
    help: "Which regulator controls which gene: a RegulonDB file, an edge list, SIF, GMT or a matrix.",
    kinds: { network: "link" },
  },
  {
    name: "annotations",
    title: "Annotations",
    help: "A GFF3 file or gene table, which joins names to locus tags; or a table of samples, regulators or binding sites.",
    kinds: { genes: "gene", regulators: "regulator", samples: "sample", sites: "binding site" },
  },
  {
    name: "operons",
    title: "Operons",
    help: "Which genes are transcribed together: RegulonDB’s OperonSet, two columns, or a GFF3 file to predict them from.",
    kinds: { operons: "gene" },
  },
  {
    name: "genomes",
    title: "Genome",
    help: "A FASTA file, to look for binding sites in promoters.",
    kinds: { genome: "contig" },
  },
  {
    name: "models",
    title: "Models",
    help: "Motif classifiers. Training one stores it here.",
    kinds: { model: "field" },
  },
];

/** @type {Record<string, string | undefined>} */
const ROW_NOUNS = Object.assign({}, ...COLLECTIONS.map((collection) => collection.kinds));

/** @param {string} kind */
export function collectionOf(kind) {
  return COLLECTIONS.filter((collection) => kind in collection.kinds)[0];
}

/** Every input that the user can see, newest first within its collection.
 * @returns {Promise<Input[]>} */
export async function allInputs() {
  return (await Promise.all(COLLECTIONS.map(({ name }) => getAll(name)))).flat();
}

/** @param {Input} input */
export function inputPath(input) {
  return `${input.collection}/${input.id}`;
}

/** Such as "4,355 genes · 239 samples".
 * @param {Input} input */
export function inputSize({ kind, rows, samples }) {
  return line(count(rows, ROW_NOUNS[kind] ?? "row"), !!samples && count(samples, "sample"));
}

/** What an upload may say about how to read its file, from the API's description.
 * @returns {Promise<Param[]>} */
export async function readingOptions() {
  /** @type {{name: string, description: string, schema: {enum?: string[], default?: string}}[]} */
  const parameters = (await get("openapi.json")).paths["/datasets"].post.parameters;
  return parameters
    .filter(({ name }) => name && name !== "name")
    .map(({ name, description, schema }) => ({
      name,
      help: description,
      choices: schema.enum,
      default: schema.default,
    }));
}

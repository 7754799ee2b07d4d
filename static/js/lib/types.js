/* What the API answers, as far as the page reads it. schema/openapi.json has the whole. */

/** @typedef {Record<string, any>} Row */
/** @typedef {Record<string, any>} Values */
/** @typedef {Record<string, string | number | boolean>} Query */
/** @typedef {{name: string, type: "text" | "real" | "integer" | "boolean", help: string}} Column */
/** @typedef {{total: number, offset: number, columns: Column[], rows: Row[]}} Rows */

/** @typedef {object} Param
 * @property {string} name
 * @property {string} [type] text unless given
 * @property {string} [help]
 * @property {boolean} [required]
 * @property {boolean} [advanced]
 * @property {boolean} [list]
 * @property {any} [default]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {string[]} [choices]
 * @property {string} [input] the kind of input that it takes */

/** @typedef {{name: string, question: string, help: string, params: Param[]}} Kind */

/** @typedef {object} Stored
 * @property {number} id
 * @property {string} name
 * @property {string} owner
 * @property {boolean} shared
 * @property {string} created */

/** @typedef {object} InputFields
 * @property {string} collection
 * @property {string} kind
 * @property {number} rows
 * @property {number | null} samples
 * @property {{job: number} | null} origin
 * @property {Values} report
 * @typedef {Stored & InputFields} Input */

/** @typedef {object} Table
 * @property {string} name
 * @property {string} help
 * @property {number} rows
 * @property {Column[]} columns
 * @property {string[]} formats */

/** @typedef {object} JobFields
 * @property {string} kind
 * @property {Values} params
 * @property {"queued" | "running" | "succeeded" | "failed" | "cancelled"} state
 * @property {number | null} queue_position
 * @property {{stage: string, done: number} | null} progress
 * @property {{detail: string} | null} error
 * @property {number | null} model
 * @property {Values} summary
 * @property {Table[]} tables
 * @typedef {Stored & JobFields} Job */

/** @typedef {object} User
 * @property {number} id
 * @property {string} name
 * @property {boolean} admin
 * @property {boolean} disabled
 * @property {number} bytes
 * @typedef {User & {token_id: number, quota: {bytes: number}, version: string}} Me */

/** What a view is drawn from.
 * @typedef {object} Visit
 * @property {string[]} path the parts of the address
 * @property {URLSearchParams} query
 * @property {Me} me
 * @property {AbortSignal} signal fires when the user leaves the view */

export {};

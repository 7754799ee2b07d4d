/* The REST API. The token travels in a header and nowhere else. */
/** @import {Input, Query} from "./types.js" */
import { save } from "./dom.js";

/* Two daemons under one host share the browser's storage, so each has its own key. */
const TOKEN_KEY = `token ${new URL(".", location.href).pathname}`;
const UNREACHABLE = "The server cannot be reached. Check your connection, then try again.";

export const session = {
  token: () => localStorage.getItem(TOKEN_KEY),
  /** @param {string} token */
  begin: (token) => localStorage.setItem(TOKEN_KEY, token),
  end: () => localStorage.removeItem(TOKEN_KEY),
};

/** A refusal by the server. Its status is 0 if there was no answer at all. */
export class Problem extends Error {
  /** @param {number} status
   * @param {{detail?: string, field?: string, line?: number} | null} document
   *   null if a proxy answered with a page of its own */
  constructor(status, document) {
    super(document?.detail ?? (status ? `The server answered with error ${status}.` : UNREACHABLE));
    this.status = status;
    this.field = document?.field;
    this.line = document?.line;
  }
}

/** @param {string} path
 * @param {Query} query */
export function url(path, query = {}) {
  const result = new URL(`api/v1/${path}`, location.href);
  for (const [key, value] of Object.entries(query)) result.searchParams.set(key, `${value}`);
  return result;
}

/** @typedef {{query?: Query, body?: object, token?: string}} Options */

/** @param {string} method
 * @param {string} path
 * @param {Options} options */
async function request(method, path, { query, body, token }) {
  const response = await fetch(url(path, query), {
    method,
    headers: {
      Authorization: `Bearer ${token ?? session.token()}`,
      ...(body && { "Content-Type": "application/json" }),
    },
    body: JSON.stringify(body),
  }).catch(() => Promise.reject(new Problem(0, null)));
  if (!response.ok) throw new Problem(response.status, await response.json().catch(() => null));
  return response;
}

/** @param {"GET" | "POST" | "PATCH" | "DELETE"} method
 * @param {string} path
 * @param {Options} options
 * @returns {Promise<any>} */
export async function send(method, path, options = {}) {
  const response = await request(method, path, options);
  return response.status === 204 ? null : response.json();
}

/** @param {string} path
 * @param {Query} [query] */
export function get(path, query) {
  return send("GET", path, { query });
}

/** Every item of a list, however many pages it has.
 * @param {string} path
 * @returns {Promise<any[]>} */
export async function getAll(path) {
  const items = [];
  for (;;) {
    const page = await get(path, { limit: 1000, offset: items.length });
    items.push(...page.items);
    if (items.length >= page.total) return items;
  }
}

/** An answer as a file, under the name that the server gives it.
 * @param {string} path
 * @param {Query} [query] */
export async function getFile(path, query) {
  const response = await request("GET", path, { query });
  const name = response.headers.get("Content-Disposition")?.match(/filename="(.+?)"/)?.[1];
  return new File([await response.blob()], name ?? "download");
}

/** @param {string} path
 * @param {Query} [query] */
export async function download(path, query) {
  const file = await getFile(path, query);
  save(file, file.name);
}

/** With XMLHttpRequest, because fetch cannot tell how much has been sent.
 * @param {string} collection
 * @param {File} file
 * @param {Query} options how to read it, and its name if that is not the file's
 * @param {(share: number) => void} [onProgress]
 * @returns {Promise<Input>} */
export function upload(collection, file, options, onProgress) {
  return new Promise((resolve, reject) => {
    const transfer = new XMLHttpRequest();
    transfer.open("POST", url(collection, { name: file.name, ...options }));
    transfer.setRequestHeader("Authorization", `Bearer ${session.token()}`);
    transfer.setRequestHeader("Content-Type", "application/octet-stream");
    transfer.responseType = "json";
    transfer.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
    transfer.onloadend = () => {
      if (transfer.status === 201) resolve(transfer.response);
      else reject(new Problem(transfer.status, transfer.response));
    };
    transfer.send(file);
  });
}

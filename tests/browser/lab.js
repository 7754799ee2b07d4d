/* A daemon of its own and a real browser, with the steps that a user takes in it. */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

const TRND = process.env.TRND ?? fileURLToPath(new URL("../../build/trnd", import.meta.url));

const output = (program, ...words) => execFileSync(program, words, { encoding: "utf8" }).trim();

async function address(daemon) {
  for await (const line of createInterface({ input: daemon.stderr })) {
    const url = line.match(/http:\/\/127\.0\.0\.1:\d+/);
    if (url) return `${url[0]}/`;
  }
  throw new Error("the daemon did not start");
}

/** Serves the daemon under a sub-path, as a lab's web server might. */
async function mount(url) {
  const proxy = createServer((incoming, outgoing) => {
    if (!incoming.url.startsWith("/trnd/")) return outgoing.writeHead(404).end();
    const { method, headers } = incoming;
    const relay = request(url + incoming.url.slice("/trnd/".length), { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(relay.on("error", () => outgoing.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${proxy.address().port}/trnd/`;
}

export class Lab {
  static async start() {
    const lab = new Lab();
    lab.folder = mkdtempSync(join(tmpdir(), "trnd-browser-"));
    const serve = ["serve", "--data", lab.path("data"), "--listen", "127.0.0.1:0"];
    lab.daemon = spawn(TRND, serve, { stdio: ["ignore", "ignore", "pipe"] });
    process.on("exit", () => lab.daemon.kill());
    lab.url = await mount(await address(lab.daemon));
    lab.daemon.stderr.resume();
    const executablePath = process.env.CHROMIUM ?? output("sh", "-c", "command -v chromium");
    lab.browser = await chromium.launch({ executablePath });
    return lab;
  }

  async stop() {
    await this.browser.close();
    this.daemon.kill();
    await once(this.daemon, "exit");
    rmSync(this.folder, { recursive: true });
  }

  path(name) {
    return join(this.folder, name);
  }

  /** Writes a simulated organism's files into the lab's folder. */
  simulate(options) {
    const words = Object.entries(options).flatMap(([name, value]) => [`--${name}`, `${value}`]);
    output(TRND, "simulate", "--out", this.path("organism"), ...words);
    return (name) => this.path(`organism/${name}`);
  }

  /** A new user, with a browser window that is not yet signed in. */
  async user(name, ...options) {
    const token = output(TRND, "user", "add", name, "--data", this.path("data"), ...options);
    const page = await this.browser.newPage({ viewport: { width: 1200, height: 800 } });
    return new User(this.url, token, page);
  }
}

class User {
  constructor(url, token, page) {
    Object.assign(this, { url, token, page, faults: [], requests: [] });
    page.setDefaultTimeout(20_000);
    page.on("request", (request) => this.requests.push(request.url()));
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("dialog", (dialog) => this.faults.push(`a script ran: ${dialog.message()}`));
    /* A breach of the Content-Security-Policy is logged here. So is each refusal by the API. */
    page.on("console", (message) => {
      const expected = message.type() === "log" || /status of 4\d\d/.test(message.text());
      if (!expected && message.type() !== "verbose") this.faults.push(message.text());
    });
  }

  async api(method, path, body) {
    const response = await fetch(`${this.url}api/v1/${path}`, {
      method,
      headers: { Authorization: `Bearer ${this.token}` },
      body: body?.constructor === Object ? JSON.stringify(body) : body,
    });
    assert.ok(response.ok, await response.clone().text());
    return response.json();
  }

  async signIn() {
    await this.page.goto(this.url + (await this.api("POST", "sign-in-links")).link);
    await this.see("What would you like to know?");
    return this;
  }

  async open(path) {
    await this.page.goto(`${this.url}#/${path}`);
    await this.settle();
  }

  /** Waits until nothing is loading and every figure is drawn. */
  async settle() {
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await this.page.waitForFunction(() => !document.querySelector("[aria-busy], .drawing:empty"));
  }

  async see(heading) {
    await this.page.getByRole("heading", { name: heading }).first().waitFor();
    await this.settle();
  }

  async press(name, within = this.page) {
    await within.getByRole("button", { name, exact: true }).click();
  }

  async follow(name, within = this.page) {
    await within.getByRole("link", { name, exact: true }).first().click();
    await this.settle();
  }

  field(name) {
    return this.page.getByLabel(name, { exact: true });
  }

  card(heading) {
    const has = this.page.getByRole("heading", { name: heading });
    return this.page.locator(".card", { has }).first();
  }

  async upload(what, files) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.press(`Upload ${what}`);
    await (await chooser).setFiles(files);
    await this.page.locator("progress").first().waitFor({ state: "detached" });
  }

  /** The bytes of the file that `action` saves. */
  async saved(action) {
    const download = this.page.waitForEvent("download");
    await action();
    return readFileSync(await (await download).path());
  }

  /** The cells of the table in a card, by row. */
  cells(heading) {
    return this.card(heading)
      .locator("tbody tr")
      .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
  }

  /** What must hold in every view: no fault, no serious barrier, and no scrolling sideways. */
  async audit() {
    await this.settle();
    if (await this.page.evaluate("typeof axe === 'undefined'")) {
      await this.page.evaluate(axe.source);
    }
    const { violations } = await this.page.evaluate(
      "axe.run({resultTypes: ['violations'], preload: false})",
    );
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    assert.deepEqual([...this.faults, ...serious], []);
    assert.ok(await this.page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
    const foreign = this.requests.filter(
      (url) => url.startsWith("http") && !url.startsWith(this.url),
    );
    assert.deepEqual(foreign, []);
  }
}

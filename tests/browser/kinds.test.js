/* Every kind of job, from the upload to its figures. The tests run in order, as one user. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Lab } from "./lab.js";

const lab = await Lab.start();
const file = lab.simulate({ genes: 600, samples: 60, regulators: 20, changed: 2 });
const user = await (await lab.user("ada")).signIn();
const { page } = user;

const [firstRegulator] = readFileSync(file("network.tsv"), "utf8").split("\n")[1].split("\t");

async function ask(question) {
  await user.open("ask");
  await page.getByRole("link", { name: question }).click();
  await user.see("Before you run it");
}

/** Runs the form, and gives the rows of the new job's tables. */
async function run() {
  await user.press("Run");
  await page.getByRole("link", { name: "About this run" }).waitFor();
  await user.audit();
  const [, id] = page.url().match(/jobs\/(\d+)/);
  return async (table) => (await user.api("GET", `jobs/${id}/tables/${table}`)).rows;
}

let reconstruction;

const chosen = (name) => user.field(name).locator("option:checked").textContent();

const drawn = (title, selector) => user.card(title).locator(`.drawing ${selector}`);

await test("uploads say what was understood, and have a preview", async () => {
  await user.follow("Data");
  await user.upload("Expression", file("expression.tsv"));
  await user.upload("Known network", file("network.tsv"));
  await user.upload("Operons", file("operons.tsv"));
  await user.upload("Annotations", ["genes.tsv", "regulators.tsv", "samples.tsv"].map(file));
  await user.upload("Genome", file("genome.fna"));
  await page.getByText("600 genes · 60 samples").waitFor();
  await user.audit();
  await user.follow("expression.tsv");
  const gene = readFileSync(file("expression.tsv"), "utf8").split("\n")[1].split("\t")[0];
  assert.equal((await user.cells("Preview"))[0][0], gene);
  await user.audit();
});

await test("reconstruct", async () => {
  await ask("What else do my regulators control?");
  assert.match(await user.card("Before you run it").innerText(), /600/);
  await user.audit();
  const rows = await run();
  reconstruction = page.url().split("#/")[1];
  const [best] = await rows("links?discovery=true");
  assert.equal((await user.cells(/^Links$/))[0][0], best.regulator);
  const names = await drawn(`What ${best.regulator} controls`, "a").allTextContents();
  assert.ok(names.includes(best.target_name));

  await user.follow("Why?");
  assert.equal(await drawn("against the activity", "circle").count(), 60);
  assert.ok((await drawn("What each kind of evidence added", "rect").count()) > 1);
  assert.equal(
    (await drawn("The best site", "text[font-weight]").allTextContents()).join(""),
    best.site,
  );
  await user.audit();
  await page.locator(".subject a").last().click();
  await user.see(`What controls ${best.target_name}`);
  await user.follow(best.regulator, user.card("Links to"));
  assert.ok((await user.cells("Links of")).every(([regulator]) => regulator === best.regulator));
  await user.audit();
  await user.follow("Activities");
  assert.equal(await drawn("Activity of each", "a").count(), (await rows("activities")).length);
  await user.audit();
});

await test("a cell of the heat map has the colour of its value", async () => {
  const image = drawn("Activity of each", "image").last();
  for (const position of [
    { x: 3, y: 7 },
    { x: 203, y: 49 },
    { x: 503, y: 133 },
  ]) {
    await image.hover({ position });
    const z = Number((await image.textContent()).split(": ")[1].replaceAll("−", "-"));
    const [red, , blue, alpha] = await image.evaluate(async (element, { x, y }) => {
      const picture = Object.assign(new Image(), { src: element.href.baseVal });
      await picture.decode();
      const { width, height } = element.getBoundingClientRect();
      const context = new OffscreenCanvas(width, height).getContext("2d");
      context.drawImage(picture, 0, 0, width, height);
      return [...context.getImageData(x, y, 1, 1).data];
    }, position);
    assert.ok(Math.abs(alpha - (255 * Math.abs(z)) / 3) < 2, `${alpha} for ${z}`);
    assert.equal(red > blue, z > 0);
  }
});

await test("a table is searched, sorted and paged by keyboard, and its address keeps that", async () => {
  await user.follow("Links");
  await user.field("Rows of Links").selectOption("All links");
  await page.getByRole("button", { name: "Score" }).press("Enter");
  await page.getByRole("button", { name: "Score" }).press("Enter");
  await page.getByRole("button", { name: "Next" }).press("Enter");
  await user.settle();
  const shown = await user.cells(/^Links$/);
  const { rows } = await user.api(
    "GET",
    `${reconstruction}/tables/links?sort=score&offset=20&limit=20`,
  );
  assert.deepEqual(
    shown.map(([name]) => name),
    rows.map((row) => row.regulator),
  );
  await page.reload();
  await user.see(/^Links$/);
  assert.deepEqual(await user.cells(/^Links$/), shown);
  await page.getByRole("searchbox").fill("no such gene");
  await page.getByText("No rows").waitFor();
  await page.getByRole("searchbox").fill("");
  await page.getByText("1–20 of").waitFor();
});

await test("figures and tables are saved whole, and light even from a dark page", async () => {
  await page.emulateMedia({ colorScheme: "dark" });
  await user.audit();
  const card = user.card("Regulators with the most");
  const svg = `${await user.saved(() => user.press("SVG", card))}`;
  assert.match(svg, /^<svg xmlns=.*fill="rgb\(29, 35, 38\)"/);
  assert.doesNotMatch(svg, /var\(|currentColor|href/);
  const png = await user.saved(() => user.press("PNG", card));
  assert.equal(png.readUInt32BE(16), 3 * Number(svg.match(/ width="(\d+)"/)[1]));

  const { total } = await user.api("GET", `${reconstruction}/tables/links`);
  await user.press("Download");
  assert.equal(JSON.parse(await user.saved(() => user.press("JSON"))).rows.length, total);
  await user.press("Download");
  const sif = `${await user.saved(() => user.press("Cytoscape (SIF)"))}`;
  assert.equal(sif.trim().split("\n").length, total);
});

await test("links are saved as a network", async () => {
  await user.press("Save as a network…");
  await user.field("Name").fill("widened");
  await user.press("Save");
  await user.see("widened");
  const saved = page.url().split("#/")[1];
  await ask("Which wiring patterns");
  assert.match(await chosen("Network"), /^network.tsv/, "predictions are not taken as known");
  await user.open(saved);
  await user.press("Manage");
  await user.press("Delete…");
  await user.press("Delete");
  await user.see("Known network");
  assert.equal((await user.api("GET", "networks")).total, 1);
});

await test("activity, at a phone's width", async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  await ask("Which regulators changed?");
  await user.field("Column").getByLabel("condition").check();
  await user.field("Test").getByLabel("treated").check();
  await user.field("Control").getByLabel("control").check();
  await user.audit();
  const rows = await run();
  const [{ regulator }] = await rows("contrast");
  const targets = (await rows(`targets?regulator=${regulator}`)).length;
  await user.follow(regulator, user.card("changed most"));
  assert.equal(await drawn("moved most", "rect > title").count(), Math.min(targets, 30));
  await user.audit();
  await page.setViewportSize({ width: 1200, height: 800 });
  await page.emulateMedia({ colorScheme: "light" });
});

await test("a second expression table keeps the annotation, and its samples are searched", async () => {
  await user.follow("Data");
  await user.upload("Expression", file("expression.tsv"));
  await ask("Which regulators changed?");
  assert.match(await chosen("Genes"), /^genes.tsv/);
  assert.match(await chosen("Operons"), /^operons.tsv/);
  assert.equal(await chosen("Samples"), "None");
  await run();
  await page.getByText("Nothing was compared. To see").waitFor();

  await user.follow("run it again");
  for (const [field, names] of [
    ["Test", ["s59", "s60"]],
    ["Control", ["s31", "s32"]],
  ]) {
    for (const name of names) {
      await user.field(`Search for ${field.toLowerCase()}`).fill(name);
      await user.field(`Search for ${field.toLowerCase()}`).press("Enter");
      await user.field(field).getByLabel("s10").waitFor({ state: "detached" });
      await user.field(field).getByLabel(name).check();
    }
    assert.deepEqual(await user.field(field).locator("label").allTextContents(), names);
  }
  await run();
  await user.see("Regulator activities in s59, s60 from expression.tsv");
});

await test("a question about a gene opens on all its regulators", async () => {
  const [{ target, target_name: name }] = (
    await user.api("GET", `${reconstruction}/tables/links?known=true`)
  ).rows;
  await ask("What else do my regulators control?");
  assert.match(await chosen("Genome"), /^genome.fna/);
  await user.field("Of targets").fill(target);
  await run();
  await user.see(`New links to ${target} from expression.tsv`);
  await user.see(/^What controls/);
  const cells = await user.cells(/^Links$/);
  assert.ok(cells.some(([, gene, , known]) => gene.startsWith(name) && known === "known"));
});

await test("evaluate, after an error beside its field", async () => {
  await ask("Which method works best");
  await user.field("Hide").fill("0.3, 170");
  await page.locator(".field", { hasText: "Hide" }).locator(".error:visible").waitFor();
  assert.equal(await user.field("Hide").getAttribute("aria-invalid"), "true");
  await user.field("Hide").fill("0.3, 0.5");
  await user.field("Repeats").fill("2");
  const rows = await run();
  const performance = await rows("performance");
  assert.equal(await drawn("Accuracy of each", "title").count(), performance.length);
  await user.follow("50% hidden");
  assert.equal(await drawn("50% hidden", "path > title").count(), performance.length / 2);
});

await test("sites", async () => {
  await ask("Where does a regulator bind?");
  await user.field("Regulator").fill(firstRegulator);
  const rows = await run();
  assert.equal(
    await drawn("The pattern", "path[fill-rule]").count(),
    4 * (await rows("matrices")).length,
  );
  assert.equal(
    await drawn("best sites", "title").count(),
    Math.min((await rows("sites")).length, 15),
  );
});

await test("motifs", async () => {
  await ask("Which wiring patterns");
  const rows = await run();
  const { count } = (await rows("census?motif=feed_forward"))[0];
  assert.equal(await drawn("Feed-forward motifs", "title").first().textContent(), `All: ${count}`);
  await user.follow("Bi-fans");
  const [{ regulator_1: regulator }] = await rows("bi_fan");
  assert.equal(await drawn("Bi-fans", "title").first().textContent(), regulator);
  await user.audit();
});

await test("motif-train, and then motif-scan with its model", async () => {
  await ask("Can expression tell");
  await user.field("Motif").selectOption("bi_fan");
  await run();
  assert.equal(await drawn("Performance by feature set", "title").count(), 3);
  assert.ok((await drawn("Outputs with", "rect").count()) > 10);

  await user.follow("Scan genes with it");
  const { rows: links } = await user.api(
    "GET",
    `${reconstruction}/tables/links?known=true&limit=12`,
  );
  await user.field("Targets").fill([...new Set(links.map((link) => link.target))].join(", "));
  const rows = await run();
  assert.equal(
    await drawn("Accepted share", "rect > title").count(),
    (await rows("targets")).length,
  );
  assert.ok((await drawn("links by category", "circle").count()) > 0);
  await user.follow("Candidates");
  const [{ regulator_1: regulator }] = await rows("candidates");
  assert.equal(await drawn("Candidate motifs", "title").first().textContent(), regulator);
  await user.audit();
});

await test("a job runs again with changes, and shows the command that repeats it", async () => {
  await user.open(reconstruction);
  await user.follow("Run again with changes");
  await user.field("Method").selectOption("E-A-C");
  await run();
  await user.follow("About this run");
  const [, body] = (await page.locator("pre").innerText()).match(/-d '(.*)'/);
  const { summary } = await user.api("POST", "jobs/check", body);
  assert.equal(summary.params.method, "E-A-C");
  await user.audit();
});

await test("files of another organism do not get the first one's annotation", async () => {
  await user.follow("Data");
  await user.upload("Expression", file("expression.tsv"));
  await user.upload("Known network", file("network.tsv"));
  await ask("What else do my regulators control?");
  assert.deepEqual(await Promise.all(["Genes", "Genome"].map(chosen)), ["None", "None"]);
});

await lab.stop();

/* Signing in, sharing, accounts, and what must hold whatever users bring. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Lab } from "./lab.js";

const MARKUP = "<img src=x onerror=alert(1)>";

const lab = await Lab.start();
const ada = await lab.user("ada", "--admin");
const ben = await lab.user("ben");

const text = (name, content) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });

await test("the first view is small, and a sign-in link leaves no trace", async () => {
  await ada.signIn();
  await ada.page.evaluate("document.fonts.ready");
  const sizes = await ada.page.evaluate("performance.getEntries().map((e) => e.transferSize ?? 0)");
  const total = sizes.reduce((sum, size) => sum + size);
  assert.ok(total > 20_000 && total < 150_000, `${total} bytes`);
  assert.equal(ada.page.url(), `${ada.url}#/`);
  assert.equal(await ada.page.evaluate("history.length"), 2);
  await ada.audit();
});

await test("one click shows the example, which is private until it is shared", async () => {
  await ada.press("Run the example");
  await ada.see("Regulators with the most new links");
  await ada.follow("Why?");

  await ben.page.goto(ada.page.url());
  await ben.field("Token").fill("wrong");
  await ben.press("Sign in");
  await ben.page.getByRole("alert").waitFor();
  await ben.audit();
  await ben.field("Token").fill(ben.token);
  await ben.press("Sign in");
  await ben.see("Not found");

  await ada.press("Manage");
  await ada.press("Share with the lab");
  await ada.see("Shared");
  await ada.audit();
  await ada.press("Close");
  await ben.page.reload();
  await ben.see("What each kind of evidence added");
  await ben.page.getByText("the dataset is private").waitFor();
  assert.equal(await ben.page.getByRole("button", { name: "Manage" }).count(), 0);
});

await test("a dropped file that is refused names its line, and can be read another way", async () => {
  await ben.open("data");
  const dataTransfer = await ben.page.evaluateHandle(() => {
    const drag = new DataTransfer();
    drag.items.add(new File(["gene\ts1\ts1\ng1\t1\t2\n"], "bad.tsv"));
    return drag;
  });
  await ben.card("Expression").dispatchEvent("drop", { dataTransfer });
  assert.match(await ben.page.getByRole("alert").innerText(), /Line 1.*s1/);
  await ben.press("Say how to read it…");
  await ben.field("Scale").selectOption("counts");
  await ben.audit();
  const request = ben.page.waitForRequest(/datasets\?.*scale=counts/);
  await ben.press("Read it");
  await request;
});

await test("markup in a name stays text", async () => {
  const file = lab.simulate({ genes: 300, samples: 40, regulators: 8 });
  const [regulator, target] = readFileSync(file("network.tsv"), "utf8").split("\n")[1].split("\t");
  const marked = (name) =>
    readFileSync(file(name), "utf8")
      .replaceAll(`${regulator}\t`, `R${MARKUP}\t`)
      .replaceAll(`${target}\t`, `${MARKUP}\t`);
  await ben.open("ask/reconstruct");
  await ben.upload("expression", text(MARKUP, marked("expression.tsv")));
  await ben.upload("network", text("network.tsv", marked("network.tsv")));
  await ben.field("Name").fill(MARKUP);
  await ben.field("Size").fill("2400");
  await ben.press("Run");
  await ben.see(/^Links$/);
  const job = ben.page.url().split("#/")[1];
  const link = new URLSearchParams({ regulator: `R${MARKUP}`, target: MARKUP });
  const name = new URLSearchParams({ name: `R${MARKUP}` });
  const own = [`link?${link}`, `regulator?${name}`, "activities", "about"];
  for (const path of [...own.map((page) => `${job}/${page}`), "jobs", "data"]) {
    await ben.open(path);
    const words = await ben.page.locator("main > .view > :last-child").textContent();
    assert.ok(path.endsWith("about") || words.includes("<img src=x"), path);
    assert.equal(await ben.page.locator("main img").count(), 0);
  }
  await ben.audit();
});

await test("a job shows its stage, and is cancelled and renamed", async () => {
  const [{ params }] = (await ada.api("GET", "jobs")).items;
  const slow = { expression: params.expression, network: params.network, repeats: 100, threads: 1 };
  const { id } = await ada.api("POST", "jobs", { kind: "evaluate", params: slow });
  await ada.open(`jobs/${id}`);
  await ada.see(/\d%/);
  await ada.press("Cancel");
  await ada.page.getByText("It was cancelled.").waitFor();
  await ada.press("Manage");
  await ada.press("Rename…");
  await ada.field("Name").fill("given up");
  await ada.page.keyboard.press("Enter");
  await ada.see("given up");
});

await test("an admin adds a user, and tokens are made and revoked", async () => {
  await ada.follow("Account");
  await ada.press("Add a user…");
  await ada.field("Name").fill("cy");
  await ada.press("Add");
  assert.match(await ada.page.locator("pre").first().innerText(), /^http.*#sign-in=/);
  await ada.press("Close");
  await ada.press("New token…");
  await ada.field("Name").fill("scripts");
  await ada.press("Make it");
  const headers = { Authorization: `Bearer ${await ada.page.locator("pre").innerText()}` };
  const status = async () => (await fetch(`${ada.url}api/v1/me`, { headers })).status;
  await ada.press("Close");
  await ada.audit();
  assert.equal(await status(), 200);
  await ada.press("Revoke…", ada.page.locator("li", { hasText: "scripts" }));
  await ada.press("Revoke");
  await ada.page.locator("li", { hasText: "scripts" }).waitFor({ state: "detached" });
  assert.equal(await status(), 401);
});

await test("signing out spares the token that was typed, and no address held one", async () => {
  const own = await ben.page.evaluate("Object.values(localStorage)[0]");
  await ben.follow("Account");
  assert.equal(await ben.card("Users").count(), 0);
  await ben.press("Sign out");
  await ben.field("Token").waitFor();
  assert.equal(await ben.page.evaluate("localStorage.length"), 0);
  assert.equal((await ben.api("GET", "tokens")).total, 1);
  assert.ok(!ben.requests.some((url) => url.includes(own) || url.includes(ben.token)));
});

await test("the API's reference works under the same policy", async () => {
  await ada.page.getByRole("link", { name: "API reference" }).click();
  await ada.page.getByText("Show who you are").click();
  await ada.press("Try it out");
  await ada.press("Execute");
  await ada.page.locator(".live-responses-table").getByText('"ada"').waitFor();
  await ada.audit();
});

await lab.stop();

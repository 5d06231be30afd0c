// The import dialog's "Get your data", on the site and in the offline file.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { click, enter, expectText, openApp, unfold } from "./page.mjs";
import { openPage, repo } from "./support.mjs";

async function openGuide(page) {
  await click(page, "Import usage");
  await unfold(page, "Get your data");
  return page.getByRole("dialog");
}

const editions = {
  site: (t) => openApp(t),
  "offline file": (t) => openPage(t, pathToFileURL(repo("dist/site/ruscope.html")).href, { offline: true }),
};

for (const [edition, open] of Object.entries(editions)) {
  test(`the ${edition} shows and saves the very scripts that the site serves`, async (t) => {
    const page = await open(t);
    const dialog = await openGuide(page);
    for (const [shell, file] of [["Bash", "collect.sh"], ["PowerShell", "collect.ps1"]]) {
      const served = readFileSync(repo("dist/site", file), "utf8");
      assert.match(served, /MongoRequestCharge/);
      await click(dialog, shell);
      const [download] = await Promise.all([page.waitForEvent("download"), click(dialog, `Save ${file}`)]);
      assert.deepEqual([download.suggestedFilename(), readFileSync(await download.path(), "utf8")], [file, served]);
      await unfold(page, "Read it first");
      assert.equal(await dialog.getByRole("group", { name: file }).textContent(), served);
      await expectText(dialog.getByRole("group", { name: "Command" }), file);
    }
  });
}

test("a script that cannot be loaded is not offered", async (t) => {
  const page = await openApp(t);
  await page.route("**/collect.sh", (route) => route.abort());
  const dialog = await openGuide(page);
  await expectText(dialog, "collect.sh could not be loaded");
  assert.equal(await dialog.getByRole("button", { name: "Save collect.sh" }).count(), 0);
});

test("the log query is for the account that is named", async (t) => {
  const page = await openApp(t);
  const dialog = await openGuide(page);
  await unfold(page, "From diagnostic logs");
  await enter(dialog, { "Account name": "shop" });
  await expectText(dialog.getByRole("group", { name: "An hour of load" }), "AccountName =~ @'shop'");
});

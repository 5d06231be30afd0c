// dist/ruscope.html, alone in a folder and opened from file:// with the network off.

import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import * as shipping from "./shipping.mjs";
import { expectHeadline, openPage, openProfile, openTab, repo, temporaryFolder } from "./support.mjs";

const { TWO_HOURS, WELCOME, WITH_GB, download, expectSaved, importExports, press, setStorage, snippet } = shipping;

const path = join(temporaryFolder(), "ruscope.html");
copyFileSync(repo("dist/ruscope.html"), path);
const url = pathToFileURL(path).href;

test("it prices, imports, exports and restores, and asks for no other file", async (t) => {
  const profile = await openProfile(t, { offline: true });
  const requests = shipping.recordRequests(profile);
  const page = await openTab(profile, url);
  await expectHeadline(page, WELCOME);
  await importExports(page);
  assert.equal((await download(page, "PNG")).bytes.toString("latin1", 1, 4), "PNG");
  await expectSaved(page, TWO_HOURS);
  await page.reload();
  await expectHeadline(page, TWO_HOURS);
  assert.deepEqual(requests.filter((request) => request !== url && !/^(?:blob|data):/.test(request)), []);
});

test("its link does not reveal the local path, and opens in another copy", async (t) => {
  const page = await openPage(t, url, { offline: true });
  await setStorage(page, 400);
  await press(page, "Share");
  const link = await snippet(page, "Link");
  assert.doesNotMatch(await page.getByRole("dialog").innerText(), /file:/);
  assert.match(await page.getByRole("dialog").innerText(), /Your reader needs a copy of ruscope\.html/);
  const copy = new URL(link, pathToFileURL(repo("dist/"))).href;
  await expectHeadline(await openPage(t, copy, { offline: true }), WITH_GB[400]);
});

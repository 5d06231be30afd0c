// The site as an installed app: offline after one visit, and updated a whole version at a time.

import assert from "node:assert/strict";
import { appendFileSync, cpSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as shipping from "./shipping.mjs";
import { eventually, expectHeadline, openProfile, openTab, repo, serve, temporaryFolder } from "./support.mjs";

const { TWO_HOURS, WELCOME, WITH_GB, expectSaved, importExports, setStorage } = shipping;

const [FIRST] = readdirSync(repo("dist/site/assets"));
const SECOND = "000000000002";
const NAMING_THE_VERSION = ["service-worker.js", "index.html", "embed.html", "guide.html", "embed.js"];

/** A copy of the site, visited once. */
async function visit(t) {
  const folder = temporaryFolder();
  cpSync(repo("dist/site"), folder, { recursive: true });
  const server = await serve(folder, { path: "/tools/ruscope/" });
  const profile = await openProfile(t);
  const page = await openTab(profile, server.url);
  await expectHeadline(page, WELCOME);
  await eventually(async () => assert.ok(await page.evaluate(() => Boolean(navigator.serviceWorker.controller))));
  return { folder, server, profile, page };
}

/** Puts a second version in place of the first, but for any of `NAMING_THE_VERSION` left out of `files`. */
function deploy(folder, files = NAMING_THE_VERSION) {
  renameSync(join(folder, "assets", FIRST), join(folder, "assets", SECOND));
  appendFileSync(join(folder, "assets", SECOND, "app.js"), ";window.version='Second version'");
  for (const path of files.map((name) => join(folder, name))) {
    writeFileSync(path, readFileSync(path, "utf8").replaceAll(FIRST, SECOND));
  }
}

/** Has the browser look for an update now, and gives the state in which the new worker ends. */
const update = (page) =>
  page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    const found = new Promise((resolve) => (registration.onupdatefound = () => resolve(registration.installing)));
    await registration.update();
    const worker = await found;
    while (!["activated", "redundant"].includes(worker.state)) {
      await new Promise((resolve) => (worker.onstatechange = resolve));
    }
    return worker.state;
  });

const versionIn = (text) => /assets\/(\w+)/.exec(text)?.[1];
const cachedVersions = async (page) => (await page.evaluate(() => caches.keys())).map(versionIn);

async function loadedVersions(page) {
  const urls = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  return [...new Set(urls.map(versionIn).filter(Boolean))];
}

test("after one visit the app is installable, and it, the import and the guide work with the server gone", async (t) => {
  const { server, profile, page } = await visit(t);
  const devTools = await profile.newCDPSession(page);
  const { errors, data } = await devTools.send("Page.getAppManifest");
  const { installabilityErrors } = await devTools.send("Page.getInstallabilityErrors");
  // A test's profile is a private one, from which Chromium installs nothing.
  assert.deepEqual([...errors, ...installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")], []);
  await devTools.send("Network.clearBrowserCache");
  await page.close();
  server.close();

  const offline = await openTab(profile, new URL(JSON.parse(data).start_url, server.url).href);
  await expectHeadline(offline, WELCOME);
  await importExports(offline);
  await offline.getByRole("link", { name: "How autoscale is billed" }).click();
  await expectHeadline(offline.locator("ru-scope").first(), /a month/);
});

test("an update leaves an open page on its own version, and a reload brings the new one with the work", async (t) => {
  const { folder, server, profile, page } = await visit(t);
  await setStorage(page, 400);
  await expectSaved(page, WITH_GB[400]);
  deploy(folder);
  assert.equal(await update(page), "activated");
  await page.getByText("A new version of RU Scope is ready").waitFor();

  const second = await openTab(profile, server.url);
  await expectHeadline(second, WITH_GB[400]);
  assert.deepEqual(await loadedVersions(second), [SECOND]);
  await second.close();

  // The server no longer has the first version's importer.
  await importExports(page);
  assert.deepEqual(await loadedVersions(page), [FIRST]);
  await expectSaved(page, TWO_HOURS);

  await page.reload();
  await expectHeadline(page, TWO_HOURS);
  await eventually(async () => assert.equal(await page.evaluate("window.version"), "Second version"));
  assert.deepEqual(await loadedVersions(page), [SECOND]);
  await eventually(async () => assert.deepEqual(await cachedVersions(page), [SECOND]));
});

test("a deployment that is half done is not taken, and the installed version goes on working", async (t) => {
  const { folder, page } = await visit(t);
  deploy(folder, ["service-worker.js", "index.html"]);
  assert.equal(await update(page), "redundant");
  await page.reload();
  await importExports(page);
  assert.deepEqual(await loadedVersions(page), [FIRST]);
  assert.deepEqual(await cachedVersions(page), [FIRST]);
});

test("the offline file downloads with a connection, and without one the page says why not", async (t) => {
  const { server, page } = await visit(t);
  const link = page.getByRole("link", { name: "Download for offline use" });
  const [file] = await Promise.all([page.waitForEvent("download"), link.click()]);
  assert.deepEqual(readFileSync(await file.path()), readFileSync(repo("dist/ruscope.html")));
  await server.close();
  await link.click();
  await shipping.expectAlert(page, /needs a connection/);
});

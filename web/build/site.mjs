// Trunk's post-build hook: turns its staging folder into the site.

import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { appStyles, script, styles, wasm } from "./bundle.mjs";
import { appPage, offlinePage, sitePage } from "./html.mjs";
import { pack } from "./pack.mjs";
import { part, repo } from "./paths.mjs";

const staging = process.env.TRUNK_STAGING_DIR;
if (!staging) throw new Error("Trunk runs this script. Use `cargo xtask dist`.");

rmSync(part("app"), { recursive: true, force: true });
cpSync(staging, part("app"), { recursive: true });
for (const name of readdirSync(staging)) rmSync(join(staging, name), { recursive: true });

const source = (/** @type {string} */ name) => repo("web/static", name);
const text = (/** @type {string} */ path) => readFileSync(path, "utf8");
const index = text(part("app/index.html")).replace(/\s*<link data-trunk[^>]*>/, "");
const css = appStyles("page");
const worker = await script("import-worker.js", "iife");
const scripts = Object.fromEntries(["collect.sh", "collect.ps1"].map((name) => [name, text(part(`collector/${name}`))]));
const hourWithASpike = Array.from({ length: 3600 }, (_, second) => (second === 1800 ? 10000 : 2000));

/** @type {Record<string, string | Buffer>} What the service worker keeps. {{assets}} is the versioned folder. */
const site = {
  "index.html": appPage(index, await script("script-watch.js", "iife")),
  "embed.html": sitePage(text(source("embed.html"))),
  "guide.html": sitePage(text(source("guide.html")).replace("{{hour-with-a-spike}}", JSON.stringify(hourWithASpike))),
  "embed.js": await script("embed.js"),
  "manifest.webmanifest": text(source("manifest.webmanifest")),
  "icon.svg": text(source("icon.svg")),
  "icon-192.png": readFileSync(source("icon-192.png")),
  "icon-512.png": readFileSync(source("icon-512.png")),
  "scenario.schema.json": JSON.stringify(JSON.parse(text(part("schemas.json"))).scenario, null, 2),
  ...scripts,
  "{{assets}}/app.js": await script("site.js"),
  "{{assets}}/app.css": css,
  "{{assets}}/app.wasm": wasm("app"),
  "{{assets}}/frame.js": await script("frame.js"),
  "{{assets}}/pages.css": styles([source("shell.css"), source("pages.css")]),
  "{{assets}}/import-worker.js": worker,
  "{{assets}}/import.wasm": wasm("importer"),
};

const hash = createHash("sha256");
for (const content of Object.values(site)) hash.update(content);
const assets = `assets/${hash.digest("hex").slice(0, 12)}`;
const versioned = (/** @type {string} */ template) => template.replaceAll("{{assets}}", assets);

const precache = { assets, files: Object.keys(site).map(versioned) };
const [app, importer] = [await pack(wasm("app")), await pack(wasm("importer"))];
const collectors = await pack(Buffer.from(JSON.stringify(scripts)));
const offlineScript = await script("offline.js", "esm", { offline: { app, collectors, importer, workerSource: worker } });
const uncached = {
  "service-worker.js": await script("service-worker.js", "iife", { precache }),
  "ruscope.html": offlinePage(index, { css, js: offlineScript, icon: text(source("icon.svg")) }),
};

for (const [name, content] of Object.entries({ ...site, ...uncached })) {
  const path = join(staging, versioned(name));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? versioned(content) : content);
}

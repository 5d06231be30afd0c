// The tarball from dist/package, installed in an empty folder.

import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as vite from "vite";
import { STEADY, expectText, htmlPage, scenario } from "./shipping.mjs";
import { expectHeadline, openPage, repo, serve, temporaryFolder } from "./support.mjs";

const root = temporaryFolder();
const npm = (command) => execSync(`npm ${command}`, { cwd: root, encoding: "utf8", stdio: "pipe" }).trim();
const write = (name, text) => writeFileSync(join(root, name), text);

write("package.json", '{ "type": "module" }');
npm(`install --offline --no-audit --no-fund ./${npm(`pack --silent "${repo("dist/package")}"`)}`);

const PRICING = `
  import { init, evaluate } from "ruscope";
  const units = init().then(() => evaluate(${JSON.stringify(scenario())}).meterUnits);`;
write("price.js", `${PRICING} console.log(JSON.stringify(await units));`);
write("main.js", `import "ruscope/embed.js"; ${PRICING} units.then((it) => (document.querySelector("#units").textContent = it));`);
write("index.html", htmlPage('<p id="units"></p><ru-scope shape="steady"></ru-scope><script type="module" src="/main.js"></script>'));

async function expectWorkingPage(t, url) {
  const page = await openPage(t, url);
  await expectHeadline(page, STEADY);
  await expectText(page.locator("#units"), /^105$/);
  return page;
}

test("Node runs evaluate", () => {
  assert.equal(execFileSync(process.execPath, ["price.js"], { cwd: root, encoding: "utf8" }).trim(), "105");
});

test("a page built by Vite shows an embed, whose link opens the full app", async (t) => {
  await vite.build({ root, base: "./", logLevel: "error" });
  const page = await expectWorkingPage(t, (await serve(join(root, "dist"), { path: "/docs/" })).url);
  const [app] = await Promise.all([page.context().waitForEvent("page"), page.locator("a[href*='#v2.']").click()]);
  await expectHeadline(app, STEADY);
  await app.getByRole("button", { name: "Import usage" }).waitFor();
});

test("Vite's development server shows it too", async (t) => {
  const server = await vite.createServer({ root, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  await server.listen();
  await expectWorkingPage(t, server.resolvedUrls.local[0]);
});

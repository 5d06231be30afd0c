// Bundles JavaScript and CSS with esbuild, supplying the `built:` modules.

import { readFileSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import { part, repo } from "./paths.mjs";

/** The sheets that embeds do not get. */
const PAGE_ONLY = ["page.css", "estate.css"];

const BROWSERS = ["chrome108", "firefox113", "safari16.4"];

/** @type {Record<string, string>} Each wasm-bindgen output, without its ending. */
const MODULES = {
  app: part("app/ruscope-web"),
  engine: part("ruscope/ruscope"),
  importer: part("ruscope_import/ruscope_import"),
};

/** @param {string} name */
export const wasm = (name) => readFileSync(`${MODULES[name]}_bg.wasm`);

/** @param {string[]} files */
export function styles(files) {
  const css = files.map((file) => readFileSync(file, "utf8")).join("\n");
  return esbuild.transformSync(css, { loader: "css", minify: true, target: BROWSERS }).code;
}

/**
 * The app's style sheets in order of name, and then, for the page, those that an embed must not have.
 * @param {"page" | "embed"} use
 */
export function appStyles(use) {
  const shared = readdirSync(repo("web/styles")).filter((name) => name.endsWith(".css") && !PAGE_ONLY.includes(name));
  const files = shared.sort().map((name) => repo("web/styles", name));
  return styles(use === "page" ? [repo("web/static/shell.css"), ...files, ...PAGE_ONLY.map((name) => repo("web/styles", name))] : files);
}

/**
 * @param {Record<string, object>} extra More modules by name, each given as its exports.
 * @returns {esbuild.Plugin}
 */
function builtModules(extra) {
  /** @param {string} name */
  function exportsOf(name) {
    if (name.startsWith("packed/")) {
      return { default: gzipSync(wasm(name.slice("packed/".length)), { level: 9 }).toString("base64") };
    }
    return name === "embed-styles" ? { default: appStyles("embed") } : extra[name];
  }

  /** @param {string} name */
  function load(name) {
    if (name in MODULES) {
      // Callers always pass the wasm in, and bundlers would look for the glue's default file.
      const glue = readFileSync(`${MODULES[name]}.js`, "utf8").replace(/new URL\([^)]*import\.meta\.url\)/, "undefined");
      return { contents: glue, resolveDir: dirname(MODULES[name]) };
    }
    const lines = Object.entries(exportsOf(name)).map(
      ([key, value]) => `export ${key === "default" ? key : `const ${key} =`} ${JSON.stringify(value)};`,
    );
    return { contents: lines.join("\n") };
  }

  return {
    name: "built",
    setup(build) {
      build.onResolve({ filter: /^built:/ }, ({ path }) => ({ path: path.slice("built:".length), namespace: "built" }));
      build.onLoad({ filter: /./, namespace: "built" }, ({ path }) => load(path));
    },
  };
}

/**
 * @param {esbuild.BuildOptions} options
 * @param {Record<string, object>} [modules]
 */
export function bundle(options, modules = {}) {
  const defaults = { absWorkingDir: repo(), bundle: true, minify: true, target: BROWSERS };
  return esbuild.build({ ...defaults, format: "esm", plugins: [builtModules(modules)], ...options });
}

/**
 * One file of web/js with all that it imports.
 * @param {string} name
 * @param {esbuild.Format} [format]
 * @param {Record<string, object>} [modules]
 */
export async function script(name, format = "esm", modules = {}) {
  const { outputFiles = [] } = await bundle({ entryPoints: [`web/js/${name}`], format, write: false }, modules);
  return outputFiles[0].text;
}

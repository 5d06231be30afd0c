// Modules that web/build supplies while bundling.

/** wasm-bindgen's glue, whose values `index.js` gives their types. */
declare module "built:engine" {
  export const Handle: new (scenario: unknown) => unknown;
  export const EstateHandle: new (estate: unknown) => unknown;
  export function limits(resource: unknown, api: unknown): unknown;
  export function estimateRus(operations: unknown): unknown;
  export function measureItem(document: unknown): unknown;
  export function rules(): unknown;
  export function regions(): unknown;
  export default function init(options: { module_or_path: WebAssembly.Module | BufferSource }): Promise<unknown>;
}

declare module "built:importer" {
  type Glue = import("../../import-js/js/types.js").Glue;
  export const Session: Glue["Session"];
  export const exampleFiles: Glue["exampleFiles"];
  const init: Glue["default"];
  export default init;
}

/** A wasm file, as gzip in base64. */
declare module "built:packed/*" {
  const packed: string;
  export default packed;
}

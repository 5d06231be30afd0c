// Modules that web/build supplies while bundling.

declare module "built:app" {
  export interface Opening {
    /** Of any version. */
    document?: object;
    /** The choices in a version 1 link. */
    attributes?: Record<string, string>;
    /** Where a stored document came from. */
    slot?: { id: string; own: boolean };
    message?: string;
  }
  export interface App {
    open(opening: Opening): void;
    notify(text: string): void;
  }
  export function mountApp(root: Element, host: object, opening: Opening): App;
  export class Embed {
    constructor(root: Element, host: object, onReport: (report: object) => void);
    update(attributes: Record<string, string>, scenario?: object): void;
    destroy(): void;
  }
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
}

declare module "built:embed-styles" {
  const css: string;
  export default css;
}

declare module "built:offline" {
  /** Wasm, as dense.js writes it. */
  export const app: string, importer: string;
  /** JSON of each script by its name, packed likewise. */
  export const collectors: string;
  export const workerSource: string;
}

declare module "built:precache" {
  /** The versioned folder. */
  export const assets: string;
  export const files: string[];
}

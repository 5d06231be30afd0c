/** A file's bytes, or a stream of them. It may be a zip archive, or gzipped. `size` gives progress its total. */
export type ImportFile = {
  /** With its path, if it is in a folder. */
  name: string;
  /** It came with its whole folder, so a fault in it gets a note and not an error. */
  inFolder?: boolean;
} & ({ bytes: Uint8Array | ArrayBuffer } | { stream: ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>; size?: number });

/** Answers fill blanks, and never override what a file states. */
export interface OwnAnswers {
  mode?: "manual" | "autoscale" | "serverless";
  /** The manual RU/s or the autoscale max in force during the export. */
  rus?: number;
  partitions?: number;
  /** The account's only region. */
  region?: string;
  dynamicScaling?: boolean;
  multiWrite?: boolean;
  /** Units of a price file's currency to one US dollar. */
  perUsd?: number;
  /** What a table's unnamed values measure: `rus`, `peakRus`, `meanRus` or an Azure metric's name. */
  metric?: string;
  dateOrder?: "dmy" | "mdy";
  decimalMark?: "point" | "comma";
  /** The value that stands for 100%. */
  fullScale?: 1 | 100;
  /** The interval that a lone total covers. */
  stepSeconds?: number;
  /** How far ahead of UTC times without a zone are. */
  utcOffsetMinutes?: number;
  /** The resource that a file naming none is about. */
  container?: string;
  /** The account that a file naming none is about. A name that no account has makes a new one. */
  account?: string;
}

export interface AccountAnswers extends OwnAnswers {
  /** Answers for one resource or one file, by its name. They come before the general ones. */
  resources?: Record<string, OwnAnswers>;
}

export interface Answers extends AccountAnswers {
  /** Answers for one account, by its name. They come before all the others. */
  accounts?: Record<string, AccountAnswers>;
}

export interface Question {
  key: keyof OwnAnswers;
  /** The entry of `answers.resources` that takes the answer, or null for `answers` itself. */
  resource: string | null;
  /** With several accounts: the entry of `answers.accounts` that stands in for `answers`. The text starts with it. */
  account?: string;
  text: string;
  /** Empty when the answer is a number. */
  choices: { value: string | number | boolean; label: string }[];
}

export interface ImportProgress {
  /** Absent while a file is read. A zip is then unpacked, and last, several accounts are worked out in turn. */
  stage?: "unpacking" | "accounts";
  /** The file's name, or the account's. */
  file: string;
  /** Bytes of this file, unpacked bytes of this archive, or accounts done. */
  loaded: number;
  /** Null for a stream of unknown size. */
  total: number | null;
}

/**
 * An index into `base.imports.files`, where the base has one account. Otherwise an account, by its name or its index
 * in `base.accounts`, with an index into its `imports.files`, or without one to remove it whole.
 */
export type Removal = number | { account: number | string; file?: number };

export interface ImportedEstate<Scenario = object> {
  version: 1;
  accounts: Scenario[];
  /** As in the base. */
  reservation?: { years: number; rus: number; expires?: string }[];
}

export interface ImportOptions<Scenario = object> {
  /** A scenario or an estate to update. It is not changed. */
  base?: Scenario | { version: number; accounts: Scenario[]; reservation?: object };
  /** What to leave out. With any, there need be no files to add. */
  remove?: Removal[];
  signal?: AbortSignal;
  onProgress?: (progress: ImportProgress) => void;
}

/** With several accounts, each note and file names the one that it is about, if any. */
export interface Imported<Scenario = object> {
  estate: ImportedEstate<Scenario>;
  notes: { text: string; file?: string; account?: string }[];
  /** The files of this call. All that are behind an account are in its `imports.files`. */
  understood: { file: string; format: string; summary: string; account?: string }[];
}

export interface ImportedAccount<Scenario = object> extends Imported<Scenario> {
  /** The only account of the estate. */
  scenario: Scenario;
}

export interface Asking<Scenario = object> {
  questions: Question[];
  /** Adds to the earlier answers, without parsing again. It can be called again after a bad answer. */
  resume(answers?: Answers): Promise<ImportResult<Scenario>>;
}

export type ImportResult<Scenario = object> = ImportedAccount<Scenario> | Imported<Scenario> | Asking<Scenario>;

/** A refused answer has `field`. A refused file has `file`, and `line` and `column` if one place is at fault. */
export interface ImportError extends Error {
  field?: string;
  file?: string;
  line?: number;
  column?: number;
  /** The account at fault, where there are several. */
  account?: string;
}

export interface Session {
  begin(name: string, size: number | undefined, inFolder: boolean): boolean;
  push(bytes: Uint8Array): boolean;
  close(): boolean;
  unpack(): ImportProgress | null;
  remove(account: number | string | undefined, file: number | undefined): void;
  resolve(answers: Answers, onAccount: (name: string, done: number, all: number) => void): Imported | { questions: Question[] };
  free(): void;
}

/** The namespace that wasm-bindgen generates. */
export interface Glue {
  default(options: { module_or_path: BufferSource | WebAssembly.Module }): Promise<unknown>;
  Session: new (base: unknown) => Session;
  exampleFiles(isEstate: boolean): [name: string, text: string][];
}

/** A file of a dropped or chosen folder. */
export interface FolderFile {
  path: string;
  file: File;
}

export type WorkerRequest =
  | { type: "start"; wasm: BufferSource | WebAssembly.Module; files: (File | FolderFile)[]; base?: object; remove?: Removal[]; answers?: Answers }
  | { type: "example"; example?: "account" | "estate"; wasm: BufferSource | WebAssembly.Module; base?: object; answers?: Answers }
  | { type: "resume"; answers: Answers };

export type WorkerReply =
  | ({ type: "progress" } & ImportProgress)
  | { type: "questions"; questions: Question[] }
  | ({ type: "done" } & Imported)
  | { type: "error"; message: string; resumable: boolean; field?: string; account?: string };

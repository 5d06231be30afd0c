/** A file's bytes, or a stream of them. `size` gives progress its total. */
export type ImportFile =
  | { name: string; bytes: Uint8Array | ArrayBuffer }
  | { name: string; stream: ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>; size?: number };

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
}

export interface Answers extends OwnAnswers {
  /** Answers for one resource or one file, by its name. They come before the general ones. */
  resources?: Record<string, OwnAnswers>;
}

export interface Question {
  key: keyof OwnAnswers;
  /** The entry of `answers.resources` that takes the answer, or null for `answers` itself. */
  resource: string | null;
  text: string;
  /** Empty when the answer is a number. */
  choices: { value: string | number | boolean; label: string }[];
}

export interface ImportProgress {
  file: string;
  /** Bytes of this file. */
  loaded: number;
  /** Null for a stream of unknown size. */
  total: number | null;
}

export interface ImportOptions<Scenario = object> {
  /** A scenario to update. It is not changed. */
  base?: Scenario;
  /** Files to leave out, as indexes into `base.imports.files`. With any, there need be no files to add. */
  remove?: number[];
  signal?: AbortSignal;
  onProgress?: (progress: ImportProgress) => void;
}

export interface Imported<Scenario = object> {
  scenario: Scenario;
  notes: { text: string; file?: string }[];
  /** The files of this call. All that are behind the scenario are in its `imports.files`. */
  understood: { file: string; format: string; summary: string }[];
}

export interface Asking<Scenario = object> {
  questions: Question[];
  /** Adds to the earlier answers, without parsing again. It can be called again after a bad answer. */
  resume(answers?: Answers): Promise<ImportResult<Scenario>>;
}

export type ImportResult<Scenario = object> = Imported<Scenario> | Asking<Scenario>;

/** A refused answer has `field`. A refused file has `file`, and `line` and `column` if one place is at fault. */
export interface ImportError extends Error {
  field?: string;
  file?: string;
  line?: number;
  column?: number;
  /** The file is about another account than the base or the other files. */
  otherAccount?: true;
}

export interface Session {
  begin(name: string, size?: number): void;
  push(bytes: Uint8Array): void;
  end(): void;
  remove(index: number): void;
  resolve(answers: Answers): Imported | { questions: Question[] };
  free(): void;
}

/** The namespace that wasm-bindgen generates. */
export interface Glue {
  default(options: { module_or_path: BufferSource | WebAssembly.Module }): Promise<unknown>;
  Session: new (base: unknown) => Session;
  exampleFiles(): [name: string, text: string][];
}

export type WorkerRequest =
  | { type: "start"; wasm: BufferSource | WebAssembly.Module; files: File[]; base?: object; remove?: number[]; answers?: Answers }
  | { type: "example"; wasm: BufferSource | WebAssembly.Module; base?: object; answers?: Answers }
  | { type: "resume"; answers: Answers };

export type WorkerReply =
  | ({ type: "progress" } & ImportProgress)
  | { type: "questions"; questions: Question[] }
  | ({ type: "done" } & Imported)
  | { type: "error"; message: string; resumable: boolean; field?: string; otherAccount?: true };

// Turns dropped and chosen folders into the files inside them.

/** @typedef {import("../../crates/import-js/js/types.js").FolderFile} FolderFile */

/** As many as the importer takes, so that dropping a whole disk ends soon. */
const MOST_FILES = 100_000;

/**
 * A drop lists a folder as a file that cannot be read. This has the way into each.
 *
 * @type {WeakMap<File, FileSystemDirectoryEntry>}
 */
const dropped = new WeakMap();

/** A drop's folders can be had only during its event, so this looks before the page does. */
export function watchDrops() {
  const look = (/** @type {DragEvent} */ { dataTransfer }) => {
    const items = Array.from(dataTransfer?.items ?? []).filter((item) => item.kind === "file");
    for (const [at, file] of Array.from(dataTransfer?.files ?? []).entries()) {
      const entry = items[at]?.webkitGetAsEntry();
      if (entry?.isDirectory) dropped.set(file, /** @type {FileSystemDirectoryEntry} */ (entry));
    }
  };
  addEventListener("drop", look, { capture: true });
}

/**
 * @param {File[]} files From a drop or a file input, with or without `webkitdirectory`.
 * @returns {Promise<(File | FolderFile)[]>}
 */
export async function withFolders(files) {
  /** @type {(File | FolderFile)[]} */
  const found = [];
  for (const file of files) {
    const folder = dropped.get(file);
    if (folder) await walk(folder, folder.name, found);
    else found.push(file.webkitRelativePath ? { path: file.webkitRelativePath, file } : file);
  }
  if (files.length > 0 && found.length === 0) throw new Error("The folder has no files in it.");
  return found;
}

/**
 * @param {FileSystemDirectoryEntry} folder
 * @param {string} path
 * @param {(File | FolderFile)[]} found
 */
async function walk(folder, path, found) {
  const refuse = (/** @type {unknown} */ cause) => {
    throw new Error(`The browser could not read the folder ${path}. Make a zip of it, and drop that.`, { cause });
  };
  for (const entry of await list(folder).catch(refuse)) {
    if (found.length >= MOST_FILES) throw new Error(`${path}: found more than 100,000 files, which is the limit.`);
    if (entry.name.startsWith(".")) continue;
    const inside = `${path}/${entry.name}`;
    if (entry.isDirectory) {
      await walk(/** @type {FileSystemDirectoryEntry} */ (entry), inside, found);
    } else {
      /** @type {Promise<File>} */
      const opening = new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
      found.push({ path: inside, file: await opening.catch(refuse) });
    }
  }
}

/**
 * In order of name, since the later of two files wins where they differ.
 *
 * @param {FileSystemDirectoryEntry} folder
 */
async function list(folder) {
  const reader = folder.createReader();
  const entries = [];
  for (;;) {
    /** @type {FileSystemEntry[]} Chromium gives a hundred at a time. */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return entries.sort((one, other) => (one.name < other.name ? -1 : 1));
    entries.push(...some);
  }
}

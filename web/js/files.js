// Hands text and pictures to the user, and reads scenario files.

const PNG_SCALE = 2;
/** Browsers cannot hold a much longer string. */
const MAX_JSON_MB = 500;

/** @param {File} file */
export async function readJson(file) {
  const refusal = `${file.name} could not be opened, and nothing has changed`;
  if (file.size > MAX_JSON_MB * 1e6) throw new Error(`${refusal}: a scenario file holds at most ${MAX_JSON_MB} MB.`);
  try {
    return JSON.parse(await file.text());
  } catch (cause) {
    throw new Error(`${refusal}: it is not JSON in UTF-8. For an Azure export, use Import usage. (${cause})`, { cause });
  }
}

/**
 * @param {string} name
 * @param {string} type
 * @param {BlobPart} content
 */
export function download(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Browsers give no sign that a download has begun to read its blob.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} name
 * @param {string} svg With a width and a height.
 */
export async function downloadPng(name, svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(image.naturalWidth * PNG_SCALE, image.naturalHeight * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  download(name, "image/png", await canvas.convertToBlob());
}

/** @param {string} siteUrl */
export async function downloadOffline(siteUrl) {
  const response = await fetch(`${siteUrl}ruscope.html`).catch(() => undefined);
  if (!response?.ok) throw new Error("The offline file needs a connection to download. This page goes on working without one.");
  download("ruscope.html", "text/html", await response.blob());
}

/** @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch (cause) {
    throw new Error("The browser did not allow copying. Select the text and copy it yourself.", { cause });
  }
}

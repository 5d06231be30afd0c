// Share links: "v2." and then zlib-compressed JSON in base64url. Zlib's checksum exposes a damaged link.

const VERSION = 2;
/** A few kilobytes can inflate to gigabytes, so reading stops here. */
const MAX_BYTES = 16 * 1024 * 1024;
const DAMAGED = "This link is damaged, perhaps cut short when it was copied. Ask for it again, or for the scenario file.";
const TOO_LARGE = "This link holds more than 16 MB, which is too much to open. Ask for the scenario file instead.";

/**
 * Whether a fragment is meant as a link, as opposed to the name of a place on the page.
 * @param {string} fragment
 */
export function isLink(fragment) {
  return !/^[a-z-]{0,32}$/.test(fragment);
}

/**
 * @param {object} document
 * @returns {Promise<string>} The fragment, without "#".
 */
export async function encodeLink(document) {
  const json = new Blob([JSON.stringify(document)]);
  const bytes = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
  return `v${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * What a link holds, or a message that says why it cannot be read.
 * @param {string} fragment
 * @returns {Promise<import("built:app").Opening>}
 */
export async function decodeLink(fragment) {
  // Whatever follows the payload is the punctuation of the sentence that the link was in.
  const [, version, payload] = /^v(\d{1,4})\.([\w-]*)/.exec(fragment) ?? [];
  if (Number(version) > VERSION) {
    return { message: `This is a version ${version} link; this release of RU Scope reads up to version ${VERSION}.` };
  }
  try {
    const binary = atob(payload.replaceAll("-", "+").replaceAll("_", "/"));
    const json = await inflate(Uint8Array.from(binary, (character) => character.charCodeAt(0)));
    if (json === undefined) return { message: TOO_LARGE };
    const content = JSON.parse(json);
    const { scenario, view, attributes } = content;
    if (typeof scenario !== "object" || scenario === null) return { message: DAMAGED };
    return Number(version) === 1 ? { document: scenario, attributes: { ...attributes, ...(view && { view }) } } : { document: content };
  } catch {
    return { message: DAMAGED };
  }
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Promise<string | undefined>} Nothing if the text passes the limit.
 */
async function inflate(bytes) {
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let size = 0; size <= MAX_BYTES; ) {
    const { done, value } = await reader.read();
    if (done) return new Blob(chunks).text();
    chunks.push(value);
    size += value.length;
  }
  await reader.cancel();
  return undefined;
}

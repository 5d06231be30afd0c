// The iframe page: one embed, from a link's fragment or from attributes given as query parameters.

import { decodeLink, isLink } from "./link.js";

/** Attributes that are not calculator inputs, and that an address must not be able to set. */
const REFUSED = /^(?:on.*|style|site-url)$/;

async function render() {
  const embed = document.createElement("ru-scope");
  const fragment = location.hash.slice(1);
  const { document: scenario, attributes, message } = isLink(fragment) ? await decodeLink(fragment) : {};
  if (message) {
    const alert = Object.assign(document.createElement("p"), { className: "shell-status", textContent: message });
    alert.setAttribute("role", "alert");
    return alert;
  }
  for (const [name, value] of [...Object.entries(attributes ?? {}), ...new URLSearchParams(location.search)]) {
    if (/^[a-z][a-z-]*$/.test(name) && !REFUSED.test(name)) embed.setAttribute(name, value);
  }
  return Object.assign(embed, { scenario });
}

const show = async () => document.querySelector("main")?.replaceChildren(await render());
addEventListener("hashchange", show);
await show();

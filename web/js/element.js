// The <ru-scope> element. Every embed on a page shares one wasm instance, which loads when the first is near.

import init, { Embed } from "built:app";
import css from "built:embed-styles";
import { once } from "../../crates/js/js/wasm.js";
import { download } from "./files.js";
import { keepFocus } from "./focus.js";
import { encodeLink } from "./link.js";

/** Attributes that belong to the host page. Any other goes to the calculator, which reports a misspelt one. */
const HOST_ATTRIBUTE = /^(?:site-url|loading|id|class|style|title|lang|dir|role|slot|part|hidden|inert|tabindex|translate|markdown|(?:data-|aria-|on|_).*)$/;
const PLACEHOLDER_CSS =
  ".ru-scope-waiting { min-height: 640px; margin: 0; font: 14px system-ui, sans-serif; color: gray } " +
  "@media print { .ru-scope-waiting { display: none } }";

/**
 * Documentation sites turn the page on an arrow or a letter, and cannot see that a field in a shadow root has the focus.
 * @param {Event} event
 */
function keepFromHost(event) {
  const { key, ctrlKey, metaKey } = /** @type {KeyboardEvent} */ (event);
  if (!ctrlKey && !metaKey && key !== "Tab" && key !== "Escape") event.stopPropagation();
}

/**
 * @param {string} siteUrl Where the link to the full app leads, unless `site-url` says otherwise.
 * @param {() => Promise<WebAssembly.Module>} compile
 */
export function defineElement(siteUrl, compile) {
  if (customElements.get("ru-scope")) return;
  const load = once(async () => init({ module_or_path: await compile() }));
  // Unlike a <style> element, an adopted sheet is allowed by a strict Content-Security-Policy.
  const styles = new CSSStyleSheet();
  styles.replaceSync(css + PLACEHOLDER_CSS);

  class RuScope extends HTMLElement {
    #shadow = this.attachShadow({ mode: "open" });
    #nearness = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && this.#start(),
      { rootMargin: "600px" },
    );
    #edits = new MutationObserver((changes) => {
      if (changes.some(({ attributeName }) => !HOST_ATTRIBUTE.test(attributeName ?? ""))) this.#update();
    });
    /** Paper does not scroll, so nothing would come near. */
    #startForPrint = () => this.#start();
    /** @type {Embed | undefined} */
    #embed;
    /** @type {object | undefined} */
    #scenario;
    /** @type {object | undefined} */
    #report;

    constructor() {
      super();
      this.#shadow.adoptedStyleSheets = [styles];
      this.#shadow.addEventListener("keydown", keepFromHost);
      this.#edits.observe(this, { attributes: true });
      // A property set before the element was defined hides the accessor.
      if (Object.hasOwn(this, "scenario")) {
        const early = this.scenario;
        Reflect.deleteProperty(this, "scenario");
        this.scenario = early;
      }
    }

    /** A full scenario, in place of the attribute of that name. Frameworks may set it as JSON text. */
    get scenario() {
      return this.#scenario;
    }

    set scenario(/** @type {object | string | null | undefined} */ scenario) {
      this.#scenario = typeof scenario === "string" ? undefined : (scenario ?? undefined);
      if (typeof scenario === "string") this.setAttribute("scenario", scenario);
      else this.#update();
    }

    /** The latest report. */
    get report() {
      return this.#report;
    }

    connectedCallback() {
      addEventListener("beforeprint", this.#startForPrint);
      if (this.#embed) return;
      this.#say("Loading the calculator…", "status");
      if (this.getAttribute("loading") === "eager") this.#start();
      else this.#nearness.observe(this);
    }

    disconnectedCallback() {
      removeEventListener("beforeprint", this.#startForPrint);
      this.#nearness.disconnect();
      // An element that is only being moved is back by then, and keeps what the reader typed.
      queueMicrotask(() => {
        if (this.isConnected) return;
        this.#embed?.destroy();
        this.#embed = undefined;
      });
    }

    async #start() {
      this.#nearness.disconnect();
      try {
        await load();
      } catch (error) {
        this.#say(`The RU Scope calculator could not load. (${error})`, "alert");
        return;
      }
      if (!this.isConnected || this.#embed) return;
      // Yew leaves its listeners on a root, so each mount gets a new one.
      const root = document.createElement("div");
      this.#shadow.replaceChildren(root);
      keepFocus(root);
      this.#embed = new Embed(root, { siteUrl: this.#siteUrl(), encodeLink, download }, (report) => this.#announce(report));
      this.#update();
    }

    #siteUrl() {
      const { href, protocol } = Object.assign(document.createElement("a"), { href: this.getAttribute("site-url") });
      return this.hasAttribute("site-url") && /^https?:$/.test(protocol) ? href : siteUrl;
    }

    #update() {
      const given = [...this.attributes].filter(({ name }) => !HOST_ATTRIBUTE.test(name));
      this.#embed?.update(Object.fromEntries(given.map(({ name, value }) => [name, value])), this.#scenario);
    }

    /** @param {object} report */
    #announce(report) {
      this.#report = report;
      // Sent once Rust has returned, so that a listener may change the element.
      queueMicrotask(() => this.dispatchEvent(new CustomEvent("report", { detail: report, bubbles: true, composed: true })));
    }

    /**
     * @param {string} text
     * @param {"status" | "alert"} role
     */
    #say(text, role) {
      const message = Object.assign(document.createElement("p"), { className: "ru-scope-waiting", textContent: text });
      message.setAttribute("role", role);
      this.#shadow.replaceChildren(message);
    }
  }

  customElements.define("ru-scope", RuScope);
}

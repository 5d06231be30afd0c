// Saved work, in IndexedDB. Each tab works in a slot, and never writes over what another tab has there.
// Stored state must open in every later release, so fields here may be added but never changed.

import { archiveKey, change, connect, remove } from "./database.js";

/**
 * @typedef {{ resources: object[] }} Scenario
 * @typedef {({ workload?: object, observed?: object[] } | null)[]} Samples One entry for each resource.
 * @typedef {{ imports?: object, deleted?: object[], otherAccounts?: object[] }} Archive
 * @typedef {{ samples: Samples, archive: Archive }} Bulk Kept apart, so that a keystroke does not rewrite megabytes.
 *
 * @typedef {object} Slot
 * @property {string} id
 * @property {number} revision
 * @property {string} label
 * @property {number} savedAt
 * @property {boolean} edited
 * @property {boolean} [own] Whether it is more than an example, as is a link that was only looked at.
 * @property {Scenario} scenario
 * @property {object} [page] The rest of the document. Version 1 has none.
 *
 * @typedef {object} Work
 * @property {number} key The same for every version of what was opened.
 * @property {string} [slot] The id of the slot that it was opened from.
 * @property {{ scenario: Scenario }} document
 * @property {Samples} [samples] Left out if it is as last given or restored, as is `archive`.
 * @property {Archive} [archive]
 * @property {string} label
 * @property {boolean} edited
 * @property {boolean} own
 */

const TAB_KEY = "ruscope.slot";
const SPARE_SLOTS = 8;

export class SavedWork {
  /** @type {Promise<import("idb").IDBPDatabase> | undefined} */
  #connection;
  /** @type {Map<number, string>} The slot that each piece of work was last written to. */
  #places = new Map();
  /** @type {Map<string, number>} The revision of each slot, as this tab last read or wrote it. */
  #revisions = new Map();
  /** @type {Bulk} Of the work on the page. */
  #bulk = { samples: [], archive: {} };
  /** @type {Partial<Bulk> & { id?: string }} What the tab's slot is known to hold. */
  #stored = {};
  /** @type {{ id: string, release?: () => void } | undefined} Without a release, another open tab had it first. */
  #held;
  #writesPending = 0;
  /** @type {Set<number>} The keys of edited work whose last save failed. */
  #unsaved = new Set();
  #hasSaved = false;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** Whether closing the tab now would lose something. */
  get isAtRisk() {
    return this.#writesPending > 0 || this.#unsaved.size > 0;
  }

  /**
   * The work in this tab's slot, else the most recent, else nothing.
   * @returns {Promise<import("built:app").Opening>}
   */
  restore() {
    return this.#inTurn(async (database) => {
      const slots = newestFirst(await database.getAll("slots"));
      const id = (slots.find(({ id }) => id === tabSlot()) ?? slots.at(0))?.id;
      if (!id) return {};
      const { slot, bulk, document } = await this.#read(database, id);
      if (!this.#hasSaved) this.#bulk = bulk;
      this.#stored = { id, ...bulk };
      await this.#hold(id);
      setTabSlot(id);
      return { document, slot: { id, own: isKept(slot) || Boolean(slot.own) } };
    });
  }

  /** @param {string} id */
  open(id) {
    return this.#inTurn(async (database) => (await this.#read(database, id)).document);
  }

  /** What the user has edited or imported. */
  recent() {
    return this.#inTurn(async (database) =>
      newestFirst(await database.getAll("slots"))
        .filter(isKept)
        .map(({ id, label, savedAt }) => ({ id, label, savedAt })),
    );
  }

  /** @param {string} id */
  forget(id) {
    return this.#inTurn((database) => change(database, (stores) => remove(stores, id)));
  }

  /** @param {() => Work} describe */
  async save(describe) {
    this.#writesPending++;
    // In a task of its own, so that packing samples does not hold up the drawing. Timeouts keep their order.
    await new Promise((resolve) => setTimeout(resolve));
    const work = describe();
    const bulk = { samples: work.samples ?? this.#bulk.samples, archive: work.archive ?? this.#bulk.archive };
    [this.#bulk, this.#hasSaved] = [bulk, true];
    try {
      await this.#inTurn((database) => this.#write(database, work, bulk));
      this.#unsaved.delete(work.key);
    } catch (error) {
      if (work.edited) this.#unsaved.add(work.key);
      throw error;
    } finally {
      this.#writesPending--;
    }
  }

  /**
   * @param {import("idb").IDBPDatabase} database
   * @param {Work} work
   * @param {Bulk} bulk
   */
  async #write(database, { key, slot: origin, document: { scenario, ...page }, label, edited, own }, bulk) {
    const wanted = this.#places.get(key) ?? origin;
    const isFree = wanted !== undefined && (await this.#hold(wanted));
    const slot = await change(database, async (stores) => {
      /** @type {Slot | undefined} */
      const found = isFree ? await stores.slots.get(wanted) : undefined;
      const ours = found && found.revision === this.#revisions.get(found.id) ? found : undefined;
      if (!ours) {
        const spare = newestFirst(await stores.slots.getAll()).filter((slot) => !isKept(slot));
        for (const { id } of spare.slice(SPARE_SLOTS)) await remove(stores, id);
      }
      const place = ours
        ? { id: ours.id, revision: ours.revision + 1, edited: edited || isKept(ours) }
        : { id: newId(), revision: 1, edited };
      const stored = this.#stored.id === place.id ? this.#stored : {};
      if (stored.samples !== bulk.samples) await stores.samples.put(bulk.samples, place.id);
      if (stored.archive !== bulk.archive) await stores.samples.put(bulk.archive, archiveKey(place.id));
      await stores.slots.put({ ...place, own, label, scenario, page, savedAt: Date.now() });
      return place;
    });
    this.#places.set(key, slot.id);
    this.#revisions.set(slot.id, slot.revision);
    this.#stored = { id: slot.id, ...bulk };
    setTabSlot(slot.id);
    await this.#hold(slot.id);
  }

  /**
   * @param {import("idb").IDBPDatabase} database
   * @param {string} id
   */
  async #read(database, id) {
    const transaction = database.transaction(["slots", "samples"]);
    /** @type {[Slot | undefined, Samples | undefined, Archive | undefined]} */
    const [slot, samples = [], archive = {}] = await Promise.all([
      transaction.objectStore("slots").get(id),
      transaction.objectStore("samples").get(id),
      transaction.objectStore("samples").get(archiveKey(id)),
    ]);
    if (!slot) throw new Error("That work is no longer saved in this browser.");
    this.#revisions.set(id, slot.revision);
    const resources = slot.scenario.resources.map((resource, at) => ({ ...resource, ...present(samples[at] ?? {}) }));
    const { otherAccounts, ...own } = archive;
    const scenario = { ...slot.scenario, ...present(own), resources };
    return { slot, bulk: { samples, archive }, document: slot.page ? { ...slot.page, ...present({ otherAccounts }), scenario } : scenario };
  }

  /**
   * Leaves any other slot for this one, and says whether this tab may write to it.
   * @param {string} id
   */
  async #hold(id) {
    if (this.#held?.id !== id) {
      this.#held?.release?.();
      this.#held = { id, release: await lock(`ruscope.slot.${id}`) };
    }
    return Boolean(this.#held.release);
  }

  /**
   * Runs a task after those before it, and words its failure for the user.
   * @template T
   * @param {(database: import("idb").IDBPDatabase) => Promise<T>} task
   */
  #inTurn(task) {
    const result = this.#queue.then(async () => {
      try {
        return await task(await (this.#connection ??= connect()));
      } catch (error) {
        if (error instanceof Error && error.name === "Error") throw error;
        this.#connection = undefined;
        const state = error instanceof Error && error.name === "QuotaExceededError" ? "full" : "blocked";
        const advice = "Use Export to keep it as a file.";
        throw new Error(`This browser's storage is ${state}, so your work is not being saved. ${advice}`, { cause: error });
      }
    });
    this.#queue = result.catch(() => {});
    return result;
  }
}

/**
 * Whether a slot is listed, and never evicted. Version 1 could mark the user's work as not edited.
 * @param {Slot} slot
 */
function isKept(slot) {
  return slot.edited || !slot.page;
}

/** @param {object} parts */
function present(parts) {
  return Object.fromEntries(Object.entries(parts).filter(([, value]) => value));
}

/**
 * Holds a lock until it is released or the tab closes. Without Web Locks, revisions alone keep tabs apart.
 * @param {string} name
 * @returns {Promise<(() => void) | undefined>} Its release, or nothing if another tab holds it.
 */
function lock(name) {
  return new Promise((resolve) => {
    const unlocked = () => resolve(() => {});
    if (!navigator.locks) return unlocked();
    navigator.locks
      .request(name, { ifAvailable: true }, (held) =>
        held ? new Promise((release) => resolve(() => release(undefined))) : resolve(undefined),
      )
      .catch(unlocked);
  });
}

/** @param {Slot[]} slots */
function newestFirst(slots) {
  return slots.sort((a, b) => b.savedAt - a.savedAt);
}

/** `crypto.randomUUID` is missing on plain HTTP. */
function newId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

function tabSlot() {
  try {
    return sessionStorage.getItem(TAB_KEY);
  } catch {
    return null;
  }
}

/** @param {string} id */
function setTabSlot(id) {
  try {
    sessionStorage.setItem(TAB_KEY, id);
  } catch {
    // A reload then opens the most recent slot.
  }
}

// Saved work, in IndexedDB. Each tab works in a slot, and never writes over what another tab has there.
// Stored state must open in every later release, so fields here may be added but never changed.

import { openDB } from "idb";

/**
 * @typedef {{ resources: object[] }} Scenario
 * @typedef {({ workload?: object, observed?: object[] } | null)[]} Samples One entry for each resource.
 * @typedef {{ imports?: object, deleted?: object[] }} Archive
 * @typedef {{ id: string, revision: number, label: string, savedAt: number, edited: boolean, scenario: Scenario }} Slot
 * @typedef {{ scenario: Scenario, samples?: Samples, archive?: Archive, label: string, fresh: boolean, edited: boolean }} Work
 */

const TAB_KEY = "ruscope.slot";
const UNEDITED_SLOTS_KEPT = 8;

export class SavedWork {
  /** @type {Promise<import("idb").IDBPDatabase> | undefined} */
  #connection;
  /** @type {Slot | undefined} The slot as this tab last read or wrote it. */
  #slot;
  /** @type {Samples} Kept apart from the slot, so that a keystroke does not rewrite megabytes. */
  #samples = [];
  #samplesAreStored = false;
  /** @type {Archive} Likewise, and apart from the samples, which an edit can change. */
  #archive = {};
  #archiveIsStored = false;
  /** Whether another open tab had the slot first. */
  #isGuest = false;
  #releaseSlot = () => {};
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** The work in this tab's slot, else the most recent, else nothing. */
  restore() {
    return this.#inTurn(async (database) => {
      const slots = newestFirst(await database.getAll("slots"));
      const slot = slots.find(({ id }) => id === tabSlot()) ?? slots.at(0);
      return slot && this.#enter(database, slot.id);
    });
  }

  /** @param {string} id */
  open(id) {
    return this.#inTurn((database) => this.#enter(database, id));
  }

  recent() {
    return this.#inTurn(async (database) =>
      newestFirst(await database.getAll("slots")).map(({ id, label, savedAt }) => ({ id, label, savedAt })),
    );
  }

  /** @param {string} id */
  forget(id) {
    return this.#inTurn(async (database) => {
      const transaction = database.transaction(["slots", "samples"], "readwrite");
      const deletions = ["slots", "samples"].map((store) => transaction.objectStore(store).delete(id));
      await Promise.all([...deletions, transaction.objectStore("samples").delete(archiveKey(id)), transaction.done]);
      if (this.#slot?.id === id) this.#slot = undefined;
    });
  }

  /** @param {Work} work */
  save(work) {
    // Noted even if the write fails, so that the next save still has its samples and its own slot.
    this.#queue = this.#queue.then(() => {
      if (work.fresh) this.#slot = undefined;
      if (work.samples) [this.#samples, this.#samplesAreStored] = [work.samples, false];
      if (work.archive) [this.#archive, this.#archiveIsStored] = [work.archive, false];
    });
    return this.#inTurn((database) => this.#write(database, work));
  }

  /**
   * @param {import("idb").IDBPDatabase} database
   * @param {Work} work
   */
  async #write(database, { scenario, label, edited }) {
    const known = this.#slot;
    const partsAreStored = this.#samplesAreStored && this.#archiveIsStored;
    if (known && partsAreStored && JSON.stringify(known.scenario) === JSON.stringify(scenario)) return;

    const transaction = database.transaction(["slots", "samples"], "readwrite");
    const [slots, samples] = [transaction.objectStore("slots"), transaction.objectStore("samples")];
    const update = async () => {
      const isOurs = known && !this.#isGuest && (await slots.get(known.id))?.revision === known.revision;
      const place = isOurs
        ? { id: known.id, revision: known.revision + 1, edited: edited || known.edited }
        : { id: newId(), revision: 1, edited };
      if (!isOurs) {
        const unedited = newestFirst(await slots.getAll()).filter((slot) => !slot.edited);
        for (const { id } of unedited.slice(UNEDITED_SLOTS_KEPT)) {
          await Promise.all([slots.delete(id), samples.delete(id), samples.delete(archiveKey(id))]);
        }
      }
      if (!isOurs || !this.#samplesAreStored) await samples.put(this.#samples, place.id);
      if (!isOurs || !this.#archiveIsStored) await samples.put(this.#archive, archiveKey(place.id));
      const slot = { ...place, label, scenario, savedAt: Date.now() };
      await slots.put(slot);
      return slot;
    };
    const [slot] = await Promise.all([update(), transaction.done]);
    await this.#occupy(slot);
  }

  /**
   * @param {import("idb").IDBPDatabase} database
   * @param {string} id
   * @returns {Promise<Scenario>}
   */
  async #enter(database, id) {
    const transaction = database.transaction(["slots", "samples"]);
    /** @type {[Slot | undefined, Samples | undefined, Archive | undefined]} */
    const [slot, samples = [], archive = {}] = await Promise.all([
      transaction.objectStore("slots").get(id),
      transaction.objectStore("samples").get(id),
      transaction.objectStore("samples").get(archiveKey(id)),
    ]);
    if (!slot) throw new Error("That scenario is no longer saved in this browser.");
    [this.#samples, this.#archive] = [samples, archive];
    await this.#occupy(slot);
    const resources = slot.scenario.resources.map((resource, at) => ({ ...resource, ...present(samples[at] ?? {}) }));
    return { ...slot.scenario, ...present(archive), resources };
  }

  /** @param {Slot} slot */
  async #occupy(slot) {
    const isMove = slot.id !== this.#slot?.id;
    [this.#slot, this.#samplesAreStored, this.#archiveIsStored] = [slot, true, true];
    if (!isMove) return;
    setTabSlot(slot.id);
    this.#releaseSlot();
    const release = await lock(`ruscope.slot.${slot.id}`);
    [this.#isGuest, this.#releaseSlot] = [!release, release ?? (() => {})];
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
        const advice = "Save the scenario as a file to keep it.";
        throw new Error(`This browser's storage is ${state}, so your work is not being saved. ${advice}`, { cause: error });
      }
    });
    this.#queue = result.catch(() => {});
    return result;
  }
}

/** @param {string} id */
function archiveKey(id) {
  return `${id}/archive`;
}

/** @param {object} parts */
function present(parts) {
  return Object.fromEntries(Object.entries(parts).filter(([, value]) => value));
}

function connect() {
  return openDB("ruscope", 1, {
    upgrade(database) {
      database.createObjectStore("slots", { keyPath: "id" });
      database.createObjectStore("samples");
    },
  });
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

// The IndexedDB behind saved work: a store of slots, and one of their large parts.

import { openDB } from "idb";

const CONNECT_WAIT_MS = 5000;

/** @returns {Promise<import("idb").IDBPDatabase>} */
export function connect() {
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new DOMException("Storage does not answer.", "TimeoutError")), CONNECT_WAIT_MS);
    openDB("ruscope", 1, {
      upgrade(database) {
        database.createObjectStore("slots", { keyPath: "id" });
        database.createObjectStore("samples");
      },
    }).then(resolve, reject);
  });
}

/**
 * @template {string} Name
 * @typedef {import("idb").IDBPObjectStore<unknown, string[], Name, "readwrite">} Store
 */

/** @typedef {{ slots: Store<"slots">, samples: Store<"samples"> }} Stores */

/**
 * Makes all of a task's changes, or none.
 * @template T
 * @param {import("idb").IDBPDatabase} database
 * @param {(stores: Stores) => Promise<T>} task
 */
export async function change(database, task) {
  const transaction = database.transaction(["slots", "samples"], "readwrite");
  const stores = { slots: transaction.objectStore("slots"), samples: transaction.objectStore("samples") };
  const changing = task(stores);
  // A request that fails aborts the transaction by itself, but an error thrown between requests does not.
  changing.catch(() => transaction.abort()).catch(() => {});
  const [result] = await Promise.all([changing, transaction.done]);
  return result;
}

/**
 * @param {Stores} stores
 * @param {string} id
 */
export function remove({ slots, samples }, id) {
  return Promise.all([slots.delete(id), samples.delete(id), samples.delete(archiveKey(id))]);
}

/** @param {string} id */
export function archiveKey(id) {
  return `${id}/archive`;
}

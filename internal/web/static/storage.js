// The one owner of what the browser stores of games. The server has only working copies, made from these.
import { showError } from "./dom.js";
import { openDB } from "./lib/idb.js";
import { word } from "./words.js";

/** It is missing if the browser refuses to store anything. @type {import("./lib/idb.js").IDBPDatabase | undefined} */
let database;

export async function openStorage() {
  database = await openDB("chuhe", 1, {
    upgrade(db) {
      // A game can be megabytes, so its small entry, which changes with every step and second, is stored apart.
      db.createObjectStore("entries", { keyPath: "key" });
      db.createObjectStore("games");
      db.createObjectStore("files");
      db.createObjectStore("networks");
    },
  }).catch(failed);
  await migrate();
  await deleteUnusedNetworks();
}

/** @param {unknown} error @returns {undefined} */
function failed(error) {
  showError(word("cannotStore", String(error)));
}

export const newKey = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** It has a "change" event when a game is stored or deleted. */
export const storage = new EventTarget();

/** Returns every game's entry, the last used first. @returns {Promise<Entry[]>} */
export async function entries() {
  const read = database?.transaction(["entries", "games"]);
  /** @type {[Entry[] | undefined, IDBValidKey[] | undefined]} */
  const [all = [], stored = []] = await Promise.all([read?.objectStore("entries").getAll(), read?.objectStore("games").getAllKeys()]);
  // A window goes on marking its place in a version that another has replaced.
  const keys = new Set(stored);
  return all.filter((entry) => keys.has(entry.key)).toSorted((a, b) => b.used - a.used);
}

/** @param {string} key */
export async function deleteGame(key) {
  const change = database?.transaction(["entries", "games"], "readwrite");
  await Promise.all([change?.objectStore("entries").delete(key), change?.objectStore("games").delete(key), change?.done]);
  storage.dispatchEvent(new Event("change"));
}

/** @returns {Promise<GameFile | undefined>} */
export const lastFile = async () => database?.get("files", "last");

/** @param {GameFile | undefined} file */
export const keepFile = (file) => database?.put("files", file, "last").catch(failed);

/** Returns a run's network, if a game against it is under way. @param {number} checksum @returns {Promise<ArrayBuffer | undefined>} */
export const storedNetwork = async (checksum) => database?.get("networks", checksum);

/** @param {number} checksum @param {() => Promise<ArrayBuffer>} fetchFile */
export async function keepNetwork(checksum, fetchFile) {
  if (database && !await database.count("networks", checksum)) await database.put("networks", await fetchFile(), checksum);
}

async function deleteUnusedNetworks() {
  const stored = await database?.getAllKeys("networks") ?? [];
  const opponents = new Set((await entries()).map(({ summary }) => summary?.result === "*" ? summary.checksum : undefined));
  await Promise.all(stored.filter((checksum) => !opponents.has(Number(checksum))).map((checksum) => database?.delete("networks", checksum)));
}

/**
 * One game's place in the store. Each change is stored under a new key, and deletes only the version that it was made from.
 * So nothing is ever written over, and where two windows change one game, both of their versions stay.
 */
export class Slot {
  /** @param {Entry} entry @param {SavedGame} saved */
  constructor(entry, saved) {
    this.entry = entry;
    this.saved = saved;
  }

  /** Stores a new game. @param {string} tab @param {SavedGame} saved @param {Partial<Entry>} details */
  static create(tab, saved, details) {
    const slot = new Slot({ key: "", tab, used: Date.now(), worked: false, ply: 0, nearSeat: 0, ...details }, saved);
    slot.stored = slot.#write();
    return slot;
  }

  /** @param {Entry} entry */
  static async load(entry) {
    // The entry is read again, as its player may have stepped to another move since it was listed.
    const [fresh, saved] = await Promise.all([database?.get("entries", entry.key), database?.get("games", entry.key)]);
    return fresh && saved ? new Slot(fresh, saved) : undefined;
  }

  /** Returns the game that this window had in a tab, or else the one that any window used last. @param {string} tab */
  static async current(tab) {
    const all = (await entries()).filter((entry) => entry.tab === tab);
    const entry = all.find(({ key }) => key === sessionStorage.getItem(`${tab} key`)) ?? all[0];
    return entry && Slot.load(entry);
  }

  /** Whether the last write of the game succeeded. */
  stored = Promise.resolve(true);

  /** Stores changes to the entry, and the game if that has changed. @param {Partial<Entry>} changes @param {SavedGame} [saved] */
  keep(changes, saved) {
    Object.assign(this.entry, changes);
    sessionStorage.setItem(`${this.entry.tab} key`, this.entry.key);
    if (saved) {
      this.saved = saved;
      this.stored = this.#write();
    } else this.#mark().catch(failed);
  }

  /** Deletes a game that holds none of the user's work. */
  async release() {
    /** @type {Entry | undefined} */
    const stored = await database?.get("entries", this.entry.key);
    if (stored && !stored.worked && !this.entry.worked) await deleteGame(stored.key);
  }

  async #mark() {
    const change = database?.transaction("entries", "readwrite");
    const steps = [change?.store.put(this.entry), change?.done];
    change?.commit();
    await Promise.all(steps);
  }

  async #write() {
    if (!database) return false;
    const { entry } = this;
    const [old, key] = [entry.key, newKey()];
    entry.key = key;
    sessionStorage.setItem(`${entry.tab} key`, key);
    try {
      const change = database.transaction(["entries", "games"], "readwrite");
      const [entryStore, gameStore] = [change.objectStore("entries"), change.objectStore("games")];
      const steps = [entryStore.put(entry), gameStore.put(this.saved, key), entryStore.delete(old), gameStore.delete(old), change.done];
      // The browser finishes a committed change even if the window closes now.
      change.commit();
      await Promise.all(steps);
      storage.dispatchEvent(new Event("change"));
      return true;
    } catch (error) {
      if (entry.key === key) entry.key = old;
      failed(error);
      return false;
    }
  }
}

/** Moves in the games that the page's first version kept in sessionStorage. The server migrates their content. */
async function migrate() {
  await Promise.all(["play", "games"].map(async (tab) => {
    const { memento } = JSON.parse(sessionStorage.getItem(`${tab} game`) ?? "{}");
    const place = JSON.parse(sessionStorage.getItem(`${tab} place`) ?? "{}");
    if (memento && await Slot.create(tab, memento, { ...place, seconds: memento.seconds, worked: true }).stored) {
      sessionStorage.removeItem(`${tab} game`);
      sessionStorage.removeItem(`${tab} place`);
    }
  }));
}

// Unsaved work, in IndexedDB. Each page holds a lock in its own name for as long as it is open, so a draft whose page has
// no lock has been left behind.

/** @typedef {{ title: string, changes: number, snapshot: Uint8Array, time: number }} Draft */
/** @typedef {Draft & { key: [page: string, place: number] }} Stored */

const STORE = "drafts";
/** The rest after a write is as long as the write, and at least this many milliseconds. */
const LEAST_REST = 100;
const REST_AFTER_FAILURE = 3000;

const page = crypto.getRandomValues(new Uint32Array(4)).join("-");
/** @type {IDBDatabase | undefined} */
let database;
/** @type {Stored[]} */
let offers = [];
/** @type {Draft[]} */
let staged = [];
/** @type {string | undefined} */
let fault;
let lastWrite = Promise.resolve();
let restsUntil = 0;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Makes all of some changes, or none.
 * @param {(store: IDBObjectStore) => void} change
 * @returns {Promise<void>}
 */
function write(change) {
  return new Promise((resolve, reject) => {
    if (!database) throw new Error("this browser gives the page no storage");
    const transaction = database.transaction(STORE, "readwrite");
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error);
    change(transaction.objectStore(STORE));
    transaction.commit();
  });
}

/** Finds the drafts to offer. With no storage there are none, and the first write says so. */
export async function openDrafts() {
  try {
    const opening = indexedDB.open("shingle", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "key" });
    database = await answer(opening);
    // A page that is not served securely has no locks. To be offered twice is better than not to be kept.
    navigator.locks?.request(page, () => new Promise(() => {}));
    /** @type {Stored[]} */
    const all = await answer(database.transaction(STORE).objectStore(STORE).getAll());
    const open = (await navigator.locks?.query())?.held?.map((lock) => lock.name) ?? [];
    offers = all.filter((draft) => !open.includes(draft.key[0])).sort((a, b) => b.time - a.time);
  } catch (error) {
    console.warn("Unsaved work cannot be read:", error);
  }
}

/**
 * One of the drafts of earlier pages, which count from the newest.
 * @param {number} key
 */
export function offer(key) {
  return offers[key];
}

/**
 * In seconds.
 * @param {Draft} draft
 */
export function ageOf(draft) {
  return (Date.now() - draft.time) / 1000;
}

/**
 * Deletes an offer, unless the write that was to take its place has failed.
 * @param {number} key
 */
export function removeOffer(key) {
  const draft = offers[key];
  if (draft) lastWrite.then(() => (fault ? undefined : write((store) => store.delete(draft.key)))).catch(console.warn);
}

/** Leaves the offers for a later page. */
export function releaseOffers() {
  offers = [];
}

/** Whether the last write is over, and the rest after it. */
export function isReady() {
  return performance.now() >= restsUntil;
}

/**
 * Adds a draft to the next write.
 * @param {string} title
 * @param {number} changes
 * @param {Uint8Array} snapshot A view of the module's memory, which may not last.
 */
export function stage(title, changes, snapshot) {
  staged.push({ title, changes, snapshot: snapshot.slice(), time: Date.now() });
}

/** Puts the staged drafts in place of this page's last ones. */
export function commit() {
  const [drafts, start] = [staged, performance.now()];
  [staged, restsUntil] = [[], Number.POSITIVE_INFINITY];
  lastWrite = write((store) => {
    store.delete(IDBKeyRange.bound([page, 0], [page, Number.POSITIVE_INFINITY]));
    for (const [place, draft] of drafts.entries()) store.put({ ...draft, key: [page, place] });
  }).then(
    () => {
      [fault, restsUntil] = [undefined, performance.now() + Math.max(performance.now() - start, LEAST_REST)];
    },
    (error) => {
      [fault, restsUntil] = [error?.message || String(error), performance.now() + REST_AFTER_FAILURE];
    },
  );
}

/** What went wrong with the last write. */
export function failure() {
  return fault;
}

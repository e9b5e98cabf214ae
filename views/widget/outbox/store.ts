import type { Entry } from "./entry";

/** The one object store of an outbox's database. Saved entries outlive this script, so it never changes. */
export const shelf = "entries";

/**
 * Entries in IndexedDB, one record each, so that two tabs never overwrite each other.
 * No method rejects: where storage is denied or full, nothing is saved and nothing is found.
 */
export class Store<E extends Entry> {
  readonly #name: string;

  constructor(name: string) {
    this.#name = name;
  }

  /** Resolves to true once the entry is on disk, where it survives a killed browser. */
  save(entry: E): Promise<boolean> {
    return this.#transact((records) => records.put(entry));
  }

  /** Resolves to true in the one tab that removed it. A later version under the same key stays. */
  async remove({ key, pressedAt }: Entry): Promise<boolean> {
    let found = false;
    const committed = await this.#transact((records) => {
      const reading = records.get(key);
      reading.onsuccess = () => {
        found = reading.result?.pressedAt === pressedAt;
        if (found) records.delete(key);
      };
    });
    return committed && found;
  }

  /** The entries worth keeping, oldest first. The rest are deleted. */
  async sweep(keep: (record: E) => boolean): Promise<E[]> {
    const kept: E[] = [];
    await this.#transact((records) => {
      const walk = records.openCursor();
      walk.onsuccess = () => {
        const cursor = walk.result;
        if (!cursor) return;
        if (cursor.value && keep(cursor.value)) kept.push(cursor.value);
        else cursor.delete();
        cursor.continue();
      };
    });
    return kept.sort((a, b) => a.pressedAt - b.pressedAt);
  }

  // Each transaction has a connection of its own, because browsers drop idle ones in background tabs.
  async #transact(work: (records: IDBObjectStore) => void): Promise<boolean> {
    try {
      const database = await new Promise<IDBDatabase>((resolve, reject) => {
        const opening = indexedDB.open(this.#name);
        opening.onupgradeneeded = () => opening.result.createObjectStore(shelf, { keyPath: "key" });
        opening.onsuccess = () => resolve(opening.result);
        opening.onerror = reject;
      });
      const transaction = database.transaction(shelf, "readwrite", { durability: "strict" });
      database.close();
      work(transaction.objectStore(shelf));
      return await new Promise((resolve) => {
        transaction.oncomplete = () => resolve(true);
        transaction.onabort = () => resolve(false);
      });
    } catch {
      return false;
    }
  }
}

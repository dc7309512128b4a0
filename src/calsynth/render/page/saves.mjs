// Records in the browser's storage, one for each game, so that damage or a second tab costs no more than that game.
// Whatever cannot be stored is kept in memory, for as long as the page is open.

const SAVE_FORMAT = 1;
const PREFIX = "calsynth:";

export class Saves {
  // `storage` is a function, since merely naming a blocked localStorage throws.
  constructor(storage) {
    Object.assign(this, { storage, memory: new Map() });
  }

  text(key) {
    try {
      return this.memory.get(key) ?? this.storage().getItem(PREFIX + key);
    } catch {
      return null;
    }
  }

  // {record}, or {trouble} with "damaged" or "newer", or {} if there is none.
  read(key) {
    const text = this.text(key);
    if (text === null) return {};
    try {
      const record = JSON.parse(text);
      if (record.format === SAVE_FORMAT) return { record };
      return { trouble: record.format > SAVE_FORMAT ? "newer" : "damaged" };
    } catch {
      return { trouble: "damaged" };
    }
  }

  // Whether the record will outlast the page. One that a later release wrote is never replaced.
  write(key, record) {
    const text = JSON.stringify({ ...record, format: SAVE_FORMAT });
    try {
      const stored = this.storage().getItem(PREFIX + key);
      this.memory.delete(key);
      if (stored === null || this.read(key).trouble !== "newer") {
        this.storage().setItem(PREFIX + key, text);
        return true;
      }
    } catch {
      // The storage is blocked or full.
    }
    this.memory.set(key, text);
    return false;
  }

  keys() {
    const keys = new Set(this.memory.keys());
    try {
      const storage = this.storage();
      for (let index = 0; index < storage.length; index++)
        if (storage.key(index).startsWith(PREFIX)) keys.add(storage.key(index).slice(PREFIX.length));
    } catch {
      // The storage is blocked.
    }
    return [...keys];
  }
}

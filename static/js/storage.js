// Values that outlast a reload, and that a browser's tabs share. Those that it refuses to store stay in memory.

/**
 * Each value is read afresh, since another tab may have changed it.
 * @param {string} prefix @param {() => Storage} storage Even naming `localStorage` throws where it is blocked.
 */
export function storedMap(prefix, storage = () => localStorage) {
  /** @type {Map<string, any>} */
  const unstored = new Map();

  /** @template T @param {(storage: Storage) => T} use */
  function ifAllowed(use) {
    try {
      return use(storage());
    } catch {
      return undefined;
    }
  }

  /** @param {string} key */
  const get = (key) => unstored.get(key) ?? ifAllowed((items) => JSON.parse(items.getItem(prefix + key) ?? "null"));

  return {
    get,
    /** False if a reload would lose a value. */
    isKept: () => unstored.size === 0,
    /** @param {string} key @param {unknown} value */
    set(key, value) {
      unstored.set(key, value);
      ifAllowed((items) => {
        items.setItem(prefix + key, JSON.stringify(value));
        unstored.delete(key);
      });
    },
    /** @param {string} key */
    delete(key) {
      unstored.delete(key);
      ifAllowed((items) => items.removeItem(prefix + key));
    },
    values() {
      const names = ifAllowed((items) => Array.from({ length: items.length }, (_, at) => items.key(at) ?? "")) ?? [];
      const keys = names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
      return [...new Set([...keys, ...unstored.keys()])].flatMap((key) => get(key) ?? []);
    },
  };
}

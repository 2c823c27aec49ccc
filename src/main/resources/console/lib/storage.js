// What the browser remembers for us. One that blocks storage only forgets at a reload.

function stored(storageName, key) {
  const withStorage = (use) => {
    try {
      return use(window[storageName]);
    } catch {
      return null;
    }
  };
  let value = withStorage((storage) => storage.getItem(key));
  return {
    get: () => value,
    set(next) {
      value = next;
      withStorage((storage) => (next === null ? storage.removeItem(key) : storage.setItem(key, next)));
    },
  };
}

/** A text, or null, with `get()` and `set(text)`. */
export const keptForTab = (key) => stored('sessionStorage', key);
export const keptOnDevice = (key) => stored('localStorage', key);

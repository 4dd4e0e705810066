// @ts-check
// Just enough of a browser for a page's modules to be imported. Import it first, and then `await import(...)` them.

function storage() {
  const values = new Map();
  return {
    getItem: (key) => values.get(key) ?? null,
    setItem: (key, value) => values.set(key, value),
    removeItem: (key) => values.delete(key),
  };
}

/** A module reads the language once, so a test file has one language. */
export function pretendBrowser({ language = "en" } = {}) {
  const parts = {
    window: globalThis,
    navigator: { languages: [language] },
    document: { documentElement: {} },
    localStorage: storage(),
    sessionStorage: storage(),
  };
  for (const [name, value] of Object.entries(parts)) {
    Object.defineProperty(globalThis, name, { value, configurable: true });
  }
}
